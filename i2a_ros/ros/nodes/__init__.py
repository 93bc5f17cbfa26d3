"""The ROS 2 nodes: thin shells round the other packages."""
