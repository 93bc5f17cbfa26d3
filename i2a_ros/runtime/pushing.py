"""The straight pushes that slide an object to its place, round whatever is in the way."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path
from shapely import Geometry, LineString

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Vec2, planar_distance
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Cell
from i2a_ros.runtime import relations, space
from i2a_ros.runtime.placing import FLAT
from i2a_ros.runtime.table import Table

_CLEARANCES = (0.025, 0.012, 0.002)  # metres from obstacles, the safest first
_COST_OF_A_PUSH = 0.3  # metres of detour that are worth one push fewer


def is_zone(obj: SceneObject) -> bool:
    """Whether things can be slid into it: it has no wall."""
    return obj.top <= FLAT


def destination(source: SceneObject, target: SceneObject, table: Table, cell: Cell) -> Vec2:
    """A free spot in a zone, as far in as it goes, or the nearest one beside a solid."""
    others = [obj for obj in table.scene if obj.id != source.id and not is_zone(obj)]
    if not is_zone(target):
        if target.opening:
            raise Infeasible(
                f"The {target.label} has a wall, so nothing can be pushed into it. Pick and place instead."
            )
        around = space.centers_touching(source, [target], _CLEARANCES[0]).boundary
        return relations.free_spot(source, others, cell, space.closest(around, source.position) or target.position)
    zone = space.footprint(target).convex_hull
    for clearance in _CLEARANCES:
        room = space.centers_within(source, zone, clearance) - space.centers_touching(source, others, clearance)
        # Beyond the centre, so that the next object is not pushed into this one.
        heading = np.subtract(target.position, source.position)
        beyond = target.position + heading / max(np.linalg.norm(heading), 1e-6) * target.width / 4
        if spot := space.closest(room, tuple(beyond)):
            return spot
    raise Infeasible(f"The {target.label} has no room for the {source.label}.")


def waypoints(source: SceneObject, end: Vec2, avoid: Sequence[SceneObject], table: Table, cell: Cell) -> list[Vec2]:
    """The ends of the fewest and shortest straight pushes from the object to `end`."""
    riders = table.riders(source)
    solids = [obj for obj in table.scene if obj.id != source.id and not is_zone(obj) and obj not in riders]
    if not cell.workspace.contains(end):
        raise Infeasible(f"({end[0]:.2f}, {end[1]:.2f}) is outside the arm's workspace, {cell.workspace}.")
    for clearance in _CLEARANCES:
        barred = space.centers_touching(source, [*solids, *avoid], clearance)
        corners = shapely.get_coordinates(barred.buffer(0.01, join_style="mitre").simplify(0.005))
        turns = [(x, y) for x, y in corners.tolist() if cell.workspace.contains((x, y), source.length / 2)]
        if route := _route([source.position, end, *turns], barred):
            return route
    raise Infeasible(f"There is no way to push the {source.label} there without touching something else.")


def _route(points: list[Vec2], barred: Geometry) -> list[Vec2]:
    """The cheapest way from the first point to the second, without the first."""
    shapely.prepare(barred)
    costs = np.zeros((len(points), len(points)))
    for a, b in combinations(range(len(points)), 2):
        if not barred.intersects(LineString([points[a], points[b]])):
            costs[a, b] = planar_distance(points[a], points[b]) + _COST_OF_A_PUSH
    _, onward = shortest_path(costs, directed=False, indices=1, return_predecessors=True)
    route, here = [], onward[0]
    while here >= 0:
        route.append(points[here])
        here = onward[here]
    return route
