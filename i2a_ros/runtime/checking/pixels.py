"""What two looks say of each other, pixel by pixel.

Masks merge, split and change their ids while nothing moves. Depth and colour do not, so they have the last word.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.resting import region

_BEYOND = 0.007  # metres by which a depth must differ to be more than a camera's noise
_EDGE = 3  # pixels by which an edge may flicker, with its fringe
_SHADE = 1.8  # the most by which a shadow darkens, or its going brightens
_RECOLORED = 35.0  # levels of 255, beyond what shade explains
_PALETTE = 64  # colours that stand for a patch
_FEATURELESS = 0.3  # of the background's contrast: with less left, nothing of it shows


@dataclass(frozen=True, eq=False)
class Patch:
    """A surface as one look showed it."""

    points: Floats  # (n, 3), one for each pixel
    colors: Floats  # (n, 3)
    areas: Floats  # (n,) square metres

    @property
    def area(self) -> float:
        return float(self.areas.sum())

    def where(self, chosen: Mask) -> Patch:
        return Patch(self.points[chosen], self.colors[chosen], self.areas[chosen])

    def colored_as(self, other: Patch) -> Patch:
        """The part that has colours of the other."""
        palette = other.colors[:: max(len(other.colors) // _PALETTE, 1)]
        return self.where(_difference(self.colors[:, None], palette).min(axis=1) < _RECOLORED)


class Look:
    def __init__(self, observation: Observation) -> None:
        self.observation, self.view = observation, observation.frame.main

    def patch(self, obj: SceneObject) -> Patch:
        """What shows of an object of this look, or of one that has no mask in it, such as an obstacle."""
        if (mask := self.observation.labels == obj.id).any():
            return self._patch(mask, obj.top)
        found = self.over(region(obj.outline), obj.top)
        return found.where(found.points[:, 2] > min(_BEYOND, obj.top / 2))

    def over(self, area: shapely.Geometry, top: float) -> Patch:
        """All that shows over an area of the table. Without depth it is taken to be as high as `top`."""
        found = self._patch(self._silhouettes([(shapely.get_coordinates(area), top)]), top)
        return found.where(shapely.contains_xy(area, *found.points[:, :2].T))

    def absent(self, patch: Patch, covers: Iterable[SceneObject] = ()) -> Patch:
        """The part of another look's patch that is not there in this one: it sees past it, or sees another colour.

        `covers` are objects of this look that may hide it, which only depth would tell otherwise.
        """
        assert self.view.pose is not None
        height, width = self.view.rgb.shape[:2]
        pixels = self.view.to_pixels(patch.points).round().astype(int)
        shown = ((pixels >= 0) & (pixels < (width, height))).all(axis=1)
        at = (pixels[:, 1].clip(0, height - 1), pixels[:, 0].clip(0, width - 1))
        hidden = self._silhouettes([(np.array(obj.outline), obj.top) for obj in covers], _EDGE)[at]
        differences = [_difference(patch.colors, self._colors[_beside(at, step, height, width)]) for step in _STEPS]
        recolored = np.min(differences, axis=0) > _RECOLORED
        if self.view.depth is None:
            return patch.where(shown & recolored & ~hidden)
        behind = self._nearest[at] - (patch.points - self.view.pose.translation) @ self.view.pose.rotation[:, 2]
        past = np.isfinite(behind) & (behind > _BEYOND)
        return patch.where(shown & (past | recolored & ~hidden & (behind > -_BEYOND)))

    def is_blind_since(self, earlier: Look) -> bool:
        """Whether the background that the earlier look showed is gone."""
        if self.view.rgb.shape != earlier.view.rgb.shape:
            return True
        objects = [(np.array(obj.outline), obj.top) for obj in earlier.observation.objects]
        background = ~earlier._silhouettes(objects, 4 * _EDGE)
        was, now = (look._colors[background][::7] for look in (earlier, self))
        changed = np.linalg.norm(now - was, axis=1) > _RECOLORED
        contrasts = [np.ptp(np.percentile(colors, (15, 85), axis=0), axis=0).sum() for colors in (was, now)]
        return bool(changed.mean() > 0.5 or contrasts[1] < _FEATURELESS * contrasts[0])

    @cached_property
    def _colors(self) -> Floats:
        return cv2.blur(self.view.rgb, (3, 3)).astype(np.float32)

    @cached_property
    def _nearest(self) -> Floats:
        """The least depth round each pixel, so that neither noise nor an edge passes for a view past something."""
        assert self.view.depth is not None
        depth = np.where(self.view.depth > 0, self.view.depth, np.inf).astype(np.float32)
        nearest = cv2.erode(cv2.medianBlur(depth, 3), np.ones((_EDGE, _EDGE), np.uint8))
        return np.where(self.view.depth > 0, nearest, np.inf)

    def _patch(self, mask: Mask, top: float) -> Patch:
        view = self.view
        assert view.intrinsics is not None and view.pose is not None
        if view.depth is None:
            points = view.to_plane(np.argwhere(mask)[:, ::-1], top)
        else:
            depth = cv2.medianBlur(view.depth.astype(np.float32), 3)
            mask = mask & (depth > 0) & (view.depth > 0)
            points = view.to_points(np.argwhere(mask)[:, ::-1], depth[mask])
        distances = (points - view.pose.translation) @ view.pose.rotation[:, 2]
        return Patch(points, self._colors[mask], distances**2 / (view.intrinsics.fx * view.intrinsics.fy))

    def _silhouettes(self, prisms: Iterable[tuple[Floats, float]], margin: int = 0) -> Mask:
        mask = np.zeros(self.view.rgb.shape[:2], np.uint8)
        for corners, top in prisms:
            ends = np.concatenate([np.column_stack([corners, np.full(len(corners), z)]) for z in (0.0, top)])
            hull = cv2.convexHull(self.view.to_pixels(ends).round().clip(-1e4, 1e4).astype(np.int32))
            cv2.fillConvexPoly(mask, hull, 1)
            cv2.polylines(mask, [hull], True, 1, 2 * margin + 1)
        return mask.astype(bool)


_STEPS = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))


def _beside(
    at: tuple[np.ndarray, np.ndarray], step: tuple[int, int], height: int, width: int
) -> tuple[np.ndarray, ...]:
    return (at[0] + step[0]).clip(0, height - 1), (at[1] + step[1]).clip(0, width - 1)


def _difference(colors: Floats, others: Floats) -> Floats:
    """How far apart colours are once the darker is brightened as far as a shadow would explain."""
    ratio = (np.linalg.norm(others, axis=-1, keepdims=True) + 1) / (np.linalg.norm(colors, axis=-1, keepdims=True) + 1)
    gain = ratio.clip(1 / _SHADE, _SHADE)
    return np.linalg.norm(colors * gain - others, axis=-1) / np.maximum(gain[..., 0], 1)
