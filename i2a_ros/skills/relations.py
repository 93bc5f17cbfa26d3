"""Spatial and comparative words, resolved from measurements."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from shapely import Point, Polygon

from i2a_ros.core.errors import Ambiguous, NotFound
from i2a_ros.core.geometry import Vec2, planar_distance
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.resting import riders
from i2a_ros.core.skills import Cell
from i2a_ros.skills import space

Side = Literal["left", "right", "north", "south", "northwest", "northeast", "southwest", "southeast"]
Measure = Literal["size", "height", "length", "brightness", "left", "right", "north", "south"]
Relation = Side | Literal["in", "on", "under", "near"]

DIRECTIONS: dict[str, Vec2] = {"left": (0, -1), "right": (0, 1), "north": (-1, 0), "south": (1, 0)}
SIDES = DIRECTIONS | {
    row + column: (DIRECTIONS[row][0] / math.sqrt(2), y / math.sqrt(2))
    for row in ("north", "south")
    for column, y in (("west", -1), ("east", 1))
}
# Differences that a person would not rely on, or that the camera cannot: metres, but for brightness.
_TIES = {"size": 0.002, "height": 0.003, "length": 0.003, "brightness": 0.03}
_CONTRAST = 0.1  # the log of the least ratio that examples are taken to show
_POSITION_TIE = 0.005
_NEAR = 0.12  # metres between edges


def measured(obj: SceneObject, measure: Measure) -> float:
    if measure in DIRECTIONS:
        return float(np.dot(obj.position, DIRECTIONS[measure]))
    return {"size": obj.size, "height": obj.height, "length": obj.length, "brightness": obj.brightness}[measure]


def extreme(objects: Sequence[SceneObject], measure: Measure, sign: int) -> SceneObject:
    tie = _TIES.get(measure, _POSITION_TIE)
    return _winner(objects, lambda obj: sign * measured(obj, measure), tie, f"by {measure}")


def shown_by(pairs: Sequence[tuple[SceneObject, SceneObject]]) -> tuple[Measure, int]:
    """The measure in which the first of each pair differs most from the second, and whether it has more or less."""
    metric = all(obj.metric for pair in pairs for obj in pair)
    measures: list[Measure] = ["brightness", "size", "height"] if metric else ["brightness", "size"]
    values = np.array([[[measured(obj, measure) for obj in pair] for pair in pairs] for measure in measures])
    values += np.array([_TIES[measure] for measure in measures])[:, None, None]  # the camera's error is no contrast
    contrasts = np.median(np.log(values[..., 0] / values[..., 1]), axis=1)
    best = int(np.argmax(np.abs(contrasts)))
    if abs(contrasts[best]) < _CONTRAST:
        raise NotFound(f"The examples differ in none of these: {', '.join(measures)}. Show a clearer difference.")
    return measures[best], int(np.sign(contrasts[best]))


def by_distance(objects: Sequence[SceneObject], to: Vec2, sign: int) -> SceneObject:
    return _winner(objects, lambda obj: sign * planar_distance(obj.position, to), _POSITION_TIE, "by distance")


def related(relation: Relation, anchor: SceneObject, among: Sequence[SceneObject]) -> list[SceneObject]:
    """The objects that stand in the relation to the anchor, nearest first."""
    others = [obj for obj in among if obj.id != anchor.id]
    if relation in SIDES:
        along = np.array(SIDES[relation])
        ways = np.diag(np.sign(along))[along != 0]  # on a diagonal, an object is past two of the anchor's edges
        edges = np.max(np.array(anchor.outline) @ ways.T, axis=0)

        def remoteness(obj: SceneObject) -> float:
            # Of two at one distance, the one straight to that side is "the one on its left".
            dx, dy = np.subtract(obj.position, anchor.position)
            return math.hypot(dx * along[0] + dy * along[1], 2 * (dx * along[1] - dy * along[0]))

        return sorted((obj for obj in others if all(ways @ obj.position > edges)), key=remoteness)
    if relation == "under":
        found = [obj for obj in others if anchor in riders(obj, (*others, anchor))]
    elif relation == "near":
        found = [obj for obj in others if space.gap(obj, anchor) <= _NEAR]
    else:
        borne = riders(anchor, others)
        found = [obj for obj in others if obj in borne or space.lies_in(obj, anchor)]
    return sorted(found, key=lambda obj: planar_distance(obj.position, anchor.position))


def free_spot(
    obj: SceneObject,
    others: Sequence[SceneObject],
    cell: Cell,
    near: SceneObject | Vec2,
    side: Side | None = None,
) -> Vec2:
    """The bare spot closest to `near` at which the object keeps clear of `others`."""
    anchor = near.position if isinstance(near, SceneObject) else near
    room = space.centers_within(obj, space.table_area(cell.workspace))
    room -= space.centers_touching(obj, others, space.ELBOW_ROOM[cell.tool])
    if isinstance(near, SceneObject) and near.id != obj.id:
        room &= space.centers_touching(obj, [near], _NEAR)
    # Straight to that side if there is room, else anywhere that still reads as that side.
    for area in [room & _wedge(anchor, side, spread) for spread in (0.02, 0.35, 0.8)] if side else [room]:
        if spot := space.closest(area, anchor):
            return spot
    where = f"the {near.label}" if isinstance(near, SceneObject) else f"({near[0]:.2f}, {near[1]:.2f})"
    raise NotFound(f"There is no room for the {obj.label} {f'{side} of' if side else 'near'} {where}.")


def _wedge(apex: Vec2, side: Side, spread: float) -> Polygon:
    along = 10 * np.array(SIDES[side])
    across = spread * along[::-1] * (-1, 1)
    return Polygon([apex, apex + along + across, apex + along - across])


def _winner(objects: Sequence[SceneObject], score: Callable[[SceneObject], float], tie: float, how: str) -> SceneObject:
    if not objects:
        raise NotFound(f"There is no object to choose from {how}.")
    best = max(map(score, objects))
    leaders = [obj for obj in objects if score(obj) >= best - tie]
    if len(leaders) > 1:
        raise ambiguous(f"{len(leaders)} objects are too close to call {how}", leaders)
    return leaders[0]


def ambiguous(problem: str, objects: Sequence[SceneObject]) -> Ambiguous:
    return Ambiguous(f"{problem}. Point at the one that you mean, or say more about it.", [o.id for o in objects])


def container_at(position: Vec2, objects: Sequence[SceneObject]) -> SceneObject | None:
    return next((obj for obj in objects if space.opening(obj).contains(Point(position))), None)
