"""The adapter to VIMABench, which runs unmodified from a checkout that the user names."""
