"""What config/rviz/i2a.rviz shows."""
