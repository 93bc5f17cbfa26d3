"""Where a wrist camera is brought, when some poses are out of the arm's reach."""

import math

import numpy as np
import pytest
from support.looking import Watcher, item

from i2a_ros.core.pose import Pose
from i2a_ros.runtime.closer_looks import _viewpoints


@pytest.mark.parametrize(("height", "tilts"), [(0.02, [30, 0, 30, 30, 30]), (0.1, [30] * 4)])
def test_each_side_is_tried_and_only_a_low_thing_is_looked_at_from_straight_above(height, tilts):
    [obj] = Watcher(item("red cylinder", 0.5, 0.1, size=0.05, height=height)).objects
    poses = list(_viewpoints(Pose.downward((0.5, 0, 0.8), 0), obj))
    sights = np.array([pose.rotation[:, 2] for pose in poses])
    assert np.degrees(np.arccos(-sights[:, 2])) == pytest.approx(tilts, abs=0.01)
    assert sights[:, :2].sum(axis=0) == pytest.approx(0, abs=1e-9) and sights[0, :2] @ obj.position > 0
    for pose, sight in zip(poses, sights, strict=True):
        assert pose.position + math.dist(pose.position, obj.center) * sight == pytest.approx(obj.center)
