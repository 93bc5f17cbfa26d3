"""Tools through their drivers' own interfaces, over real topics, services and actions."""

import math
import secrets
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from rclpy.action import ActionServer
from sensor_msgs.msg import JointState
from support.arms import desk_arm
from support.ros import needs, repeating, running_ros

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import ToolProfile, load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.drivers.tools import connect_tool, io_interfaces
from i2a_ros.ros.link import Link


@pytest.fixture(scope="module", autouse=True)
def _ros():
    with running_ros():
        yield


@contextmanager
def tool_on(robot, offer, seconds=20, **driver):
    """`offer(node)` sets a driver up, and returns what publishes its signal."""
    data = (profile := load_profile(RobotSettings(profile=robot))).tool.model_dump()
    profile = profile.model_copy(update={"tool": ToolProfile(**data | {"driver": data["driver"] | driver})})
    namespace = f"/test_{secrets.token_hex(4)}"
    theirs, ours = Link("driver", namespace), Link("executor", namespace)
    publish = offer(theirs.node)
    try:
        with repeating(lambda: (theirs.drain(4), publish()), 0.01):
            yield connect_tool(ours, profile, Settings(ros={"timeouts": {"heartbeat": seconds}}), simulated=False)
    finally:
        theirs.close()
        ours.close()


def pins(state):
    def offer(node):
        service, states, pin = io_interfaces()

        def set_io(request, _):
            state.requests.append((request.fun, request.pin, request.state))
            return service.Response(success=request.pin < 18)

        node.create_service(service, "io_and_status_controller/set_io", set_io)
        publisher = node.create_publisher(states, "io_and_status_controller/io_states", 1)
        return lambda: publisher.publish(
            states(digital_in_states=[pin(pin=number, state=number in state.high) for number in range(18)])
        )

    return offer


@needs("ur_msgs")
def test_a_vacuum_holds_only_when_its_own_input_says_so():
    state = SimpleNamespace(requests=[], high={17})
    with tool_on("ur5e", pins(state)) as tool:
        tool.command(None)
        assert tool.holding() is False
        state.high = {16}
        assert any(tool.holding() for _ in range(5))
        tool.command(0.0)
    assert state.requests == [(1, 16, 1.0), (1, 16, 0.0)]


@needs("ur_msgs")
def test_a_pin_that_the_arm_lacks_is_named():
    with tool_on("ur5e", pins(SimpleNamespace(requests=[], high=())), seconds=2, pin=20, signal_pin=30) as tool:
        with pytest.raises(Fault, match="set_io refused"):
            tool.command(None)
        with pytest.raises(Fault, match="has no digital input 30"):
            tool.holding()


class Hand:
    """Strict: holds only within 5 mm of the asked width, and closes until it touches. Else it stalls, in radians."""

    def __init__(self, strict, between=0.0):
        self.strict, self.between, self.width, self.presses, self.asked = strict, between, 0.0795, False, []

    def __call__(self, node):
        self._kind = control_action("GripperCommand")
        ActionServer(node, self._kind, "franka_gripper/gripper_action", self._command)
        publisher = node.create_publisher(JointState, "franka_gripper/joint_states", 1)
        joint = "fr3_finger_joint1" if self.strict else "knuckle"
        return lambda: publisher.publish(
            JointState(name=[joint], position=[self.width / 2 if self.strict else 0.8 - 10 * self.width])
        )

    def _command(self, goal):
        position = goal.request.command.position
        self.asked.append(asked := round(2 * position if self.strict else (0.8 - position) / 10, 4))
        closing = asked < self.width
        if asked <= 0.0795:  # as homing found it
            self.width = max(self.between, 0.0 if closing and self.strict else asked)
        reached = abs(self.width - asked) < 0.005 and asked <= 0.0795
        self.presses = closing and (reached or not self.strict)
        (goal.succeed if reached else goal.abort)()
        return self._kind.Result(reached_goal=reached, stalled=not (reached or self.strict))


@needs("control_msgs")
@pytest.mark.parametrize(
    ("strict", "driver", "asked"),
    [
        (True, {}, [0.05, 0.05, 0.0, 0.037, 0.079]),
        (False, {"open_position": 0.0, "closed_position": 0.8, "signal_joint": "knuckle"}, [0.05, 0.0, 0.079]),
    ],
)
def test_either_kind_of_gripper_ends_up_pressing_on_the_object(strict, driver, asked):
    with tool_on("fr3", hand := Hand(strict), **driver) as tool:
        assert tool.holding() is None  # open fingers and a wide object look alike
        tool.command(0.05)
        assert hand.width == 0.05 and tool.holding() is False
        tool.command(0.05)
        hand.between = 0.04
        tool.command(None)
        assert hand.presses and tool.holding() is True
        hand.width = hand.between = 0.0  # it slips out
        assert not all(tool.holding() for _ in range(5))
        tool.command(0.0)
    assert hand.asked == asked


@needs("control_msgs")
def test_a_strict_gripper_without_its_signal_is_not_trusted_with_an_object():
    with tool_on("fr3", Hand(True, 0.04), signal="") as tool, pytest.raises(Fault, match=r"tool\.driver\.signal"):
        tool.command(None)


@needs("control_msgs")
def test_a_gripper_that_claims_to_stall_as_it_sets_off_is_watched_until_it_stops(tmp_path):
    """The desk arm's parallelograms are 10 + 80 sin(angle) mm apart."""
    state = SimpleNamespace(angle=1.0, goal=1.0, stop=-1.0, moved=time.monotonic())

    def offer(node):
        kind = control_action("ParallelGripperCommand")

        def command(goal):
            (state.goal,) = goal.request.command.position
            goal.succeed()
            return kind.Result(stalled=True)

        def publish():
            step, state.moved = time.monotonic() - state.moved, time.monotonic()
            state.angle += min(max(max(state.goal, state.stop) - state.angle, -step), step)
            publisher.publish(JointState(name=["knuckle"], position=[state.angle]))

        ActionServer(node, kind, "hand/gripper_cmd", command)
        publisher = node.create_publisher(JointState, "joint_states", 1)
        return publish

    with tool_on(str(desk_arm(tmp_path, "parallelogram")), offer) as tool:
        tool.command(0.05)
        assert state.angle == pytest.approx(math.asin(0.5), abs=0.005)
        state.stop = 0.25
        tool.command(None)
        assert state.angle == 0.25 and tool.holding() is True
        state.stop = -1.0
        tool.command(None)
        assert tool.holding() is False


def test_a_driver_that_is_not_there_is_named():
    with tool_on("ur5e", lambda _: lambda: None, seconds=1, interface="set_bool") as tool:
        with pytest.raises(Fault, match="set_io is not offered"):
            tool.require()
        with pytest.raises(Fault, match="io_states has been silent"):
            tool.holding()
