"""The planner on real MoveIt, and each habit of moveit_py that could move an arm wrongly or leave it deaf."""

import math
import os
import signal
from contextlib import closing
from importlib.util import find_spec
from threading import Event, Timer

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation
from support.arms import desk_arm
from support.everyday import everyday, lean, seen_cell, watched
from support.ros import own_domain
from support.truth import cell_with, thing

from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.skills import Push
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moveit.planner import MoveItPlanner
from i2a_ros.motion.solids import Load, Solid, fixed_solids

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("moveit"), reason="MoveIt comes with stock ROS 2")]
one_arm = pytest.mark.parametrize("arm", ["ur5e"], indirect=True)


class Arm:
    def __init__(self, name):
        self.profile = load_profile(RobotSettings(profile=name))
        self.kinematics, self.planner = Kinematics(self.profile), MoveItPlanner(self.profile)

    def pose(self, *point):
        return Pose.downward(point, self.kinematics.easy_yaw(point))

    def at(self, *point):
        return self.kinematics.reach(self.pose(*point))

    def among(self, *solids, held=()):
        self.planner.heed(Event())
        self.planner.set_scene([*fixed_solids(self.profile), *solids], Load(held))
        return self.planner

    def tips(self, move):
        return self.kinematics.tips(move.positions)[:, :3, 3]


@pytest.fixture(scope="module", params=["ur5e", "fr3"])
def arm(request):
    with own_domain():
        arm = Arm(request.param)
        arm.planner.warm_up()
        yield arm
        arm.planner.close()


def test_a_plan_starts_where_it_is_told_though_no_joint_states_come(arm):
    start, goal = arm.at(0.4, 0.3, 0.2), arm.at(0.6, -0.3, 0.1)
    move = arm.among().free(start, goal)
    assert move.positions[[0, -1]] == pytest.approx(np.array([start, goal]), abs=1e-3)


def test_a_line_is_straight_and_ends_at_its_goal_in_the_base_frame(arm):
    move = arm.among().straight(arm.at(0.5, 0.1, 0.25), arm.pose(0.5, 0.1, 0.02))
    assert np.abs(arm.tips(move)[:, :2] - (0.5, 0.1)).max() < 3e-4
    assert arm.tips(move)[-1, 2] == pytest.approx(0.02, abs=2e-4)
    assert (np.linalg.norm(np.diff(arm.tips(move), axis=0), axis=1) / np.diff(move.times)).max() < 0.36


def test_a_goal_out_of_reach_gives_neither_the_last_goal_nor_half_a_line(arm):
    planner, start = arm.among(), arm.at(0.6, 0, 0.2)
    planner.straight(start, arm.pose(0.6, 0, 0.1))
    with pytest.raises(Infeasible, match="straight line"):
        planner.straight(start, Pose.downward((1.4, 0, 0.2), arm.pose(0.6, 0, 0.2).yaw))


def test_a_line_does_not_pass_through_a_sheet_that_lies_between_the_points_of_pilz(arm):
    for x in (0.495, 0.5, 0.505, 0.51):
        sheet = Solid("the sheet", shapely.box(x, -0.1, x + 0.001, 0.1), 0, 0.025)
        with pytest.raises(Infeasible, match="would hit the sheet"):
            arm.among(sheet).straight(arm.at(0.4, 0, 0.02), Pose.downward((0.6, 0, 0.02), arm.pose(0.4, 0, 0).yaw))


def test_the_table_counts_and_a_held_object_does_until_it_is_let_go(arm):
    with pytest.raises(Infeasible, match="would hit the table"):
        arm.among().straight(arm.at(0.5, 0, 0.1), arm.pose(0.5, 0, -0.01))
    plate = Solid("the plate", shapely.Point(0, 0).buffer(0.18, 4), -0.02, 0)
    post = Solid("the post", shapely.box(0.64, -0.01, 0.66, 0.01), 0, 0.04)
    down = (arm.at(0.5, 0, 0.1), arm.pose(0.5, 0, 0.03))
    with pytest.raises(Infeasible, match="The plate would hit the post"):
        arm.among(post, held=[plate]).straight(*down)
    assert arm.tips(arm.among(post).straight(*down))[-1, 2] == pytest.approx(0.03, abs=2e-4)


@pytest.mark.parametrize("height", [0.05, 0.2, 0.5], ids=["Pilz", "arch", "OMPL"])
def test_a_free_move_is_timed_keeps_to_the_limits_and_clears_a_tower(arm, height):
    tower = Solid("the tower", shapely.box(0.48, -0.035, 0.55, 0.035), 0, height)
    move = arm.among(tower).free(arm.at(0.45, -0.25, 0.12), arm.at(0.45, 0.25, 0.12))
    assert (np.diff(move.times) > 0).all() and not move.velocities[[0, -1]].any()
    assert (np.abs(np.diff(move.positions, axis=0)) / np.diff(move.times)[:, None] <= arm.kinematics.speeds).all()
    assert np.abs(np.diff(move.velocities, axis=0) / np.diff(move.times)[:, None]).max() < 8
    assert all(z > height or not tower.region.intersects(shapely.Point(x, y)) for x, y, z in arm.tips(move))


@one_arm
def test_an_arm_folded_into_itself_is_no_goal(arm):
    with pytest.raises(Infeasible, match="itself"):
        arm.among().free(arm.kinematics.rest, np.array([0, -1.57, 2.85, 1.2, -1.57, 0]))


@one_arm
def test_a_cancel_is_heard_in_mid_plan_and_the_late_answer_serves_no_other_request(arm):
    planner, cancel = arm.among(), Event()
    planner.free(arm.kinematics.rest, arm.at(0.5, 0, 0.2))
    planner.heed(cancel)
    os.kill(planner.process.child.pid, signal.SIGSTOP)  # so that it is still at work, however quick the machine
    Timer(0.3, cancel.set).start()
    try:
        with pytest.raises(Cancelled):
            planner.free(arm.kinematics.rest, arm.at(0.3, -0.5, 0.1))
    finally:
        os.kill(planner.process.child.pid, signal.SIGCONT)
    goal = arm.at(0.5, 0.2, 0.2)
    assert arm.among().free(arm.kinematics.rest, goal).positions[-1] == pytest.approx(goal, abs=1e-3)


@one_arm
def test_a_frozen_moveit_is_a_fault_and_its_successor_is_given_the_scene(arm, monkeypatch):
    planner, down = arm.among(), (arm.at(0.5, 0, 0.1), arm.pose(0.5, 0, -0.01))
    planner.free(arm.kinematics.rest, down[0])
    frozen = planner.process.child
    os.kill(frozen.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(Fault, match="no answer"):
        patch.setattr(planner.process, "patience", 0.5)
        planner.straight(*down)
    assert frozen.poll() is not None
    with pytest.raises(Infeasible, match="would hit the table"):
        planner.straight(*down)


def test_the_skills_run_over_it_and_a_real_arm_keeps_its_speed_scale(arm):
    objects = thing("a", "block", 0.45, -0.2, yaw=20), thing("b", "block", 0.4, 0.2), thing("c", "block", 0.62, 0)
    with cell_with(*objects, robot=arm.profile.name) as cell:
        cell.arm = cell.new_arm(arm.among())
        stack = cell.onto("a", "b", math.radians(-50))
        cell.arm.check(stack, cell.objects())
        assert cell.tabletop.physics.steps == 0 and cell.arm.cell().motion == "moveit"
        seconds, miss = cell.do(stack)
        metres, degrees = cell.error("a", stack.to, math.radians(-30))
        assert not miss and metres < 0.003 and degrees < 2
        cell.arm = cell.new_arm(arm.planner, real=True)
        assert cell.do(Push(cell["c"], (0.62, -0.15)))[0] > 5 * seconds
        assert cell.error("c", (0.62, -0.15))[0] < 0.01


def test_a_tilted_grasp_goes_through_it_with_the_load_upright(arm, tmp_path):
    """The cup takes a slope, and the fingers a flared rim. It is carried past a tower."""
    kind = "ramp" if arm.profile.tool.kind == "suction" else "dish"
    tower = thing("tower", "block", 0.56, 0, height=0.2)
    with seen_cell(everyday(kind, 0.5, -0.25, tmp_path), tower, robot=arm.profile.name) as cell:
        cell.arm = cell.new_arm(arm.among())
        grips, releases = watched(cell)
        assert not cell.do(cell.to(kind, 0.5, 0.25))[1]
        assert 20 < lean(grips[0]) < 35 and releases[0][kind].tilt < 0.1
        assert cell.error(kind, (0.5, 0.25))[0] < 0.005 and cell.error("tower", (0.56, 0))[0] < 0.001


def test_a_load_taken_with_a_tilt_lies_in_its_scene_as_it_does_on_the_table(arm):
    tilted = arm.pose(0.5, 0, 0.1) @ Pose.of((0, 0, 0), Rotation.from_euler("x", 0.5))
    board = Solid("the board", shapely.box(0.35, -0.15, 0.65, 0.15), 0.06, 0.07)
    planner, start = arm.among(), arm.kinematics.reach(tilted)
    planner.set_scene(fixed_solids(arm.profile), Load([board], taken_at=tilted))
    assert arm.tips(planner.straight(start, tilted.at_height(0.045)))[-1, 2] == pytest.approx(0.045, abs=2e-4)
    with pytest.raises(Infeasible, match="The board would hit the table"):
        planner.straight(start, tilted.at_height(0.035))


@pytest.mark.parametrize("hand", ["jaw", "parallelogram"])
def test_five_axes_and_revolute_fingers_go_through_it(tmp_path, hand):
    objects = thing("a", "block", 0.2, -0.1, size=0.03, yaw=20), thing("bowl", "bowl", 0.2, 0.08, size=0.12)
    with own_domain(), cell_with(*objects, robot=str(desk_arm(tmp_path, hand))) as cell:
        with closing(MoveItPlanner(cell.tabletop.profile)) as planner:
            planner.warm_up()
            cell.arm = cell.new_arm(planner)
            assert not cell.do(cell.onto("a", "bowl"))[1]
        assert cell.error("a", (0.2, 0.08))[0] < 0.005
