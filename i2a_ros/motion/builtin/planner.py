"""The planner that needs no ROS: the direct way if it is clear, else over the top, else a sampled way round."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.builtin import sampling
from i2a_ros.motion.builtin.collision import CollisionWorld
from i2a_ros.motion.guards import tool_bounds
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.planner import arches
from i2a_ros.motion.solids import EMPTY, Load, Solid
from i2a_ros.motion.timing import PEAK_SPEED, curve, joined, timed

_CLEARANCE = 0.008  # metres that a free move keeps from everything
_JOINT_STEP = 0.015  # radians between checked poses: about twice the clearance at full reach
_SAMPLES = 250
_SAMPLE_HEIGHTS = (0.08, 0.6)  # metres


class BuiltinPlanner:
    name = "builtin"

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._kinematics = Kinematics(profile)
        self._world = CollisionWorld(profile, self._kinematics)
        self._bounds = tool_bounds(profile, self._kinematics)

    def set_scene(self, obstacles: Sequence[Solid], load: Load = EMPTY) -> None:
        self._world.set_scene(obstacles, load)

    def free(self, start: Floats, goal: Floats) -> Trajectory:
        ends = np.array([start, goal])
        if hit := self._world.first_hit(ends):
            raise Infeasible(f"{hit[0].upper()}{hit[1:]}.")
        clearance = 0.0 if self._world.first_hit(ends, _CLEARANCE) else _CLEARANCE
        blocked = self._hit(ends, clearance)
        if not blocked:
            return self._timed(ends)
        for way in arches(self._kinematics, start, goal):
            if not self._hit(way, clearance):
                return self._timed(way)
        found = sampling.connect(
            start, goal, self._samples(start, goal), lambda a, b: not self._hit(np.array([a, b]), clearance)
        )
        if found is None:
            raise Infeasible(f"On the direct way {blocked}, and no way round was found.")
        if not self._hit(np.array(found), clearance):
            return self._timed(np.array(found))
        return joined([self._timed(np.array(leg)) for leg in pairwise(found)])  # too tight to round the corners

    def straight(self, start: Floats, goal: Pose) -> Trajectory:
        distance = math.dist(self._kinematics.tool_pose(start).position, goal.position)
        path = self._kinematics.line(start, goal)
        if hit := self._world.first_hit(path):
            raise Infeasible(f"{hit[0].upper()}{hit[1:]}.")
        return self._timed(path, PEAK_SPEED * distance / self._profile.tool_speed)

    def _timed(self, way: Floats, least: float = 0.0) -> Trajectory:
        return timed(self._profile.joints, curve(way), self._kinematics.speeds, self._profile.joint_acceleration, least)

    def _hit(self, way: Floats, clearance: float) -> str:
        """What is wrong with the smooth path through the waypoints; empty if nothing."""
        count = math.ceil(np.linalg.norm(np.diff(way, axis=0), axis=1).sum() / _JOINT_STEP) + 2
        path = np.linspace(way[0], way[1], count) if len(way) == 2 else curve(way)(np.linspace(0, 1, count))
        if (path < self._kinematics.lower).any() or (path > self._kinematics.upper).any():
            return "a joint would pass its limit"
        tips = self._kinematics.tips(path)[:, :3, 3]
        low, high = np.minimum(self._bounds[0], tips[0]), np.maximum(self._bounds[1], tips[0])
        if (tips < low).any() or (tips > high).any():
            return "the tool would leave the cell"
        return self._world.first_hit(path, clearance)

    def _samples(self, start: Floats, goal: Floats) -> Iterator[Floats]:
        """Poses with the tool tilted as at the start, so that nothing is spilt. The same request gets the same ones."""
        random = np.random.default_rng(0)
        low, high = self._bounds
        tool = self._kinematics.tool_pose(start)
        for _ in range(_SAMPLES):
            x, y, z = random.uniform((*low[:2], _SAMPLE_HEIGHTS[0]), (*high[:2], _SAMPLE_HEIGHTS[1])).tolist()
            with suppress(Infeasible):
                wrist = start[-1] + random.random() * (goal[-1] - start[-1])
                turn = Pose.upright((0, 0, 0), self._kinematics.easy_yaw((x, y, z), wrist) - tool.yaw)
                yield self._kinematics.reach((turn @ tool).at((x, y, z)), wrist)
