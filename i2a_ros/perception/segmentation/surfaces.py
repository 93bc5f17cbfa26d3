"""Where depth says that one body ends and another begins."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Depth, Mask
from i2a_ros.perception.segmentation import regions

STEP = 0.005  # metres of height that set one thing off from another

_FINE = 0.004  # metres to either side at which a surface's bend is measured
_COARSE = 0.008  # likewise; a depth camera blurs a crease over about this much
_BEND = 0.5  # how far a crease lies behind the line between its two sides, as a share of that reach
_STEEPEST = 3.0  # metres of depth for each metre across, past which neighbouring pixels are not joined


def is_level(heights: NDArray) -> bool:
    """Whether most of these lie on one level, as the top of a block does."""
    return bool(np.mean(np.abs(heights - np.quantile(heights, 0.7)) < STEP / 2) > 0.55)


@dataclass(frozen=True, eq=False)
class Surface:
    """The depth of some raised pixels. All its images are of one size."""

    mask: Mask
    raw_depth: Depth
    raw_height: NDArray[np.float32]  # metres; 0 where depth is missing
    pixel: float  # metres across a pixel
    noise: float  # metres, of height

    @cached_property
    def missing(self) -> Mask:
        return self.raw_depth <= 0

    @cached_property
    def depth(self) -> Depth:
        return self._mended(self.raw_depth)

    @cached_property
    def height(self) -> NDArray[np.float32]:
        return self._mended(self.raw_height)

    @cached_property
    def folds(self) -> Mask:
        """Where it bends inwards or passes behind another surface. One convex body has no such place."""
        return self._creases(_FINE) | self._overhung

    @cached_property
    def seams(self) -> Mask:
        """The folds, those that are blurred included."""
        return self._creases(_COARSE) | self._overhung

    @cached_property
    def _nearest_known(self) -> tuple[NDArray, ...]:
        return regions.nearest_in(self.mask & ~self.missing)[1]

    def _mended(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Without noise, and with the nearest measurement where depth is missing."""
        if self.missing.any() and (self.mask & ~self.missing).any():
            values = np.where(self.missing, values[self._nearest_known], values)
        return np.asarray(cv2.medianBlur(np.ascontiguousarray(values), 3), np.float32)

    def _creases(self, reach: float) -> Mask:
        step = max(2, round(reach / self.pixel))
        slant = max(1, round(step / 1.4))
        around = np.pad(np.where(self.mask, self.depth, np.float32(np.inf)), step, constant_values=np.inf)
        height, width = self.mask.shape
        nearest = np.full_like(self.depth, np.inf)
        for down, right in ((0, step), (step, 0), (slant, slant), (slant, -slant)):
            one, other = (around[step + k * down :, step + k * right :][:height, :width] for k in (1, -1))
            nearest = np.minimum(nearest, one + other)
        return self.mask & (self.depth - nearest / 2 > max(_BEND * reach, 2 * self.noise))

    @cached_property
    def _overhung(self) -> Mask:
        """The far side of a jump in depth. It closes a crease where a ledge is too narrow to show one."""
        depth = np.where(self.mask & ~self.missing, self.raw_depth, np.float32(1e3))
        nearest = cv2.erode(depth, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        return self.mask & ~self.missing & (depth - nearest > _STEEPEST * self.pixel + 3 * self.noise)

    def bodies(self, least: float) -> list[regions.Region]:
        """The smooth patches between the seams, cut where they are joined by a thread only."""
        smooth = self.mask & ~self.seams & ~self.missing
        return regions.pieces(regions.opened(smooth, max(1, round(_FINE / self.pixel))), least, 4)
