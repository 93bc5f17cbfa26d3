"""Where a tool can take hold of an object, or stand behind it to push."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, Vec2, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile, ToolProfile
from i2a_ros.motion.solids import region_of, solids_of

_FINGER_ROOM = 0.005  # metres between each open finger and the object
_PALM_ROOM = 0.012  # metres between the palm and the object's top
_DEEPEST = 0.025  # metres that the fingers reach down the sides; less leaves room for a container's rim
_ABOVE_SUPPORT = 0.004  # metres between the fingertips and what the object lies on
_FLUSH = 0.0008  # metres within which a point counts as touching a finger's pad
_SKEW = 0.002  # metres that the two pads' contacts may miss being opposite
_SQUARE = 0.35  # the slope of a side, against the pad, up to which it does not slide out
_DIRECTIONS = 12  # evenly spaced, beside those of the longest sides
_SHAKY = 0.2  # the cost, in metres of width, of a pinch that may turn the object; it is the last resort
_OFF_CENTRE = 2.0  # a metre from the centre is as bad as this many metres of width


@dataclass(frozen=True, eq=False)
class Grasp:
    pose: Pose  # of the tool's tip
    width: float = 0.0  # metres between the fingers on the way in
    score: float = 1.0  # from 0 to 1; a higher one is surer to hold


def cup_grasp(thing: SceneObject, profile: Profile) -> Grasp:
    """The cup is round, so the yaw is the caller's to choose."""
    x, y, z = thing.grasp
    if z < profile.lowest_height:
        raise Infeasible(f"Its top is below the tool's lowest height, {profile.lowest_height:g} m.")
    return Grasp(Pose.downward((x, y, max(z - profile.tool.cup_press, profile.lowest_height)), 0.0))


def finger_grasps(thing: SceneObject, profile: Profile) -> list[Grasp]:
    """Grasps with the fingers clear of the object itself: steady, narrow ones near its centre first."""
    tool, solids = profile.tool, solids_of(thing)
    support = max(thing.bottom, thing.floor) if thing.opening else thing.bottom
    depth = min(_DEEPEST, tool.finger_length - _PALM_ROOM)
    z = max(thing.top - depth, support + _ABOVE_SUPPORT, profile.lowest_height)
    if not solids or z > thing.top - _FLUSH:
        raise Infeasible("It is too flat for the fingers.")
    material = shapely.transform(solids[0].region, lambda points: points - thing.position)
    found = []
    for yaw in _directions(material):
        # In this frame the fingers close along y.
        local = shapely.transform(material, lambda points, yaw=yaw: rotated(points, -yaw))
        for x, y, width, cost in _pinches(local, tool):
            at = rotated((x, y), yaw) + thing.position
            opening = min(width + 2 * _FINGER_ROOM, tool.max_opening)
            found.append((cost, Grasp(Pose.downward((float(at[0]), float(at[1]), z), yaw), opening)))
    if not found:
        raise Infeasible(f"The fingers, which open to {tool.max_opening * 1000:.0f} mm, find no hold on it.")
    return [grasp for _, grasp in sorted(found, key=lambda pair: pair[0])]


def _directions(material: shapely.Geometry) -> list[float]:
    sides = []
    for region in (material, material.convex_hull):
        for ring in shapely.get_rings(shapely.get_parts(region.simplify(2 * _FLUSH))):
            sides += np.diff(ring.coords, axis=0).tolist()
    longest = sorted(sides, key=lambda side: -math.hypot(*side))[:_DIRECTIONS]
    angles: list[float] = []
    for angle in [math.atan2(dy, dx) for dx, dy in longest] + np.linspace(0, math.pi, _DIRECTIONS + 1).tolist():
        if all(abs(math.remainder(angle - other, math.pi)) > math.radians(4) for other in angles):
            angles.append(angle)
    return angles


def _pinches(material: shapely.Geometry, tool: ToolProfile) -> Iterator[tuple[float, float, float, float]]:
    """The middle x, y, the width and the cost of each pinch along y."""
    half, reach = tool.finger_width / 2, _FINGER_ROOM + tool.finger_thickness
    left, low, right, high = material.bounds
    for x in (0.0, left / 2, right / 2):
        strip = material & shapely.box(x - half, low - 1, x + half, high + 1)
        parts = [part for part in shapely.get_parts(strip) if part.area > 0]
        for part in [strip, *parts] if len(parts) > 1 else parts:
            _, near, _, far = part.bounds
            pads = [shapely.box(x - half, a, x + half, b) for a, b in ((near - reach, near), (far, far + reach))]
            if far - near + _FINGER_ROOM > tool.max_opening or any((pad & strip).area > 1e-9 for pad in pads):
                continue
            points = shapely.get_coordinates(part.convex_hull.segmentize(0.001))
            (a0, a1), (b0, b1) = _touching(points, near), _touching(points, far)
            shaky = min(a1, b1) - max(a0, b0) < -_SKEW or _wedged(points, near, far)
            flat = a1 - a0 + b1 - b0  # a flat side cannot swivel on the pad
            y, width = (near + far) / 2, far - near
            yield x, y, width, width + _OFF_CENTRE * math.hypot(x, y) - 2 * flat + _SHAKY * shaky


def _touching(points: Floats, y: float) -> tuple[float, float]:
    along = points[np.abs(points[:, 1] - y) < _FLUSH, 0]
    return float(along.min()), float(along.max())


def _wedged(points: Floats, near: float, far: float) -> bool:
    """Whether the pads touch only with their edge, on sides that taper, which squeezes the object out."""
    for edge in (points[:, 0].min(), points[:, 0].max()):
        spans = (_touching(points, near), _touching(points, far))
        if all(max(abs(end - edge) for end in span) < _FLUSH / _SQUARE for span in spans):
            return True
    return False


def push_contact(thing: SceneObject, to: Vec2, tool: ToolProfile) -> tuple[Floats, float]:
    """Where the tool's tip is when it touches the object from behind, and how far its fingers are parted."""
    heading = math.atan2(to[1] - thing.position[1], to[0] - thing.position[0])
    local = shapely.transform(region_of(thing.outline), lambda points: rotated(points - thing.position, -heading))
    if tool.kind == "suction":
        opening, grown, band = 0.0, local.buffer(tool.cup_radius), shapely.LineString([(-1, 0), (1, 0)])
        behind = (grown & band).bounds[0]
    else:
        # Parted fingers touch at two points, which keeps the object from sliding off to one side.
        opening = min(max((local.bounds[3] - local.bounds[1]) / 2 - tool.finger_thickness, 0.002), tool.max_opening)
        inner, outer = opening / 2, opening / 2 + tool.finger_thickness
        bands = shapely.box(-1, inner, 1, outer) | shapely.box(-1, -outer, 1, -inner)
        behind = (local & bands).bounds[0] - tool.finger_width / 2
    if math.isnan(behind):
        raise Infeasible("It is too thin for the tool to push.")
    return rotated((behind, 0), heading) + thing.position, opening
