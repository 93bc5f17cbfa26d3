"""Both ways of moving an arm, against the simulated drivers with the habits of real ones."""

from contextlib import contextmanager
from threading import Event
from unittest.mock import Mock

import numpy as np
import pytest
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from std_srvs.srv import SetBool
from support.drivers import continuous_wrist, simulated_drivers
from support.ros import SECONDS, in_background, needs, running_ros, until

from i2a_msgs.srv import Truth
from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.motion.timing import curve, timed
from i2a_ros.ros.drivers.action_driver import connect_arm
from i2a_ros.ros.link import Link, Peer

pytestmark = pytest.mark.slow
BASE, WRIST = np.eye(6)[0], np.eye(6)[5]


class Cell:
    def __init__(self, profile):
        self.profile, self.link, self._links = profile, Link("test"), []
        self._bridge = Peer(self.link, "bridge", SECONDS)
        self._truth = self._bridge.client(Truth, "bridge/truth")
        self._slider = self.link.node.create_publisher(Float64, "bridge/speed_slider", 1)

    def joints(self):
        return np.array(self._bridge.call(self._truth, Truth.Request(), SECONDS).joints)

    def slide(self, share):
        assert self.link.wait(self._slider.get_subscription_count, SECONDS)
        self._slider.publish(Float64(data=share))
        self.link.wait(lambda: False, 0.3)

    @contextmanager
    def fault(self, name):
        switch = self._bridge.client(SetBool, f"bridge/faults/{name}")
        self._bridge.call(switch, SetBool.Request(data=True), SECONDS)
        try:
            yield
        finally:
            self._bridge.call(switch, SetBool.Request(data=False), SECONDS)

    def driver(self, **changes):
        profile = self.profile.model_copy(update={"controller": self.profile.controller.model_copy(update=changes)})
        self._links.append(Link(f"driver_{len(self._links)}"))
        return connect_arm(self._links[-1], profile, Mock(), Timeouts(joint_states=5, stall=3))

    def move(self, driver, by, seconds=0.5, cancel=None):
        start = driver.positions()
        path = curve(np.array([start, start + by]))
        return driver.follow(timed(self.profile.joints, path, np.full(6, 3), 20, seconds), cancel or Event())

    def close(self):
        for link in (self.link, *self._links):
            link.close()


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cell")
    path = continuous_wrist(folder, controller={"joint_states": "arm/joint_states", "end_tolerance": 0.012})
    with running_ros(), simulated_drivers(folder, path, {"objects": []}):
        yield (cell := Cell(load_profile(RobotSettings(profile=str(path)))))
        cell.close()


@pytest.fixture(scope="module", params=["topic", pytest.param("action", marks=needs("control_msgs"))])
def driver(request, cell):
    driver = cell.driver(interface=request.param)
    assert request.param in str(driver)
    return driver


def test_a_wrist_that_is_reported_within_half_a_turn_crosses_that_without_spinning(cell, driver):
    before = cell.joints()
    for by in (0.5, 0.1, -0.6):
        cell.move(driver, by * WRIST)
        before += by * WRIST
        assert cell.joints() == pytest.approx(before, abs=0.02) == driver.positions()


def test_a_move_under_a_low_slider_is_waited_for(cell, driver):
    before = cell.joints()
    cell.slide(0.1)
    try:
        assert cell.move(driver, -0.05 * BASE, 0.3) > 2
    finally:
        cell.slide(1.0)
    assert cell.joints() == pytest.approx(before - 0.05 * BASE, abs=0.005)


def test_an_arm_that_sags_arrives(cell, driver):
    before = cell.joints()
    with cell.fault("sagging"):
        until(lambda: cell.joints()[1] - before[1] > 0.011, "the sag")
        cell.move(driver, -0.1 * BASE)
    cell.link.wait(lambda: False, 0.3)
    until(lambda: np.allclose(cell.joints(), cell.joints(), atol=1e-4), "the arm to come back up")
    assert cell.joints()[0] == pytest.approx(before[0] - 0.1, abs=0.005)


@pytest.mark.parametrize("radians", [0.08, 0.5])
def test_a_blocked_arm_is_a_fault_whatever_its_controller_says_and_stays_when_it_is_freed(cell, driver, radians):
    before = cell.joints()
    with cell.fault("blocked"):
        with pytest.raises(Fault, match="in its way"):
            cell.move(driver, -radians * BASE, 0.3)
        cell.link.wait(lambda: False, 1.0)
    cell.link.wait(lambda: False, 0.5)
    assert cell.joints() == pytest.approx(before, abs=0.005)


def test_a_cancel_leaves_the_arm_at_rest_on_its_path(cell, driver):
    before, cancel = cell.joints(), Event()
    moving = in_background(lambda: cell.move(driver, -1.0 * WRIST, 12, cancel))
    until(lambda: cell.joints()[5] < before[5] - 0.03, "the arm to set off")
    cancel.set()
    with pytest.raises(Cancelled):
        moving.result(SECONDS)
    stopped = cell.joints()
    cell.link.wait(lambda: False, 0.5)
    assert cell.joints() == pytest.approx(stopped, abs=0.003) and stopped[5] > before[5] - 0.9
    cell.move(driver, before - stopped)


def test_a_republisher_hides_that_the_joint_states_have_stopped_and_is_not_believed(cell):
    first_hand, repeats = cell.driver(interface="topic"), []
    first_hand.require()
    with cell.fault("joint_states_stopped"):
        cell.link.node.create_subscription(JointState, "joint_states", repeats.append, 1)
        assert cell.link.wait(lambda: len(repeats) > 2, SECONDS) and repeats[0].header != repeats[-1].header
        with pytest.raises(Fault, match="No new state"):
            first_hand.positions()
    with pytest.raises(Fault, match="the arm's own topic"):
        cell.driver(interface="topic", joint_states="joint_states").require()
