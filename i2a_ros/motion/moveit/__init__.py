"""Motion planning by MoveIt 2. Only the planning process, `python -m i2a_ros.motion.moveit`, imports it."""
