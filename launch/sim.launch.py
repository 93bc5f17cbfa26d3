"""The simulated graph: the same nodes as `i2a up`."""

from i2a_ros.nodes.launching import LaunchDescription, describe


def generate_launch_description() -> LaunchDescription:
    return describe(
        scene="", config="", seed="", gui="false", namespace="", motion="builtin", world="tabletop", rviz="false"
    )
