"""From the pieces of the view from above to sightings, with heights from the side view."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from i2a_ros.bench.vima.perceiver.foreground import Backdrop
from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Workspace, as_polygon
from i2a_ros.perception.geometry import parallax
from i2a_ros.perception.geometry.imprints import Imprint, is_overhead
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes
from i2a_ros.perception.geometry.parallax import FLAT, Parallax
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting, sight
from i2a_ros.perception.geometry.silhouettes import Build, estimate
from i2a_ros.perception.segmentation.lifting import Piece

_ROOMY = 0.12  # metres across, from which a thing is taken to hold others
_LEAST_HEIGHT = 0.005  # metres, of something that is seen to lie on another


@dataclass(frozen=True, eq=False, kw_only=True)
class Imprinted(Sighting):
    imprint: Imprint


def side_view(views: Sequence[View]) -> View | None:
    """The view that gives heights, if these views are of the kind that this package is for."""
    return parallax.side_view(views) if is_overhead(views[0]) else None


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
    heights = Parallax(main, side, Backdrop(side, workspace).covered(side), floating=floating)
    hulls = [hull_of(piece.shape) for piece in pieces]
    seen: dict[int, Imprinted] = {}
    for index in sorted(range(len(pieces)), key=lambda index: -hulls[index].sum()):
        piece = pieces[index]
        size = heights.stature(piece.shape, piece.shown)
        wide = (
            2 * inset(piece.shape).max() * pixel_size(main) > _ROOMY and piece.shape.sum() > 0.93 * hulls[index].sum()
        )
        hosts = [seen[other].obj for other in seen if hulls[other][piece.shape].mean() > 0.9]
        rests = [host.floor if host.opening or size.top < host.top + _LEAST_HEIGHT else host.top for host in hosts]
        bottom = min(size.bottom, 0.0) if floating else min(max(rests, default=0.0), size.top - FLAT)
        region = Region.of(main, piece.shape)
        build = Build(bottom, max(size.top - bottom, FLAT), bool(wide and size.sunken))
        footprint = estimate(region, np.zeros_like(region.mask), build)
        found = sight(Region.of(main, piece.shown), footprint, bottom)
        found = _with_room(found, main, piece.shape, size.top)
        imprint = Imprint.of(main.rgb, piece.shape, piece.shown, pixel_size(main, size.top))
        seen[index] = Imprinted(**vars(replace(found, imprint=imprint)))
    return [seen[index] for index in range(len(pieces))]


def _with_room(seen: Sighting, view: View, shape: Mask, top: float) -> Sighting:
    """What is wide takes other things: a border encloses an area, even if a side is open; a platform has a top."""
    obj, pixel = seen.obj, pixel_size(view, top)
    corners = view.to_plane(cv2.convexHull(cv2.findNonZero(shape.view(np.uint8)))[:, 0], top)[:, :2]
    hull = shapely.multipoints(corners).convex_hull.buffer(pixel / 2, quad_segs=1)
    gaps = inset(hull_of(shape) & ~shape)
    if hull.buffer(-_ROOMY / 2).is_empty and (top > FLAT or not gaps.max() * pixel > _ROOMY / 4):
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
