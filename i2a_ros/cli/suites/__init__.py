"""One module for each `i2a bench NAME`; each offers a function called `command`."""
