import numpy as np
import pytest

from i2a_ros.calibration.files import load_calibration
from i2a_ros.core.errors import BadInput

OURS = """version: 1
frame: base_link
position: [0.5, 0.04, 1.0]
orientation: [0.7071068, 0.7071068, 0.0, 0.0]
"""
EASY_HANDEYE = """parameters:
  name: bench
  calibration_type: eye_on_base
  robot_base_frame: base_link
  robot_effector_frame: tool0
  tracking_base_frame: camera_link
  tracking_marker_frame: marker
  freehand_robot_movement: true
transform:
  translation: {x: 0.5, y: 0.04, z: 1.0}
  rotation: {x: 0.7071068, y: 0.7071068, z: 0.0, w: 0.0}
"""
LOOKING_DOWN = np.array([[0, 1, 0, 0.5], [1, 0, 0, 0.04], [0, 0, -1, 1], [0, 0, 0, 1]])


def read(folder, text):
    (path := folder / "caméra 1.calib").write_bytes(text.encode())
    return load_calibration(path)


@pytest.mark.parametrize("text", [OURS, EASY_HANDEYE])
@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("0.04", "4e-2").replace("1.0", "1").replace("eye_on_base", "Eye_On_Base"),
        lambda text: text.replace("0.7071068", "0.71"),
    ],
)
def test_a_file_as_people_type_it_gives_the_same_pose(tmp_path, text, retyped):
    calibration = read(tmp_path, retyped(text))
    assert calibration.frame == "base_link"
    assert calibration.matrix == pytest.approx(LOOKING_DOWN, abs=1e-6)


def test_easy_handeye_says_what_the_camera_is_fixed_to(tmp_path):
    calibration = read(tmp_path, EASY_HANDEYE.replace("eye_on_base", "eye_in_hand"))
    assert (calibration.frame, calibration.camera_frame) == ("tool0", "camera_link")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OURS.replace("0.5, 0.04, 1.0", "500, 40, 1000"), "lengths are in metres"),
        (EASY_HANDEYE.replace("z: 1.0", "z: 1000"), "translation.z.*lengths are in metres"),
        (OURS.replace("position", "postion"), "Did you mean 'position'"),
        (EASY_HANDEYE.replace("transform", "transfrom"), "Did you mean 'transform'"),
        (OURS + "frame: tool0\n", "line 5: the key 'frame' is repeated"),
        (OURS.replace("0.7071068, 0.7071068", "180, 90"), "quaternion"),
        (OURS.replace(", 0.0]", "]"), "orientation"),
        (OURS.replace("0.04", ".nan"), "finite"),
        (OURS.replace("version: 1", "version: 2"), "version"),
        ("", "frame"),
    ],
)
def test_a_wrong_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("layout", ["parameters: {{{}}}", "{}"])
@pytest.mark.parametrize(("on_hand", "frame"), [("false", "base_link"), ("true", "tool0")])
def test_easy_handeye_of_ros_1(tmp_path, layout, on_hand, frame):
    names = f"eye_on_hand: {on_hand}, robot_base_frame: /base_link, robot_effector_frame: tool0, tracking_base_frame: c"
    ours = read(tmp_path, OURS)
    pose = "x: {}, y: {}, z: {}, qx: {}, qy: {}, qz: {}, qw: {}".format(*ours.position, *ours.orientation)
    calibration = read(tmp_path, f"{{{layout.format(names)}, transformation: {{{pose}}}}}")
    assert (calibration.frame, calibration.camera_frame) == (frame, "c")
    assert calibration.matrix == pytest.approx(LOOKING_DOWN, abs=1e-6)
