"""Where a camera is: the calibration file, in this package's format or in easy_handeye's of ROS 1 or 2."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, field_validator
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.settings.robot import Metres, Point
from i2a_ros.core.yaml_files import AnyCase, Section, read_yaml, validate

_UNIT_LENGTH = 0.02  # covers a quaternion typed with two decimals


class Calibration(Section):
    """The pose of `camera_frame` in `frame`."""

    version: Literal[1] = 1
    frame: str  # what the camera is fixed to: a link of the robot's URDF, or a frame of TF
    camera_frame: str | None = None  # None for the optical frame of the colour images
    position: Point
    orientation: tuple[float, float, float, float]  # x, y, z, w

    @field_validator("orientation")
    @classmethod
    def _is_quaternion(cls, value: tuple[float, ...]) -> tuple[float, ...]:
        if not math.isclose(math.hypot(*value), 1, abs_tol=_UNIT_LENGTH):
            raise ValueError(f"a quaternion x, y, z, w has length 1, and this one has {math.hypot(*value):.3g}")
        return value

    @classmethod
    def of(cls, frame: str, matrix: Floats) -> Self:
        orientation = Rotation.from_matrix(matrix[:3, :3]).as_quat()
        return cls(frame=frame, position=matrix[:3, 3].round(6).tolist(), orientation=orientation.round(8).tolist())

    @property
    def matrix(self) -> Floats:
        return Pose.of_quaternion(self.position, self.orientation).matrix


class _Translation(Section):
    x: Metres
    y: Metres
    z: Metres


class _Rotation(Section):
    x: float
    y: float
    z: float
    w: float


class _Transform(Section):
    translation: _Translation
    rotation: _Rotation


class _Parameters(BaseModel):
    """Its other keys differ between versions, and say nothing of the pose."""

    calibration_type: Annotated[Literal["eye_on_base", "eye_in_hand"], AnyCase]
    robot_base_frame: str
    robot_effector_frame: str
    tracking_base_frame: str


class _EasyHandeye(Section):
    parameters: _Parameters
    transform: _Transform


class _Transformation(_Translation):
    qx: float
    qy: float
    qz: float
    qw: float


class _FirstEasyHandeye(BaseModel):
    """ROS 1's. Its later versions put all but the transformation under `parameters`."""

    eye_on_hand: bool
    robot_base_frame: str = ""
    robot_effector_frame: str = ""
    tracking_base_frame: str
    transformation: _Transformation


def load_calibration(path: Path) -> Calibration:
    data = read_yaml(path)
    if isinstance(data, dict) and "transformation" in data:
        inner = data.get("parameters")
        first = validate(_FirstEasyHandeye, data | inner if isinstance(inner, dict) else data, str(path))
        pose, frame = first.transformation, "robot_effector_frame" if first.eye_on_hand else "robot_base_frame"
        if not getattr(first, frame):
            raise BadInput(f"{path} does not say what the camera is fixed to: it has no {frame}.")
        data = {
            "frame": getattr(first, frame).lstrip("/"),  # ROS 1 allowed a slash, and tf2 does not
            "camera_frame": first.tracking_base_frame.lstrip("/"),
            "position": (pose.x, pose.y, pose.z),
            "orientation": (pose.qx, pose.qy, pose.qz, pose.qw),
        }
    elif isinstance(data, dict) and data.keys() & _EasyHandeye.model_fields:
        theirs = validate(_EasyHandeye, data, str(path))
        names, shift, turn = theirs.parameters, theirs.transform.translation, theirs.transform.rotation
        data = {
            "frame": names.robot_base_frame if names.calibration_type == "eye_on_base" else names.robot_effector_frame,
            "camera_frame": names.tracking_base_frame,
            "position": (shift.x, shift.y, shift.z),
            "orientation": (turn.x, turn.y, turn.z, turn.w),
        }
    return validate(Calibration, data, str(path))
