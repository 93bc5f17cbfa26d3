"""The one pose type."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from i2a_ros.core.geometry import Floats, Vec3


@dataclass(frozen=True, eq=False)
class Pose:
    """Where one frame is in another: in the base frame, unless said."""

    rotation: Floats  # (3, 3); its columns are the frame's axes
    translation: Floats  # (3,)

    @classmethod
    def of(cls, position: ArrayLike, rotation: Rotation | None = None) -> Pose:
        return cls(np.eye(3) if rotation is None else rotation.as_matrix(), np.array(position, dtype=float))

    @classmethod
    def of_quaternion(cls, position: ArrayLike, xyzw: ArrayLike) -> Pose:
        return cls.of(position, Rotation.from_quat(xyzw))

    @classmethod
    def of_matrix(cls, matrix: Floats) -> Pose:
        return cls(matrix[:3, :3], matrix[:3, 3])

    @classmethod
    def upright(cls, position: ArrayLike, yaw: float = 0.0) -> Pose:
        """z points up, and x at `yaw`."""
        cos, sin = math.cos(yaw), math.sin(yaw)
        return cls(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]]), np.array(position, dtype=float))

    @classmethod
    def downward(cls, position: ArrayLike, yaw: float = 0.0) -> Pose:
        """z points down, as a tool's does, and x at `yaw`."""
        upright = cls.upright(position, yaw)
        return cls(upright.rotation * (1, -1, -1), upright.translation)

    @property
    def position(self) -> Vec3:
        x, y, z = self.translation.tolist()
        return (x, y, z)

    @property
    def yaw(self) -> float:
        """The direction of the x axis, counter-clockwise from above."""
        return math.atan2(self.rotation[1, 0], self.rotation[0, 0])

    @property
    def tilt(self) -> float:
        """The angle of the z axis from straight up."""
        return math.acos(min(max(self.rotation[2, 2], -1.0), 1.0))

    @property
    def quaternion(self) -> Floats:
        """x, y, z, w."""
        return Rotation.from_matrix(self.rotation).as_quat()

    @property
    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.rotation, self.translation
        return matrix

    def at(self, position: ArrayLike) -> Pose:
        """Turned the same way, somewhere else."""
        return Pose(self.rotation, np.array(position, dtype=float))

    def at_height(self, z: float) -> Pose:
        return self.at((*self.translation[:2], z))

    def apply(self, points: ArrayLike) -> Floats:
        """Points (..., 3) of this frame, in the outer one."""
        return np.asarray(points, dtype=float) @ self.rotation.T + self.translation

    def inverse(self) -> Pose:
        return Pose(self.rotation.T, -self.translation @ self.rotation)

    def __matmul__(self, inner: Pose) -> Pose:
        return Pose(self.rotation @ inner.rotation, self.apply(inner.translation))

    def __str__(self) -> str:
        return "({:.3f}, {:.3f}, {:.3f})".format(*self.position)
