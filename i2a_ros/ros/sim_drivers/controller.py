"""The simulated arm, behind a controller's FollowJointTrajectory action."""

from __future__ import annotations

import time
from threading import Event
from typing import Any

import numpy as np
from rclpy.action.server import ServerGoalHandle

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.trajectories import trajectory_from_ros
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.faults import Faults
from i2a_ros.ros.sim_drivers.realtime import RealTime

_POLL_SECONDS = 0.02
_GOAL_TOLERANCE = 0.05  # radians


class SimulatedController:
    """Like joint_trajectory_controller, it holds the arm on a cancel, and lets a new goal replace the last."""

    def __init__(self, shell: Shell, profile: Profile, world: RealTime, faults: Faults) -> None:
        self._kind = control_action("FollowJointTrajectory")
        self._joints, self._world, self._faults = profile.joints, world, faults
        self._latest: ServerGoalHandle | None = None
        Goals(shell, self._kind, profile.controller.action, self._follow)

    def _follow(self, goal: ServerGoalHandle, cancel: Event) -> tuple[Any, bool]:
        codes = self._kind.Result
        try:
            if self._faults.protective_stop:
                raise Fault("The arm is in a protective stop, and takes no trajectory.")
            trajectory = trajectory_from_ros(goal.request.trajectory)
            with self._world.now(wake=True) as physics:
                physics.start(trajectory)
                self._latest = goal
        except Fault as fault:
            return self._failure(codes.INVALID_GOAL, str(fault))
        end = trajectory.positions[-1, [trajectory.joints.index(name) for name in self._joints]]
        while True:
            with self._world.now() as physics:
                if self._latest is not goal:
                    return self._failure(codes.INVALID_GOAL, "Another goal took its place.")
                if self._faults.protective_stop:
                    physics.abort()
                    return self._failure(codes.PATH_TOLERANCE_VIOLATED, "The arm is in a protective stop.")
                if physics.fault:
                    return self._failure(codes.PATH_TOLERANCE_VIOLATED, physics.fault)
                if not physics.moving:
                    error = np.abs(physics.positions() - end).max()
                    break
                if cancel.is_set():
                    physics.abort()
            time.sleep(_POLL_SECONDS)
        if cancel.is_set():
            return self._failure(codes.SUCCESSFUL, "It was cancelled.")
        if error > _GOAL_TOLERANCE:
            return self._failure(codes.GOAL_TOLERANCE_VIOLATED, f"A joint ended {error:.2f} radians from its goal.")
        return codes(), True

    def _failure(self, code: int, reason: str) -> tuple[Any, bool]:
        return self._kind.Result(error_code=code, error_string=reason), False
