"""The motion planner that needs no ROS."""
