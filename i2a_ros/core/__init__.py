"""Value types, camera geometry, settings, errors and the protocols that join the parts."""
