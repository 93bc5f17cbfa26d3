"""What a driver's launch file says about its robot and its camera, for RViz and TF."""

from __future__ import annotations

from std_msgs.msg import String

from i2a_ros.core.description import description_of
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.ros.displays.frames import Frames
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.camera import OPTICAL_FRAME


def publish_description(shell: Shell, profile: Profile, camera: Pose | None) -> None:
    node = shell.node
    node.create_publisher(String, "robot_description", LATCHED).publish(String(data=description_of(profile).urdf))
    if camera:  # on a relative topic, since two simulated cells have frames of the same names
        Frames(node, "tf_static", LATCHED, profile.base_link).publish({OPTICAL_FRAME: camera})
