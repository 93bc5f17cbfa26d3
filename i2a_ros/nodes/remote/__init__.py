"""The core's protocols, filled over ROS."""
