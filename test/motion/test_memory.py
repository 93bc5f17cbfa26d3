import json

import pytest
from scipy.spatial.transform import Rotation

from i2a_ros.core.pose import Pose
from i2a_ros.motion.grasping.grasp import Grasp
from i2a_ros.motion.memory import HoldMemory
from i2a_ros.motion.skills import Hold

THING = {"id": 1, "center": [0.5, 0, 0.02], "height": 0.04, "outline": [[0, 0], [1, 0], [0, 1]], "grasp": [0.5, 0, 0]}
GRASP = {"pose": {"position": [0.5, 0, 0.015], "yaw": 0.3}, "opening": 0.05}


def test_a_note_of_the_first_release_opens_and_a_tilt_is_kept(tmp_path):
    path = tmp_path / "held.json"
    path.write_text(json.dumps({"version": 1, "hold": {"thing": THING, "grasp": GRASP}}))
    hold = HoldMemory(path).hold
    assert hold.grasp.pose.matrix == pytest.approx(Pose.downward((0.5, 0, 0.015), 0.3).matrix)
    assert hold.grasp.width == 0.05

    tilted = hold.grasp.pose @ Pose.of((0, 0, 0), Rotation.from_rotvec((0.3, -0.2, 0)))
    HoldMemory(path).keep(Hold(hold.thing, Grasp(tilted)))
    assert HoldMemory(path).hold.grasp.pose.matrix == pytest.approx(tilted.matrix)
