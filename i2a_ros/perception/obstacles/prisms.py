"""Upright prisms that hold a cloud of points, or a region of the table."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
import shapely

from i2a_ros.core.geometry import Floats, as_polygon, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.outlines import Grid, grown

_NAME = "unrecognised thing"
_CELL = 0.003  # metres
_FOOT = 0.015  # metres: what is lower and this close is the slope of one thing, and gets no prism of its own
_MOST_CELLS = 120  # along a side
_TIERS = (math.inf, 0.32, 0.16, 0.08, 0.04, 0.02, -math.inf)  # metres: a heap is no taller than twice what it is
_CONVEX = 0.0004  # square metres: a hull that adds less than this serves as the outline


def around(points: Floats, spacing: float, bottom: float = 0.0) -> Iterator[SceneObject]:
    """Prisms under points that lie `spacing` apart, so that a low thing beside a wall stays low."""
    cell = max(_CELL, spacing, float(np.ptp(points[:, :2], axis=0).max()) / _MOST_CELLS)
    grid = Grid.around(points[:, :2], cell, margin=4)
    relief = np.full(grid.shape, -np.inf)
    np.maximum.at(relief, tuple(np.round(grid.cells(points[:, :2])).astype(int).T), points[:, 2])
    covered = np.zeros(grid.shape, bool)
    for high, low in pairwise(_TIERS):
        tier = (relief > low) & (relief <= high) & ~covered
        if not tier.any():
            continue
        tier |= (relief > -np.inf) & ~covered & grown(tier, math.ceil(_FOOT / cell))
        count, parts = cv2.connectedComponents(cv2.dilate(tier.astype(np.uint8), np.ones((3, 3), np.uint8)))
        for part in (parts == number for number in range(1, count)):
            region = grid.trace(part)
            region = region.convex_hull if region.convex_hull.area - region.area < _CONVEX else region
            for piece in _without_holes(region):
                yield prism(piece, bottom, float(relief[part & tier].max()))
        covered |= grown(tier, 1)


def prism(region: shapely.Polygon, bottom: float, top: float) -> SceneObject:
    corners = np.asarray(region.exterior.coords)[:-1]
    _, sides, degrees = cv2.minAreaRect((corners * 1e3).astype(np.float32))
    x, y = region.centroid.coords[0]
    return SceneObject(
        id=0,
        center=(x, y, (bottom + top) / 2),
        height=top - bottom,
        outline=as_polygon(corners),
        grasp=(x, y, top),
        yaw=wrapped(math.radians(degrees + 90 * (sides[1] > sides[0])), 2),
        length=max(sides) / 1e3,
        width=min(sides) / 1e3,
        floor=bottom,
        name=_NAME,
    )


def _without_holes(region: shapely.Geometry) -> Iterator[shapely.Polygon]:
    """The region, cut through each hole: an outline has none, and a fence must not fill the cell."""
    for part in shapely.get_parts(region):
        if not isinstance(part, shapely.Polygon) or part.is_empty:
            continue
        holes = [hole for hole in map(shapely.Polygon, part.interiors) if hole.area > _CONVEX]
        if not holes:
            yield shapely.Polygon(part.exterior)
            continue
        (x0, y0, x1, y1), x = part.bounds, holes[0].representative_point().x
        for half in (shapely.box(x0, y0, x, y1), shapely.box(x, y0, x1, y1)):
            yield from _without_holes(part & half)
