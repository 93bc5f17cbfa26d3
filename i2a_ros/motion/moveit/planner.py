"""MoveIt as a `MotionPlanner`: Pilz's PTP if the direct way is clear, else an arch or OMPL; its LIN for lines."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from threading import Event

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from i2a_ros.core.errors import Fault, Infeasible
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.guards import tool_bounds
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moveit.description import write_setup
from i2a_ros.motion.moveit.meshes import mesh_of
from i2a_ros.motion.moveit.process import PlanningProcess
from i2a_ros.motion.moveit.requests import Check, Corridor, Plan, Planned, Scene
from i2a_ros.motion.planner import arches
from i2a_ros.motion.solids import EMPTY, Load, Solid
from i2a_ros.motion.timing import PEAK_SPEED, curve, timed

_CLEARANCES = (0.008, 0.002, 0.0)  # metres that a free move keeps from everything: the most that its ends allow
_FREE_STEP, _LINE_STEP = 0.015, 0.004  # metres that the tool moves, at most, between checked poses
_TURN_STEP = 0.04  # radians that any joint turns between them
_FINE = 2000  # instants from which those poses are chosen
_NO_TURN, _NO_TRAVEL = 0.002, 0.0002  # radians and metres: Pilz gives so short a move no duration
_KNOT_GAP = 0.002  # metres from a line's ends within which a point holds more of the IK's error than of the line
_OFF_LINE = 0.001  # metres
_DETOUR = 1.0  # radians that a joint may stray past its start and goal; unbounded, OMPL flings the arm about
_TILT = 0.25  # radians that a sampled path may tilt the tool, so that nothing is spilt
_SIDEWAYS = 1.0  # radians of tilt past which the tool is in no skill's hands, and need not be kept level
_CEILING = 3.0  # metres
_INSET = 0.01  # metres inside the guards' bounds, for the rounding of corners
_ATTEMPTS = 4  # sampled paths to try; rounding its corners can spoil one


def require_moveit() -> None:
    if find_spec("moveit") is None:
        raise Fault(
            "motion:=moveit needs MoveIt's Python bindings, which are not installed. On stock ROS 2, install "
            "them with rosdep as docs/install.md says. Or choose the other planner with motion:=builtin."
        )


class MoveItPlanner:
    """`patience` is the seconds after which a silent MoveIt is ended, with a `Fault`."""

    name = "moveit"

    def __init__(self, profile: Profile, namespace: str = "", patience: float = 60.0) -> None:
        require_moveit()
        self._profile, self._kinematics = profile, Kinematics(profile)
        self._bounds = tool_bounds(profile, self._kinematics)
        self._folder = tempfile.TemporaryDirectory(prefix="i2a_moveit_")
        # A namespace of its own keeps it apart from the topics of a move_group that the user runs.
        setup = write_setup(profile, self._kinematics, f"{namespace.rstrip('/')}/moveit", Path(self._folder.name))
        self.process = PlanningProcess(setup, patience)
        self.set_scene(())

    def warm_up(self) -> None:
        """Start MoveIt and plan a short line, so that a missing plug-in shows now, and not as a refusal."""
        rest, home = self._kinematics.rest, self._kinematics.home
        self.set_scene(())
        try:
            self.straight(rest, home.at_height(home.position[2] - 0.01))
        except Infeasible as reason:
            raise Fault(f"MoveIt cannot plan 1 cm down from the rest pose. {reason} Is it fully installed?") from reason

    def heed(self, cancel: Event) -> None:
        """From now on, planning raises `Cancelled` as soon as this event is set."""
        self.process.cancel = cancel

    def close(self) -> None:
        self.process.close()
        self._folder.cleanup()

    def set_scene(self, obstacles: Sequence[Solid], load: Load = EMPTY) -> None:
        self._content = (tuple(obstacles), load)
        self._scenes: dict[float, Scene] = {}

    def free(self, start: Floats, goal: Floats) -> Trajectory:
        ends = np.array([start, goal])
        for clearance in _CLEARANCES:
            if not (hit := self._hit(ends, clearance)):
                break
        else:
            raise Infeasible(f"{hit.capitalize()}.")
        if np.abs(goal - start).max() < _NO_TURN:
            return self._timed(ends)
        direct = self._plan(Plan("direct", start, goal), clearance)
        if not (blocked := self._fault_in(direct, clearance)):
            return self._trajectory(direct)
        for way in arches(self._kinematics, start, goal):
            arch = self._timed(way)
            within = (arch.positions >= self._kinematics.lower) & (arch.positions <= self._kinematics.upper)
            if within.all() and not self._fault_in(Planned("", arch.times, arch.positions, arch.velocities), clearance):
                return arch
        room = clearance if self._hit(ends, 2 * clearance) else 2 * clearance
        for _ in range(_ATTEMPTS):
            around = self._plan(Plan("around", start, goal, self._corridor(ends)), room)
            if around.error:
                break
            if not self._fault_in(around, room / 2):
                return self._trajectory(around)
        raise Infeasible(f"On the direct way {blocked}, and MoveIt found no way round.")

    def straight(self, start: Floats, goal: Pose) -> Trajectory:
        origin = np.array(self._kinematics.tool_pose(start).position)
        distance = math.dist(origin, goal.position)
        way, error = np.array([start, start]), ""
        if self._kinematics.five_axes:  # MoveIt's IK holds out for all six of a pose's figures
            way = self._kinematics.line(start, goal)
        elif distance > _NO_TRAVEL:
            pose = np.r_[goal.position, goal.quaternion]
            line = self._plan(Plan("straight", start, pose), 0.0)
            if len(line.times) < 2:
                raise Infeasible(f"The straight line to {goal} leaves the arm's reach (MoveIt: {line.error}).")
            along = np.linalg.norm(self._tips(line.positions) - origin, axis=1)
            inner = line.positions[(along > _KNOT_GAP) & (along < distance - _KNOT_GAP)]
            way, error = np.vstack([start, inner, line.positions[-1]]), line.error
        trajectory = self._timed(way, PEAK_SPEED * distance / self._profile.tool_speed)
        path = self._poses(trajectory, _LINE_STEP)
        if hit := self._hit(path, 0.0):
            raise Infeasible(f"{hit.capitalize()}.")
        aside = np.linalg.norm(np.cross(self._tips(path) - origin, goal.position - origin), axis=1).max()
        if error or aside > _OFF_LINE * distance:
            raise Infeasible(f"The arm cannot keep to the straight line to {goal} (MoveIt: {error or 'it bends'}).")
        return trajectory

    def _plan(self, request: Plan, clearance: float) -> Planned:
        return self.process.ask(self._scene(clearance), request)

    def _hit(self, path: Floats, clearance: float) -> str:
        return self.process.ask(self._scene(clearance), Check(path))

    def _scene(self, clearance: float) -> Scene:
        if clearance not in self._scenes:
            obstacles, load = self._content
            around, held = tuple(mesh_of(solid, clearance) for solid in obstacles), tuple(map(mesh_of, load.held))
            fingers = tuple(self._kinematics.linkage.positions(load.opening))
            self._scenes[clearance] = Scene(around, held, fingers, load.taken_at.inverse())
        return self._scenes[clearance]

    def _fault_in(self, planned: Planned, clearance: float) -> str:
        """What is wrong with a free move; empty if nothing. MoveIt looks only at its points, up to 20 cm apart."""
        if len(planned.times) < 2 or not (np.diff(planned.times) > 0).all():
            return f"MoveIt gave no timed plan ({planned.error or 'its times do not increase'})"
        path = self._poses(self._trajectory(planned), _FREE_STEP if clearance == _CLEARANCES[0] else _LINE_STEP)
        tips = self._tips(path)
        if (tips < np.minimum(self._bounds[0], tips[0])).any() or (tips > np.maximum(self._bounds[1], tips[0])).any():
            return "the tool would leave the cell"
        return self._hit(path, clearance) or (planned.error and f"MoveIt reports {planned.error}")

    def _corridor(self, ends: Floats) -> Corridor:
        kinematics, tips = self._kinematics, self._tips(ends)
        low = np.maximum(ends.min(axis=0) - _DETOUR, kinematics.lower)
        high = np.minimum(ends.max(axis=0) + _DETOUR, kinematics.upper)
        box = np.vstack([self._bounds[0] + _INSET, np.minimum(self._bounds[1] - _INSET, _CEILING)])
        box = np.vstack([box, tips - _OFF_LINE, tips + _OFF_LINE])
        # A grasp may be tilted, and so may a tool that was stopped in the middle of a sampled path.
        tilt = math.acos(np.clip(-kinematics.tips(ends)[:, 2, 2].max(), -1, 1))
        return Corridor((low, high), (box.min(axis=0), box.max(axis=0)), _TILT + tilt if tilt < _SIDEWAYS else None)

    def _poses(self, trajectory: Trajectory, step: float) -> Floats:
        """Closely spaced poses on the cubic that a controller lays through the points."""
        spline = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)
        path = spline(np.linspace(0, trajectory.times[-1], _FINE))
        travel = np.linalg.norm(np.diff(self._tips(path), axis=0), axis=1) / step
        steps = np.r_[0, np.cumsum(np.maximum(travel, np.abs(np.diff(path, axis=0)).max(axis=1) / _TURN_STEP))]
        return path[np.r_[np.unique(steps.astype(int), return_index=True)[1], -1]]

    def _tips(self, path: Floats) -> Floats:
        return self._kinematics.tips(path)[:, :3, 3]

    def _trajectory(self, planned: Planned) -> Trajectory:
        velocities = planned.velocities.copy()
        velocities[[0, -1]] = 0.0  # MoveIt leaves a trace of speed there, which a controller rejects
        return Trajectory(self._profile.joints, planned.times, planned.positions, velocities)

    def _timed(self, way: Floats, least: float = 0.0) -> Trajectory:
        return timed(self._profile.joints, curve(way), self._kinematics.speeds, self._profile.joint_acceleration, least)
