"""The arm in the picture. Looks are made at the rest pose, so its own model says where it shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import KDTree

from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.frames import Depth, Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.profile import Profile
from i2a_ros.perception.segmentation.regions import count, resized

_STEP = 0.02  # metres between the rays that sample the model's surface
_MARGIN = 0.035  # metres round the model, for the errors of a calibration and of a collision mesh
_DRESSED = 0.07  # the same above `_LOW`, where an arm carries cables and brackets that its model lacks
_LOW = 0.15  # metres
_NEAREST = 0.02  # metres before the lens
_MOSTLY = 0.7  # of a mask
_RAYS = 10_000  # that PyBullet takes at once


@dataclass(frozen=True, eq=False)
class _Drawn:
    """The arm as one camera sees it."""

    key: tuple[object, ...]
    near: Depth  # with its margin; infinite where there is none of it
    far: Depth
    silhouette: Mask  # without the margin


class RestingArm:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._drawn: _Drawn | None = None

    def pixels(self, view: View) -> Mask:
        """Those of a calibrated view that show the arm. What stands before or behind it is told by its depth."""
        assert view.pose is not None
        key = (view.rgb.shape, view.intrinsics, view.pose.matrix.round(3).tobytes())
        if self._drawn is None or self._drawn.key != key:
            self._drawn = self._draw(view, key)
        drawn = self._drawn
        if view.depth is None:
            return drawn.silhouette
        return (view.depth >= drawn.near) & (view.depth <= drawn.far) | (view.depth <= 0) & drawn.silhouette

    def left_out(self, masks: Sequence[Mask], view: View) -> tuple[Mask, ...]:
        """The masks, of any scale of the view, that are not mostly of the arm."""
        arm = self.pixels(view)
        if not masks or not arm.any():
            return tuple(masks)
        arm = resized(arm.view(np.uint8), masks[0].shape, cv2.INTER_NEAREST).view(bool)
        return tuple(mask for mask in masks if count(mask & arm) < _MOSTLY * count(mask))

    def is_under(self, points: Floats) -> Mask:
        """For each point, whether the arm lies between it and the table."""
        gaps, nearest = self._from_above.query(points[:, :2], distance_upper_bound=_MARGIN)
        return np.isfinite(gaps) & (points[:, 2] > np.append(self._surface[:, 2], 0)[nearest])

    def _draw(self, view: View, key: tuple[object, ...]) -> _Drawn:
        assert view.pose is not None and view.intrinsics is not None
        shape, focal = view.rgb.shape[:2], view.intrinsics.fx
        near, far = np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32)
        silhouette = np.zeros(shape, np.uint8)
        depths = (self._surface - view.pose.translation) @ view.pose.rotation[:, 2]
        points, depths = self._surface[depths > _NEAREST], depths[depths > _NEAREST]
        margins, pixels = np.where(points[:, 2] > _LOW, _DRESSED, _MARGIN), view.to_pixels(points)
        radii, middle = focal * margins / depths, np.array(shape[::-1]) / 2
        shown = np.flatnonzero((np.abs(pixels - middle) < middle + radii[:, None]).all(axis=1))
        centres = pixels.round().astype(int).tolist()
        for image, levels, sign in ((near, np.maximum(depths - margins, 1e-3), -1), (far, depths + margins, 1)):
            for index in shown[np.argsort(sign * levels[shown])]:
                cv2.circle(image, centres[index], round(radii[index]), (levels[index],), cv2.FILLED)
        for index in shown:
            cv2.circle(silhouette, centres[index], round(focal * _STEP / depths[index]), (1,), cv2.FILLED)
        return _Drawn(key, near, far, silhouette.view(bool))

    @cached_property
    def _from_above(self) -> KDTree:
        return KDTree(self._surface[:, :2])

    @cached_property
    def _surface(self) -> Floats:
        """Points (n, 3) of the collision model, where rays from all six sides meet it."""
        world, tool = World(), self._profile.tool
        robot = Robot(world, self._profile)
        robot.stand(self._profile.rest, tool.max_opening)
        boxes = np.array([world.getAABB(robot.body, link) for link in range(-1, len(robot.info))])
        low, high = boxes[:, 0].min(axis=0) - _STEP, boxes[:, 1].max(axis=0) + _STEP
        rays = []
        for axis in range(3):
            ticks = [(low[i], high[i]) if i == axis else np.arange(low[i], high[i], _STEP) for i in range(3)]
            ends = np.moveaxis(np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1), axis, 0).reshape(2, -1, 3)
            rays += [ends, ends[::-1]]
        batches = np.array_split(every := np.concatenate(rays, axis=1), 1 + every.shape[1] // _RAYS, axis=1)
        hits = [hit[3] for batch in batches for hit in world.rayTestBatch(*batch.tolist()) if hit[0] >= 0]
        world.close()
        return np.reshape(hits, (-1, 3))
