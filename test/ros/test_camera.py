"""Telling a covered camera from a table that is merely dark, shiny or empty."""

import numpy as np
import pytest

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame, Intrinsics, View
from i2a_ros.core.pose import Pose
from i2a_ros.ros.nodes.camera import to_scale, uncovered

ABOVE = Pose(np.diag([1.0, -1.0, -1.0]), np.array([0.5, 0.0, 0.8]))


def frame(level, metres, readings=1.0):
    random = np.random.default_rng(0)
    rgb = random.normal(level, 3, (48, 64, 3)).clip(0, 255).astype(np.uint8)
    depth = None if metres is None else np.float32(metres * (random.random((48, 64)) < readings))
    return Frame((View("top", rgb, depth, Intrinsics(60, 60, 32, 24), ABOVE),))


@pytest.mark.parametrize("seen", [frame(200, 0.8), frame(25, None), frame(25, 0.8, readings=0.1)])
def test_an_empty_dark_or_shiny_table_passes(seen):
    assert to_scale(uncovered(seen)) is seen


@pytest.mark.parametrize(
    ("seen", "cause"), [(frame(5, None), "black"), (frame(200, 0.0), "depth"), (frame(200, 0.2), "depth")]
)
def test_a_cap_or_a_sheet_of_paper_is_a_fault(seen, cause):
    with pytest.raises(Fault, match=cause):
        uncovered(seen)


@pytest.mark.parametrize(("metres", "scale"), [(3.2, "0.25"), (8.0, "0.1")])
def test_depth_in_a_finer_unit_names_its_scale(metres, scale):
    with pytest.raises(Fault, match=f"depth_scale in the profile by about {scale}:"):
        to_scale(frame(200, metres))
