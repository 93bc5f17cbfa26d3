"""Where a vacuum cup can take an object: on a smooth patch, near the centre of mass."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.motion.grasping.grasp import STEEPEST, Grasp
from i2a_ros.motion.grasping.relief import centre_of_mass, grid_in, relief_of
from i2a_ros.motion.solids import region_of, solids_of

_SPOTS = 400  # the most that are judged
_FEWEST = 6  # points that make a patch
_BELLOWS = math.radians(12)  # a slope up to which an upright cup bends to fit
_LEANS = 6
_ROUGHEST = 0.25  # of a patch's radius: how far from a plane its points may lie, as a root mean square
_LOPSIDED = 0.3  # of a patch's radius: with the middle of its points further off, it has an edge or a hole in it
_NARROWEST = 0.6  # of the cup's radius: the least from its middle to the object's edge
_HIDDEN = 0.5  # of the outline's area: with less of it seen in depth, patches may have been missed


def seals(thing: SceneObject, profile: Profile, attempt: int = 0) -> list[Grasp]:
    """A cup is round, so each may be turned about its own axis."""
    points, tool = thing.points.astype(float), profile.tool
    if thing.top < profile.lowest_height:
        raise Infeasible(f"Its top is below the tool's lowest height, {profile.lowest_height:g} m.")
    found, seen = [], 0.0
    if len(points) >= _FEWEST:
        tree = KDTree(points)
        spacing = float(np.median(tree.query(points[:: len(points) // 100 + 1], 3)[0][:, 2]))
        found, seen = _on_points(thing, tree, spacing, tool.cup_radius), len(points) * spacing**2
    if seen <= _HIDDEN * region_of(thing.outline).area or (thing.opening and not found):
        found += [grasp.worse(1.0) for grasp in _on_outline(thing, tool.cup_radius)]
    if not found:
        raise Infeasible(f"The cup, {2000 * tool.cup_radius:.0f} mm wide, finds no smooth patch on it to seal on.")
    # Without depth the height is a guess, and a miss most likely means that the object is lower.
    press = tool.cup_press * (1 if len(points) else 1 + min(attempt, 2))
    pressed = [(grasp.pose @ Pose.of((0, 0, press)), grasp.score) for grasp in found]
    return [Grasp(pose.at_height(max(pose.position[2], profile.lowest_height)), 0.0, score) for pose, score in pressed]


def bent(grasp: Grasp) -> Iterator[Grasp]:
    """The cup on the same spot, and the wrist as far out of the way of something tall as the bellows allows."""
    for turn in np.arange(0, math.tau, math.tau / _LEANS):
        lean = Rotation.from_rotvec(_BELLOWS * np.array([math.cos(turn), math.sin(turn), 0]))
        yield replace(grasp, pose=grasp.pose @ Pose.of((0, 0, 0), lean)).worse(0.3)


def _on_points(thing: SceneObject, tree: KDTree, spacing: float, cup: float) -> list[Grasp]:
    points, centre, radius = tree.data, centre_of_mass(thing), cup + spacing
    nearest = np.linalg.norm(points[:, :2] - centre, axis=1).argsort()
    spots = points[nearest[np.unique((np.linspace(0, 1, _SPOTS) ** 2 * (len(points) - 1)).astype(int))]]
    spots = np.vstack([spots, thing.grasp])  # on a narrow stroke, the very middle lies between the points
    distances, indices = tree.query(spots, math.ceil(5 * (radius / spacing) ** 2), distance_upper_bound=radius)
    within = np.isfinite(distances)[..., None]
    counts = within.sum(axis=1).clip(1)
    patches = points[indices.clip(max=len(points) - 1)]
    middles = (patches * within).sum(axis=1) / counts
    offsets = (patches - middles[:, None]) * within
    spreads, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets / counts[..., None])
    normals = axes[..., 0] * np.where(axes[:, 2:, 0] < 0, -1, 1)
    rough, slopes = np.sqrt(spreads[:, 0].clip(0)) / radius, np.arccos(normals[:, 2].clip(max=1))
    spots = spots - normals * np.sum((spots - middles) * normals, axis=1, keepdims=True)
    lopsided = np.linalg.norm(spots - middles, axis=1) / radius
    narrow = (1 - 2 * np.sqrt(spreads[:, 1].clip(0)) / radius).clip(0)  # 0 for a whole disc
    edges = _from_edges(thing, spots)
    costs = _placed(thing, spots, edges, cup) + 8 * rough + 3 * lopsided + 2 * narrow + 2 * slopes**2
    sealing = (counts[:, 0] >= _FEWEST) & (rough < _ROUGHEST) & (lopsided < _LOPSIDED) & (slopes < STEEPEST)
    sealing &= edges > _NARROWEST * cup
    return [Grasp(_facing(spots[k], normals[k], slopes[k])).worse(costs[k]) for k in np.flatnonzero(sealing)]


def _on_outline(thing: SceneObject, cup: float) -> list[Grasp]:
    """With no points to go by: where perception would put the cup, then elsewhere on that level."""
    inner = shapely.union_all([solid.region for solid in solids_of(thing)]).buffer(-cup)
    others = grid_in(inner, max(2 * cup, math.sqrt(inner.area) / 8))
    others = others[np.abs(relief_of(thing).at(others) - relief_of(thing).at(np.array([thing.grasp]))) < cup / 2]
    spots = np.vstack([thing.grasp, np.insert(others, 2, thing.grasp[2], axis=1)])
    costs = _placed(thing, spots, _from_edges(thing, spots), cup)
    costs[0] = costs.min() - 0.1
    return [Grasp(Pose.downward(spot)).worse(max(cost, 0)) for spot, cost in zip(spots, costs, strict=True)]


def _from_edges(thing: SceneObject, spots: Floats) -> Floats:
    outer, points = region_of(thing.outline), shapely.points(spots[:, :2])
    edges = (outer - region_of(thing.opening)).boundary
    return np.asarray(shapely.distance(edges, points) * shapely.contains(outer, points))


def _placed(thing: SceneObject, spots: Floats, edges: Floats, cup: float) -> Floats:
    """The cost of a lever, which peels the cup off, and of an edge that an error would put it over."""
    return 30 * np.linalg.norm(spots[:, :2] - centre_of_mass(thing), axis=1) + 2 * (1 - edges / (2 * cup)).clip(0)


def _facing(spot: Floats, normal: Floats, slope: float) -> Pose:
    if slope < _BELLOWS:
        return Pose.downward(spot)
    lean = Rotation.from_rotvec(np.array([-normal[1], normal[0], 0]) * slope / math.sin(slope))
    return Pose.of(spot, lean) @ Pose.downward((0, 0, 0))
