"""Where two fingers can take an object: across opposed surfaces, a handle among them, or by a rim."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, rotated
from i2a_ros.core.linkage import Linkage
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile, ToolProfile
from i2a_ros.motion.grasping.grasp import STEEPEST, Grasp
from i2a_ros.motion.grasping.relief import centre_of_mass, grid_in, inner_profile, relief_of
from i2a_ros.motion.solids import region_of, solids_of

_ROOM, _LEAST_ROOM = 0.005, 0.0015  # metres between each open finger and the object
_PALM_ROOM = 0.004  # metres between the palm and the object
_ABOVE_SUPPORT = 0.004  # metres between the fingertips and what the object lies on
_ABOVE_TABLE = 0.003  # the same for what is too thin for that, on the table, whose height is known best
_LEAST_BITE = 0.0008  # metres by which the object must stand above the fingertips
_SHALLOW = 0.012  # metres down the sides of a flat top, which may hide a like object beneath
_UPPER = 0.4  # of its height, if that is less: it may be two tiles
_LEVEL, _FLAT = 0.002, 0.7  # a top is flat if, to within these metres, this share of it is level
_STEP = 0.003  # metres between the columns that stand for the object
_EDGE = 1.5 * _STEP  # from the outermost column, those that still stand for its side
_DIRECTIONS = 12  # evenly spaced, beside those of the longest sides
_STATIONS = 4  # places to try on each side of the centre of mass, in each direction
_GRIP = 0.6  # the slope of a side, against a rubber pad, past which it slides out
_LEANING = math.radians(12)  # of a wall, past which the fingers lean with it
_WALL, _RIM_DEPTH, _RIM_PLACES = 0.02, 0.02, 24  # the thickest rim and how far it is reached down, in metres; a count
_SWUNG = math.radians(25)


@dataclass(frozen=True, eq=False)
class _Body:
    """An object as columns that stand on its underside."""

    columns: Floats  # (n, 2) from the centre of mass
    tops: Floats  # (n,)
    centre: Floats
    bottom: float
    lowest: float  # the z that the fingertips may reach
    flat: bool


def pinches(thing: SceneObject, profile: Profile) -> list[Grasp]:
    tool, solids = profile.tool, solids_of(thing)
    lowest = _lowest(thing, profile)
    if not solids or lowest > thing.top - _LEAST_BITE:
        raise Infeasible("It is too flat for the fingers.")
    region, centre = region_of(thing.outline), centre_of_mass(thing)
    columns = np.vstack(
        [grid_in(solids[0].region, _STEP), grid_in(region & region_of(thing.opening).buffer(-_STEP), _STEP)]
    )
    tops = relief_of(thing).grown(0.001).at(columns)
    standing = tops > lowest
    body = _Body(columns[standing] - centre, tops[standing], centre, thing.bottom, lowest, _has_flat_top(thing))
    levels = _levels(body, thing.top, tool) if standing.any() else []
    found = [grasp for yaw in _directions(solids[0].region) for z in levels for grasp in _across(body, yaw, z, tool)]
    found += _leaning_rims(thing, tool)
    if not found:
        raise Infeasible(
            f"The fingers, which open to {tool.max_opening * 1000:.0f} mm, find no hold on it: "
            "it is too wide for them, or its sides slope too much."
        )
    return found


def for_linkage(grasp: Grasp, thing: SceneObject, profile: Profile, linkage: Linkage) -> Grasp:
    """A pinch is found for fingertips that meet at the tip link. This moves that link, for those that do not.

    A fixed jaw gets half the room, since the other pushes the object over to it. The link stays above the support,
    as fingers that miss reach that far.
    """
    pose = grasp.pose
    spare = max(pose.position[2] - _lowest(thing, profile), 0.0) - max(linkage.reach, 0.0)
    deeper = min(linkage.shortfall(grasp.width - 2 * _ROOM), spare)
    return replace(grasp, pose=pose @ Pose.of((0, -linkage.middle(grasp.width - _ROOM), deeper)))


def _lowest(thing: SceneObject, profile: Profile) -> float:
    # The lid of a can has a rim too. No finger need go into that, if they can span the can.
    lidded = thing.floor > thing.center[2] and thing.width < profile.tool.max_opening
    support = max(thing.bottom, thing.floor) if thing.opening and not lidded else thing.bottom
    thin = support < _LEAST_BITE and thing.top < _ABOVE_SUPPORT + 2 * _LEAST_BITE
    return max(_ABOVE_TABLE if thin else support + _ABOVE_SUPPORT, profile.lowest_height)


def _has_flat_top(thing: SceneObject) -> bool:
    if not len(thing.points):
        return thing.shape == "block"
    cells = np.unique(np.rint(thing.points[:, :2] / (1.5 * _STEP)), axis=0, return_inverse=True)[1]
    tops = np.zeros(cells.max() + 1)
    np.maximum.at(tops, cells, thing.points[:, 2])
    level = np.quantile(tops, 0.7)
    return bool(level > thing.top - 2 * _LEVEL and np.mean(np.abs(tops - level) < _LEVEL) > _FLAT)


def _levels(body: _Body, top: float, tool: ToolProfile) -> list[float]:
    """Heights for the fingertips: down the highest part, and down a lower one, such as a handle."""
    best, low = top - _wanted(body, top, tool), float(np.quantile(body.tops, 0.3))
    shallower = () if body.flat else (top - _SHALLOW, (best + top - _SHALLOW) / 2)
    levels: list[float] = []
    for z in (best, *shallower, low - _wanted(body, low, tool)):
        if all(abs(max(z, body.lowest) - other) > _ABOVE_SUPPORT for other in levels):
            levels.append(max(z, body.lowest))
    return levels


def _wanted(body: _Body, top: float, tool: ToolProfile) -> float:
    """How far to reach down a part. What is round is widest halfway down, and the middle of the pads belongs there."""
    upper = float(np.clip(_UPPER * (top - body.bottom), _SHALLOW / 2, _SHALLOW))
    depth = upper if body.flat else (top - body.bottom + tool.finger_width) / 2
    return min(depth, tool.finger_length - _PALM_ROOM, top - body.lowest)


def _directions(material: shapely.Geometry) -> list[float]:
    sides = []
    for region in (material, material.convex_hull):
        for ring in shapely.get_rings(shapely.get_parts(region.simplify(_STEP / 2))):
            sides += np.diff(ring.coords, axis=0).tolist()
    longest = sorted(sides, key=lambda side: -math.hypot(*side))[:_DIRECTIONS]
    angles: list[float] = []
    for angle in [math.atan2(dy, dx) for dx, dy in longest] + np.linspace(0, math.pi, _DIRECTIONS + 1).tolist():
        if all(abs(math.remainder(angle - other, math.pi)) > math.radians(5) for other in angles):
            angles.append(angle)
    return angles


def _across(body: _Body, yaw: float, z: float, tool: ToolProfile) -> Iterator[Grasp]:
    """The pinches that close along y of a frame at this yaw, with the fingertips at z."""
    met = body.tops > z + _LEAST_BITE
    if not met.any():
        return
    columns = np.column_stack([rotated(body.columns[met], -yaw), body.tops[met]])
    columns = columns[columns[:, 1].argsort()]
    half, (left, right) = tool.finger_width / 2, (columns[:, 0].min(), columns[:, 0].max())
    stride = max(half, max(-left, right) / (2 * _STATIONS))
    stations = stride * np.arange(-_STATIONS, _STATIONS + 1)
    for x in [x for x in stations.tolist() if left < x < right] or [(left + right) / 2]:
        strip = columns[np.abs(columns[:, 0] - x) < half]
        gaps = np.flatnonzero(np.diff(strip[:, 1]) > _ROOM + tool.finger_thickness) + 1
        for part in [strip, *np.split(strip, gaps)] if len(gaps) else [strip]:
            if len(part) < 4 or (width := part[-1, 1] - part[0, 1]) > tool.max_opening - 2 * _LEAST_ROOM:
                continue
            y, opening = (part[0, 1] + part[-1, 1]) / 2, min(width + 2 * _ROOM, tool.max_opening)
            if math.isfinite(cost := _slipping(part, x, half) + _biting(body, part, z, tool)):
                # The pads resist a turn about the line between them least.
                cost += 35 * abs(x) + 12 * abs(y) + 3 * width + 80 * (width + 2 * _ROOM - opening)
                yield Grasp(Pose.downward((*(rotated((x, y), yaw) + body.centre), z), yaw), opening).worse(cost)


def _slipping(part: Floats, x: float, half: float) -> float:
    """The cost of sides that, seen from above, taper, lie askew or come to a point."""
    slices = ((part[:, 0] - x + half) * (3 / half)).astype(int)  # six across the pad
    met, first = np.unique(slices, return_index=True)
    if len(met) < 2:
        return math.inf
    last = len(slices) - 1 - np.unique(slices[::-1], return_index=True)[1]
    sides = np.array([-part[first, 1], part[last, 1]])  # how far out each reaches
    along = (met - met.mean()) * half / 3
    slopes = sides @ along / (along @ along)
    taper, skew = abs(slopes[0] + slopes[1]) / 2, abs(slopes[0] - slopes[1]) / 2
    if max(taper, skew) > _GRIP:
        return math.inf
    points = sides.max(axis=1) - sides.mean(axis=1)  # one flat side is enough to keep it from swivelling
    return float(2 * taper + 3 * skew + 300 * points.min() + 60 * points.max() + 0.1 * (6 - len(met)))


def _biting(body: _Body, part: Floats, z: float, tool: ToolProfile) -> float:
    """The cost of sides that slope in above the fingertips, and of reaching down too little or too far."""
    top, width = part[:, 2].max(), part[-1, 1] - part[0, 1]
    bite, reach = top - z, tool.finger_length - _PALM_ROOM
    rise = min(_SHALLOW, bite) / 2
    above = part[part[:, 2] > z + rise, 1]
    slope = (width - above[-1] + above[0]) / 2 / max(rise, _STEP)
    wanted = _wanted(body, top, tool)
    if slope > _GRIP or bite > reach + _LEAST_BITE or (body.flat and bite > wanted + _LEVEL):
        return math.inf
    # A pad touches a side only up to where that falls back, as at a carton's eaves.
    touched = min(part[part[:, 1] < part[0, 1] + _EDGE, 2].max(), part[part[:, 1] > part[-1, 1] - _EDGE, 2].max()) - z
    hold = min(bite / wanted, touched / min(wanted, tool.finger_width), 1)
    return float(1.5 * slope + 2 * (1 - hold) + 5 * max(bite - wanted, 0))


def swung(grasp: Grasp, tool: ToolProfile) -> Iterator[Grasp]:
    """The pads on the same spots, and the hand out of the way of something tall."""
    pad = Pose.of((0, 0, -tool.finger_width / 2))
    lift = tool.finger_width / 2 * (math.sin(_SWUNG) + math.cos(_SWUNG) - 1)  # a corner of the pad is now the lowest
    for angle in (-_SWUNG, _SWUNG):
        pose = grasp.pose @ pad @ Pose.of((0, 0, 0), Rotation.from_euler("y", angle)) @ pad.inverse()
        yield replace(grasp, pose=pose.at_height(pose.position[2] + lift)).worse(0.7)


def _leaning_rims(thing: SceneObject, tool: ToolProfile) -> Iterator[Grasp]:
    """Along a wall that flares, as a bowl's does. Upright fingers would tip it."""
    insets, heights = inner_profile(thing)
    wall = (heights > thing.top - 1.5 * _RIM_DEPTH) & (heights < thing.top - _LEVEL) & (heights > thing.floor + _STEP)
    if wall.sum() < 2 or np.ptp(heights[wall]) < _STEP:
        return
    slope, inset = np.polyfit(thing.top - heights[wall], insets[wall], 1)
    if not _LEANING < (lean := math.atan(slope)) < STEEPEST + _LEANING:
        return
    edge, outer = shapely.orient_polygons(region_of(thing.opening).convex_hull).exterior, region_of(thing.outline)
    depth = min(_RIM_DEPTH, thing.top - thing.floor - _ABOVE_SUPPORT)
    for at in np.linspace(0, edge.length, _RIM_PLACES, endpoint=False).tolist():
        ends = (np.array([-0.5, 0, 0.5]) * tool.finger_width + at) % edge.length
        before, point, after = shapely.get_coordinates(shapely.line_interpolate_point(edge, ends))
        if (thickness := outer.boundary.distance(shapely.Point(point))) > _WALL:
            continue
        yaw = math.atan2(after[1] - before[1], after[0] - before[0])
        # The lip overhangs the wall, and the outer finger must pass it.
        lip = point + rotated((0, (inset - thickness) / 2), yaw)
        pose = Pose.downward((*lip, thing.top), yaw) @ Pose.of((0, 0, 0), Rotation.from_euler("x", min(lean, STEEPEST)))
        opening = min(max(thickness + inset, 0) + 3 * _ROOM, tool.max_opening)
        lever = math.dist(point, thing.position)
        yield Grasp(pose @ Pose.of((0, 0, depth)), opening).worse(12 * lever + 10 * thickness)
