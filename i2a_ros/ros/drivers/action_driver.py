"""An arm behind a FollowJointTrajectory action, as a `Driver`.

The controller's word is needed but not trusted: the joint states say whether the arm moves, has
stopped or has arrived. A UR stretches moves by its speed slider, so the clock says little.
"""

from __future__ import annotations

import time
from dataclasses import replace
from threading import Event
from typing import Any
from uuid import uuid4

import numpy as np
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.convert.trajectories import trajectory_to_ros
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.drivers.tools import Tool
from i2a_ros.ros.drivers.topic_driver import TopicDriver
from i2a_ros.ros.link import Link

_START = 0.02  # radians from the first point; from further off, the controller would jump to it
_STIRRED = 0.001  # radians that count as progress
_SLOWEST = 0.02  # the least share of the planned speed that a pendant's slider is taken to allow
_CANCEL_EVERY, _CANCELS = 0.1, 4  # seconds between cancels, and how many go unheeded before the topic is tried


class ActionDriver(TopicDriver):
    def __init__(self, link: Link, profile: Profile, tool: Tool, timeouts: Timeouts) -> None:
        super().__init__(link, profile, tool, timeouts)
        self._kind = control_action("FollowJointTrajectory")
        self._client = ActionClient(link.node, self._kind, profile.controller.action)
        self._action = link.node.resolve_topic_name(profile.controller.action)

    def require(self) -> None:
        if not self._link.wait(self._client.server_is_ready, self._timeouts.joint_states):
            raise Fault(f"No controller offers {self._action}. Start the arm's driver.")
        self._tool.require()
        self._joints.fresh()

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        self.require()
        sample = moved = self._joints.next()
        if np.abs(sample.positions - trajectory.positions[0]).max() > _START:
            raise Fault("The arm is not where its move was planned from. Is something else moving it?")
        if cancel.is_set():
            raise Cancelled("The arm was stopped on request.")
        ending = np.vstack([trajectory.velocities[:-1], np.zeros(len(trajectory.joints))])  # else it is rejected
        message = self._kind.Goal(trajectory=trajectory_to_ros(replace(trajectory, velocities=ending)))
        goal, began, duration = _Goal(self._client, message), time.monotonic(), trajectory.times[-1]
        try:
            while not (cancel.is_set() or goal.over):
                sample = self._joints.next(lambda: cancel.is_set() or goal.over)
                if np.abs(sample.positions - moved.positions).max() > _STIRRED:
                    moved = sample
                if sample.arrived - moved.arrived > self._timeouts.stall and not goal.over:
                    raise Fault(
                        f"The arm stands still and {self._action} reports no end, as in a protective stop. "
                        "Clear what is in its way, and check that its controller is running."
                    )
                if (elapsed := sample.arrived - began) > duration / _SLOWEST + self._timeouts.stall:
                    raise Fault(f"The arm did not finish a move of {duration:.1f} s in {elapsed:.0f} s.")
        except BaseException:
            self._halt(goal, trajectory, began)
            raise
        if goal.over and not goal.failure:
            return time.monotonic() - began
        if not cancel.is_set():
            raise Fault(f"The controller on {self._action} {goal.failure}")
        self._halt(goal, trajectory, began)
        self._come_to_rest()
        if not goal.answered:
            raise Fault(f"{self._action} has not answered, and may yet start the move. Use the emergency stop.")
        raise Cancelled("The arm was stopped on request.")

    def _halt(self, goal: _Goal, trajectory: Trajectory, began: float) -> None:
        """A cancel that comes before the controller knows the goal does nothing, so wait until it does."""
        early = not goal.answered
        self._cancel_or_brake(goal, trajectory, began)
        if early and not goal.over and self._link.wait(lambda: goal.answered, self._timeouts.stall):
            self._cancel_or_brake(goal, trajectory, began)

    def _cancel_or_brake(self, goal: _Goal, trajectory: Trajectory, began: float) -> None:
        for _ in range(_CANCELS):
            goal.cancel()
            if self._link.wait(lambda: goal.over, _CANCEL_EVERY):
                return
        self._brake(trajectory, began, self._joints.next(lambda: True))


class _Goal:
    """A goal that has been sent. It makes progress while its link spins."""

    def __init__(self, client: ActionClient, message: Any) -> None:
        self.answered, self.over, self.failure = False, False, ""
        self._handle = ClientGoalHandle(client, UUID(uuid=list(uuid4().bytes)), None)  # to cancel before the answer
        self._unwanted = False
        client.send_goal_async(message, goal_uuid=self._handle.goal_id).add_done_callback(self._answered)

    def cancel(self) -> None:
        self._unwanted = True
        if not self.over:
            self._handle.cancel_goal_async()

    def _answered(self, sent: Future) -> None:
        self.answered = True
        if not sent.result().accepted:
            self.over, self.failure = True, "rejected the move. Check that it is active, and the joints in the profile."
            return
        sent.result().get_result_async().add_done_callback(self._ended)
        if self._unwanted:
            self.cancel()

    def _ended(self, ended: Future) -> None:
        status, result = ended.result().status, ended.result().result
        if status != GoalStatus.STATUS_SUCCEEDED or result.error_code != result.SUCCESSFUL:
            reason = result.error_string or f"Its error code is {result.error_code}; see its log."
            self.failure = f"gave up the move. {reason}"
        self.over = True
