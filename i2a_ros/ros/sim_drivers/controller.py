"""The simulated arm, behind a controller's FollowJointTrajectory action."""

from __future__ import annotations

from threading import Event
from typing import Any

from rclpy.action.server import ServerGoalHandle

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.values import floats
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.arm import SimulatedArm
from i2a_ros.ros.sim_drivers.faults import Faults
from i2a_ros.ros.sim_drivers.realtime import RealTime

_POLL_SECONDS = 0.04  # between its looks at the goal, each of which gives feedback


class SimulatedController:
    """Like joint_trajectory_controller, it stops dead on a cancel, and lets a new goal replace the last.

    A trajectory on its topic replaces the goal's, and the goal succeeds when that ends. It has no tolerances.
    """

    def __init__(self, shell: Shell, profile: Profile, arm: SimulatedArm, world: RealTime, faults: Faults) -> None:
        self._kind = control_action("FollowJointTrajectory")
        self._joints, self._arm, self._world, self._faults = profile.joints, arm, world, faults
        self._latest: ServerGoalHandle | None = None
        Goals(shell, self._kind, profile.controller.action, self._follow)

    def _follow(self, goal: ServerGoalHandle, cancel: Event) -> tuple[Any, bool]:
        codes = self._kind.Result
        try:
            with self._world.now():
                self._arm.start(goal.request.trajectory)
                self._latest = goal
        except Fault as fault:
            return self._failure(codes.INVALID_GOAL, str(fault))
        while True:
            cancelled = cancel.wait(_POLL_SECONDS)
            with self._world.now() as physics:
                if self._latest is not goal:
                    return self._failure(codes.INVALID_GOAL, "Another goal took its place.")
                if self._faults.protective_stop:
                    physics.abort()
                    return self._failure(codes.PATH_TOLERANCE_VIOLATED, "The arm is in a protective stop.")
                if physics.fault:
                    return self._failure(codes.PATH_TOLERANCE_VIOLATED, physics.fault)
                desired, actual = physics.servo.setpoint, physics.positions()
                if cancelled:
                    physics.servo.stop()
                    return self._failure(codes.SUCCESSFUL, "It was cancelled.")
                if not physics.moving:
                    return codes(), True
            feedback = self._kind.Feedback(joint_names=self._joints)
            feedback.desired.positions, feedback.actual.positions = floats(desired), floats(actual)
            feedback.error.positions = floats(desired - actual)
            goal.publish_feedback(feedback)

    def _failure(self, code: int, reason: str) -> tuple[Any, bool]:
        return self._kind.Result(error_code=code, error_string=reason), False
