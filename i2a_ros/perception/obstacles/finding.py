"""What is left of a view when the table, the arm and the objects are taken out of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from i2a_ros.core import resting
from i2a_ros.core.frames import Depth, Labels, Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.clouds import flying
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.silhouettes import SLENDER, TALLEST
from i2a_ros.perception.obstacles import prisms
from i2a_ros.perception.obstacles.floor_marks import marks_in
from i2a_ros.perception.obstacles.resting_arm import RestingArm
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region
from i2a_ros.perception.segmentation.table import Table, pixel_size

_FRINGE = 5  # pixels by which depth and colour may draw an object larger than its mask
_SPECK = 4  # pixels: noise lifts no more neighbours than this at once
_MANY = 20_000  # pixels: of a wall, a few in each row will do
_RIPPLE = 10.0  # standard deviations: a lower wave of the table's own colour is the sensor's
_RANGE = 2.0  # metres from the base, beyond the reach of any arm that works at a table
_PROUD = 0.01  # metres above an object's top, from which a point is not of it
_BESIDE = 0.006  # metres outside an outline, within which a point is of that object's wall
_DEEPEST = 0.1  # metres behind a wall that are taken to be solid, at most
_UNDERSIDE = 0.03  # metres that what hangs over the arm is taken to reach below its seen surface
_THINNEST_HOLE = 0.004  # metres, half a width: narrower gaps in depth line every edge
_MEASURED = 0.5  # of an object's pixels: with depth for fewer, its top may be among the others
_MARKED = 0.1  # of a hole in the depth: even glass shows in this much of it, as edges and highlights


def find_obstacles(
    view: View, table: Table, labels: Labels, seen: Sequence[Sighting], arm: RestingArm | None
) -> tuple[SceneObject, ...]:
    """`view` is calibrated, and the one that `table` was learned from."""
    if (zoom := view.rgb.shape[1] / labels.shape[1]) != 1:
        labels = regions.resized(labels, view.rgb.shape, cv2.INTER_NEAREST_EXACT)
    objects = [sighting.obj for sighting in seen]
    tops = np.zeros(int(labels.max()) + 1, np.float32)
    for sighting in seen:
        if sighting.obj.id < len(tops):
            tops[sighting.obj.id] = sighting.obj.top + _PROUD if sighting.footprint.measured else np.inf
    explained = cv2.dilate(tops[labels], np.ones((2 * _FRINGE + 1,) * 2, np.uint8))  # up to this height
    free = ~arm.pixels(view) if arm else np.ones(labels.shape, bool)
    found: list[SceneObject] = []
    unknown = free & (explained == 0) & table.extent
    if view.depth is not None and table.relief is not None:
        heights = table.relief.heights(view.depth, regions.whole(labels.shape))
        for piece in regions.pieces(free & (heights > explained + table.level), _SPECK):
            piece = piece.padded(3, labels.shape)
            owner = int(np.bincount(labels[piece.window][piece.mask]).argmax())
            found += [replace(part, support=owner) for part in _raised(view, table, piece, heights, objects, arm)]
        found += _holes(view, table, unknown & (view.depth <= 0) & ~table.rim, heights > table.level)
    else:
        unlike, shaded = table.backdrop.classify(*table.backdrop.compare(view.rgb, regions.whole(labels.shape)))
        # Most of a grey thing passes for shadow, so all that is dark round a mark may be of it.
        marks = regions.touching(regions.opened(unknown & (unlike | shaded)), regions.opened(unknown & unlike))
        found += [_unmeasured(view, piece) for piece in regions.pieces(marks, _SPECK)]
        found += [mark for sighting in seen if sighting.hollow for mark in marks_in(sighting.obj, view, labels)]
    found += [prism for sighting in seen for prism in _tallest(view, labels, sighting, zoom)]
    return tuple(replace(thing, id=-number) for number, thing in enumerate(found, 1))


def _raised(
    view: View, table: Table, piece: Region, heights: Depth, objects: Sequence[SceneObject], arm: RestingArm | None
) -> Iterator[SceneObject]:
    assert view.depth is not None and view.intrinsics is not None and table.relief is not None
    depth, heights, noise = view.depth[piece.window], heights[piece.window], table.relief.noise
    sound = piece.mask & ~flying(depth, view.intrinsics.fx, noise)
    if regions.count(sound) < _SPECK:
        return
    if heights[sound].max() < _RIPPLE * noise:
        inside = sound & ~table.rim[piece.window]  # at the table's edge, colour errs too
        if regions.count(inside & _unlike(view, table, piece.window)) < 0.3 * regions.count(sound):
            return
    pixels = _pixels(Region(piece.window, sound))
    few = slice(None, None, min(1 + len(pixels) // _MANY, 5))
    pixels = pixels[few]
    points = view.to_points(pixels, depth[sound][few])
    loose = np.hypot(points[:, 0], points[:, 1]) < _RANGE
    box = shapely.box(*points[:, :2].min(axis=0) - _BESIDE, *points[:, :2].max(axis=0) + _BESIDE)
    for obj in objects:  # the wall of what an object lies on, which has no mask of its own
        if not obj.opening and (outline := resting.region(obj.outline)).intersects(box):
            loose &= (points[:, 2] > obj.top) | ~shapely.contains_xy(outline.buffer(_BESIDE), *points[:, :2].T)
    if loose.sum() < _SPECK:
        return
    points, pixels = points[loose], pixels[loose]
    spacing = 1.5 * float(np.median(depth[sound])) / view.intrinsics.fx
    if _rises_out_of_view(view, pixels, points[:, 2], spacing):
        points[:, 2] = np.where(points[:, 2] > points[:, 2].max() / 2, np.maximum(points[:, 2], TALLEST), points[:, 2])
        tall = points[points[:, 2] >= TALLEST]
        points = np.vstack([points, *(tall + step for step in _behind(view, tall[:, :2], spacing))])
    above = arm.is_under(points) if arm else np.zeros(len(points), bool)
    if above.any():
        yield from prisms.around(points[above], spacing, float(points[above, 2].min()) - _UNDERSIDE)
    if not above.all():
        yield from prisms.around(points[~above], spacing)


def _rises_out_of_view(view: View, pixels: NDArray[np.intp], heights: Floats, spacing: float) -> bool:
    """Whether the picture's edge cuts a wall, so that there is no telling where that ends."""
    inset = np.minimum(pixels, np.array(view.rgb.shape[1::-1]) - 1 - pixels).min(axis=1)
    if inset.min() > 0:
        return False
    within = heights[inset > 2]
    return bool(heights[inset == 0].max() > (within.max() + spacing if len(within) else 0))


def _behind(view: View, wall: Floats, spacing: float) -> Floats:
    """Steps (n, 3) away from the camera. What shows only its near wall (m, 2) is taken to be as deep as it is wide."""
    assert view.pose is not None
    away = wall.mean(axis=0) - view.pose.translation[:2]
    depth = min(float(np.ptp(wall, axis=0).max()), _DEEPEST)
    return np.linspace(0, depth, 2 + int(depth / spacing / 2))[:, None] * (*away / (np.linalg.norm(away) + 1e-9), 0)


def _holes(view: View, table: Table, missing: Mask, raised: Mask) -> Iterator[SceneObject]:
    """Glass and black plastic return no depth. Nor does the table beside a wall, but that keeps its colour."""
    radius = max(round(_THINNEST_HOLE / pixel_size(view, regions.whole(missing.shape))), 1)
    for piece in regions.pieces(regions.opened(missing, radius), _SPECK) if missing.any() else ():
        piece = piece.padded(_FRINGE, missing.shape)
        own = piece.mask & ~regions.grown(raised[piece.window], _FRINGE)
        if regions.count(own & _unlike(view, table, piece.window)) > _MARKED * piece.area:
            yield _unmeasured(view, piece)


def _unlike(view: View, table: Table, window: regions.Window) -> Mask:
    return table.backdrop.classify(*table.backdrop.compare(view.rgb, window))[0]


def _unmeasured(view: View, piece: Region) -> SceneObject:
    """The tallest upright thing whose picture fits into the piece, wherever in it that may stand."""
    corners = cv2.convexHull(_pixels(piece).astype(np.int32))[:, 0].astype(float)
    assert view.pose is not None
    ground, eye = view.to_plane(corners)[:, :2], view.pose.translation
    ranges = np.linalg.norm(ground - eye[:2], axis=1)
    under_camera = shapely.multipoints(ground).convex_hull.intersects(shapely.Point(eye[:2]))
    # Its foot is no nearer than the piece's near end, and its top hides the table no further than the far end.
    shares = np.zeros_like(ranges) if under_camera else ranges.min() / ranges
    cut = (piece.mask & regions.rim(view.rgb.shape)[piece.window]).any()
    top = TALLEST if cut else min(TALLEST, eye[2] * (1 - shares.min()))
    rays = ground - eye[:2]
    nearest = np.maximum(1 - top / eye[2], shares)[:, None] * rays + eye[:2]
    region = shapely.multipoints([*ground, *nearest]).convex_hull.buffer(pixel_size(view, piece.window), quad_segs=1)
    return prisms.prism(region, 0.0, float(top))


def _tallest(view: View, labels: Labels, sighting: Sighting, zoom: float) -> Iterator[SceneObject]:
    """A prism as high as the object may be, if that is higher than it was measured."""
    obj, footprint = sighting.obj, sighting.footprint
    top, corners = obj.top + footprint.headroom, np.array(obj.outline)
    if footprint.measured and view.depth is not None and view.intrinsics is not None:
        u0, v0, u1, v1 = np.multiply(obj.box, zoom).round().astype(int)
        own = Region(window := (slice(v0, v1), slice(u0, u1)), labels[window] == obj.id)
        depth = view.depth[own.window]
        known = own.mask & (depth > 0)
        pixels, depths = _pixels(Region(window, known)), depth[known]
        if len(depths) < _MEASURED * own.area:
            top = min(_unmeasured(view, own).top, obj.bottom + SLENDER * obj.width)
        elif len(depths) and _rises_out_of_view(
            view, pixels, view.to_points(pixels, depths)[:, 2], footprint.resolution
        ):
            top = TALLEST
            corners = np.vstack([corners, corners + _behind(view, corners, footprint.resolution)[-1, :2]])
    elif not sighting.hollow and (labels[regions.rim(labels.shape)] == obj.id).any():
        top = TALLEST  # it may rise out of the picture
    if top > obj.top + _PROUD:
        outline = shapely.multipoints(corners).convex_hull.simplify(footprint.resolution / 2)
        yield replace(prisms.prism(outline, obj.bottom, top), name=obj.label, support=obj.id)


def _pixels(piece: Region) -> NDArray[np.intp]:
    """u, v (n, 2) in the view."""
    return np.argwhere(piece.mask)[:, ::-1] + (piece.window[1].start, piece.window[0].start)
