from dataclasses import replace
from threading import Event

import numpy as np
import pytest
import trimesh
from support.truth import cell_with, thing

from i2a_ros.core.errors import Fault
from i2a_ros.core.pose import Pose
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.sim.servo import STEP


def move(tabletop, goal, seconds=2.0):
    positions = np.array([tabletop.driver.positions(), goal])
    return Trajectory(tabletop.profile.joints, np.array([0, seconds]), positions, np.zeros_like(positions))


def go(tabletop, *points):
    for point in points:
        kinematics = Kinematics(tabletop.profile)
        tabletop.driver.follow(
            move(tabletop, kinematics.reach(Pose.downward(point, kinematics.easy_yaw(point)))), Event()
        )


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_an_abort_at_full_speed_brings_the_joints_to_rest(robot):
    with cell_with(robot=robot) as cell:
        physics, goal = cell.tabletop.physics, cell.tabletop.driver.positions()
        goal[0] -= 2.0
        physics.start(move(cell.tabletop, goal, 1.2))
        physics.step(round(0.6 / STEP))
        assert abs(physics.joint_state()[1][0]) > 2.3
        physics.abort()
        physics.step(round(0.25 / STEP))
        assert not physics.moving and np.abs(physics.joint_state()[1]).max() < 0.005


def test_joints_may_come_in_any_order_with_a_late_first_point_and_no_velocities():
    with cell_with() as cell:
        goal = cell.tabletop.driver.positions() + np.arange(6) * 0.02
        trajectory = Trajectory(cell.tabletop.profile.joints[::-1], np.array([1.0]), goal[None, ::-1], np.zeros((0, 6)))
        assert cell.tabletop.driver.follow(trajectory, Event()) == pytest.approx(1.0, abs=0.05)
        assert cell.tabletop.driver.positions() == pytest.approx(goal, abs=1e-3)


def test_the_controller_rejects_a_malformed_trajectory_and_stays_put():
    with cell_with() as cell:
        good = move(cell.tabletop, cell.tabletop.driver.positions() + 0.1)
        for change in (
            {"joints": tuple("abcdef")},
            {"times": np.zeros(2)},
            {"positions": good.positions + 1},
            {"positions": good.positions * np.nan},
        ):
            with pytest.raises(Fault):
                cell.tabletop.physics.start(replace(good, **change))
            assert not cell.tabletop.physics.moving


def test_driving_into_the_table_is_a_protective_stop():
    with cell_with() as cell, pytest.raises(Fault, match="protective stop"):
        go(cell.tabletop, (0.5, 0, 0.1), (0.5, 0, -0.25))


@pytest.mark.parametrize(
    ("tip", "holds"),
    [((0.523, 0, 0.018), True), ((0.523, 0, 0.022), False), ((0.5, 0, 0.016), False), ((0.533, 0, 0.018), False)],
    ids=["on the ring", "2 mm above", "in the hole", "over the edge"],
)
def test_the_cup_holds_only_what_it_lies_on(tip, holds):
    with cell_with(thing("a", "ring", 0.5, 0)) as cell:
        above = (*tip[:2], 0.1)
        go(cell.tabletop, above, tip)
        cell.tabletop.driver.grip()
        go(cell.tabletop, above)
        assert cell.tabletop.driver.holding() is holds
        assert (cell.tabletop.truth()["a"].position[2] > 0.05) is holds


def test_the_arm_can_block_the_view():
    with cell_with(thing("a", "block", 0.5, 0)) as cell:
        assert cell.tabletop.true_labels().any()
        go(cell.tabletop, (0.5, 0, 0.2))
        assert not cell.tabletop.true_labels().any()


def test_a_shove_is_a_force_that_pushes_what_is_in_the_way():
    with cell_with(thing("a", "block", 0.5, 0), thing("b", "block", 0.5, 0.1)) as cell:
        cell.tabletop.shove("a", (0.5, 0.15))
        assert cell.error("a", (0.5, 0.15))[0] < 0.003
        assert cell.tabletop.truth()["b"].position[1] > 0.18


def lifted_by_cup(item, tip):
    with cell_with(item) as cell:
        above = (*tip[:2], 0.2)
        go(cell.tabletop, above, tip)
        cell.tabletop.driver.grip()
        go(cell.tabletop, above)
        return cell.tabletop.driver.holding() and cell.tabletop.truth()["a"].position[2] > 0.1


@pytest.mark.parametrize(("degrees", "holds"), [(0, True), (20, True), (60, False)])
def test_the_cup_seals_on_a_ball_where_it_is_not_steep(degrees, holds, tmp_path):
    trimesh.creation.icosphere(3, 0.03).export(tmp_path / "ball.stl")
    tip = (0.5 + 0.03 * np.sin(np.radians(degrees)), 0, 0.027 + 0.03 * np.cos(np.radians(degrees)))
    assert lifted_by_cup({"name": "a", "mesh": tmp_path / "ball.stl", "at": (0.5, 0)}, tip) is holds


@pytest.mark.parametrize(("mass", "off", "holds"), [(0.4, 0, True), (0.8, 0, False), (0.4, 0.04, False)])
def test_the_cup_has_a_payload_and_peels_off_far_from_the_centre_of_mass(mass, off, holds):
    assert lifted_by_cup(thing("a", "block", 0.5, 0, length=0.1, mass=mass), (0.5 + off, 0, 0.037)) is holds


def test_what_the_arm_presses_on_is_noted():
    with cell_with(thing("a", "block", 0.5, 0), thing("b", "block", 0.5, 0.1)) as cell:
        go(cell.tabletop, (0.5, 0, 0.1), (0.5, 0, 0.043))
        assert not cell.tabletop.physics.touched
        go(cell.tabletop, (0.5, 0, 0.037))
        assert cell.tabletop.physics.touched == {"a"}


def test_a_released_object_does_not_stay_wedged_on_the_cup(tmp_path):
    halves = [trimesh.creation.box((0.04, 0.02, 0.03)).apply_translation((0, y, 0)) for y in (-0.0101, 0.0101)]
    trimesh.util.concatenate(halves).export(path := tmp_path / "seam.stl")
    with cell_with({"name": "a", "mesh": path, "collision": path, "at": (0.5, 0)}) as cell:
        go(cell.tabletop, (0.5, 0, 0.1), (0.5, 0, 0.027))
        cell.tabletop.driver.grip()
        go(cell.tabletop, (0.5, 0, 0.019))
        assert cell.tabletop.driver.holding()
        cell.tabletop.driver.release()
        go(cell.tabletop, (0.5, 0, 0.1))
        assert cell.tabletop.truth()["a"].position == pytest.approx((0.5, 0, 0.015), abs=0.001)
