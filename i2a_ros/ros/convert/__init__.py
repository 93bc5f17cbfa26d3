"""Paired conversions between the core's values and ROS messages."""
