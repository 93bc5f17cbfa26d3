"""The poses through which the tool carries the marker, or the camera, for a calibration."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from threading import Event

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from i2a_ros.calibration.marker import CARD, STANDOFF
from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, rotated
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Driver
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moves import Moves
from i2a_ros.motion.solids import Load, Solid

_POSES = 24  # a third may be out of reach, out of view or hidden by the arm
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # successive tilts never share an axis
_TILT, _TWIST = math.radians(20), math.radians(25)
_HEIGHTS = (0.14, 0.21)  # metres, of the tip with the marker
_SPREAD = 0.24  # of the workspace's sides, from its middle to the marker's
_ORBIT, _NEARER = math.radians(15), 0.1  # of a carried camera round the marker, and the metres that it comes closer
_ASIDE = 0.25  # of the tip's height: how far a carried camera steps aside, so that the marker crosses its picture
_NEAREST = 0.33  # metres from the base's axis to the tip; closer in, an arm cannot tilt its tool
_FULL_SIZE = 0.45  # metres from the base to the workspace's middle; for less, that and the heights shrink
_SLACK = 0.04  # metres by which the sheet may be fixed otherwise than it says


class CalibrationPoses:
    """Planned whole before anything moves, over an empty table, under the same guards as a skill."""

    def __init__(self, profile: Profile, driver: Driver, speed_scale: float, carries_camera: bool, fewest: int) -> None:
        self._profile, self._driver = profile, driver
        self.kinematics = kinematics = Kinematics(profile)
        self._guards = Guards(profile, kinematics, speed_scale)
        moves = Moves(profile, BuiltinPlanner(profile), kinematics, self._guards)
        start = driver.positions()
        tip = kinematics.tool_pose(start)
        if not carries_camera and self.tool()[2, 2] > -math.cos(_TILT):
            raise Infeasible("The tool must point down to begin with, with the marker level and away from the base.")
        outwards = math.atan2(tip.position[1], tip.position[0]) - tip.yaw  # where the sheet is, seen from the tool
        load = Load(() if carries_camera else (_sheet(outwards),), profile.tool.max_opening)
        self._rise = moves.rise(start, (), load)
        at = clear = self._rise[-1].positions[-1] if self._rise else start
        self._legs: list[Trajectory] = []
        reason = "They are out of its reach."
        for goal in self._round_the_marker() if carries_camera else self._over_the_table(outwards):
            try:
                self._legs.append(moves.free(at, goal, (), load))
                at = goal
            except Infeasible as why:
                reason = str(why)
        if len(self._legs) < fewest:
            raise Infeasible(
                f"The arm can take only {len(self._legs)} of the calibration's poses, and {fewest} are needed. "
                f"{reason} Start from another pose, or check the workspace and the obstacles in the profile."
            )
        self._home = moves.free(at, clear, (), load)

    def __len__(self) -> int:
        return len(self._legs)

    @property
    def seconds(self) -> float:
        return float(sum(move.times[-1] for move in (*self._rise, *self._legs, self._home)))

    def stops(self, cancel: Event) -> Iterator[int]:
        """Moves the arm. Yields each pose's number once it is there, and ends about where it began."""
        for move in (*self._rise, *self._legs, self._home):
            self._guards.check_start(move, self._driver.positions())
            self._driver.follow(move, cancel)
            self._guards.check_end(move, self._driver.positions)
            if move in self._legs:
                yield self._legs.index(move) + 1

    def tool(self) -> Floats:
        return self.kinematics.tips(self._driver.positions()[None])[0]

    def _over_the_table(self, outwards: float) -> Iterator[Floats]:
        """Twice round the middle of the workspace, low and then high."""
        workspace, kinematics = self._profile.workspace, self.kinematics
        radii = _SPREAD * np.array([np.ptp(workspace.x), np.ptp(workspace.y)])
        size = min(1.0, math.hypot(*workspace.center) / _FULL_SIZE)
        for index, (tilt, twist) in enumerate(_turns(_TILT)):
            angle = 2 * math.tau * (index + 0.5 * (index >= _POSES / 2)) / _POSES
            marker = workspace.center + radii * (math.sin(angle), math.cos(angle))
            radius = float(np.linalg.norm(marker))
            x, y = marker * max(radius - STANDOFF, size * _NEAREST) / radius
            tip = (float(x), float(y), size * _HEIGHTS[index >= _POSES / 2])
            upright = Pose.downward(tip, math.atan2(y, x) - outwards + twist)
            with suppress(Infeasible):
                seed = kinematics.reach(upright := kinematics.eased(upright))
                tilted = self._turned(seed, upright.matrix, tilt, np.array(tip))
                yield tilted[0] if len(tilted) else seed

    def _round_the_marker(self) -> Iterator[Floats]:
        """About the point of the table under the resting tool, so that the camera keeps facing it."""
        kinematics = self.kinematics
        pivot = np.array([*kinematics.home.position[:2], 0.0])
        for index, (tilt, twist) in enumerate(_turns(_ORBIT)):
            tip = kinematics.tips(kinematics.rest[None])[0]
            tip[:2, 3] += rotated((_ASIDE * tip[2, 3], 0), math.tau * index / _POSES)
            tip[2, 3] -= _NEARER * (index % 2)
            yield from self._turned(kinematics.rest, tip, tilt * Rotation.from_euler("z", twist), pivot)

    def _turned(self, seed: Floats, tip: Floats, turn: Rotation, pivot: Floats) -> Floats:
        """The joint positions (1, joints) with the tip turned about the pivot, or none (0, joints)."""
        target = Pose.of(pivot - turn.apply(pivot), turn).matrix @ tip
        if self.kinematics.five_axes:
            target[:3, :3] = self._into_the_plane(seed, target).as_matrix() @ target[:3, :3]
        solved = self.kinematics.solve(target[None], seed[None])
        return np.empty((0, len(seed))) if solved is None else solved

    def _into_the_plane(self, seed: Floats, target: Floats) -> Rotation:
        """Five joints lean the tool only in the plane in which the arm bends. Its twist gives the second axis."""
        here, bent = self.kinematics.tips(np.array([seed, seed + np.eye(5)[3]]))
        swing = math.atan2(target[1, 3], target[0, 3]) - math.atan2(here[1, 3], here[0, 3])
        normal = Rotation.from_euler("z", swing).apply(Rotation.from_matrix(bent[:3, :3] @ here[:3, :3].T).as_rotvec())
        axis = target[:3, 2]
        return Rotation.align_vectors(axis - (axis @ normal) * normal, axis)[0]


def _sheet(outwards: float) -> Solid:
    half = CARD / 2 + _SLACK
    region = shapely.transform(shapely.box(-_SLACK, -half, STANDOFF + half, half), lambda xy: rotated(xy, outwards))
    return Solid("the marker", region, -_SLACK / 2, 2 * _SLACK)


def _turns(tilt: float) -> Iterator[tuple[Rotation, float]]:
    for index in range(_POSES):
        axis = index * _GOLDEN_ANGLE
        yield Rotation.from_rotvec(tilt * np.array([math.cos(axis), math.sin(axis), 0])), _TWIST * math.cos(1.3 * index)
