"""Heights from a second colour camera.

A pixel of the main view lies somewhere on a ray, and each height on that ray is another pixel of the side view.
An object's top is the height at which it has the same colours in both, since walls are shaded and prints shift.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.outlines import Shades, grown, inset, sampled, without_holes

FLAT = 0.001  # metres: the height of what stands no higher than the side view can tell
MATCH = 0.15  # the unlikeness up to which two views show one surface
_ASIDE = math.cos(math.radians(20))  # two cameras closer in direction than this tell little of height
_TALLEST = 0.25  # metres
_OTHER_COLOR = 40.0  # grey levels, past which two pixels are simply different
_SOFT = 1.0  # pixels of blur
_CREST = 0.15  # of a rim: so much leaves the silhouette within two pixels above a top
_MOST_POINTS = 400
_RIM = 0.004  # metres: so much of a container's edge is level
_STRAY = 0.06  # the share of a footprint that may miss the silhouette, by rounding
_LEAST_TOP = 0.25  # of a mask; the rest may be walls
_UNSURE = 4.0  # pixels of the side view: where so many fit alike, walls have the colour of the top
_HIDDEN = 0.5  # the unlikeness of a rim from which the side view does not show it


def side_view(views: Sequence[View]) -> View | None:
    """The view that gives heights, if the first has no depth."""
    main = views[0]
    if main.depth is not None or main.pose is None or not main.calibrated:
        return None
    ahead = main.pose.rotation[:, 2]
    return next(
        (one for one in views if one.pose and one.calibrated and one.pose.rotation[:, 2] @ ahead < _ASIDE), None
    )


@dataclass(frozen=True, eq=False)
class Stature:
    top: float
    bottom: float  # the lowest that the silhouette allows
    headroom: float  # how much higher a top would fit about as well
    sunken: bool  # its middle is not at the level of its rim
    level: bool  # all of it is
    seen: bool  # the side view shows its top, its rim or where it ends; else all this is a guess
    face: Mask  # the pixels that are no wall


@dataclass(frozen=True, eq=False)
class Parallax:
    main: View
    side: View
    covered: Mask  # what is not bare table in the side view
    gain: Floats | float = 1.0  # from the main camera's colours to the other's
    floating: bool = False  # there may be no table under what they show

    def stature(self, shape: Mask, shown: Mask, bottom: float = 0.0) -> Stature:
        """Both masks are of the main view, and `shape` includes the parts that are hidden. It stands at `bottom`."""
        pixels = np.argwhere(shown)[:, ::-1]
        depths = inset(without_holes(shape))[shown]
        pixel = float(np.linalg.norm(np.diff(self.main.to_plane(pixels[0] + np.array([[0, 0], [1, 0]])), axis=0)))
        rim = pixels[depths <= depths.min() + max(_RIM / pixel - 1, 0.5)]
        levels, rise = self.levels, self._rise
        unlike, outside = self.swept(pixels, shape, bottom)
        rim_unlike, rim_outside = self.swept(rim, shape, bottom)
        # A thin rim may not show from above at all, but the silhouette ends with it.
        ending = np.append(rim_outside[4:], np.zeros(4)) - rim_outside
        middle = np.minimum(unlike, np.minimum.accumulate(unlike) + MATCH)  # it may be a floor, below the rim
        costs = middle + rim_unlike + 2 * rim_outside + np.clip(1 - ending / _CREST, 0, 1) / 2
        best = lowest = highest = int(np.argmin(costs))
        while lowest > 0 and outside[lowest - 1] <= outside[best] + _STRAY:
            lowest -= 1
        while highest + 1 < len(levels) and costs[highest + 1] < costs[best] + MATCH:
            highest += 1
        if levels[highest] - levels[best] > _UNSURE * rise:  # a tool that stops too high tries again; a low one rams
            best = highest
        top = float(levels[best])
        # Over a container's opening, the side view looks on past the rim's level and sees the far wall.
        inner = np.argwhere(grown(shape, -3) & shown)[:, ::-1]
        near = slice(max(best - 1, 0), best + 2)
        sunken = (
            top > 3 * rise
            and len(inner)
            and self.swept(inner, shape, bottom)[0][near].min() > MATCH + self._grain(inner)
        )
        level = bool(unlike[best] < MATCH + self._grain(pixels))
        face = np.zeros_like(shown)
        face[shown] = self._over(self.main.to_plane(pixels, top), grown(shape, 1), bottom)
        return Stature(
            top if self.floating or top > 1.1 * rise else FLAT,
            float(levels[lowest]),
            float(levels[highest]) - top + rise,
            bool(sunken),
            level,
            level or bool(ending[best] > _CREST / 2 or (rim_unlike[best] < _HIDDEN and top > 3 * rise)),
            face if face.any() else shown,
        )

    def swept(self, pixels: NDArray[np.intp], shape: Mask | None = None, bottom: float = 0.0) -> tuple[Floats, Floats]:
        """For each level, how unlike the two views' colours are, from 0 to 1, and the share that meets bare table.

        Given the object's whole `shape`, the pixels that would be its walls are left out.
        """
        pixels = pixels[:: 1 + len(pixels) // _MOST_POINTS]
        foot, head = self.main.to_plane(pixels), self.main.to_plane(pixels, _TALLEST)
        points = foot + (head - foot) * (self.levels / _TALLEST)[:, None, None]
        places = self.side.to_pixels(points)
        at, seen = _clipped(places, self.covered.shape)
        own, (soft_own, soft) = (pixels[:, 1], pixels[:, 0]), self._softened
        gaps = np.minimum(
            self._gaps(self.main.rgb[own], self.side.rgb[at]), self._gaps(soft_own[own], sampled(soft, places))
        )
        unlike = np.where(seen, np.minimum(gaps / _OTHER_COLOR, 1.0), 1.0)
        tops = np.ones_like(seen) if shape is None else self._over(points, shape, bottom)
        counts = tops.sum(axis=1)
        unlike, outside = (
            (one * tops).sum(axis=1) / np.maximum(counts, 1) for one in (unlike, ~self.covered[at] & seen)
        )
        return np.where(counts > _LEAST_TOP * len(pixels), unlike, 1.0), outside

    @cached_property
    def levels(self) -> Floats:
        step = max(self._rise / 2, 0.001)
        return np.arange(-round(_TALLEST / 2 / step) if self.floating else 0, _TALLEST / step) * step

    @cached_property
    def _rise(self) -> float:
        """The metres of height that shift a point by one pixel of the side view."""
        middle = np.array(self.main.rgb.shape[1::-1]) / 2
        low, high = (self.side.to_pixels(self.main.to_plane(middle, z)) for z in (0.0, 0.01))
        return 0.01 / max(float(np.linalg.norm(high - low)), 0.1)

    @cached_property
    def _softened(self) -> tuple[Shades, Shades]:
        """A fine print falls on the two cameras' pixels differently. An edge is better compared as it is."""
        one, other = (cv2.GaussianBlur(view.rgb.astype(np.float32), (0, 0), _SOFT) for view in (self.main, self.side))
        return one, other

    def _grain(self, pixels: NDArray[np.intp]) -> float:
        """How unlike itself a print is, when a camera samples it otherwise."""
        image, places = self._softened[0], pixels[None, :: 1 + len(pixels) // _MOST_POINTS].astype(float)
        around = np.mean([sampled(image, places + step) for step in ((0, 1), (1, 0), (0, -1), (-1, 0))], axis=0)
        return float(np.minimum(2 * np.abs(around - sampled(image, places)).max(axis=-1) / _OTHER_COLOR, 1).mean())

    def _gaps(self, own: NDArray, other: NDArray) -> Floats:
        return np.abs(np.minimum(own * self.gain, 255.0) - other).max(axis=-1)

    def _over(self, points: Floats, shape: Mask, bottom: float) -> Mask:
        """Which points have the object's own pixels at their feet."""
        return shape[_clipped(self.main.to_pixels(points * (1, 1, 0) + (0, 0, bottom)), shape.shape)[0]]


def _clipped(pixels: Floats, size: tuple[int, ...]) -> tuple[tuple[NDArray[np.intp], NDArray[np.intp]], Mask]:
    """The nearest rows and columns of an image, and which pixels are in it."""
    exact = np.nan_to_num(pixels).round()
    inside = np.clip(exact, 0, np.subtract(size[::-1], 1))
    return (inside[..., 1].astype(np.intp), inside[..., 0].astype(np.intp)), (inside == exact).all(axis=-1)
