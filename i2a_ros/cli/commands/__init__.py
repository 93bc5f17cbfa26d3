"""One module for each `i2a NAME`; each offers a function called `command`."""
