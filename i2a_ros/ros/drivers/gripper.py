"""A gripper behind a GripperCommand or a ParallelGripperCommand action.

Drivers differ in what they make of an object between the fingers. Some stall on it and keep pressing.
Others count a grasp only within a few millimetres of the width that was asked for, and otherwise
abort and stop pressing; those also take every closing move for a grasp, and close until they touch.
So after an aborted goal the width is read, and the goal is sent once more from there.
Robotiq's reports no speed, so its controller says "stalled" as the fingers set off: they are then watched.
"""

from __future__ import annotations

import time
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState

from i2a_ros.core.errors import Fault
from i2a_ros.core.linkage import linkage_of
from i2a_ros.core.profile import Profile
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.drivers.signal import Signal
from i2a_ros.ros.link import Link

_SQUEEZE = 0.003  # metres below an object's width at which it is grasped the second time
_THERE = 0.002  # metres from an opening within which the fingers have it
_SHORT_OF_OPEN = 0.001  # metres; homing may find less than the nominal stroke, and a goal past it is refused
_STIRRED = 0.001  # metres; fingers that move less in the tool's `seconds` are at rest
_SLOWEST = 0.01  # metres a second, at which the fingers are taken to move at least


class GripperAction:
    """A driver's action, and its figures for the gap between the fingers. They are linear in the driven joint."""

    def __init__(self, profile: Profile) -> None:
        tool, driver, self.linkage = profile.tool, profile.tool.driver, linkage_of(profile)
        self.parallel = driver.interface == "parallel_gripper_command"
        self.kind = control_action("ParallelGripperCommand" if self.parallel else "GripperCommand")
        self.joint = driver.signal_joint or tool.fingers[0]
        self._scale, self._offset = 1.0, 0.0
        if driver.open_position != driver.closed_position:
            shut, wide = (self.linkage.positions(width)[0] for width in (0.0, tool.max_opening))
            self._scale = (driver.open_position - driver.closed_position) / (wide - shut)
            self._offset = driver.closed_position - self._scale * shut

    def position_of(self, width: float) -> float:
        return self._offset + self._scale * self.linkage.positions(width)[0]

    def width_of(self, position: float) -> float:
        return self.linkage.opening((position - self._offset) / self._scale)

    def goal(self, width: float, force: float) -> Any:
        goal, position = self.kind.Goal(), self.position_of(width)
        if self.parallel:
            goal.command = JointState(name=[self.joint], position=[position], effort=[force])
        else:
            goal.command.position, goal.command.max_effort = position, force
        return goal


class ActionGripper:
    def __init__(self, link: Link, profile: Profile, seconds: float) -> None:
        tool = profile.tool
        self._link, self._tool, self._seconds = link, tool, seconds
        self._action = GripperAction(profile)
        self._client = ActionClient(link.node, self._action.kind, tool.driver.name)
        self._name = link.node.resolve_topic_name(tool.driver.name)
        self._pressing: bool | None = None  # a width alone does not say; unknown until the first command
        self._width = None
        if tool.driver.signal:
            lack = f"joint {self._action.joint!r}"
            self._width = Signal[float](link, JointState, tool.driver.signal, self._read, seconds, lack)

    def require(self) -> None:
        if not self._link.wait(self._client.server_is_ready, self._seconds):
            raise Fault(f"The gripper's action {self._name} is not offered. Start its driver.")

    def command(self, opening: float | None) -> None:
        self.require()
        if opening is None:
            self._pressing = None
            self._pressing = self._grasp()
        else:
            self._part(min(opening or self._tool.max_opening, self._tool.max_opening - _SHORT_OF_OPEN))
            self._pressing = False

    def holding(self) -> bool | None:
        if self._width is None:
            return None
        return not self._action.linkage.is_shut(self._width.fresh()) and self._pressing

    def _grasp(self) -> bool:
        if self._send(0.0, stalling=True):
            return True
        if self._width is None:
            raise Fault(f"{self._name} gave up the grasp. It needs the object's width: set tool.driver.signal.")
        return self._send(max(0.0, self._width.fresh() - _SQUEEZE), stalling=True)

    def _part(self, opening: float) -> None:
        if self._is_at(opening) and self._pressing is False:
            return
        for _ in range(2):
            if self._send(opening) or self._is_at(opening):
                return
        raise Fault(
            f"{self._name} did not part the fingers by {opening * 1000:.0f} mm. Is it homed, and are they free?"
        )

    def _is_at(self, opening: float) -> bool:
        return self._width is not None and abs(self._width.fresh() - opening) < _THERE

    def _send(self, width: float, stalling: bool = False) -> bool:
        """Whether the fingers got there or, if `stalling` is what is wanted, press on something."""
        sent = self._client.send_goal_async(self._action.goal(width, self._tool.force))
        if not self._link.wait(sent.done, self._seconds) or not sent.result().accepted:
            raise Fault(f"The gripper's action {self._name} did not take its goal. Check its driver.")
        ended, patience = sent.result().get_result_async(), self._seconds + self._tool.max_opening / _SLOWEST
        if not self._link.wait(ended.done, patience):  # a cancel could drop what the fingers hold
            raise Fault(f"The gripper's action {self._name} did not end within {patience:g} s. Check its driver.")
        answer = ended.result()
        if answer.result.stalled:
            self._come_to_rest(time.monotonic() + patience)
        return stalling if answer.result.stalled else answer.status == GoalStatus.STATUS_SUCCEEDED

    def _come_to_rest(self, deadline: float) -> None:
        last, since = -1.0, time.monotonic()
        while self._width and (now := time.monotonic()) < min(since + self._tool.seconds, deadline):
            if abs((width := self._width.fresh()) - last) > _STIRRED:
                last, since = width, now

    def _read(self, state: JointState) -> float | None:
        position = dict(zip(state.name, state.position, strict=False)).get(self._action.joint)
        return None if position is None else self._action.width_of(position)
