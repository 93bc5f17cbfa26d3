"""Judging a move by the controller's own clock: against the simulator's controller, in simulated time."""

import numpy as np
import pytest

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.timing import backwards, curve, joined, timed
from i2a_ros.ros.drivers.progress import Progress, Sample
from i2a_ros.sim.servo import STEP, Servo

PROFILE = load_profile(RobotSettings(profile="fr3"))
GUARDS = Guards(PROFILE, Kinematics(PROFILE), 1.0)
REST, STALL, STEPS = np.array(PROFILE.rest), 3.0, 6


def move(radians, seconds):
    return timed(PROFILE.joints, curve(np.array([REST, REST - radians * np.eye(7)[0]])), np.full(7, 9), 99, seconds)


class Arm:
    def __init__(self, trajectory, pace=1.0, feedback=False):
        self.servo, self.now, self._feedback = Servo(REST), 0.0, feedback
        self.servo.pace = pace
        self.progress = Progress(trajectory, Sample(REST, True, 0.0), STALL)
        self.send(trajectory)

    def send(self, trajectory):
        self.servo.follow(trajectory, list(range(7)))

    def step(self, heard=True):
        for _ in range(STEPS):
            self.servo.advance()
        self.now += STEPS * STEP
        if heard:
            self.progress.see(Sample(self.servo.position, np.abs(self.servo.velocity).max() < 0.01, self.now))
        if self._feedback:
            self.progress.hear(self.servo.setpoint, self.now)

    def run(self, until=None):
        while not (until() if until else self.progress.arrived(GUARDS.at_end)):
            self.step()
            self.progress.require()

    def run_to(self, radians):
        self.run(lambda: REST[0] - self.servo.position[0] > radians)


@pytest.mark.parametrize("feedback", [False, True])
@pytest.mark.parametrize(("radians", "seconds", "pace"), [(1, 1, 1), (0.05, 4, 0.1), (0.05, 2, 0.02)])
def test_a_low_slider_is_no_protective_stop_and_the_move_is_seen_to_its_end(radians, seconds, pace, feedback):
    arm = Arm(trajectory := move(radians, seconds), pace, feedback)
    arm.run()
    assert arm.servo.position == pytest.approx(trajectory.positions[-1], abs=0.001)
    assert arm.now < seconds / pace + 0.1


def test_the_slider_may_be_pulled_down_in_mid_move():
    arm = Arm(trajectory := move(0.3, 1))
    arm.run_to(0.15)
    arm.servo.pace = 0.02
    arm.run()
    assert GUARDS.at_end(arm.servo.position, trajectory.positions[-1])


def test_a_path_that_comes_back_to_its_start_is_not_over_at_once():
    arm = Arm(joined([move(0.3, 1), backwards(move(0.3, 1))]))
    arm.run()
    assert arm.now == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("feedback", "radians"), [(False, 0.1), (True, 0.1), (True, -1)])
def test_a_clock_that_stands_is_a_fault_soon(feedback, radians):
    arm = Arm(move(0.5, 5), feedback=feedback)
    arm.run_to(radians)
    arm.servo.pace, stopped = 0.0, arm.now
    with pytest.raises(Fault, match="protective stop"):
        arm.run()
    assert STALL <= arm.now - stopped < STALL + 1


def test_an_arm_that_sags_arrives_within_the_tolerance_of_its_profile():
    arm = Arm(trajectory := move(0.5, 1))
    arm.servo.hinder(sagging=True, blocked=False)
    arm.run()
    assert not GUARDS.same_pose(arm.servo.position, trajectory.positions[-1]) and arm.now < 2


def test_a_blocked_arm_is_held_where_it_is_and_does_not_jump_when_freed():
    arm = Arm(move(0.5, 1))
    arm.run_to(0.2)
    arm.servo.hinder(sagging=False, blocked=True)
    with pytest.raises(Fault, match="stopped short"):
        arm.run()
    where = arm.servo.position
    assert np.abs(arm.servo.setpoint - where).max() > 0.2
    arm.send(arm.progress.halt(arm.now))
    for _ in range(20):
        arm.step()
    arm.servo.hinder(sagging=False, blocked=False)
    arm.step()
    assert arm.servo.position == pytest.approx(where)


@pytest.mark.parametrize("silence", [0, 40])
@pytest.mark.parametrize("pace", [1.0, 0.1])
def test_braking_takes_a_fifth_of_a_second_at_any_pace_and_never_turns_back(pace, silence):
    arm = Arm(move(4, 8), pace)
    arm.run_to(1.5)
    for _ in range(silence):  # the joint states have stopped
        arm.step(heard=False)
    speeds = [-arm.servo.velocity[0]]
    arm.send(arm.progress.halt(arm.now))
    for _ in range(9):
        arm.step()
        speeds.append(-arm.servo.velocity[0])
    assert speeds[3] > 0.3 * speeds[0] and speeds[-1] == 0
    assert min(speeds) > -0.05 * speeds[0] and max(speeds) < 1.3 * speeds[0]
