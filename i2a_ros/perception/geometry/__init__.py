"""From masks and depth to measured objects."""
