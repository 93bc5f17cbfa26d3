"""What is left of a view when the table, the arm and the objects are taken out of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely

from i2a_ros.core import resting
from i2a_ros.core.frames import Depth, Labels, Mask, View
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.clouds import flying
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.silhouettes import TALLEST
from i2a_ros.perception.obstacles import prisms
from i2a_ros.perception.obstacles.floor_marks import marks_in
from i2a_ros.perception.obstacles.resting_arm import RestingArm
from i2a_ros.perception.obstacles.stacks import with_walls_beneath
from i2a_ros.perception.obstacles.worst_heights import PROUD, behind, pixels_of, rises_out_of_view, tallest, unmeasured
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region
from i2a_ros.perception.segmentation.shadows import crisp_steps
from i2a_ros.perception.segmentation.table import Table, pixel_size

_FRINGE = 5  # pixels by which depth and colour may draw an object larger than its mask
_SPECK = 4  # pixels: noise lifts no more neighbours than this at once
_MANY = 20_000  # pixels: of a wall, a few in each row will do
_RIPPLE = 10.0  # standard deviations: a lower wave of the table's own colour is the sensor's
_RANGE = 2.0  # metres from the base, beyond the reach of any arm that works at a table
_BESIDE = 0.006  # metres outside an outline, within which a point is of that object's wall
_UNDERSIDE = 0.03  # metres that what hangs over the arm is taken to reach below its seen surface
_THINNEST_HOLE = 0.004  # metres, half a width: narrower gaps in depth line every edge
_MARKED = 0.1  # of a hole in the depth: even glass shows in this much of it, as edges and highlights
_EDGE = 0.12  # of the light: the least step at the outline of a thing
_GREY = 0.3  # of an object's pixels have the colour of the table in shadow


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
            tops[sighting.obj.id] = sighting.obj.top + PROUD if sighting.footprint.measured else np.inf
    explained = cv2.dilate(tops[labels], np.ones((2 * _FRINGE + 1,) * 2, np.uint8))  # up to this height
    free = ~arm.pixels(view) if arm else np.ones(labels.shape, bool)
    found: list[SceneObject] = []
    unknown = free & (explained == 0) & table.top
    if view.depth is not None and table.relief is not None:
        heights = table.relief.heights(view.depth, regions.whole(labels.shape))
        for piece in regions.pieces(free & (heights > explained + table.level), _SPECK):
            piece = piece.padded(3, labels.shape)
            owner = int(np.bincount(labels[piece.window][piece.mask]).argmax())
            found += [replace(part, support=owner) for part in _raised(view, table, piece, heights, objects, arm)]
        found += _holes(view, table, unknown & (view.depth <= 0) & ~table.rim, heights > table.level)
    else:
        found += _by_color(view, table, labels, seen, unknown)
        found += [mark for sighting in seen if sighting.hollow for mark in marks_in(sighting.obj, view, labels)]
    found += _stacks(view, labels, seen)
    found += [prism for sighting in seen for prism in tallest(view, labels, sighting, zoom)]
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
    pixels = pixels_of(Region(piece.window, sound))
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
    if rises_out_of_view(view, pixels, points[:, 2], spacing):
        points[:, 2] = np.where(points[:, 2] > points[:, 2].max() / 2, np.maximum(points[:, 2], TALLEST), points[:, 2])
        tall = points[points[:, 2] >= TALLEST]
        points = np.vstack([points, *(tall + step for step in behind(view, tall[:, :2], spacing))])
    above = arm.is_under(points) if arm else np.zeros(len(points), bool)
    if above.any():
        yield from prisms.around(points[above], spacing, float(points[above, 2].min()) - _UNDERSIDE)
    if not above.all():
        yield from prisms.around(points[~above], spacing)


def _holes(view: View, table: Table, missing: Mask, raised: Mask) -> Iterator[SceneObject]:
    """Glass and black plastic return no depth. Nor does the table beside a wall, but that keeps its colour."""
    radius = max(round(_THINNEST_HOLE / pixel_size(view, regions.whole(missing.shape))), 1)
    for piece in regions.pieces(regions.opened(missing, radius), _SPECK) if missing.any() else ():
        piece = piece.padded(_FRINGE, missing.shape)
        own = piece.mask & ~regions.grown(raised[piece.window], _FRINGE)
        if regions.count(own & _unlike(view, table, piece.window)) > _MARKED * piece.area:
            yield unmeasured(view, piece)


def _by_color(
    view: View, table: Table, labels: Labels, seen: Sequence[Sighting], unknown: Mask
) -> Iterator[SceneObject]:
    """Most of a grey thing passes for shadow, so all that is dark round a mark may be of it."""
    tint, ratio = table.backdrop.compare(view.rgb, regions.whole(labels.shape))
    unlike, shaded = table.backdrop.classify(tint, ratio)
    dark, unowned = (regions.opened(free & (unlike | shaded)) for free in (unknown, labels == 0))
    sharp = dark & (crisp_steps(ratio) > _EDGE)  # a mark too, unless it is the edge of an object's shadow
    for sighting in seen:
        obj = sighting.obj
        if not (own := labels == obj.id).any():
            continue
        both = regions.tight(regions.touching(own | unowned, own), regions.whole(own.shape))
        # A lamp is taken to cast no shadow that is longer than its object may be tall.
        reach = (obj.top + sighting.footprint.headroom) / pixel_size(view, both.window)
        sharp[both.window] &= ~(regions.grown(both.mask, 2) & (regions.nearest_in(own[both.window])[0] < reach))
        if not sighting.hollow and shaded[own].mean() > _GREY:  # there is no telling it from its shadow
            yield replace(unmeasured(view, both), name=obj.label, support=obj.id)
    marks = regions.opened(unknown & unlike) | regions.without_specks(sharp, 2 * _SPECK)
    yield from (unmeasured(view, piece) for piece in regions.pieces(regions.touching(dark, marks), _SPECK))


def _unlike(view: View, table: Table, window: regions.Window) -> Mask:
    return table.backdrop.classify(*table.backdrop.compare(view.rgb, window))[0]


def _stacks(view: View, labels: Labels, seen: Sequence[Sighting]) -> Iterator[SceneObject]:
    """Where an object of unmeasured height stands on something unknown, there is no telling where either ends."""
    widths = {sighting.obj.id: sighting.obj.width for sighting in seen}
    for sighting in seen:
        obj = sighting.obj
        # A strip of wall that has a mask of its own passes for something narrow on the table.
        borne = obj.support and widths.get(obj.support, obj.width) > obj.width / 2
        unknown = not (sighting.footprint.measured or sighting.hollow or borne)
        if unknown and sighting.form.name and (stack := with_walls_beneath(obj, view, labels)):
            yield replace(unmeasured(view, stack), name=f"stack under the {obj.label}")
