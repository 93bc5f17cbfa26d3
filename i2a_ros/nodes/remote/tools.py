"""Tools, through the interfaces that every ROS installation has."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.profile import ToolProfile
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Trajectory
from i2a_ros.nodes.convert.trajectories import trajectory_to_ros
from i2a_ros.nodes.link import LATEST, Link

FINGERS_TOPIC = "tool/joint_trajectory"


class Tool(Protocol):
    def require(self) -> None:
        """Raise `Fault` unless its driver can be reached."""

    def command(self, opening: float | None) -> None:
        """Grip (None), or let go and part the fingers by `opening` metres (0: all the way)."""

    def holding(self) -> bool | None: ...


def simulated_names(tool: ToolProfile) -> tuple[str, str]:
    """The bridge's switch and signal: the profile's own if it has plain ones."""
    if tool.driver.interface == "set_bool":
        return tool.driver.name, tool.driver.signal
    return "tool/switch", "tool/holding"


def connect_tool(link: Link, tool: ToolProfile, settings: Settings, simulated: bool) -> Tool:
    seconds = settings.ros.timeouts.heartbeat
    if simulated:
        switch, signal = simulated_names(tool)
        signal = signal if settings.sim.tool_signal else ""
        return Fingers(link, tool, signal, seconds) if tool.fingers else Switch(link, switch, signal, seconds)
    if tool.driver.interface == "set_bool":
        return Switch(link, tool.driver.name, tool.driver.signal, seconds)
    raise BadInput(f"This version cannot drive a real tool through {tool.driver.interface}. It can through set_bool.")


class _Signalled:
    """A tool that says on a `Bool` topic whether it holds something."""

    def __init__(self, link: Link, signal: str, seconds: float) -> None:
        self._link, self._signal, self._seconds = link, signal, seconds
        self._heard: list[Bool] = []
        if signal:
            link.node.create_subscription(Bool, signal, lambda message: self._heard.append(message), LATEST)

    def holding(self) -> bool | None:
        if not self._signal:
            return None
        self._link.drain(2)
        self._heard.clear()
        if not self._link.wait(lambda: self._heard, self._seconds):
            raise Fault(f"The tool's signal {self._signal} has been silent for {self._seconds:g} s. Check its driver.")
        return self._heard[-1].data


class Switch(_Signalled):
    """A vacuum, or any tool that is either on or off."""

    def __init__(self, link: Link, service: str, signal: str, seconds: float) -> None:
        super().__init__(link, signal, seconds)
        self._switch = link.node.create_client(SetBool, service)

    def require(self) -> None:
        if not self._link.wait(self._switch.service_is_ready, self._seconds):
            raise Fault(f"The tool's service {self._switch.srv_name} is not offered. Start its driver.")

    def command(self, opening: float | None) -> None:
        self.require()
        answer = self._switch.call_async(SetBool.Request(data=opening is None))
        if not self._link.wait(answer.done, self._seconds):
            self._switch.remove_pending_request(answer)
            raise Fault(f"The tool's service {self._switch.srv_name} did not answer. Check its driver.")
        if not answer.result().success:
            raise Fault(f"The tool's driver refused: {answer.result().message or 'it gave no reason'}.")


class Fingers(_Signalled):
    """A parallel gripper under a trajectory controller of its own."""

    def __init__(self, link: Link, tool: ToolProfile, signal: str, seconds: float) -> None:
        super().__init__(link, signal, seconds)
        self._tool = tool
        self._commands = link.node.create_publisher(JointTrajectory, FINGERS_TOPIC, 1)

    def require(self) -> None:
        if not self._link.wait(self._commands.get_subscription_count, self._seconds):
            raise Fault(f"No controller listens on {self._commands.topic_name}. Start the gripper's driver.")

    def command(self, opening: float | None) -> None:
        self.require()
        tool = self._tool
        positions = np.full((1, 2), 0.0 if opening is None else (opening or tool.max_opening) / 2)
        move = Trajectory(tool.fingers, np.array([tool.seconds]), positions, np.zeros_like(positions))
        self._commands.publish(trajectory_to_ros(move))
