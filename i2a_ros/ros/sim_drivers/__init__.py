"""The simulator, posing as the drivers of an arm and a camera."""
