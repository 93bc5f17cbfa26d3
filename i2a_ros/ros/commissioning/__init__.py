"""Setting up a cell: what `i2a calibrate`, `i2a teach` and `i2a doctor` do."""
