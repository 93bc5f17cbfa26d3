"""Against ros2_control's own controllers, on its mock hardware. The simulator is only the camera and the cup."""

import math
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from unittest.mock import Mock
from xml.etree import ElementTree

import numpy as np
import pytest
from builtin_interfaces.msg import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from support.arms import desk_arm
from support.cameras import profile_file
from support.drivers import simulated_drivers, true_calibration
from support.graph import PATIENT, WITHOUT_MODELS, watching, written
from support.ros import SECONDS, in_background, needs, own_domain, repeating, running_ros, until
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from i2a_ros.core.description import description_of
from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.motion.timing import curve, timed
from i2a_ros.ros import client, network
from i2a_ros.ros.drivers.action_driver import connect_arm
from i2a_ros.ros.drivers.tools import connect_tool
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import LATCHED, Link
from i2a_ros.ros.supervisor import Supervisor

pytestmark = [pytest.mark.slow, needs("controller_manager_msgs")]
ARM = {"action": "arm/follow_joint_trajectory", "topic": "arm/joint_trajectory", "joint_states": "states/joint_states"}
TYPES = {
    "states": "joint_state_broadcaster/JointStateBroadcaster",
    "arm": "joint_trajectory_controller/JointTrajectoryController",
    "hand": "parallel_gripper_action_controller/GripperActionController",
}
BASE = np.eye(6)[0]


def loaded(path):
    return load_profile(RobotSettings(profile=str(path)))


def on_mock_hardware(profile, blocked):
    robot = description_of(profile).tree()
    joints = "".join(
        f'<joint name="{name}"><command_interface name="position"/><state_interface name="velocity"/>'
        f'<state_interface name="position"><param name="initial_value">{at}</param></state_interface></joint>'
        for name, at in zip((*profile.joints, *profile.tool.fingers), (*profile.rest, 0.0), strict=False)
    )
    hardware = (
        '<hardware><plugin>mock_components/GenericSystem</plugin><param name="calculate_dynamics">true</param>'
        f'<param name="disable_commands">{blocked}</param></hardware>'
    )
    robot.append(ElementTree.fromstring(f'<ros2_control name="mock" type="system">{hardware}{joints}</ros2_control>'))
    return ElementTree.tostring(robot, "unicode")


@contextmanager
def controllers(folder, profile, blocked=False, scaling=1.0):
    """Yields the controller's states as they come. Like Franka's, it has no tolerances."""
    from ament_index_python import get_package_prefix
    from control_msgs.msg import JointTrajectoryControllerState as State

    own = {
        "states": {"use_local_topics": True},
        "arm": {
            "joints": list(profile.joints),
            "command_interfaces": ["position"],
            "state_interfaces": ["position", "velocity"],
            "speed_scaling": {"initial_scaling_factor": scaling},
        },
    }
    if profile.tool.fingers:
        own["hand"] = {"joint": profile.tool.fingers[0], "allow_stalling": True}
    manager = {"update_rate": 100} | {name: {"type": TYPES[name]} for name in own}
    nodes = {name: {"ros__parameters": values} for name, values in (own | {"controller_manager": manager}).items()}
    file, programs = written(folder / "control.yaml", nodes), Path(get_package_prefix("controller_manager"))
    programs /= "lib/controller_manager"
    link, heard = Link("mock"), []
    with ExitStack() as stack:
        stack.callback(link.close)
        description = link.node.create_publisher(String, "robot_description", LATCHED)
        description.publish(String(data=on_mock_hardware(profile, blocked)))
        link.node.create_subscription(State, "arm/controller_state", heard.append, 100)
        stack.enter_context(repeating(lambda: link.drain(8), 0.005))
        command = [programs / "ros2_control_node", "--ros-args", "--params-file", file]
        stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        subprocess.run([programs / "spawner", *own, "--param-file", file], check=True, timeout=SECONDS)
        until(lambda: heard, "the controller's state")
        yield heard


@contextmanager
def arm_on(folder, interface, **mock):
    profile = loaded(profile_file(folder, controller=ARM | {"interface": interface}))
    with running_ros(), controllers(folder, profile, **mock) as heard, ExitStack() as stack:
        stack.callback((link := Link("driver")).close)
        driver, rest = connect_arm(link, profile, Mock(), Timeouts(joint_states=5, stall=3)), np.array(profile.rest)

        def move(by, seconds, cancel=None):
            trajectory = timed(profile.joints, curve(np.array([rest, rest + by])), np.full(6, 3), 20, seconds)
            return driver.follow(trajectory, cancel or Event())

        yield SimpleNamespace(move=move, heard=heard, moved=lambda: np.array(heard[-1].reference.positions) - rest)


@pytest.mark.parametrize("interface", ["action", "topic"])
def test_a_move_at_a_speed_scaling_of_a_tenth_is_waited_for(tmp_path, interface):
    with arm_on(tmp_path, interface, scaling=0.1) as arm:
        assert arm.move(-0.3 * BASE, 1.0) > 9
        assert arm.moved() == pytest.approx(-0.3 * BASE, abs=0.002)


@pytest.mark.parametrize("interface", ["action", "topic"])
def test_a_cancel_brakes_the_arm_on_its_path(tmp_path, interface):
    with arm_on(tmp_path, interface) as arm:
        cancel = Event()
        moving = in_background(lambda: arm.move(-1.5 * BASE, 6.0, cancel))
        until(lambda: arm.moved()[0] < -0.5, "the arm to get up to speed")
        since = len(arm.heard)
        cancel.set()
        with pytest.raises(Cancelled):
            moving.result(SECONDS)
        count, stopped = len(arm.heard), arm.moved()
        until(lambda: len(arm.heard) > count + 50, "half a second")
        assert arm.moved() == pytest.approx(stopped, abs=1e-3) and stopped[0] > -0.8 and not stopped[1:].any()
        speeds = np.array([-state.reference.velocities[0] for state in arm.heard[since:]])
        assert ((speeds > 0.1 * speeds[0]) & (speeds < 0.9 * speeds[0])).sum() > 4  # no step to zero
        assert speeds.min() > -0.05


@pytest.mark.parametrize(("interface", "radians"), [("action", 0.08), ("action", 0.5), ("topic", 0.5)])
def test_a_blocked_arm_is_a_fault_and_is_not_left_pressing(tmp_path, interface, radians):
    with arm_on(tmp_path, interface, blocked=True) as arm:
        with pytest.raises(Fault, match="in its way"):
            arm.move(-radians * BASE, 0.5)
        assert max(abs(state.error.positions[0]) for state in arm.heard) > 0.07
        until(lambda: np.abs(arm.moved()).max() < 1e-3, "the controller to hold the arm where it is", 5)


def test_a_gripper_of_revolute_joints_opens_and_shuts(tmp_path):
    driver = {"interface": "parallel_gripper_command", "name": "hand/gripper_cmd", "signal": ARM["joint_states"]}
    profile, angles = loaded(desk_arm(tmp_path, "parallelogram", {"driver": driver})), []
    with running_ros(), controllers(tmp_path, profile), ExitStack() as stack:
        stack.callback((link := Link("tool")).close)
        link.node.create_subscription(
            JointState, driver["signal"], lambda state: angles.append(state.position[state.name.index("knuckle")]), 1
        )
        tool = connect_tool(link, profile, Settings(ros={"timeouts": PATIENT}), simulated=False)
        for opening, angle in ((0.05, math.asin(0.5)), (None, -0.125)):
            tool.command(opening)
            assert tool.holding() is False
            assert link.wait(lambda angle=angle: angles and abs(angles[-1] - angle) < 0.005, 5)


def test_the_main_job(tmp_path):
    """The simulated arm copies the mock's joint states, so that the camera has something to see."""
    vacuum = {"driver": {"interface": "set_bool", "name": "vacuum/on", "signal": "vacuum/holding"}}
    cell = {"tool": vacuum, "camera": {"calibration": str(true_calibration(tmp_path / "camera.yaml", "base_link"))}}
    (tmp_path / "twin").mkdir()
    twin, real = profile_file(tmp_path / "twin", **cell), profile_file(tmp_path, controller=ARM, **cell)
    settings = WITHOUT_MODELS | {"ros": {"timeouts": PATIENT}, "robot": {"speed_scale": 0.3}}
    options = Options(profile=str(real), config=written(tmp_path / "config.yaml", settings))
    with (
        own_domain(),
        client.connect("", options.settings()) as remote,
        controllers(tmp_path, loaded(real)) as heard,
        simulated_drivers(tmp_path, twin),
        Supervisor(options, network.environment(loopback=True)) as nodes,
        watching(remote, nodes) as graph,
    ):
        assert remote.link.wait(lambda: not nodes.tend() and nodes.has_started() and remote.planner.ready(), SECONDS)
        copies = graph.link.node.create_publisher(JointTrajectory, loaded(twin).controller.topic, 1)

        def copy():
            point = JointTrajectoryPoint(
                positions=heard[-1].feedback.positions, time_from_start=Duration(nanosec=10**8)
            )
            copies.publish(JointTrajectory(joint_names=heard[-1].joint_names, points=[point]))

        with repeating(copy, 0.04):
            result = graph.send("Put the red block into the green bowl.")
        assert (result.status, result.motions) == ("succeeded", 1), result.message
        assert graph.apart("red", "bowl") < 0.01
