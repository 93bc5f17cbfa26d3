"""All that speaks ROS 2."""
