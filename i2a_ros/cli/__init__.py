"""The `i2a` command."""
