import pytest
import yaml

from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.profile import load_profile, shipped_profiles
from i2a_ros.core.settings import load_settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.builtin import BuiltinPlanner


def own_profile(folder, **changes):
    data = yaml.safe_load(shipped_profiles()["ur5e"].read_text())
    data["urdf"] = str(load_profile(RobotSettings()).urdf)
    (folder / "my arm.yaml").write_text(yaml.safe_dump(data | changes))
    (folder / "settings.yaml").write_text("robot: {profile: my arm.yaml, places: {shelf: [0, -0.5, 0.1]}}")
    return load_profile(load_settings(folder / "settings.yaml").robot)


@pytest.mark.parametrize(("name", "tool"), [("UR5e", "suction"), ("fr3", "gripper")])
def test_shipped_profiles_load_by_name(name, tool):
    profile = load_profile(RobotSettings(profile=name))
    assert (profile.tool.kind, profile.workspace, profile.speed_scale) == (tool, Workspace(), 0.1)


def test_a_path_is_relative_to_the_settings_file_and_places_add_up(tmp_path):
    assert set(own_profile(tmp_path).places) == {"outbox", "shelf"}


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(BadInput, match="Did you mean 'ur5e'"):
        load_profile(RobotSettings(profile="ur5"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rest": [90, -90, 90, -90, -90, 0]}, "radians"),
        ({"rest": [0, 0]}, "2 angles for 6 joints"),
        ({"workspace": {"x": [250, 750], "y": [-400, 400]}}, "metres"),
        ({"workspace": {"x": [0.75, 0.25]}}, "lowest, highest"),
        ({"workspace": {"z": [0, 1]}}, "unknown key 'z'"),
        ({"places": {"bin": [100, 600, 0]}}, "metres"),
        ({"speed_scale": 0}, "speed_scale"),
        ({"urdf": "absent.urdf"}, "does not exist"),
        ({"urdf": "settings.yaml"}, "plain URDF"),
        ({"joints": list("abcdef")}, "shoulder_pan_joint"),
        ({"rest": [0, 0, 4, 0, 0, 0]}, "joint limit"),
    ],
)
def test_a_wrong_profile_names_the_cause(tmp_path, changes, cause):
    with pytest.raises(BadInput, match=cause):
        BuiltinPlanner(own_profile(tmp_path, **changes))
