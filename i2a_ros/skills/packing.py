"""Where an object goes on or in its target, so that others fit beside it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from i2a_ros.core.geometry import Vec2, rotated, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import space

_BOWL_FLOOR = 0.9  # share of a bowl's width at the rim that is counted on lower down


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
