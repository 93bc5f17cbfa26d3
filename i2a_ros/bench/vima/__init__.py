"""The harness for VIMABench. It alone knows the tasks, the truth and the verdict."""
