"""What MoveIt is told. None of this needs MoveIt."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import shapely
import trimesh
import yaml

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.resources import share
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moveit.description import write_setup
from i2a_ros.motion.moveit.meshes import mesh_of
from i2a_ros.motion.moveit.planner import MoveItPlanner
from i2a_ros.motion.solids import Solid

PROFILE = load_profile(RobotSettings())


def with_urdf(folder, old, new):
    (urdf := folder / "arm.urdf").write_text(PROFILE.urdf.read_text().replace(old, new))
    return PROFILE.model_copy(update={"urdf": urdf})


def parameters(path):
    return yaml.safe_load(Path(path).read_text())["/**"]["ros__parameters"]


def test_without_moveit_the_other_planner_does_not_stand_in(monkeypatch):
    monkeypatch.setitem(sys.modules, "moveit", None)
    with pytest.raises(Fault, match="motion:=builtin"):
        MoveItPlanner(PROFILE)


@pytest.mark.parametrize("kind", ["direct", "around", "straight"])
def test_no_speed_scale_is_missing_or_zero_which_would_mean_full_speed(kind):
    request = parameters(share() / "config/moveit/pipelines.yaml")[kind]["plan_request_params"]
    assert 0 < request["max_velocity_scaling_factor"] <= 1 and 0 < request["max_acceleration_scaling_factor"] <= 1


def test_a_continuous_joint_gets_limits_so_that_its_angle_is_not_wrapped(tmp_path):
    profile = with_urdf(tmp_path, '"wrist_3_joint" type="revolute"', '"wrist_3_joint" type="continuous"')
    setup = write_setup(profile, Kinematics(profile), "", tmp_path)
    robot = ElementTree.fromstring(parameters(setup.parameter_files[-1])["robot_description"])
    joint = robot.find("joint[@name='wrist_3_joint']")
    assert joint.get("type") == "revolute" and 3 < float(joint.find("limit").get("upper")) < 7
    assert not any(
        isinstance(token, yaml.AliasToken) for token in yaml.scan(Path(setup.parameter_files[-1]).read_text())
    )


def test_a_hollow_solid_becomes_a_closed_mesh_that_a_margin_swells():
    ring = Solid("the ring", shapely.box(0, 0, 0.1, 0.1) - shapely.box(0.02, 0.02, 0.08, 0.08), 0, 0.05)
    plain, swollen = (trimesh.Trimesh(mesh.vertices, mesh.triangles) for mesh in (mesh_of(ring), mesh_of(ring, 0.01)))
    assert plain.is_watertight and plain.volume == pytest.approx(ring.region.area * 0.05)
    assert swollen.volume == pytest.approx((0.12**2 - 0.04**2) * 0.07)
