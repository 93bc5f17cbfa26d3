"""Objects that are partly hidden. What shows of one says where it is; an earlier look says what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely

from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.clouds import is_seen_through, lies_on_surface
from i2a_ros.perception.geometry.outlines import aligned
from i2a_ros.perception.geometry.regions import LEVEL
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.turning import turn_between

COVERED = 0.015  # the share of a footprint from which it is better known from before
_ON_EDGE = 1.6  # pixels between a seen edge and a remembered outline; twice that without depth
_STILL = 0.7  # pixels: a smaller shift of a partly hidden object is the mask's doing
_SLIVER = 5  # pixels: a narrower thing beside another is a wall of what lies beneath that
_CLEAR, _BARELY = 0.5, 0.8  # the doubts up to which a shape is surely whole, and up to which joined pieces are
SHARED_COLORS = 0.3  # the least overlap between the colours of a piece and of the whole
_MOST_HALVES = 4
_BURIED = 0.55  # the share of a footprint from which most of it is a guess
_PIECE = 0.7  # of an object's area: the most that a piece of it has


def pieces(seen: Sequence[Sighting], known: Sequence[tuple[Sighting, SceneObject]]) -> list[list[int]]:
    """Groups of sightings that are one known object, cut up by what lies on it. `known` has believed poses."""
    if len(seen) < 2:
        return []
    outlines = [sighting.footprint.material for sighting in seen]
    tree, near = shapely.STRtree(outlines), 4 * seen[0].footprint.resolution
    groups: list[list[int]] = []
    for old, belief in reversed(known):
        place = shapely.Polygon(belief.outline).buffer(near)
        over = [int(index) for index in tree.query(place, "intersects")]
        group = [
            index
            for index in over
            if len(over) > 2
            and seen[index].obj.color in old.paint.colors
            and outlines[index].area < _PIECE * old.footprint.material.area
            and outlines[index].intersection(place).area > 0.7 * outlines[index].area
            and not (seen[index].footprint.measured and seen[index].obj.top > belief.top + LEVEL)
            and not any(index in taken for taken in groups)
            and not any(_is_whole(seen[index], other) for other, _ in known)
        ]
        group = group if len(group) < len(over) else []
        group += [  # masks may also cut it where they did not before
            index
            for index in over
            if len(over) > 1
            and seen[index].paint.whole @ old.paint.whole > SHARED_COLORS
            and not any(index in taken for taken in (group, *groups))
            and not any(_is_whole(seen[index], other) for other, _ in known if other is not old)
            and lies_on_surface(seen[index].obj.points, old.obj.points)
        ]
        if len(group) > 1:
            groups.append(group)
    return groups


def around_riders(seen: Sequence[Sighting]) -> list[list[int]]:
    """Groups of narrow pieces of one colour and height, all around something that is higher: it lies on them."""
    if len(seen) < 3:
        return []
    outlines = [sighting.footprint.material for sighting in seen]
    tree, groups, taken = shapely.STRtree(outlines), [], set()
    for rider in seen:
        # A rider hides its bearer for a stretch behind it, too.
        near = tree.query(rider.footprint.material, "dwithin", 0.5 * rider.obj.width)
        lower = [int(index) for index in near if _is_under(seen[index], rider)]
        for first in lower:
            group = [index for index in lower if index not in taken and _may_be_one(seen[index], seen[first])]
            hull, carried = (
                shapely.union_all([outlines[index] for index in group]).convex_hull,
                rider.footprint.material,
            )
            if len(group) > 1 and hull.intersection(carried).area > 0.3 * carried.area:
                groups.append(group)
                taken.update(group)
    return groups


def _may_be_one(piece: Sighting, other: Sighting) -> bool:
    """Only a top has a height to compare; a piece of a wall may end anywhere."""
    tops = piece.footprint.measured and piece.footprint.flat and other.footprint.flat
    return piece.obj.color == other.obj.color and not (tops and abs(piece.obj.top - other.obj.top) > LEVEL)


def halves(seen: Sequence[Sighting], joined: Callable[[Sequence[int]], Sighting]) -> list[list[int]]:
    """Groups of touching pieces of one colour and height that make a letter, which was cut at its necks."""
    groups, tried = [], set()
    for first, one in enumerate(seen):
        if first in tried or not one.footprint.flat or one.form.doubt < _CLEAR:
            continue
        group = [first]
        for index in group:
            group += [other for other, piece in enumerate(seen) if other not in group and _adjoins(piece, seen[index])]
        tried.update(group)
        if 1 < len(group) <= _MOST_HALVES:
            form = joined(group).form
            if form.name.startswith("letter") and form.doubt < min(one.form.doubt, _BARELY):
                groups.append(group)
    return groups


def _adjoins(one: Sighting, other: Sighting) -> bool:
    level = abs(one.obj.top - other.obj.top) < LEVEL or not one.footprint.measured
    reach = (2 if one.footprint.measured else 5) * one.footprint.resolution
    return (
        level and one.obj.color == other.obj.color and one.footprint.material.dwithin(other.footprint.material, reach)
    )


def _is_under(piece: Sighting, rider: Sighting) -> bool:
    footprint = piece.footprint
    if rider.obj.opening or (piece.obj.width > 0.8 * rider.obj.width and footprint.covered < _BURIED):
        return False
    if footprint.measured:
        return piece.obj.top < rider.obj.top - LEVEL and footprint.covered > 0
    return piece is not rider and footprint.material.distance(rider.footprint.material) < 2 * footprint.resolution


def is_wall(seen: Sighting, others: Sequence[Sighting]) -> bool:
    """Whether this is only a side of something whose top is hidden, or belongs to another mask. A pencil is not."""
    footprint, slim = seen.footprint, _SLIVER * seen.footprint.resolution
    if not footprint.measured or footprint.flat or seen.obj.width >= slim:
        return False
    solids = [
        other.footprint.material for other in others if other is not seen and other.obj.top > seen.obj.top - LEVEL
    ]
    return any(solid.exterior.buffer(slim).contains(footprint.material.centroid) for solid in solids)


def _is_whole(seen: Sighting, known: Sighting) -> bool:
    same_size = 0.8 < seen.footprint.material.area / known.footprint.material.area < 1.25
    return same_size and seen.obj.color == known.obj.color


def burdened(seen: Sequence[Sighting]) -> list[bool]:
    """For each, whether something may hide a part of it, or lies in it."""
    outlines = [shapely.Polygon(sighting.obj.outline).buffer(0) for sighting in seen]
    result = [sighting.footprint.covered > COVERED for sighting in seen]
    if seen:
        near = seen[0].footprint.resolution * (2 if seen[0].footprint.measured else 12)
        for index, other in shapely.STRtree(outlines).query(outlines, "dwithin", near).T:
            low, high = seen[index], seen[other]
            inside = outlines[other].area < outlines[index].area and outlines[index].contains(outlines[other].centroid)
            above = high.obj.top > low.obj.top + LEVEL and not high.obj.opening
            scrap = low.obj.width < 0.5 * high.obj.width and not (high.hollow and low.footprint.measured)
            result[index] |= bool(index != other and (inside or above or scrap))
    return result


def restored(new: Sighting, edge: Floats, old: Sighting, belief: SceneObject, view: View) -> Sighting | None:
    """The remembered object, laid on the edge that still shows of it, if it fits there."""
    pixel, area = new.footprint.resolution, old.footprint.material.area
    shows_more = old.footprint.covered > new.footprint.covered + COVERED and new.footprint.material.area > 0.9 * area
    intact = new.footprint.covered <= COVERED and new.obj.shape == old.obj.shape and _is_whole(new, old)
    if shows_more or (intact and not old.obj.opening):
        return None
    if new.footprint.measured and not (new.footprint.flat or old.footprint.flat or old.hollow):
        return _unmoved(new, old)  # a rounded thing has no sharp edge to lay an outline on
    # Without depth a wall cannot be told from a top, so a small part says little of where the whole is.
    scrap = not new.footprint.measured and new.footprint.material.area < 0.4 * area
    sliver = scrap or new.obj.width < _SLIVER * pixel or len(edge) < 12
    for guess in _poses(old, belief, new):
        shape = guess.footprint.material
        if sliver:
            shift, turn, misfit = np.zeros(2), 0.0, shape.distance(new.footprint.material) / 2
        else:
            shift, turn, misfit = aligned(shape, _outer(edge, guess) if old.hollow else edge)
        if (
            misfit > _ON_EDGE * pixel * (1 if new.footprint.measured else 2)
            or np.linalg.norm(shift) > 0.3 * old.obj.length
        ):
            continue
        if np.linalg.norm(shift) + abs(turn) * old.obj.length / 2 < _STILL * pixel:
            shift, turn = np.zeros(2), 0.0
        x, y = (shift + guess.obj.position).tolist()
        level = (
            sliver
            or abs(new.obj.top - guess.obj.top) < 2 * LEVEL
            or not (new.footprint.flat and new.footprint.measured)
        )
        fitted = guess.moved((x, y, guess.obj.center[2] if level else new.obj.top - old.obj.height / 2), turn)
        above = new.footprint.measured and not old.hollow and new.obj.top > fitted.obj.top + 2 * LEVEL
        if not above and not is_seen_through(fitted.obj.points, view):
            grasp = fitted.obj.grasp if sliver else new.obj.grasp
            return fitted.having(box=new.obj.box, pixel=new.obj.pixel, grasp=grasp)
    return _unmoved(new, old) if old.hollow and not is_seen_through(old.obj.points, view) else None


def _unmoved(new: Sighting, old: Sighting) -> Sighting | None:
    if not lies_on_surface(new.obj.points, old.obj.points):
        return None
    return old.having(box=new.obj.box, pixel=new.obj.pixel, grasp=new.obj.grasp)


def _poses(old: Sighting, belief: SceneObject, new: Sighting) -> Iterator[Sighting]:
    """Where a remembered object may be, the likeliest first."""
    turn = wrapped(belief.yaw - old.obj.yaw)
    if turn or belief.center != old.obj.center:
        yield old.moved(belief.center, turn)
    yield old
    yield old.moved((*new.obj.position, old.obj.center[2]), turn_between(old, new))


def _outer(edge: Floats, container: Sighting) -> Floats:
    """The points on a container's outside. A load hides its floor, which gives it false edges within."""
    inside = shapely.contains_xy(container.footprint.material.buffer(-1.5 * container.footprint.wall), *edge.T)
    return edge[~inside] if (~inside).mean() > 0.5 else edge
