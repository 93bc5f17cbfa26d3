"""What a camera or a user shows: views, frames, pictures and clicks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose

Rgb = NDArray[np.uint8]  # (height, width, 3)
Depth = NDArray[np.float32]  # (height, width), metres along the optical axis, 0 where missing
Mask = NDArray[np.bool_]
Labels = NDArray[np.int32]  # (height, width), object ids, 0 for background


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera without distortion. Whole pixel coordinates are the centres of pixels."""

    fx: float
    fy: float
    cx: float
    cy: float

    def rays(self, pixels: ArrayLike) -> Floats:
        """Directions (..., 3) in the optical frame, with z = 1, through pixels (..., 2) as (u, v)."""
        flat = (np.asarray(pixels, dtype=float) - (self.cx, self.cy)) / (self.fx, self.fy)
        return np.concatenate([flat, np.ones_like(flat[..., :1])], axis=-1)


@dataclass(frozen=True, eq=False)
class View:
    """One undistorted image, with depth aligned to it if the camera has any.

    A photo has neither intrinsics nor a pose; a camera that a robot works with has both.
    """

    name: str
    rgb: Rgb
    depth: Depth | None = None
    intrinsics: Intrinsics | None = None
    pose: Pose | None = None  # of the optical frame: x right, y down, z forward

    @property
    def calibrated(self) -> bool:
        return self.intrinsics is not None and self.pose is not None

    def is_from_camera_of(self, other: View, within: float) -> bool:
        """Whether both have one lens and one pose, to so many metres and radians."""
        if (self.rgb.shape, self.intrinsics) != (other.rgb.shape, other.intrinsics):
            return False
        if self.pose is None or other.pose is None:
            return self.pose is other.pose
        return np.allclose(self.pose.rotation, other.pose.rotation, atol=within) and np.allclose(
            self.pose.translation, other.pose.translation, atol=within
        )

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Pixels (..., 2) at which base-frame points (..., 3) appear."""
        lens, pose = self._calibration()
        local = (np.asarray(points, dtype=float) - pose.translation) @ pose.rotation
        return local[..., :2] / local[..., 2:] * (lens.fx, lens.fy) + (lens.cx, lens.cy)

    def to_plane(self, pixels: ArrayLike, z: float = 0.0) -> Floats:
        """Base-frame points (..., 3) where the rays through pixels (..., 2) meet the height `z`."""
        lens, pose = self._calibration()
        rays = lens.rays(pixels) @ pose.rotation.T
        return pose.translation + rays * (z - pose.translation[2]) / rays[..., 2:]

    def to_points(self, pixels: ArrayLike, depth: ArrayLike) -> Floats:
        """Base-frame points (..., 3) of pixels (..., 2) with known depths (...)."""
        lens, pose = self._calibration()
        local = lens.rays(pixels) * np.asarray(depth, dtype=float)[..., None]
        return pose.translation + local @ pose.rotation.T

    def _calibration(self) -> tuple[Intrinsics, Pose]:
        if self.intrinsics is None or self.pose is None:
            raise ValueError(f"view {self.name!r} is not calibrated")
        return self.intrinsics, self.pose


@dataclass(frozen=True)
class Frame:
    """The views of one moment. The first is the main one: clicks and labels refer to it."""

    views: tuple[View, ...]
    stamp: float = 0.0  # seconds, on the camera's own clock

    @property
    def main(self) -> View:
        return self.views[0]


@dataclass(frozen=True)
class Picture:
    """An object or a scene that an instruction shows, in one or more views."""

    name: str
    views: tuple[View, ...]


@dataclass(frozen=True)
class Click:
    """A pixel of the main view."""

    u: float
    v: float
