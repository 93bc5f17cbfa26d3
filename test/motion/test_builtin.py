from bisect import bisect

import numpy as np
import pytest
import shapely

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.builtin.collision import CollisionWorld
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.solids import Load, Solid, fixed_solids

PROFILE = load_profile(RobotSettings())
KINEMATICS = Kinematics(PROFILE)


def pose(*point):
    return Pose.downward(point, KINEMATICS.easy_yaw(point))


def at(*point):
    return KINEMATICS.reach(pose(*point))


def planner_among(*solids, held=()):
    planner = BuiltinPlanner(PROFILE)
    planner.set_scene([*fixed_solids(PROFILE), *solids], Load(held))
    return planner


def test_a_free_move_is_smooth_and_within_the_limits():
    move = planner_among().free(KINEMATICS.rest, at(0.6, -0.3, 0.1))
    assert np.abs(move.velocities[[0, -1]]).max() < 1e-9
    assert np.gradient(move.positions, move.times, axis=0) == pytest.approx(move.velocities, abs=0.05)
    assert np.abs(move.velocities).max() <= PROFILE.joint_speed + 1e-9
    assert np.abs(np.gradient(move.velocities, move.times, axis=0)).max() <= PROFILE.joint_acceleration


def test_a_straight_move_is_straight():
    move = planner_among().straight(at(0.5, 0.1, 0.25), pose(0.5, 0.1, 0.01))
    tips = KINEMATICS.tips(move.positions)[:, :3, 3]
    assert np.abs(tips[:, :2] - (0.5, 0.1)).max() < 1e-4 and tips[-1, 2] == pytest.approx(0.01, abs=1e-4)


def test_the_tool_goes_into_the_notch_of_a_concave_outline_but_not_into_its_material():
    letter = Solid("the U", shapely.box(0.45, -0.05, 0.55, 0.05) - shapely.box(0.45, -0.02, 0.53, 0.02), 0, 0.05)
    planner = planner_among(letter)
    assert planner.straight(at(0.5, 0, 0.1), pose(0.5, 0, 0.01)).times[-1] > 0
    with pytest.raises(Infeasible, match="The tool would hit the U"):
        planner.straight(at(0.5, 0.018, 0.1), pose(0.5, 0.018, 0.01))


def test_the_table_and_the_held_object_count():
    with pytest.raises(Infeasible, match="tool would hit the table"):
        planner_among().straight(at(0.5, 0, 0.1), pose(0.5, 0, -0.01))
    bar = Solid("the bar", shapely.box(-0.1, -0.1, 0.1, 0.1), -0.02, 0)
    post = Solid("the post", shapely.box(0.55, -0.01, 0.57, 0.01), 0, 0.04)
    with pytest.raises(Infeasible, match="The bar would hit the post"):
        planner_among(post, held=[bar]).straight(at(0.5, 0, 0.1), pose(0.5, 0, 0.03))


def test_an_arm_folded_into_itself_is_no_goal():
    with pytest.raises(Infeasible, match="itself"):
        planner_among().free(KINEMATICS.rest, np.array([0, -1.57, 2.85, 1.2, -1.57, 0]))


def test_a_wall_with_no_way_round_is_named():
    wall = Solid("the wall", shapely.box(0.24, -0.005, 1.5, 0.005), 0, 1.5)
    with pytest.raises(Infeasible, match="would hit the wall, and no way round"):
        planner_among(wall).free(KINEMATICS.rest, at(0.3, -0.5, 0.1))


def test_on_a_straight_move_too_the_arm_keeps_room_for_the_error_of_an_outline():
    start, goal, world = at(0.5, 0, 0.1), pose(0.5, 0, 0.09), CollisionWorld(PROFILE, KINEMATICS)

    def beam(z):
        return Solid("the beam", shapely.box(-0.3, -0.3, 0.7, 0.3), z, 1.0)

    def is_clear(z):
        world.set_scene([beam(z)], Load())
        return not world.first_hit(start[None], 0.02)

    heights = np.arange(0.3, 0.9, 0.0005)
    elbow = heights[bisect(heights, False, key=is_clear)] - 0.02
    assert planner_among(beam(elbow + 0.005)).straight(start, goal).times[-1] > 0
    with pytest.raises(Infeasible, match="The arm would hit the beam"):
        planner_among(beam(elbow + 0.0015)).straight(start, goal)
