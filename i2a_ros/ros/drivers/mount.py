"""Where the camera is in the base frame: by a calibration file, by TF, or by the simulator's word.

Only this module imports tf2, which the ROS wheels lack.
"""

from __future__ import annotations

from importlib.util import find_spec

import numpy as np
from geometry_msgs.msg import PoseStamped
from rclpy.time import Time
from scipy.spatial.transform import Rotation

from i2a_ros.calibration.files import load_calibration
from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.ros.convert.values import pose_from_ros
from i2a_ros.ros.drivers.joints import Joints
from i2a_ros.ros.link import LATCHED, Link

POSE_TOPIC = "camera/pose"
_LEAST_DIP = 0.2  # the sine of the angle by which a camera that sees the table looks down


class SimulatedMount:
    def __init__(self, link: Link, timeouts: Timeouts, topic: str = POSE_TOPIC) -> None:
        self._link, self._seconds, self._topic = link, timeouts.camera, topic
        self._heard: list[PoseStamped] = []
        link.node.create_subscription(PoseStamped, topic, lambda message: self._heard.append(message), LATCHED)

    def pose(self, _: str) -> Pose:
        if not self._link.wait(lambda: self._heard, self._seconds):
            raise Fault(f"The simulator has not said on {self._topic} where its camera is. Check the bridge node.")
        return pose_from_ros(self._heard[-1].pose)


class RealMount:
    """A camera on the arm is placed by the joint states of the moment, since no arm rests in just the same pose."""

    def __init__(self, link: Link, profile: Profile, timeouts: Timeouts) -> None:
        self._link, self._profile, self._seconds = link, profile, timeouts.camera
        self._kinematics = Kinematics(profile)
        self._file = profile.camera.calibration
        self._calibration = load_calibration(self._file) if self._file else None
        self._joints = None
        rest = self._kinematics.rest
        frames = self._kinematics.links(np.array([rest, rest + 1]))
        if (
            self._calibration
            and self._calibration.frame in frames
            and not np.allclose(*frames[self._calibration.frame])
        ):
            self._joints = Joints(link, profile, timeouts.joint_states)

    def pose(self, optical_frame: str) -> Pose:
        """`optical_frame` is the frame_id of the colour images."""
        base, calibration = self._profile.base_link, self._calibration
        if calibration is None:
            matrix = self._from_tf(base, optical_frame, "Run `i2a calibrate`, or name a camera.calibration file.")
            return Pose(matrix[:3, :3], matrix[:3, 3])
        links = self._kinematics.links(
            (self._joints.fresh().positions if self._joints else self._kinematics.rest)[None]
        )
        if calibration.frame in links:
            matrix = links[calibration.frame][0] @ calibration.matrix
        else:
            hint = f"{self._file} fixes the camera to {calibration.frame!r}, which is no link of {self._profile.urdf}."
            matrix = self._from_tf(base, calibration.frame, hint) @ calibration.matrix
        if calibration.camera_frame and calibration.camera_frame != optical_frame:
            hint = f"{self._file} places {calibration.camera_frame!r}, but the images are in {optical_frame!r}."
            matrix = matrix @ self._from_tf(calibration.camera_frame, optical_frame, hint)
        if calibration.frame in links and not self._joints and (matrix[2, 3] <= 0 or matrix[2, 2] > -_LEAST_DIP):
            raise Fault(
                f"By {self._file}, the camera does not look down on the table. "
                "The pose is that of the optical frame (z forward), and its quaternion is x, y, z, w."
            )
        return Pose(matrix[:3, :3], matrix[:3, 3])

    def _from_tf(self, parent: str, child: str, hint: str) -> Floats:
        """Listens anew each time, so that no transform is an old one."""
        if find_spec("tf2_ros") is None:
            raise Fault(f"The camera's pose is unknown, and this ROS has no TF to ask. {hint}")
        from tf2_ros import Buffer, TransformListener

        buffer = Buffer()
        listener = TransformListener(buffer, self._link.node)
        try:
            if not (child and self._link.wait(lambda: buffer.can_transform(parent, child, Time()), self._seconds)):
                raise Fault(f"The camera's pose is unknown: TF does not lead from {parent!r} to {child!r}. {hint}")
            found = buffer.lookup_transform(parent, child, Time()).transform
        finally:
            listener.unregister()
        shift, turn = found.translation, found.rotation
        return Pose.of((shift.x, shift.y, shift.z), Rotation.from_quat([turn.x, turn.y, turn.z, turn.w])).matrix
