"""The trajectory action's client, against controllers that lie, are deaf or have died."""

import time
from contextlib import contextmanager
from threading import Event
from unittest.mock import Mock

import numpy as np
import pytest
import rclpy
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from sensor_msgs.msg import JointState
from support.ros import in_background, needs, repeating, running_ros, until
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.motion.arm import SkillArm
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.motion.timing import curve, timed
from i2a_ros.ros.drivers.action_driver import ActionDriver
from i2a_ros.ros.drivers.control import control_action
from i2a_ros.ros.link import Link, destroy

pytestmark = needs("control_msgs")
PROFILE = load_profile(RobotSettings())
START = np.array(PROFILE.rest) - [0.3, 0, 0, 0, 0, 0]
MOVE = timed(PROFILE.joints, curve(np.array([START, PROFILE.rest])), np.ones(6), 8.0, least=30.0)


class Controller:
    """While it has a goal, its first joint creeps."""

    def __init__(self, node, unheeded=0, takes=0.0, accepts=True, ends=None, moves=True):
        self.positions, self.moving, self.cancels, self.asked, self.over = START.copy(), False, 0, Event(), Event()
        self.heard = []
        self._node, self._kind = node, control_action("FollowJointTrajectory")
        self._states = node.create_publisher(JointState, "joint_states", 1)

        def consider(_):
            self.asked.set()
            self.over.wait(takes)
            return GoalResponse.ACCEPT if accepts else GoalResponse.REJECT

        def cancel(_):
            self.cancels += 1
            self.heard.append("cancel")
            return CancelResponse.ACCEPT if self.cancels > unheeded else CancelResponse.REJECT

        def brake(_):
            self.moving = False
            self.heard.append("brake")

        def follow(goal):
            self.moving = moves
            while ends is None and not (goal.is_cancel_requested or self.over.wait(0.05)):
                goal.publish_feedback(self._kind.Feedback(desired=JointTrajectoryPoint(positions=START.tolist())))
            self.moving = False
            (goal.canceled if goal.is_cancel_requested else goal.abort if ends else goal.succeed)()
            return self._kind.Result(error_code=ends or 0, error_string="Out of tolerance." if ends else "")

        hooks = {"goal_callback": consider, "cancel_callback": cancel, "callback_group": ReentrantCallbackGroup()}
        ActionServer(node, self._kind, PROFILE.controller.action, follow, **hooks)
        node.create_subscription(JointTrajectory, PROFILE.controller.topic, brake, 1)

    def report(self):
        speeds = [0.1 * self.moving, *[0.0] * 5]
        self.positions = self.positions + 0.02 * np.array(speeds)
        state = JointState(name=PROFILE.joints, position=self.positions.tolist(), velocity=speeds)
        state.header.stamp = self._node.get_clock().now().to_msg()
        self._states.publish(state)


@contextmanager
def driving(**habits):
    with running_ros():
        node, link, executor = rclpy.create_node("controller"), Link("driver"), MultiThreadedExecutor(4)
        controller = Controller(node, **habits)
        executor.add_node(node)
        driver = ActionDriver(link, PROFILE, Mock(holding=lambda: False), Timeouts(joint_states=10, stall=2))
        with repeating(lambda: executor.spin_once(0.05), 0.001), repeating(controller.report, 0.02):
            try:
                yield controller, driver
            finally:
                controller.over.set()
                time.sleep(0.2)
        executor.shutdown()
        link.close()
        destroy(node)


def cancelled_when(condition, driver):
    cancel = Event()
    in_background(lambda: until(condition, "the moment to cancel") and cancel.set())
    with pytest.raises(Cancelled):
        driver.follow(MOVE, cancel)


@pytest.mark.parametrize("unheeded", [0, 2, 1000])
def test_a_stop_brakes_on_the_topic_and_then_cancels_until_that_is_heeded(unheeded):
    with driving(unheeded=unheeded) as (controller, driver):
        cancelled_when(lambda: controller.moving, driver)
        until(lambda: controller.cancels > min(unheeded, 2), "the cancels", 30)
        assert not controller.moving and controller.heard[0] == "brake"


@pytest.mark.parametrize("takes", [0.15, 1.0])
def test_a_cancel_that_comes_before_the_goal_is_accepted_still_stops_it(takes):
    with driving(takes=takes) as (controller, driver):
        cancelled_when(controller.asked.is_set, driver)
        time.sleep(takes + 0.3)  # the driver is not listening, as between two skills
        assert controller.cancels and not controller.moving


def test_a_stop_is_not_reported_while_a_silent_controller_may_yet_start_the_move():
    with driving(takes=600) as (controller, driver), pytest.raises(Fault, match="emergency stop"):
        driver.follow(MOVE, controller.asked)


def test_a_controller_that_reports_success_is_not_believed_against_the_joint_states():
    with driving(ends=0) as (_, driver), pytest.raises(Fault, match="mm from the end of its move"):
        SkillArm(PROFILE, BuiltinPlanner(PROFILE), driver, RobotSettings()).clear_view([], Event())


@pytest.mark.parametrize(
    ("habits", "words"),
    [
        ({"accepts": False}, "rejected the move"),
        ({"ends": -4}, "Out of tolerance"),
        ({"moves": False}, "protective stop"),
        ({"takes": 600}, "does not answer"),
    ],
)
def test_a_controller_that_refuses_gives_up_or_hangs_is_a_fault(habits, words):
    with driving(**habits) as (_, driver), pytest.raises(Fault, match=words):
        driver.follow(MOVE, Event())
