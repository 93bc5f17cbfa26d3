"""The simulated graph: the nodes of `i2a up`, with MoveIt, robot_state_publisher and, if asked for, RViz."""

from i2a_ros.ros.launching import LaunchDescription, describe


def generate_launch_description() -> LaunchDescription:
    return describe(
        scene="",
        world="tabletop",
        task="",
        level="",
        motion="moveit",
        rviz="false",
        console="false",
        gui="false",
        namespace="",
        profile="",
        config="",
        seed="",
        nodes="",
    )
