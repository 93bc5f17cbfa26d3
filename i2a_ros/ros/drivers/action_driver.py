"""An arm behind a FollowJointTrajectory action, as a `Driver`.

The controller's word is needed but not trusted: the joint states say whether the arm has stopped or arrived.
One without tolerances, such as Franka's, reports success for a blocked arm and goes on pressing.
"""

from __future__ import annotations

import math
import time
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
from i2a_ros.core.geometry import Floats
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.drivers.control import control_action, has_control_msgs
from i2a_ros.ros.drivers.progress import BRAKING_SECONDS, Progress
from i2a_ros.ros.drivers.tools import Tool
from i2a_ros.ros.drivers.topic_driver import STOPPED_ON_REQUEST, TopicDriver
from i2a_ros.ros.link import Link

_CANCEL_EVERY, _CANCELS = 0.1, 4  # seconds between cancels, and how many are sent
_SETTLING = 0.2  # seconds


def connect_arm(link: Link, profile: Profile, tool: Tool, timeouts: Timeouts) -> TopicDriver:
    interface = profile.controller.interface
    by_action = has_control_msgs() if interface == "auto" else interface == "action"
    return (ActionDriver if by_action else TopicDriver)(link, profile, tool, timeouts)


class ActionDriver(TopicDriver):
    def __init__(self, link: Link, profile: Profile, tool: Tool, timeouts: Timeouts) -> None:
        super().__init__(link, profile, tool, timeouts)
        self._kind = control_action("FollowJointTrajectory")
        self._client = ActionClient(link.node, self._kind, profile.controller.action)
        self._action = link.node.resolve_topic_name(profile.controller.action)

    def __str__(self) -> str:
        return f"the FollowJointTrajectory action {self._action}"

    def _require_controller(self) -> None:
        if not self._link.wait(self._client.server_is_ready, self._timeouts.joint_states):
            raise Fault(f"No controller offers {self._action}. Start the arm's driver.")

    def _drive(self, trajectory: Trajectory, progress: Progress, cancel: Event) -> None:
        goal = _Goal(self._client, self._kind.Goal(trajectory=self._message(trajectory)), progress)
        blocked = False

        def positions() -> Floats:
            progress.see(self._joints.fresh())
            return progress.last.positions

        try:
            while not (cancel.is_set() or goal.over):
                progress.see(self._joints.next(lambda: cancel.is_set() or goal.over))
                if blocked := goal.lag > self._profile.controller.path_tolerance:
                    raise Fault(
                        f"The arm fell {math.degrees(goal.lag):.0f} degrees behind its path. Is something in its way?"
                    )
                if not goal.answered and progress.last.arrived - goal.sent > self._timeouts.stall:
                    raise Fault(f"{self._action} does not answer. Check that the arm's controller is running.")
                if not goal.over:
                    progress.require()
            if blocked := goal.over and not (goal.failure and cancel.is_set()):
                if goal.failure:
                    raise Fault(f"The controller on {self._action} {goal.failure}")
                ended = progress.last.stamp  # it settles on the driver's clock, which in a simulator may be slow
                while not self._guards.at_end(positions(), trajectory.positions[-1]):
                    if abs(progress.last.stamp - ended) > _SETTLING:
                        break
                self._guards.check_end(trajectory, positions)
                return
        except BaseException:
            self._stop(goal, progress, blocked)
            raise
        self._stop(goal, progress, blocked=False)
        self._come_to_rest(progress)
        if not goal.answered:
            raise Fault(f"{self._action} has not answered, and may yet start the move. Use the emergency stop.")
        raise Cancelled(STOPPED_ON_REQUEST)

    def _stop(self, goal: _Goal, progress: Progress, blocked: bool) -> None:
        """Brakes on the topic before it cancels, since on a cancel the controller stops within one cycle."""
        if goal.answered:
            self._halt(progress, blocked)
            if self._commands.get_subscription_count() and not blocked:
                self._link.wait(lambda: goal.over, 2 * BRAKING_SECONDS)
            self._cancel(goal)
            return
        self._cancel(goal)  # which does nothing if it comes before the controller knows the goal
        self._link.wait(lambda: goal.answered, self._timeouts.stall)
        self._cancel(goal)
        self._link.drain(_CANCELS)
        progress.see(self._joints.next(lambda: True))
        self._halt(progress)

    def _cancel(self, goal: _Goal) -> None:
        for _ in range(_CANCELS):
            goal.cancel()
            if self._link.wait(lambda: goal.over, _CANCEL_EVERY):
                return


class _Goal:
    """A goal that has been sent. It makes progress while its link spins."""

    def __init__(self, client: ActionClient, message: Any, progress: Progress) -> None:
        self.answered, self.over, self.failure, self.sent = False, False, "", time.monotonic()
        self.lag = 0.0  # radians between the controller's set point and the arm
        self._handle = ClientGoalHandle(client, UUID(uuid=list(uuid4().bytes)), None)  # to cancel before the answer
        self._progress, self._unwanted = progress, False
        client.send_goal_async(message, self._told, self._handle.goal_id).add_done_callback(self._answered)

    def cancel(self) -> None:
        self._unwanted = True
        if not self.over:
            self._handle.cancel_goal_async()

    def _told(self, message: Any) -> None:
        """Only recent controllers put their clock in the feedback; all of them put their set point there."""
        self.lag = float(np.abs(message.feedback.error.positions).max(initial=0.0))
        if len(setpoint := message.feedback.desired.positions):
            self._progress.hear(np.array(setpoint), time.monotonic())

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
