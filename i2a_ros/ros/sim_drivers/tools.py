"""The simulated tool, behind the interface of its real driver, where that interface's package is installed."""

from __future__ import annotations

import time
from threading import Event
from typing import Any

from rclpy.action.server import ServerGoalHandle
from sensor_msgs.msg import JointState

from i2a_ros.core.profile import Profile, ToolDriver
from i2a_ros.ros.drivers.control import has_control_msgs
from i2a_ros.ros.drivers.gripper import GripperAction
from i2a_ros.ros.drivers.tools import has_io_interfaces, io_interfaces
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.realtime import RealTime

_PERIOD = 0.02  # seconds between two messages of a signal
_DIGITAL_PINS = 18
_EPSILON = 0.005  # metres from the asked width within which a grasp counts
_STIRRED, _SETTLED = 0.0002, 0.1  # fingers that move fewer metres in this many simulated seconds have stopped
_SLACK = 0.001  # metres by which the fingers part when they stop pressing


def pose_as_tool_driver(shell: Shell, profile: Profile, world: RealTime) -> None:
    tool = profile.tool
    if tool.driver.interface == "set_io" and has_io_interfaces():
        _Pins(shell, tool.driver, world)
    elif tool.kind == "gripper" and has_control_msgs():
        _Hand(shell, profile, world)


class _Pins:
    """Every output can be set, and one is wired to the valve."""

    def __init__(self, shell: Shell, driver: ToolDriver, world: RealTime) -> None:
        service, self._states, self._pin = io_interfaces()
        self._driver, self._world = driver, world
        shell.node.create_service(service, driver.name, self._set)
        if driver.signal:
            self._signal = shell.node.create_publisher(self._states, driver.signal, 1)
            shell.repeat(self._report)

    def _set(self, request: Any, response: Any) -> Any:
        response.success = request.fun == request.FUN_SET_DIGITAL_OUT and 0 <= request.pin < _DIGITAL_PINS
        if response.success and request.pin == self._driver.pin:
            with self._world.now(wake=True) as physics:
                if request.state:
                    physics.grip()
                else:
                    physics.release()
        return response

    def _report(self) -> float:
        if self._signal.get_subscription_count():
            with self._world.now() as physics:
                holding = bool(physics.holding())
            wired = self._driver.signal_pin
            inputs = [self._pin(pin=pin, state=holding and pin == wired) for pin in range(_DIGITAL_PINS)]
            self._signal.publish(self._states(digital_in_states=inputs))
        return _PERIOD


class _Hand:
    """Behind GripperCommand, the stricter kind of driver: it closes until it touches, and holds only near the goal.

    Behind ParallelGripperCommand it stalls and presses on, as ros2_control's controller does.
    """

    def __init__(self, shell: Shell, profile: Profile, world: RealTime) -> None:
        tool = profile.tool
        self._shell, self._tool, self._world = shell, tool, world
        self._action = GripperAction(profile)
        self._kind = self._action.kind
        Goals(shell, self._kind, tool.driver.name, self._command)
        if tool.driver.signal:
            self._signal = shell.node.create_publisher(JointState, tool.driver.signal, 1)
            shell.repeat(self._report)

    def _command(self, goal: ServerGoalHandle, cancel: Event) -> tuple[Any, bool]:
        action, position = self._action, goal.request.command.position
        asked, width = action.width_of(position[0] if action.parallel else position), self._state()[0]
        if asked > self._tool.max_opening:
            return self._kind.Result(), False
        closing = action.linkage.is_shut(asked) if action.parallel else asked < width
        with self._world.now(wake=True) as physics:
            if closing:
                physics.grip()
            else:
                physics.release(max(asked, _SLACK))
        width = self._settled(cancel)
        reached = abs(width - asked) < _EPSILON
        if action.parallel:
            state = JointState(position=[action.position_of(width)])
            return self._kind.Result(state=state, reached_goal=reached, stalled=not reached), True
        if closing and not reached:
            with self._world.now(wake=True) as physics:
                physics.release(max(width, 0.0) + _SLACK)
            self._settled(cancel)
        return self._kind.Result(position=width, reached_goal=reached), reached

    def _settled(self, cancel: Event) -> float:
        last, since = width, now = self._state()
        while now - since < _SETTLED and not cancel.is_set():
            time.sleep(_PERIOD)
            width, now = self._state(wake=True)
            if abs(width - last) > _STIRRED:
                last, since = width, now
        return width

    def _state(self, wake: bool = False) -> tuple[float, float]:
        """The gap between the fingers, and the simulated time."""
        with self._world.now(wake) as physics:
            fingers = physics.joint_state()[0][-len(self._action.linkage.joints) :]
            return self._action.linkage.opening(*fingers), physics.time

    def _report(self) -> float:
        if self._signal.get_subscription_count():
            state = JointState(name=[self._action.joint], position=[self._action.position_of(self._state()[0])])
            state.header.stamp = self._shell.node.get_clock().now().to_msg()
            self._signal.publish(state)
        return _PERIOD
