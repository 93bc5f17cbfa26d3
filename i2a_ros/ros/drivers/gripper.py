"""A parallel gripper behind a GripperCommand action.

Drivers differ in what they make of an object between the fingers. Some stall on it and keep pressing.
Others count a grasp only within a few millimetres of the width that was asked for, and otherwise
abort and stop pressing; those also take every closing move for a grasp, and close until they touch.
So after an aborted goal the width is read, and the goal is sent once more from there.
"""

from __future__ import annotations

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import ToolProfile
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.drivers.signal import Signal
from i2a_ros.ros.link import Link

_EMPTY = 0.002  # metres: fingers that are closer than this hold nothing
_SQUEEZE = 0.003  # metres below an object's width at which it is grasped the second time
_THERE = 0.002  # metres from an opening within which the fingers have it
_SHORT_OF_OPEN = 0.001  # metres; homing may find less than the nominal stroke, and a goal past it is refused
_SLOWEST = 0.01  # metres a second, at which the fingers are taken to move at least


def position_of(tool: ToolProfile, width: float) -> float:
    """The driver's figure for a gap between the fingers."""
    driver = tool.driver
    return driver.closed_position + (driver.open_position - driver.closed_position) * width / tool.max_opening


def width_of(tool: ToolProfile, position: float) -> float:
    driver = tool.driver
    return tool.max_opening * (position - driver.closed_position) / (driver.open_position - driver.closed_position)


def signal_joint(tool: ToolProfile) -> str:
    return tool.driver.signal_joint or tool.fingers[0]


class ActionGripper:
    def __init__(self, link: Link, tool: ToolProfile, seconds: float) -> None:
        self._link, self._tool, self._seconds = link, tool, seconds
        self._kind = control_action("GripperCommand")
        self._client = ActionClient(link.node, self._kind, tool.driver.name)
        self._name = link.node.resolve_topic_name(tool.driver.name)
        self._pressing: bool | None = None  # a width alone does not say; unknown until the first command
        self._width = None
        if tool.driver.signal:
            lack = f"joint {signal_joint(tool)!r}"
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
        return self._width.fresh() > _EMPTY and self._pressing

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
        goal = self._kind.Goal()
        goal.command.position, goal.command.max_effort = float(position_of(self._tool, width)), self._tool.force
        sent = self._client.send_goal_async(goal)
        if not self._link.wait(sent.done, self._seconds) or not sent.result().accepted:
            raise Fault(f"The gripper's action {self._name} did not take its goal. Check its driver.")
        ended, patience = sent.result().get_result_async(), self._seconds + self._tool.max_opening / _SLOWEST
        if not self._link.wait(ended.done, patience):  # a cancel could drop what the fingers hold
            raise Fault(f"The gripper's action {self._name} did not end within {patience:g} s. Check its driver.")
        answer = ended.result()
        return stalling if answer.result.stalled else answer.status == GoalStatus.STATUS_SUCCEEDED

    def _read(self, state: JointState) -> float | None:
        position = dict(zip(state.name, state.position, strict=False)).get(signal_joint(self._tool))
        return None if position is None else width_of(self._tool, position)
