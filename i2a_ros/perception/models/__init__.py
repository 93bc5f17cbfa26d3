"""The neural models, each behind a small adapter."""
