"""Frames for TF, which the ROS wheels lack."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec

from geometry_msgs.msg import Transform, TransformStamped, Vector3
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_msgs.msg import Header

from i2a_ros.core.pose import Pose
from i2a_ros.ros.convert.values import pose_to_ros


class Frames:
    """Publishes nothing where there is no TF."""

    def __init__(self, node: Node, topic: str, qos: QoSProfile | int, parent: str) -> None:
        self._node, self._parent, self._publisher = node, parent, None
        if find_spec("tf2_msgs"):
            from tf2_msgs.msg import TFMessage

            self._kind = TFMessage
            self._publisher = node.create_publisher(TFMessage, topic, qos)

    def publish(self, poses: Mapping[str, Pose]) -> None:
        if not (self._publisher and poses):
            return
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._parent)
        transforms = []
        for name, pose in poses.items():
            message = pose_to_ros(pose)
            shift = Vector3(x=message.position.x, y=message.position.y, z=message.position.z)
            transform = Transform(translation=shift, rotation=message.orientation)
            transforms.append(TransformStamped(header=header, child_frame_id=name, transform=transform))
        self._publisher.publish(self._kind(transforms=transforms))
