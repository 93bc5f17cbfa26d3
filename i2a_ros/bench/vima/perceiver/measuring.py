"""From the pieces of the view from above to sightings, with heights from the side view."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
import shapely

from i2a_ros.bench.vima.perceiver.dividing import Piece
from i2a_ros.bench.vima.perceiver.foreground import Backdrop
from i2a_ros.bench.vima.perceiver.imprints import Imprint
from i2a_ros.bench.vima.perceiver.parallax import FLAT, ROOMY, stature
from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Vec3, Workspace, as_polygon
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting, sight
from i2a_ros.perception.geometry.silhouettes import Build, estimate

_OVERHEAD = math.cos(math.radians(15))  # within this of the vertical, a turn on the table is a turn in the image
_ASIDE = math.cos(math.radians(20))  # two cameras closer in direction than this tell little of height
_LEAST_HEIGHT = 0.005  # metres, of something that is seen to lie on another


@dataclass(frozen=True, eq=False, kw_only=True)
class Imprinted(Sighting):
    imprint: Imprint
    turned: float = 0.0  # radians, since the imprint was taken

    def moved(self, center: Vec3, turn: float) -> Sighting:
        return replace(super().moved(center, turn), turned=self.turned + turn)  # type: ignore[call-arg]


def side_view(views: Sequence[View]) -> View | None:
    """The view that gives heights, if these views are of the kind that this package is for."""
    main = views[0]
    if main.depth is not None or main.pose is None or not main.calibrated or -main.pose.rotation[2, 2] < _OVERHEAD:
        return None
    ahead = main.pose.rotation[:, 2]
    return next(
        (one for one in views if one.pose and one.calibrated and one.pose.rotation[:, 2] @ ahead < _ASIDE), None
    )


def pixel_size(view: View, z: float = 0.0) -> float:
    middle = np.array(view.rgb.shape[1::-1]) / 2
    return float(np.linalg.norm(view.to_plane(middle + np.array([1, 0]), z) - view.to_plane(middle, z)))


def measured(
    views: Sequence[View], pieces: Sequence[Piece], workspace: Workspace | None, floating: bool = False
) -> list[Imprinted]:
    """In the order of the pieces. What lies inside another's outline rests on or in that one."""
    main, side = views[0], side_view(views)
    assert side is not None
    if not pieces:
        return []
    covered, hulls = Backdrop(side, workspace).covered(side), [hull_of(piece.shape) for piece in pieces]
    seen: dict[int, Imprinted] = {}
    for index in sorted(range(len(pieces)), key=lambda index: -hulls[index].sum()):
        piece = pieces[index]
        size = stature(main, piece.shape, piece.shown, side, covered, floating)
        hosts = [seen[other].obj for other in seen if hulls[other][piece.shape].mean() > 0.9]
        rests = [host.floor if host.opening or size.top < host.top + _LEAST_HEIGHT else host.top for host in hosts]
        bottom = min(size.bottom, 0.0) if floating else min(max(rests, default=0.0), size.top - FLAT)
        region = Region.of(main, piece.shape)
        build = Build(bottom, max(size.top - bottom, FLAT), size.hollow)
        footprint = replace(estimate(region, np.zeros_like(region.mask), build), cavities=())  # its lines are prints
        found = sight(Region.of(main, piece.shown), footprint, bottom)
        found = _with_room(found, main, piece.shape, size.top)
        imprint = Imprint.of(main.rgb, piece.shape, piece.shown, pixel_size(main, size.top))
        seen[index] = Imprinted(**{field.name: getattr(found, field.name) for field in fields(found)}, imprint=imprint)
    return [seen[index] for index in range(len(pieces))]


def _with_room(seen: Sighting, view: View, shape: Mask, top: float) -> Sighting:
    """What is wide takes other things: a border encloses an area, even if a side is open; a platform has a top."""
    obj, pixel = seen.obj, pixel_size(view, top)
    corners = view.to_plane(cv2.convexHull(cv2.findNonZero(shape.view(np.uint8)))[:, 0], top)[:, :2]
    hull = shapely.multipoints(corners).convex_hull.buffer(pixel / 2, quad_segs=1)
    gaps = inset(hull_of(shape) & ~shape)
    if hull.buffer(-ROOMY / 2).is_empty and (top > FLAT or not gaps.max() * pixel > ROOMY / 4):
        return seen if obj.shape == "ring" else seen.having(opening=())
    outline = as_polygon(hull.simplify(pixel / 2).exterior.coords[:-1])
    border = gaps.max() > inset(hull_of(shape)).max() / 2
    if border:  # the widest gap, without the slivers that run off it
        reach = max(int(gaps.max() / 4), 1)
        room = grown(gaps > reach, reach)
    else:  # without a handle
        body = without_holes(grown(grown(shape, 3), -3) | shape)
        reach = int(inset(body).max() / 3)
        room = grown(grown(body, -reach), reach - 1)
    inner = view.to_plane(cv2.convexHull(cv2.findNonZero(room.view(np.uint8)))[:, 0], top)[:, :2]
    inside = shapely.multipoints(inner).convex_hull
    middle = (hull if border else inside).centroid
    return seen.having(
        center=(middle.x, middle.y, obj.center[2]),
        outline=outline,
        opening=as_polygon(inside.simplify(pixel / 2).exterior.coords[:-1]),
        floor=obj.floor if seen.hollow or border else obj.top,
        shape="frame" if border else obj.shape if seen.hollow else "tray",
    )


def stacked(seen: Sequence[Sighting]) -> list[Sighting]:
    """The sightings, each with the id of the highest thing under its centre as its support."""
    hulls = [shapely.multipoints(one.obj.outline).convex_hull for one in seen]
    result = []
    for one, own in zip(seen, hulls, strict=True):
        hosts = []
        for other, hull in zip(seen, hulls, strict=True):
            lower = other.obj.bottom < one.obj.bottom - FLAT / 2
            around = hull.area > 1.5 * own.area and other.obj.bottom <= one.obj.bottom + FLAT
            if (lower or around) and hull.intersection(own).area > 0.5 * min(own.area, hull.area):
                hosts.append((other.obj.bottom, -hull.area, other.obj.id))
        result.append(one.having(support=max(hosts)[2] if hosts else 0))
    return result
