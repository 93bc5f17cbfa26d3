"""The straight pushes that slide an object to its place, round whatever is in the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path
from shapely import Geometry, Point

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, Vec2, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Cell
from i2a_ros.skills import relations, space
from i2a_ros.skills.goals import Goal
from i2a_ros.skills.placing import FLAT
from i2a_ros.skills.table import Table

_CLEARANCES = (0.025, 0.012, 0.002)  # metres from obstacles, the safest first
_COST_OF_A_PUSH = 0.3  # metres of detour that are worth one push fewer
_COST_OF_A_GRAZE = 0.6  # the same for a push with no clearance at all, or with something in the blade's way
_BLADE_REACH = 0.03  # metres that a blade needs behind the object, and to each side of its line
_SIDESTEP = 0.07  # metres: a first push that only frees the object from its neighbours
_MOST_PUSHES = 6
_WITHIN = 0.98  # the share of a footprint that must lie in a zone


def is_zone(obj: SceneObject) -> bool:
    """Whether things can be slid into it: it has no wall."""
    return obj.top <= FLAT


def steps(
    source: SceneObject,
    target: SceneObject | Vec2,
    avoid: Sequence[SceneObject],
    limit: SceneObject | None,
    now: Callable[[], Table],
    cell: Cell,
) -> Iterator[Goal]:
    """One push at a time. A pushed object strays, so each is planned from where `now` says the last one ended."""
    side = None if limit is None else _before(limit, source.position)
    avoid = [*avoid, limit] if limit else avoid
    zone = _area(target, side) if isinstance(target, SceneObject) and is_zone(target) else None
    for _ in range(_MOST_PUSHES):
        table = now()
        source, barred = table.present(source), [table.present(obj) for obj in avoid]
        solids = [obj for obj in (*table.scene, *table.things) if obj.id != source.id and not is_zone(obj)]
        riders = table.riders(source)
        solids = [obj for obj in solids if obj not in riders]
        if not isinstance(target, SceneObject):
            end = target
        elif zone is None:
            end = _beside(source, table.present(target), solids, cell)
        elif space.share_within(source, zone) >= _WITHIN:
            return
        elif spot := _spot_in(zone, source, [*solids, *barred], deep=limit is None):
            end = spot
        else:
            raise Infeasible(f"The {target.label} has no room for the {source.label}.")
        if limit and side and not side.contains(Point(end)):
            raise Infeasible(f"({end[0]:.2f}, {end[1]:.2f}) lies beyond the {limit.label}.")
        first, *later = _waypoints(source, end, solids, barred, cell)
        yield Goal(source, first, pushed=True)
        if not later and zone is None:
            return
    if zone is None or space.share_within(now().present(source), zone) < _WITHIN:
        raise Infeasible(f"{_MOST_PUSHES} pushes did not bring the {source.label} to its place.")


def _before(line: SceneObject, start: Vec2) -> Geometry:
    """The part of the table on the start's side of a long object, as if that went on for ever."""
    along, across = rotated(np.eye(2), line.yaw)
    across = across * (1 if np.subtract(start, line.position) @ across > 0 else -1)
    edge = line.position + across * line.width / 2
    return shapely.Polygon([edge + 10 * (a * along + b * across) for a, b in ((-1, 0), (1, 0), (1, 1), (-1, 1))])


def _area(zone: SceneObject, side: Geometry | None) -> Geometry:
    area = (space.opening(zone) if zone.opening else space.footprint(zone)).convex_hull
    return area if side is None else area & side


def _beside(source: SceneObject, target: SceneObject, solids: Sequence[SceneObject], cell: Cell) -> Vec2:
    if target.opening:
        raise Infeasible(f"The {target.label} has a wall, so nothing can be pushed into it. Pick and place instead.")
    around = space.centers_touching(source, [target], _CLEARANCES[0]).boundary
    return relations.free_spot(source, solids, cell, space.closest(around, source.position) or target.position)


def _spot_in(zone: Geometry, source: SceneObject, others: Sequence[SceneObject], deep: bool) -> Vec2 | None:
    """`deep` aims beyond the centre, so that the next object is not pushed into this one."""
    if zone.is_empty:
        return None
    center = np.array(zone.centroid.coords[0])
    heading = (center - source.position) / max(float(np.linalg.norm(center - source.position)), 1e-6)
    aim = center + heading * (zone.boundary.distance(zone.centroid) / 2 if deep else -_CLEARANCES[1])
    for clearance in _CLEARANCES:
        room = space.centers_within(source, zone, clearance) - space.centers_touching(source, others, clearance)
        if spot := space.closest(room, tuple(aim)):
            return spot
    return None


def _waypoints(
    source: SceneObject, end: Vec2, solids: Sequence[SceneObject], avoid: Sequence[SceneObject], cell: Cell
) -> list[Vec2]:
    """The ends of the fewest, shortest and safest straight pushes from the object to `end`."""
    if not cell.workspace.contains(end):
        raise Infeasible(f"({end[0]:.2f}, {end[1]:.2f}) is outside the arm's workspace, {cell.workspace}.")
    # The outlines of things that touch overlap a little, and the object may still leave them.
    barred = space.centers_touching(source, [*solids, *avoid], 0.0)
    if barred.intersects(Point(source.position)):
        barred = barred.buffer(-barred.boundary.distance(Point(source.position)) - 0.001)
    roomy = [barred.buffer(clearance + 0.01, join_style="mitre").simplify(0.008) for clearance in _CLEARANCES[:2]]
    sidesteps = [source.position + rotated((_SIDESTEP, 0), turn) for turn in np.arange(12) * np.pi / 6]
    turns = np.concatenate([shapely.get_coordinates(roomy), sidesteps]).tolist()
    points = np.array([source.position, end, *(turn for turn in turns if cell.workspace.contains(turn, source.length))])
    starts, ends = np.broadcast_arrays(points[:, None], points)
    lengths = np.linalg.norm(ends - starts, axis=-1)
    costs = lengths + _COST_OF_A_PUSH
    if not barred.is_empty:
        gaps = shapely.distance(shapely.linestrings(np.stack([starts, ends], axis=-2)), barred)
        costs = np.where(gaps > 0, costs + _COST_OF_A_GRAZE * np.maximum(1 - gaps / _CLEARANCES[0], 0), np.inf)
    if cell.tool == "spatula" and solids:
        swept = _blade_paths(starts, ends, source.length / 2)
        costs += _COST_OF_A_GRAZE * shapely.intersects(swept, shapely.union_all(list(map(space.footprint, solids))))
    _, before = shortest_path(costs, indices=0, return_predecessors=True)
    if before[1] < 0:
        raise Infeasible(f"There is no way to push the {source.label} there without touching something else.")
    route = [1]
    while before[route[0]]:
        route.insert(0, before[route[0]])
    return [(x, y) for x, y in points[route].tolist()]


def _blade_paths(starts: Floats, ends: Floats, rear: float) -> np.ndarray:
    """The strips that a blade sweeps, from where it comes down behind the object."""
    ahead = (ends - starts) / np.maximum(np.linalg.norm(ends - starts, axis=-1, keepdims=True), 1e-9)
    aside, down = ahead[..., ::-1] * (_BLADE_REACH, -_BLADE_REACH), starts - ahead * (rear + _BLADE_REACH)
    return shapely.polygons(np.stack([down + aside, ends + aside, ends - aside, down - aside], axis=-2))
