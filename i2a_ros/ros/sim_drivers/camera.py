"""The simulated camera, behind the topics of a RealSense."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from i2a_ros.core.frames import View
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.images import image_message, rgb_to_ros
from i2a_ros.ros.convert.values import floats, pose_to_ros
from i2a_ros.ros.drivers.mount import POSE_TOPIC
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.faults import Faults

OPTICAL_FRAME = "camera_color_optical_frame"
_IDLE_SECONDS = 0.03  # between looks for a subscriber
_DIMMED = 32  # how many times less light gets past a cover


class SimulatedCamera:
    """Draws only while somebody subscribes, as drivers built on image_transport do."""

    def __init__(
        self,
        shell: Shell,
        profile: Profile,
        expose: Callable[[], View],
        faults: Faults,
        pose_topic: str = POSE_TOPIC,
        frame: str = OPTICAL_FRAME,
    ) -> None:
        self._shell, self._expose, self._faults = shell, expose, faults
        node, topics = shell.node, profile.camera
        self._color = node.create_publisher(Image, topics.color, 2)
        self._depth = node.create_publisher(Image, topics.depth, 2) if topics.depth else None
        self._info = node.create_publisher(CameraInfo, topics.info, 2)
        self._poses = node.create_publisher(PoseStamped, pose_topic, LATCHED)
        self._base, self._frame, self._pose = profile.base_link, frame, None
        self._last = self._exposure()
        shell.repeat(self._publish)

    def _publish(self) -> float:
        watched = any(one and one.get_subscription_count() for one in (self._color, self._depth, self._info))
        if not watched or self._faults.camera_stopped:
            return _IDLE_SECONDS
        began = time.monotonic()
        if not self._faults.camera_frozen:
            self._last = self._exposure()
        header, view = self._last
        messages = [(self._info, camera_info(view)), (self._color, rgb_to_ros(view.rgb))]
        if self._depth and view.depth is not None:
            millimetres = np.clip(np.rint(view.depth * 1000), 0, 2**16 - 1).astype("<u2")
            messages.append((self._depth, image_message(millimetres, "16UC1")))
        for publisher, message in messages:
            message.header = header
            publisher.publish(message)
        return max(0.0, began + 1 / self._shell.settings.ros.sim_frame_rate - time.monotonic())

    def _exposure(self) -> tuple[Header, View]:
        header = Header(stamp=self._shell.node.get_clock().now().to_msg(), frame_id=self._frame)
        view = self._expose()
        if view.pose and (pose := pose_to_ros(view.pose)) != self._pose:  # a camera may be on the arm
            self._pose = pose
            self._poses.publish(PoseStamped(header=Header(frame_id=self._base), pose=pose))
        if self._faults.camera_covered:  # a cover is nearer than a depth camera measures
            depth = None if view.depth is None else np.zeros_like(view.depth)
            view = replace(view, rgb=view.rgb // _DIMMED, depth=depth)
        return header, view


def camera_info(view: View) -> CameraInfo:
    info = CameraInfo(height=view.rgb.shape[0], width=view.rgb.shape[1])
    if lens := view.intrinsics:
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        info.distortion_model, info.d = "plumb_bob", [0.0] * 5
        info.k, info.r, info.p = floats(matrix), floats(np.eye(3)), floats(matrix @ np.eye(3, 4))
    return info
