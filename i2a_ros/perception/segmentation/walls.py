"""The walls of the room or of a tote. Depth joins a wall to whatever stands against it, so they go first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.segmentation.plane import PLANE_TOLERANCE, Relief, sample_grid, trial_planes
from i2a_ros.perception.segmentation.regions import Window

_LEAN = 0.35  # the sine of the most that a wall leans; a tote's do, so that totes nest
_SHORTEST = 0.3  # metres without a gap; a shorter face may be an object's
_GAP = 0.03  # metres, along a wall or behind it, that sampling and noise explain
_ROUGHNESS = 2.0  # times a plane's tolerance: a wall is seen at a slant, and may have ribs
_STRAY = 0.01  # the share of the bare table that may seem to lie behind a wall
_FEWEST_SAMPLES = 100  # a fiftieth of the image


@dataclass(frozen=True, eq=False)
class Wall:
    normal: Floats  # in the camera's frame, and facing it
    distance: float  # metres from the camera


def find_walls(view: View, relief: Relief, level: float) -> tuple[Wall, ...]:
    """The long, upright planes behind which there is no table. `level` is the height up to which a point is table."""
    assert view.depth is not None and view.intrinsics is not None and view.pose is not None
    rows, columns = sample_grid(view.depth.shape)
    depths = view.depth[rows, columns]
    heights = relief.offset[rows, columns] + depths * relief.slope[rows, columns]
    points = view.intrinsics.rays(np.c_[columns, rows]) * depths[:, None]
    bare, raised = points[(depths > 0) & (np.abs(heights) < level)], points[(depths > 0) & (heights > level)]
    if len(raised) < _FEWEST_SAMPLES or not len(bare):
        return ()
    normals, distances = trial_planes(raised)
    up = view.pose.rotation[2]
    fitting = (np.abs(normals @ up) < _LEAN) & ((bare @ normals.T + distances < -_GAP).mean(axis=0) < _STRAY)
    normals, distances = normals[fitting], distances[fitting]
    near = np.abs(normals @ raised.T + distances[:, None]) < _ROUGHNESS * PLANE_TOLERANCE * raised[:, 2]
    walls, free = [], np.ones(len(raised), bool)
    for index in np.argsort(-near.sum(axis=1)):
        own = raised[near[index] & free]
        if len(own) >= _FEWEST_SAMPLES and _longest_run(own @ np.cross(normals[index], up)) > _SHORTEST:
            walls.append(Wall(normals[index], float(distances[index])))
            free &= ~near[index]
    return tuple(walls)


def _longest_run(places: Floats) -> float:
    places = np.sort(places)
    return max(float(np.ptp(run)) for run in np.split(places, np.flatnonzero(np.diff(places) > _GAP) + 1))


def walled_off(view: View, walls: Sequence[Wall], window: Window) -> Mask:
    """The pixels that show a wall, or what is behind one."""
    assert view.depth is not None and view.intrinsics is not None
    depth, lens = view.depth[window], view.intrinsics
    rows, columns = (np.arange(side.start, side.stop, dtype=np.float32) for side in window)
    room = np.zeros(depth.shape, bool)
    for wall in walls:
        x, y, z = wall.normal.tolist()
        slope = (x * (columns - lens.cx) / lens.fx + z) + (y * (rows - lens.cy) / lens.fy)[:, None]
        room |= depth * (slope - _ROUGHNESS * PLANE_TOLERANCE) < -wall.distance
    return room
