"""The graph beside a real arm's and camera's drivers, which are started on their own. See docs/real-arm.md."""

from i2a_ros.ros.launching import LaunchDescription, describe


def generate_launch_description() -> LaunchDescription:
    return describe(profile="", config="", namespace="", motion="moveit", rviz="false", console="false", nodes="")
