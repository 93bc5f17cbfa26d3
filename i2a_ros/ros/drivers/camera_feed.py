"""A camera driver's topics, as fresh, synchronised, undistorted and calibrated views."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Depth, Frame, Intrinsics, Rgb, View
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import CameraProfile, Profile
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.convert.images import depth_from_ros, rgb_from_ros
from i2a_ros.ros.convert.lenses import camera_matrix
from i2a_ros.ros.drivers.mount import RealMount, SimulatedMount
from i2a_ros.ros.link import LATCHED, Link

Locate = Callable[[str], Pose | None]  # the pose of the optical frame with this name
_TYPES = {f"sensor_msgs/msg/{kind.__name__}": kind for kind in (Image, CompressedImage, CameraInfo)}
_SYNC_SECONDS = 0.04  # between a colour and a depth stamp: a frame at 25 Hz. The scene is still when we look
_KEPT = 8  # messages of each topic, since depth may lag colour by several frames


class DriverCamera:
    """Subscribes only during a capture, so that a lazy driver rests and no frame is an old one."""

    def __init__(self, link: Link, camera: CameraProfile, locate: Locate, seconds: float) -> None:
        self._link, self._camera, self.locate, self._seconds = link, camera, locate, seconds

    def capture(self) -> Frame:
        color, depth, info = self.messages()
        return Frame(
            (replace(self.view(color, depth, info), pose=self.locate(color.header.frame_id)),), stamp_of(color)
        )

    def messages(self) -> tuple[Any, Any, CameraInfo]:
        """A fresh colour image, the depth image of the same moment or None, and the camera's account of its lens."""
        camera, deadline = self._camera, time.monotonic() + self._seconds
        shot = _Shot(bool(camera.depth), camera.latency)
        heard = ((camera.info, shot.hear_info), (camera.depth, shot.hear_depth), (camera.color, shot.hear_color))
        with ExitStack() as subscriptions:
            for topic, hear in heard:
                if topic:
                    self._subscribe(topic, hear, subscriptions, deadline)
            self._link.wait(lambda: shot.infos and shot.pair(), deadline - time.monotonic())
        if not shot.infos or (pair := shot.pair()) is None:
            raise Fault(self._what_is_missing(shot))
        return *pair, shot.infos[-1]

    def view(self, color: Any, depth: Any, info: CameraInfo) -> View:
        """Undistorted, and as yet without a pose."""
        with self._blaming(self._camera.depth):
            metres = depth_from_ros(depth) if depth else None
        scaled = None if metres is None else metres * np.float32(self._camera.depth_scale)
        with self._blaming(self._camera.color):
            return self._undistorted(rgb_from_ros(color), scaled, info)

    @contextmanager
    def _blaming(self, topic: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            raise Fault(f"The camera on {self._name(topic)} cannot be used. {error}") from error

    def _subscribe(self, topic: str, hear: Callable[[Any], None], subscriptions: ExitStack, deadline: float) -> None:
        """As the publisher is: a reliable listener hears no best-effort camera, and the reverse loses frames."""
        node, name = self._link.node, self._name(topic)
        if not self._link.wait(lambda: node.count_publishers(name), deadline - time.monotonic()):
            hint = " A RealSense needs align_depth.enable:=true." if topic == self._camera.depth else ""
            raise Fault(f"Nothing publishes {name}. Start the camera's driver, or mend the robot's profile.{hint}")
        publishers = node.get_publishers_info_by_topic(name)
        kind = _TYPES.get(publishers[0].topic_type) if publishers else None
        if kind is None or (kind is CameraInfo) != (topic == self._camera.info):
            raise Fault(f"{name} does not carry the type of message that the robot's profile takes it for.")
        reliable = all(one.qos_profile.reliability == ReliabilityPolicy.RELIABLE for one in publishers)
        latched = all(one.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for one in publishers)
        qos = QoSProfile(
            depth=2,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=LATCHED.durability if latched and kind is CameraInfo else DurabilityPolicy.VOLATILE,
        )
        subscriptions.callback(node.destroy_subscription, node.create_subscription(kind, topic, hear, qos))

    def _undistorted(self, rgb: Rgb, depth: Depth | None, info: CameraInfo) -> View:
        size = rgb.shape[1::-1]
        matrix = camera_matrix(info, size, self._camera.rectified)
        if depth is not None and depth.shape != rgb.shape[:2]:
            raise BadInput("Its depth and colour images differ in size. Use the depth topic that is aligned to colour.")
        fisheye = info.distortion_model == "equidistant"
        if not self._camera.rectified and (fisheye or any(info.d)):
            if len(info.d) not in ((4,) if fisheye else (4, 5, 8, 12, 14)):
                raise BadInput(f"Its distortion, {info.distortion_model!r} with {len(info.d)} figures, is unknown.")
            lens: Any = cv2.fisheye if fisheye else cv2
            u, v = lens.initUndistortRectifyMap(matrix, np.array(info.d), np.eye(3), matrix, size, cv2.CV_32FC1)
            rgb = np.asarray(cv2.remap(rgb, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)
            if depth is not None:  # interpolating across an edge would invent a surface
                depth = np.asarray(cv2.remap(depth, u, v, cv2.INTER_NEAREST), np.float32)
        return View("top", rgb, depth, Intrinsics(*matrix[[0, 1, 0, 1], [0, 1, 2, 2]].tolist()))

    def _what_is_missing(self, shot: _Shot) -> str:
        topics = self._camera
        for topic, heard in ((topics.color, shot.heard), (topics.depth, shot.depths), (topics.info, shot.infos)):
            if topic and not heard:
                return f"Nothing came on {self._name(topic)} for {self._seconds:g} s. Check the camera and its driver."
        if not shot.colors:
            cause = "keeps sending one old stamp" if shot.heard > 1 else "sent one image and then stopped"
            return f"The camera on {self._name(topics.color)} {cause}. Restart its driver."
        return f"No depth image has a stamp within {_SYNC_SECONDS:g} s of a colour image's. Synchronise the streams."

    def _name(self, topic: str) -> str:
        return self._link.node.resolve_topic_name(topic)


class _Shot:
    """The messages of one capture.

    The first image may have been exposed up to `latency` before it arrived. The camera's own stamps
    say how much later each other one was, so its clock is never compared with ours.
    """

    def __init__(self, with_depth: bool, latency: float) -> None:
        self.colors: deque[Any] = deque(maxlen=_KEPT)  # only those exposed after the capture began
        self.depths: deque[Any] = deque(maxlen=_KEPT)
        self.infos: deque[CameraInfo] = deque(maxlen=1)
        self.heard = 0
        self._with_depth, self._surely_fresh = with_depth, time.monotonic() + latency
        self._fresh_after = 0.0

    def hear_color(self, message: Any) -> None:
        self.heard += 1
        if self.heard == 1:
            self._fresh_after = stamp_of(message) + max(0.0, self._surely_fresh - time.monotonic())
        elif stamp_of(message) > self._fresh_after:
            self.colors.append(message)

    def hear_depth(self, message: Any) -> None:
        self.depths.append(message)

    def hear_info(self, message: CameraInfo) -> None:
        self.infos.append(message)

    def pair(self) -> tuple[Any, Any] | None:
        for color in reversed(self.colors):
            if not self._with_depth:
                return color, None
            for depth in reversed(self.depths):
                if stamp_of(depth) > self._fresh_after and abs(stamp_of(depth) - stamp_of(color)) <= _SYNC_SECONDS:
                    return color, depth
        return None


def stamp_of(message: Any) -> float:
    return message.header.stamp.sec + message.header.stamp.nanosec * 1e-9


def connect_camera(link: Link, profile: Profile, timeouts: Timeouts, simulated: bool) -> DriverCamera:
    camera = profile.camera
    if simulated:  # what the profile says of the real camera, beyond its topics, is not true of this one
        topics = CameraProfile(color=camera.color, info=camera.info, depth=camera.depth)
        return DriverCamera(link, topics, SimulatedMount(link, timeouts).pose, timeouts.camera)
    return DriverCamera(link, camera, RealMount(link, profile, timeouts).pose, timeouts.camera)
