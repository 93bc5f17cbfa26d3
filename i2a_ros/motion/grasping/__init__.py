"""Where a tool can take hold of an object."""
