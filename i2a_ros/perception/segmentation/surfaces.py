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
_SHORTEST = 0.015  # metres; a shorter seam is a wave of the sensor's noise
_SLACK = 0.005  # metres by which an outline in depth may miss the one in colour
_HOLLOW = 0.4  # the share of what a rim encloses that lies below it, at least
_CLOSED = 0.7  # the share of a mouth's outline along which its rim shows, at least
_EVEN = 0.0015  # metres by which the heights of a flat top differ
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

    @property
    def slack(self) -> int:
        """Pixels by which an outline in depth may miss the one in colour."""
        return max(2, round(_SLACK / self.pixel))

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
        return self._creases(_FINE) | self.overhung | self._ledges

    @cached_property
    def seams(self) -> Mask:
        """The folds, those that are blurred included."""
        # A level top that is seen at a slant comes in terraces of depth, but keeps its height.
        uneven = (
            cv2.morphologyEx(self.height, cv2.MORPH_GRADIENT, np.ones((2 * self.slack + 1,) * 2, np.uint8)) > 1.5 * STEP
        )
        seams = (self._creases(_COARSE) | self.overhung) & uneven | self._ledges
        return regions.without_specks(seams, 2 * _SHORTEST / self.pixel)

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
    def overhung(self) -> Mask:
        """The far side of a jump in depth. It closes a crease where a ledge is too narrow to show one."""
        depth = np.where(self.mask & ~self.missing, self.raw_depth, np.float32(1e3))
        nearest = cv2.erode(depth, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        return self.mask & ~self.missing & (depth - nearest > _STEEPEST * self.pixel + 3 * self.noise)

    @cached_property
    def _ledges(self) -> Mask:
        """The foot of a step up from a level. It may be too low for a crease, but a level averages the noise away."""
        smooth = cv2.medianBlur(self.height, 5)
        near, far = (np.ones((side, side), np.uint8) for side in (5, 9))
        rise, fall = cv2.dilate(smooth, near) - smooth, smooth - cv2.erode(smooth, far)
        return self.mask & (rise > max(0.8 * STEP, 3 * self.noise)) & (fall < rise / 2)

    def bodies(self, least: float) -> list[regions.Region]:
        """The smooth patches between the seams, cut where they are joined by a thread only."""
        smooth = self.mask & ~self.seams & ~self.missing
        return regions.pieces(regions.opened(smooth, max(1, round(_FINE / self.pixel))), least, 4)

    def top(self, mask: Mask) -> Mask:
        """Those of these pixels that lie on their highest level."""
        return mask & (self.height > np.quantile(self.height[mask], 0.85) - STEP / 2)

    def is_flat_topped(self, mask: Mask) -> bool:
        """Of the heights near the top of a ball, only two fifths lie within a fifth of that range of their middle."""
        heights, even = self.height[mask], max(_EVEN, 1.2 * self.noise)
        upper = heights[heights > np.quantile(heights, 0.98) - 5 * even]
        return bool(np.mean(np.abs(upper - np.median(upper)) < even) > 0.7)

    def mouth(self, mask: Mask) -> Mask:
        """What the rim of a cup, a bowl or a plate encloses, if these pixels are of one."""
        mouth, near = np.zeros_like(mask), regions.padded(regions.bounds(mask), 1, mask.shape)
        own, height = (mask & self.mask & ~self.missing)[near], self.height[near]
        if own.any():
            top = np.quantile(height[own], 0.98)
            rim = own & (height > top - 2 * STEP)
            hull = regions.hull(rim)
            below = hull & own & (height < top - 3 * STEP)
            closed = regions.grown(rim, self.slack)[hull & ~regions.shrunk(np.pad(hull, 1))[1:-1, 1:-1]].mean()
            mouth[near] = hull & (closed > _CLOSED and regions.count(below) > _HOLLOW * regions.count(hull))
        return mouth

    def division(self, mask: Mask) -> tuple[float, float]:
        """The share of these pixels that seams cut off, and the seams' length as a share of their width.

        A rim hides a part of its own vessel, so the seams in a mouth do not count.
        """
        near = regions.padded(regions.bounds(mask), 1, mask.shape)
        inner = regions.shrunk((mask & self.mask)[near], self.slack)
        seams = self.seams[near] & inner & ~regions.grown(self.mouth(mask)[near], 2 * self.slack)
        areas = regions.label(regions.opened(inner & ~seams, self.slack), 4)[1]
        length = regions.count(seams) * self.pixel / _SLACK / np.sqrt(max(regions.count(mask), 1))
        return (1 - areas.max() / areas.sum() if areas.any() else 0.0), float(length)
