"""Tools, through the interfaces that their drivers offer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from i2a_ros.core.errors import Fault
from i2a_ros.core.linkage import linkage_of
from i2a_ros.core.profile import Profile, ToolDriver, ToolProfile
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.convert.trajectories import trajectory_to_ros
from i2a_ros.ros.drivers.gripper import ActionGripper
from i2a_ros.ros.drivers.signal import Signal
from i2a_ros.ros.link import Link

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


def connect_tool(link: Link, profile: Profile, settings: Settings, simulated: bool) -> Tool:
    """A simulated graph uses interfaces that every ROS installation has, whatever the real tool's are."""
    seconds, tool, driver = settings.ros.timeouts.heartbeat, profile.tool, profile.tool.driver
    if simulated:
        switch, signal = simulated_names(tool)
        signal = signal if settings.sim.tool_signal else ""
        return Fingers(link, profile, signal, seconds) if tool.fingers else Switch(link, switch, signal, seconds)
    if tool.kind == "gripper":
        return ActionGripper(link, profile, seconds)
    if driver.interface == "set_io":
        return DigitalOutput(link, driver, seconds)
    return Switch(link, driver.name, driver.signal, seconds)


def has_io_interfaces() -> bool:
    return find_spec("ur_msgs") is not None


def io_interfaces() -> tuple[Any, Any, Any]:
    """SetIO, IOStates and Digital. Only this function imports their package, which comes with the arm's driver."""
    if not has_io_interfaces():
        raise Fault("A tool on set_io needs the ROS package ur_msgs. Source the installation of the arm's driver.")
    from ur_msgs.msg import Digital, IOStates
    from ur_msgs.srv import SetIO

    return SetIO, IOStates, Digital


def _flag(link: Link, topic: str, seconds: float) -> Signal[bool] | None:
    return Signal(link, Bool, topic, lambda message: message.data, seconds) if topic else None


class _Vacuum(ABC):
    """A valve behind a service. Its success says that the valve was switched, and only the signal that it holds."""

    def __init__(self, link: Link, kind: type, service: str, signal: Signal[bool] | None, seconds: float) -> None:
        self._link, self._signal, self._seconds = link, signal, seconds
        self._valve = link.node.create_client(kind, service)
        self._name = link.node.resolve_service_name(service)

    def require(self) -> None:
        if not self._link.wait(self._valve.service_is_ready, self._seconds):
            raise Fault(f"The tool's service {self._name} is not offered. Start its driver.")

    def command(self, opening: float | None) -> None:
        self.require()
        answer = self._valve.call_async(self._request(on=opening is None))
        if not self._link.wait(answer.done, self._seconds):
            self._valve.remove_pending_request(answer)
            raise Fault(f"The tool's service {self._name} did not answer. Check its driver.")
        if not answer.result().success:
            reason = getattr(answer.result(), "message", "") or "See its log, and tool.driver in the robot's profile."
            raise Fault(f"The tool's service {self._name} refused. {reason}")

    def holding(self) -> bool | None:
        return self._signal.fresh() if self._signal else None

    @abstractmethod
    def _request(self, on: bool) -> Any: ...


class Switch(_Vacuum):
    def __init__(self, link: Link, service: str, signal: str, seconds: float) -> None:
        super().__init__(link, SetBool, service, _flag(link, signal, seconds), seconds)

    def _request(self, on: bool) -> SetBool.Request:
        return SetBool.Request(data=on)


class DigitalOutput(_Vacuum):
    """The valve is on one of the arm's digital outputs, and the vacuum switch on one of its inputs."""

    def __init__(self, link: Link, driver: ToolDriver, seconds: float) -> None:
        (self._kind, states, _), self._pin = io_interfaces(), driver.pin

        def read(message: Any) -> bool | None:
            return next((one.state for one in message.digital_in_states if one.pin == driver.signal_pin), None)

        lack = f"digital input {driver.signal_pin}"
        signal = Signal(link, states, driver.signal, read, seconds, lack) if driver.signal else None
        super().__init__(link, self._kind, driver.name, signal, seconds)

    def _request(self, on: bool) -> Any:
        return self._kind.Request(fun=self._kind.Request.FUN_SET_DIGITAL_OUT, pin=self._pin, state=float(on))


class Fingers:
    """The simulator's gripper, under a trajectory controller of its own."""

    def __init__(self, link: Link, profile: Profile, signal: str, seconds: float) -> None:
        self._link, self._tool, self._linkage, self._seconds = link, profile.tool, linkage_of(profile), seconds
        self._signal = _flag(link, signal, seconds)
        self._commands = link.node.create_publisher(JointTrajectory, FINGERS_TOPIC, 1)

    def require(self) -> None:
        if not self._link.wait(self._commands.get_subscription_count, self._seconds):
            raise Fault(f"No controller listens on {self._commands.topic_name}. Start the gripper's driver.")

    def command(self, opening: float | None) -> None:
        self.require()
        tool = self._tool
        positions = np.array([self._linkage.positions(0.0 if opening is None else opening or tool.max_opening)])
        move = Trajectory(self._linkage.joints, np.array([tool.seconds]), positions, np.zeros_like(positions))
        self._commands.publish(trajectory_to_ros(move))

    def holding(self) -> bool | None:
        return self._signal.fresh() if self._signal else None
