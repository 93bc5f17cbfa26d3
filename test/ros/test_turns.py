import math

import numpy as np
import pytest
from support.drivers import continuous_wrist

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.ros.drivers.turns import Turns

UR = load_profile(RobotSettings())


@pytest.mark.parametrize(
    "report",
    [lambda angle: math.remainder(angle, math.tau), lambda angle: angle + 5 * math.tau],
    ids=["wrapped", "counted"],
)
def test_a_continuous_joint_never_jumps_and_is_commanded_on_the_turn_that_it_reports(tmp_path, report):
    profile = load_profile(RobotSettings(profile=str(continuous_wrist(tmp_path))))
    turns = Turns(profile)
    for angle in [*np.arange(3.0, 6.0, 0.2), *np.arange(6.0, -2.0, -0.2)]:
        reported = np.r_[profile.rest[:5], report(angle)]
        seen = turns.from_driver(reported)
        assert seen == pytest.approx([*profile.rest[:5], angle])
        assert turns.to_driver(seen) == pytest.approx(reported)
        turns.require_unwound(seen)


def test_a_base_that_is_one_turn_off_is_not_unwound_and_the_advice_says_what_to_do():
    turns, positions = Turns(UR), np.array(UR.rest) - [math.tau, 0, 0, 0, 0, 0]
    assert turns.from_driver(positions) == pytest.approx(positions)
    with pytest.raises(Fault, match=r"shoulder_pan_joint .* from -297 to about 63 degrees.* add -6\.2832"):
        turns.require_unwound(positions)
    Turns(UR.model_copy(update={"rest": tuple(positions)})).require_unwound(positions)
    turns.require_unwound(np.array(UR.rest) - [2.5, 0, 0, 0, 0, 3])


def test_a_mirrored_posture_is_told_which_joints_to_jog():
    mirrored = np.array(UR.rest) * [1, 1, -1, 1, -1, 1]
    advice = Guards(UR, Kinematics(UR), 1.0).way_to_rest(mirrored)
    assert advice.endswith("degrees: elbow_joint from -106 to 106, wrist_2_joint from 90 to -90.")
