"""One object's part of a view, and how that view maps to the table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from i2a_ros.core.frames import Depth, Mask, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.clouds import attached, denoised, flying, noise_of
from i2a_ros.perception.geometry.outlines import grown, inset

LEVEL = 0.003  # metres: heights closer than this are one surface, given a depth camera's noise
_MARGIN = 0.8  # of the object's size on each side: room for the corner that something else hides
_MOST_MARGIN = 36  # pixels
_SAME_MASK = 0.01  # of the area; a turn of one degree changes about as much of a square
_SAME_LEVEL = 20  # grey levels, above a camera's noise
_SAME_DEPTH = 0.002  # metres
_OFF_TABLE = 0.002  # metres: a lower pixel of a mask shows the table beside the object


@dataclass(frozen=True, eq=False)
class Region:
    """A window on a view. Pixels are those of the window, unless a name says otherwise.

    Without calibration the "table" is the picture itself, in pixels, with x down and y right.
    """

    view: View
    corner: tuple[int, int]  # u, v of the window in the view
    mask: Mask
    box: tuple[int, int, int, int]  # of the object, in the view

    @classmethod
    def of(cls, view: View, mask: Mask) -> Region:
        u, v, width, height = cv2.boundingRect(mask.view(np.uint8))
        margin = min(round(_MARGIN * max(width, height)) + 3, _MOST_MARGIN)
        left, top = max(u - margin, 0), max(v - margin, 0)
        window = mask[top : v + height + margin, left : u + width + margin].copy()
        return cls(view, (left, top), window, (u, v, u + width, v + height))

    @property
    def window(self) -> tuple[slice, slice]:
        (left, top), (height, width) = self.corner, self.mask.shape
        return slice(top, top + height), slice(left, left + width)

    @property
    def rgb(self) -> Rgb:
        return self.view.rgb[self.window]

    @property
    def has_heights(self) -> bool:
        """Whether enough of the object returned depth; glass and black plastic return little."""
        if self.view.depth is None or not self.view.calibrated:
            return False
        return bool((self.view.depth[self.window][self.mask] > 0).mean() > 0.2)

    @cached_property
    def noise(self) -> float:
        """Of the depth, one standard deviation in metres."""
        assert self.view.depth is not None
        return noise_of(self.view.depth[self.window])

    @cached_property
    def depth(self) -> Depth:
        """With less noise."""
        assert self.view.depth is not None
        return denoised(self.view.depth[self.window], self.noise)

    @cached_property
    def heights(self) -> Floats:
        """The z of every pixel of the window; NaN where depth is missing."""
        return np.where(self.depth > 0, self.view.to_points(self.pixels() + self.corner, self.depth)[..., 2], np.nan)

    @cached_property
    def sound(self) -> Mask:
        """The pixels whose depth is surely of the object."""
        assert self.view.intrinsics is not None
        focal = self.view.intrinsics.fx
        sound = self.mask & (self.depth > 0) & ~flying(self.depth, focal, self.noise)
        if sound.any():
            heights = self.heights[sound]
            sound[sound] = heights > min(_OFF_TABLE + self.noise, np.median(heights) - 2 * self.noise)
            sound[sound] = attached(self._points(sound), 3 * float(self.depth[sound].mean()) / focal)
        return sound

    @cached_property
    def points(self) -> Floats:
        """Base-frame points (n, 3) of the sound pixels; none without heights."""
        return self._points(self.sound) if self.has_heights else np.empty((0, 3))

    def _points(self, pixels: Mask) -> Floats:
        return self.view.to_points(np.argwhere(pixels)[:, ::-1] + self.corner, self.depth[pixels])

    @cached_property
    def inner_pixel(self) -> tuple[int, int]:
        """u, v in the view, as far from the mask's edge as can be."""
        u, v = cv2.minMaxLoc(inset(self.mask))[3]
        return u + self.corner[0], v + self.corner[1]

    def pixels(self) -> Floats:
        return np.moveaxis(np.indices(self.mask.shape, dtype=float)[::-1], 0, -1)

    def to_table(self, pixels: ArrayLike, z: float | Floats) -> Floats:
        """x, y of what these pixels show, if it is at the height z (one for all, or one each)."""
        in_view = np.add(pixels, self.corner)
        if self.view.intrinsics is None or self.view.pose is None:
            return in_view[..., ::-1].astype(float)
        rays, eye = self.view.intrinsics.rays(in_view) @ self.view.pose.rotation.T, self.view.pose.translation
        return eye[:2] + rays[..., :2] * ((z - eye[2]) / np.minimum(rays[..., 2], -0.05))[..., None]

    def to_pixels(self, points: Floats, z: float) -> Floats:
        if not self.view.calibrated:
            return points[..., ::-1] - self.corner
        return self.view.to_pixels(np.concatenate([points, np.full_like(points[..., :1], z)], axis=-1)) - self.corner

    def pixel_size(self, z: float) -> float:
        """The longer side of a pixel at the object, on the level z."""
        steps = self.to_table(np.subtract(self.inner_pixel, self.corner) + np.array([[0, 0], [1, 0], [0, 1]]), z)
        return float(np.linalg.norm(steps[1:] - steps[0], axis=1).max())

    def detached(self) -> Region:
        """A copy that serves `looks_as` alone, and does not keep the whole view in memory."""
        depth = None if self.view.depth is None else self.view.depth[self.window].copy()
        return Region(View(self.view.name, self.rgb.copy(), depth), (0, 0), self.mask, self.box)

    def looks_as(self, earlier: Region) -> bool:
        """Whether the object is where and as it was, so that its measurements still hold."""
        if self.box != earlier.box or self.mask.shape != earlier.mask.shape:
            return False
        if (self.mask ^ earlier.mask).sum() > _SAME_MASK * self.mask.sum():
            return False
        near = grown(self.mask, 2)
        if (cv2.absdiff(self.rgb, earlier.rgb)[near].max(axis=-1) > _SAME_LEVEL).mean() > 2 * _SAME_MASK:
            return False
        if self.view.depth is None or earlier.view.depth is None:
            return self.view.depth is earlier.view.depth
        change = (self.view.depth[self.window] - earlier.view.depth[earlier.window])[self.mask]
        return bool(abs(np.median(change)) < _SAME_DEPTH)
