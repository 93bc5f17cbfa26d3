import pytest
from support.cameras import profile_file

from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.profile import load_profile, shipped_profiles
from i2a_ros.core.settings import load_settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.builtin.planner import BuiltinPlanner


def own_profile(folder, **changes):
    profile_file(folder, **changes)
    (folder / "settings.yaml").write_text("robot: {profile: my arm.yaml, places: {shelf: [0, -0.5, 0.1]}}")
    return load_profile(load_settings(folder / "settings.yaml").robot)


@pytest.mark.parametrize(("name", "tool"), [("UR5e", "suction"), ("fr3", "gripper")])
def test_shipped_profiles_load_by_name(name, tool):
    profile = load_profile(RobotSettings(profile=name))
    assert (profile.tool.kind, profile.workspace, profile.speed_scale) == (tool, Workspace(), 0.1)


def test_a_path_is_relative_to_the_settings_file_and_places_add_up(tmp_path):
    assert set(own_profile(tmp_path).places) == {"outbox", "shelf"}


@pytest.mark.parametrize("name", ["ur5e", "fr3"])
def test_a_profile_as_people_type_it_is_the_same(tmp_path, name):
    shipped, text = load_profile(RobotSettings(profile=name)), shipped_profiles()[name].read_text()
    retyped = {"../../urdf": str(shipped.urdf.parent), "0.25": "25e-2", ", 0.0]": ", 0]", "\n": "\r\n"}
    for old, new in (retyped | {f": {word}": f": {word.upper()}" for word in ("suction", "gripper", "set_io")}).items():
        text = text.replace(old, new)
    (path := tmp_path / "bras n° 2.yaml").write_bytes(text.encode("utf-8-sig"))
    assert load_profile(RobotSettings(profile=str(path))) == shipped


def test_a_key_left_blank_means_none(tmp_path):
    camera = own_profile(tmp_path, camera={"depth": None, "calibration": None}).camera
    assert (camera.depth, camera.calibration) == ("", None)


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
        ({"speed_scale": 10}, "speed_scale"),
        ({"speed_scal": 0.5}, "Did you mean 'speed_scale'"),
        ({"lowest_height": 2}, "2 mm is 0.002"),
        ({"joint_speed": 60}, "joint_speed"),
        ({"tool_speed": 250}, "tool_speed"),
        ({"name": "../arm"}, "name"),
        ({"version": 2}, "version"),
        ({"tool": {"cup_press": 2}}, "2 mm is 0.002"),
        ({"tool": {"kind": "gripper"}}, "two finger joints"),
        ({"tool": {"kind": "gripper", "fingers": ["a", "b"]}}, "through gripper_command"),
        ({"tool": {"driver": {"interface": "gripper_command", "name": "hand"}}}, "open_position"),
        ({"camera": {"color": "camera/image raw"}}, "camera.color: .* no ROS name"),
        ({"urdf": "absent.urdf"}, "does not exist"),
        ({"urdf": "package://no_arm/arm.urdf"}, "ROS_PACKAGE_PATH"),
        ({"locked": {"rail": 0.2}}, "'rail', which is no free joint"),
        ({"urdf": "settings.yaml"}, "plain URDF"),
        ({"joints": list("abcdef")}, "shoulder_pan_joint"),
        ({"rest": [0, 0, 4, 0, 0, 0]}, "joint limit"),
    ],
)
def test_a_wrong_profile_names_the_cause(tmp_path, changes, cause):
    with pytest.raises(BadInput, match=cause):
        BuiltinPlanner(own_profile(tmp_path, **changes))
