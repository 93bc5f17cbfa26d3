"""Footprints on the table, and where one more of them fits."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import shapely
from shapely import Geometry, Point, Polygon

from i2a_ros.core.geometry import Floats, Vec2, Workspace
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.resting import region

ELBOW_ROOM = {"suction": 0.015, "spatula": 0.015, "gripper": 0.035}  # metres left round a placed object
_DETAIL = 0.001  # metres; outlines are simplified to this, which is finer than they are measured
_LEVEL = 0.004  # metres by which the points of a level surface lie apart
_FLAT_TOP = 0.75  # share of a footprint; of a ball about a third is that level, and of a lying can a half
_FEW = 5  # points; fewer are no surface


def footprint(obj: SceneObject) -> Geometry:
    return region(obj.outline)


def opening(obj: SceneObject) -> Geometry:
    return region(obj.opening)


def table_area(workspace: Workspace) -> Polygon:
    return shapely.box(workspace.x[0], workspace.y[0], workspace.x[1], workspace.y[1])


def share_within(obj: SceneObject, area: Geometry) -> float:
    """How much of the object's footprint lies in the area, from 0 to 1."""
    shape = footprint(obj)
    return float(shape.intersection(area).area / shape.area) if shape.area else 0.0


def overlap(a: SceneObject, b: SceneObject) -> float:
    """How much of the smaller footprint lies in the larger, from 0 to 1."""
    small, large = sorted((a, b), key=lambda obj: footprint(obj).area)
    return share_within(small, footprint(large))


def lies_in(obj: SceneObject, container: SceneObject) -> bool:
    return obj.id != container.id and share_within(obj, opening(container)) > 0.5


def is_flat(obj: SceneObject) -> bool:
    """Whether depth shows a level top all over it. Such a thing is taken to stand as firmly as it bears."""
    if obj.opening or len(obj.points) < _FEW:
        return False
    heights = obj.points[:, 2]
    level = obj.points[heights >= np.percentile(heights, 90) - min(_LEVEL, obj.height / 10)]
    top, whole = (shapely.multipoints(points[:, :2]).convex_hull.area for points in (level, obj.points))
    return bool(top > _FLAT_TOP * whole)


def surface_under(placed: SceneObject, bearer: SceneObject, level: float) -> float:
    """How high the bearer's seen surface comes under a footprint, as on a bowl's slope; else `level`."""
    under = shapely.contains_xy(footprint(placed).buffer(-_LEVEL), *bearer.points[:, :2].T)
    heights = np.sort(bearer.points[under, 2])
    return float(heights[-_FEW]) if len(heights) > _FEW and abs(heights[-_FEW] - level) > _LEVEL else level


def gap(a: SceneObject, b: SceneObject) -> float:
    return float(footprint(a).distance(footprint(b)))


def at(obj: SceneObject, position: Vec2) -> SceneObject:
    return obj.moved((*position, obj.center[2]))


def centers_within(obj: SceneObject, area: Geometry, margin: float = 0.0) -> Geometry:
    """Where the object's centre can be with all of it `margin` inside a convex area."""
    inner = area.buffer(-margin).simplify(_DETAIL / 2)
    return shapely.intersection_all([shapely.transform(inner, lambda p, c=c: p - c) for c in _corners(obj)])


def centers_touching(obj: SceneObject, others: Iterable[SceneObject], margin: float) -> Geometry:
    """Where the object's centre would bring it within `margin` of another's convex hull."""
    own = _corners(obj)
    sums = (_corners(other)[:, None] + other.position - own for other in others)
    hulls = (shapely.multipoints(points.reshape(-1, 2)).convex_hull for points in sums)
    return shapely.union_all([hull.buffer(margin, quad_segs=2) for hull in hulls] or [Polygon()])


def closest(area: Geometry, to: Vec2) -> Vec2 | None:
    if area.is_empty:
        return None
    x, y = shapely.shortest_line(area, Point(to)).coords[0]
    return (x, y)


def _corners(obj: SceneObject) -> Floats:
    """The corners of the convex hull, from the centre."""
    hull = shapely.multipoints(obj.outline).convex_hull.simplify(_DETAIL)
    return shapely.get_coordinates(hull)[:-1] - obj.position
