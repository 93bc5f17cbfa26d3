import math

import numpy as np
import pytest

from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.errors import Infeasible
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.kinematics import Kinematics


@pytest.fixture(params=["ur5e", "fr3"])
def profile(request):
    return load_profile(RobotSettings(profile=request.param))


def test_forward_kinematics_agrees_with_pybullet(profile):
    kinematics, world = Kinematics(profile), World()
    robot = Robot(world, profile)
    for positions in np.random.default_rng(0).uniform(kinematics.lower, kinematics.upper, (20, len(profile.joints))):
        robot.pose([*positions, *(0.0 for _ in robot.fingers)])
        expected = world.getLinkState(robot.body, robot.tip, computeForwardKinematics=True)[4]
        assert kinematics.tool_pose(positions).position == pytest.approx(expected, abs=1e-5)


def test_the_ur5e_matches_its_published_denavit_hartenberg_parameters():
    kinematics = Kinematics(load_profile(RobotSettings()))
    positions = np.random.default_rng(1).uniform(-3, 3, 6)
    a, d = [0, -0.425, -0.3922, 0, 0, 0], [0.1625, 0, 0, 0.1333, 0.0997, 0.0996]
    frame = np.diag([-1.0, -1, 1, 1])  # the controller's base is half a turn from base_link
    for q, length, offset, twist in zip(positions, a, d, np.array([1, 0, 0, 1, -1, 0]) * math.pi / 2, strict=True):
        c, s, ct, st = math.cos(q), math.sin(q), math.cos(twist), math.sin(twist)
        frame = frame @ [
            [c, -s * ct, s * st, length * c],
            [s, c * ct, -c * st, length * s],
            [0, st, ct, offset],
            [0, 0, 0, 1],
        ]
    assert kinematics.links(positions[None])["tool0"][0] == pytest.approx(frame, abs=1e-6)


def test_inverse_kinematics_covers_the_workspace_within_the_limits(profile):
    kinematics = Kinematics(profile)
    for x, y, z, twist in np.random.default_rng(2).uniform((0.25, -0.4, 0, -2), (0.75, 0.4, 0.15, 2), (100, 4)):
        if profile.name == "fr3" and not 0.3 < math.hypot(x, y) < 0.78:  # its elbow folds and stretches no further
            continue
        pose = Pose.downward((x, y, z), kinematics.easy_yaw((x, y, z)) + twist)
        positions = kinematics.reach(pose)
        assert kinematics.tips(positions[None])[0] == pytest.approx(pose.matrix, abs=1e-4)
        assert (kinematics.lower < positions).all() and (positions < kinematics.upper).all()


def test_a_far_point_is_out_of_reach(profile):
    with pytest.raises(Infeasible, match="reach"):
        Kinematics(profile).reach(Pose.downward((1.2, 0, 0.1), 0))
