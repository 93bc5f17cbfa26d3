"""Where an object goes on or in its target, so that others fit beside it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import Geometry

from i2a_ros.core.geometry import Vec2, rotated, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import space

_BOWL_FLOOR = 0.9  # share of a bowl's width at the rim that is counted on lower down
_TURNS = sorted(np.radians(np.arange(-75, 91, 15)).tolist(), key=abs)
_TIGHTEST = 0.003  # metres between neighbours, below which the error of a grasp has them touch
_OVERHANG = 0.7  # share of a footprint that must be over a bowl or a plate for it to stay there
_GRID = 9  # spots along each side of a heap that are compared


def placed(
    obj: SceneObject,
    target: SceneObject,
    present: Sequence[SceneObject],
    company: Sequence[SceneObject],
    margins: Sequence[float],
    may_turn: bool,
) -> tuple[Vec2, float] | None:
    """A spot on the target's floor or top, and the turn that it takes; None if there is no room.

    `company` will follow and needs room too. The object is turned only if they do not all fit as they lie.
    """
    room, guests = _room_in(target), [obj, *company]
    best: list[Vec2] = []
    for margin in margins:
        layout = _cornered(guests, room, present, margin) if company else _central(obj, room, present, margin, target)
        if len(layout) == len(guests):
            return layout[0], 0.0
        best = max(best, layout, key=len)
    # As many as fit are squared up in rows. Ids give an order that is the same for each of their moves.
    for count in range(len(guests), len(best), -1) if may_turn else ():
        sharing = sorted([*present, *guests[:count]], key=lambda other: other.id)
        for margin in margins:
            if slots := _in_rows(sharing, room, target.yaw if target.symmetry else 0.0, margin):
                slot, yaw = slots[obj.id]
                turn = wrapped(yaw - obj.yaw, 4 if obj.symmetry == 4 else 2) if obj.symmetry else 0.0
                squared = obj.moved(obj.center, turn)
                free = space.centers_within(squared, room) - space.centers_touching(squared, present, margins[-1] / 2)
                if spot := space.closest(free, slot):
                    return spot, turn
    return (best[0], 0.0) if len(best) > (0 if present else 1) else None


def turned_to_fit(
    obj: SceneObject, target: SceneObject, present: Sequence[SceneObject], margins: Sequence[float], may_turn: bool
) -> tuple[Vec2, float] | None:
    """The roomiest spot near the middle for this object alone, and the least turn that it takes."""
    room, turns = _room_in(target), _TURNS if may_turn and obj.symmetry else [0.0]
    fitting = [(turn, obj.moved(obj.center, turn)) for turn in turns]
    fitting = [(turn, one) for turn, one in fitting if _central(one, room, present, _TIGHTEST, target)]
    for margin in (*margins, _TIGHTEST):
        for turn, turned in fitting:
            if spots := _central(turned, room, present, margin, target):
                return spots[0], turn
    return None


def in_pocket(
    obj: SceneObject, target: SceneObject, present: Sequence[SceneObject], margins: Sequence[float], may_turn: bool
) -> tuple[Vec2, float] | None:
    """The smallest free pocket that takes the object, else one with room beside what it holds."""
    rooms = [
        (room, [one for one in present if space.share_within(one, space.opening(room)) > 0.1])
        for room in pockets(target)
    ]
    smallest = min(space.opening(room).area for room, _ in rooms)
    # Like pockets are measured a little apart, and are filled in their order.
    rooms.sort(key=lambda pair: (len(pair[1]), round(space.opening(pair[0]).area / smallest)))
    return next(filter(None, (turned_to_fit(obj, room, held, margins, may_turn) for room, held in rooms)), None)


def on_heap(obj: SceneObject, target: SceneObject, present: Sequence[SceneObject]) -> Vec2:
    """The hollow of a heap of rounded things: the spot with the least under it."""
    room = space.centers_within(obj, _room_in(target))
    if room.is_empty:
        return target.position
    low, high = np.reshape(room.bounds, (2, 2))
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _GRID).T), axis=-1).reshape(-1, 2)
    spots = [(x, y) for x, y in grid[shapely.intersects_xy(room, *grid.T)].tolist()]

    def beneath(spot: Vec2) -> float:
        there = space.footprint(space.at(obj, spot))
        return sum((there & space.footprint(one)).area * (one.top - target.floor) for one in present)

    return min(spots, key=beneath, default=target.position)


def pockets(container: SceneObject) -> list[SceneObject]:
    """Each pocket as a container of its own."""
    rooms = [replace(container, opening=one.opening, floor=one.floor, cavities=()) for one in container.cavities]
    return [
        replace(room, center=(at.x, at.y, room.center[2])) for room in rooms for at in [space.opening(room).centroid]
    ]


def is_hole(target: SceneObject) -> bool:
    """A bowl is a container by its walls; a ring's hole is only a hole, and things can lie across it."""
    return target.shape in ("ring", "frame")


def goes_in(obj: SceneObject, target: SceneObject) -> bool:
    return not space.centers_within(obj, space.opening(target)).is_empty


def may_overhang(obj: SceneObject, target: SceneObject) -> bool:
    """Whether this is a bowl or a plate that holds the object though its ends reach the rim, as a banana's do."""
    mouth = space.opening(target)
    across = 2 * math.sqrt(mouth.area / math.pi)
    dished = mouth.area > 0.85 * math.pi * shapely.minimum_bounding_radius(mouth) ** 2
    if not dished or target.top - target.floor > across / 2 or obj.width > across:
        return False
    over = space.share_within(space.at(obj, target.position), space.footprint(target))
    return over >= _OVERHANG and space.centers_within(obj, _room_in(target), _TIGHTEST).is_empty


def _room_in(target: SceneObject) -> Geometry:
    if not target.opening:
        return space.footprint(target)
    return space.opening(target).buffer(-(1 - _BOWL_FLOOR) * target.width / 2 if target.shape == "bowl" else 0)


def _free(obj: SceneObject, room: Geometry, taken: Sequence[SceneObject], margin: float) -> Geometry:
    return space.centers_within(obj, room, margin / 2) - space.centers_touching(obj, taken, margin)


def _central(
    obj: SceneObject, room: Geometry, present: Sequence[SceneObject], margin: float, target: SceneObject
) -> list[Vec2]:
    spot = space.closest(_free(obj, room, present, margin), target.position)
    return [spot] if spot else []


def _cornered(
    guests: Sequence[SceneObject], room: Geometry, present: Sequence[SceneObject], margin: float
) -> list[Vec2]:
    """Centres for as many of the guests as fit, in order, each as far into one corner as it goes."""
    corner = np.array(shapely.oriented_envelope(room).exterior.coords[0])
    far = tuple(corner + 10 * (corner - room.centroid.coords[0]))
    taken, centers = list(present), []
    for guest in guests:
        spot = space.closest(_free(guest, room, taken, margin), far)
        if spot is None:
            break
        centers.append(spot)
        taken.append(space.at(guest, spot))
    return centers


def _in_rows(
    objects: Sequence[SceneObject], room: Geometry, heading: float, margin: float
) -> dict[int, tuple[Vec2, float]]:
    """Each object's centre and yaw, by id, in centred rows along the heading; empty if no such rows fit."""
    if sum(obj.length * obj.width for obj in objects) > room.area:
        return {}
    for per_row in range(min(len(objects), math.ceil(2 * math.sqrt(len(objects)))), 0, -1):
        boxes, across = [], 0.0
        for first in range(0, len(objects), per_row):
            row = objects[first : first + per_row]
            along = -(sum(obj.length + margin for obj in row) - margin) / 2
            for obj in row:
                boxes.append(shapely.box(along, across, along + obj.length, across + obj.width))
                along += obj.length + margin
            across += max(obj.width for obj in row) + margin
        whole = shapely.union_all(boxes)
        for middle in (whole.envelope.centroid, shapely.minimum_bounding_circle(whole).centroid):
            laid = shapely.transform(
                boxes, lambda points, m=middle: rotated(points - m.coords[0], heading) + room.centroid.coords[0]
            )
            if room.contains(shapely.union_all(laid)):
                return {obj.id: (box.centroid.coords[0], heading) for obj, box in zip(objects, laid, strict=True)}
    return {}
