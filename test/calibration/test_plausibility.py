from dataclasses import replace
from functools import cache

import pytest

from i2a_ros.calibration.plausibility import require_foot, require_table
from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

CRATE = {"name": "crate", "shape": "block", "at": (0.5, 0), "size": 0.38, "height": 0.15}


@cache
def cell(robot, tilt, bare=False):
    settings = Settings(robot={"profile": robot}, sim={"camera_tilt": tilt, "depth_artifacts": True})
    with Tabletop(Scene(objects=[] if bare else [CRATE]), settings) as tabletop:
        return tabletop.camera.capture().main, load_profile(settings.robot)


def require(view, profile):
    require_table(view, profile.workspace)
    require_foot(view, profile)


@pytest.mark.parametrize(("robot", "tilt"), [("ur5e", 0), ("ur5e", 50), ("fr3", 50)])
def test_a_true_calibration_passes_with_the_base_in_view_or_not_and_without_depth(robot, tilt):
    view, profile = cell(robot, tilt)
    require(view, profile)
    require(replace(view, depth=None), profile)


@pytest.mark.parametrize(("height", "words"), [(0.04, "3. mm above"), (-0.04, "4. mm below")])
def test_a_table_that_is_not_where_it_should_be_is_a_fault(height, words):
    view, profile = cell("ur5e", 0)
    with pytest.raises(Fault, match=words):
        require(replace(view, pose=view.pose.at_height(view.pose.translation[2] + height)), profile)


def test_gazebos_stale_focal_length_is_a_fault_though_the_table_is_level():
    view, profile = cell("ur5e", 0, bare=True)
    with pytest.raises(Fault, match="focal length"):
        require(replace(view, intrinsics=replace(view.intrinsics, fx=277.0, fy=277.0)), profile)
