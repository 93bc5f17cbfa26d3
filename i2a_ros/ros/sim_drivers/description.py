"""What a driver's launch file says about its robot and its camera, for RViz and TF."""

from __future__ import annotations

from importlib.util import find_spec

from geometry_msgs.msg import Transform, TransformStamped, Vector3
from std_msgs.msg import Header, String

from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.motion.moveit.description import robot_description
from i2a_ros.ros.convert.values import pose_to_ros
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.camera import OPTICAL_FRAME


def publish_description(shell: Shell, profile: Profile, camera: Pose | None) -> None:
    node = shell.node
    node.create_publisher(String, "robot_description", LATCHED).publish(String(data=robot_description(profile)))
    if camera is None or find_spec("tf2_msgs") is None:  # the ROS wheels have no TF
        return
    from tf2_msgs.msg import TFMessage

    pose = pose_to_ros(camera)
    shift = Vector3(x=pose.position.x, y=pose.position.y, z=pose.position.z)
    transform = TransformStamped(
        header=Header(stamp=node.get_clock().now().to_msg(), frame_id=profile.base_link),
        child_frame_id=OPTICAL_FRAME,
        transform=Transform(translation=shift, rotation=pose.orientation),
    )
    # A relative name, since two simulated cells have frames of the same names.
    node.create_publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=[transform]))
