"""Where the camera is, by each way of saying so, down to where perception puts an object."""

import secrets
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from support.cameras import ON_WRIST, WristCamera, looking_pose, matrix_of, profile_file
from support.graph import WITHOUT_MODELS, written
from support.ros import needs, repeating, running_ros

from i2a_ros.calibration.files import Calibration
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.ros.drivers.mount import RealMount
from i2a_ros.ros.link import Link
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

OPTICAL = "camera_color_optical_frame"
OVERHEAD = Pose.of((0.7, 0.05, 1.0), Rotation.from_euler("xyz", (170, 0, 90), degrees=True)).matrix
IN_BODY = Pose.of(
    (0, 0.015, 0), Rotation.from_euler("xyz", (-90, 0, -90), degrees=True)
).matrix  # optical in camera_link
HALF_TURN = Pose.of((0, 0, 0), Rotation.from_euler("z", np.pi)).matrix  # a UR's `base` in its base_link
BLOCK = (0.6, -0.25)


@pytest.fixture(scope="module", autouse=True)
def _ros():
    with running_ros():
        yield


def easy_handeye(kind, frame, camera_frame, matrix):
    pose = Calibration.of(frame, matrix)
    frames = {"robot_base_frame": "base_link", "robot_effector_frame": "tool0", "tracking_base_frame": camera_frame}
    frames["robot_base_frame" if kind == "eye_on_base" else "robot_effector_frame"] = frame
    parts = {
        "translation": zip("xyz", pose.position, strict=True),
        "rotation": zip("xyzw", pose.orientation, strict=True),
    }
    return {"parameters": {"calibration_type": kind, **frames}, "transform": {k: dict(v) for k, v in parts.items()}}


@contextmanager
def mounted(folder, calibration, frames=(), joints=None, seconds=20, **changes):
    """`frames` are static transforms: parent, child, matrix."""
    camera = {"calibration": calibration and str(written(folder / "camera.calib", calibration))}
    settings = Settings(robot={"profile": str(profile_file(folder, camera=camera, **changes))})
    profile, namespace = load_profile(settings.robot), f"/test_{secrets.token_hex(4)}"
    theirs, ours = Link("driver", namespace), Link("camera", namespace)
    states = theirs.node.create_publisher(JointState, "joint_states", 1)
    if frames:
        from tf2_ros import StaticTransformBroadcaster

        StaticTransformBroadcaster(theirs.node).sendTransform([stamped(*one) for one in frames])

    def publish():
        header = Header(stamp=theirs.node.get_clock().now().to_msg())
        states.publish(JointState(header=header, name=profile.joints, position=joints or profile.rest))

    try:
        with repeating(publish, 0.02):
            yield RealMount(ours, profile, Timeouts(camera=seconds, joint_states=seconds))
    finally:
        theirs.close()
        ours.close()


def stamped(parent, child, matrix):
    pose = Calibration.of(parent, matrix)
    shift = Vector3(**dict(zip("xyz", pose.position, strict=True)))
    turn = Quaternion(**dict(zip("xyzw", pose.orientation, strict=True)))
    header = Header(frame_id=parent)
    return TransformStamped(header=header, child_frame_id=child, transform=Transform(translation=shift, rotation=turn))


BODY = OVERHEAD @ np.linalg.inv(IN_BODY)


@pytest.mark.parametrize(
    ("calibration", "frames"),
    [
        pytest.param(Calibration.of("base_link", OVERHEAD).model_dump(mode="json"), (), id="our file"),
        pytest.param(easy_handeye("eye_on_base", "base_link", OPTICAL, OVERHEAD), (), id="easy_handeye2"),
        pytest.param(easy_handeye("eye_on_base", "base", OPTICAL, HALF_TURN @ OVERHEAD), (), id="in a UR's base"),
        pytest.param(
            easy_handeye("eye_on_base", "table", "camera_link", HALF_TURN @ BODY),
            [("base_link", "table", HALF_TURN), ("camera_link", OPTICAL, IN_BODY)],
            id="easy_handeye2 between other frames",
            marks=needs("tf2_ros"),
        ),
        pytest.param(
            None,
            [("base_link", "camera_link", BODY), ("camera_link", OPTICAL, IN_BODY)],
            id="TF",
            marks=needs("tf2_ros"),
        ),
    ],
)
def test_every_way_of_saying_it_gives_the_same_pose(tmp_path, calibration, frames):
    with mounted(tmp_path, calibration, frames) as mount:
        for _ in range(2):
            assert matrix_of(mount.pose(OPTICAL)) == pytest.approx(OVERHEAD, abs=1e-5)


@pytest.mark.parametrize(
    ("calibration", "cause"),
    [
        (None, "pose is unknown.*i2a calibrate"),
        (easy_handeye("eye_on_base", "base_link", "camera_link", BODY), "places 'camera_link', but the images are in"),
        (Calibration.of("world", OVERHEAD).model_dump(mode="json"), "'world', which is no link of"),
        (Calibration.of("base_link", BODY).model_dump(mode="json") | {"orientation": [0, 0, 0, 1]}, "not look down"),
    ],
)
def test_a_pose_that_cannot_be_known_says_why(tmp_path, calibration, cause):
    with mounted(tmp_path, calibration, seconds=0.3) as mount, pytest.raises(Fault, match=cause):
        mount.pose(OPTICAL)


def test_a_wrist_camera_gives_the_same_position_even_if_the_arm_rests_a_little_off(tmp_path):
    rest = looking_pose()
    actual = [rest[0] + 0.015, *rest[1:]]  # which counts as at rest, and is 10 mm at the block
    scene = Scene(table="wood", objects=[{"name": "a", "shape": "block", "color": "red", "at": BLOCK}])
    with Tabletop(scene, Settings(robot={"profile": str(profile_file(tmp_path, rest=actual))})) as tabletop:
        view = WristCamera(tabletop).true_view()
    tip_in_flange = Pose.of((0, 0, 0.16), Rotation.identity()).matrix
    calibration = easy_handeye("eye_in_hand", "tool0", OPTICAL, tip_in_flange @ ON_WRIST)
    with mounted(tmp_path, calibration, joints=actual, rest=rest) as mount:
        camera = SimpleNamespace(capture=lambda: Frame((replace(view, pose=mount.pose(OPTICAL)),)))
        (block,) = TablePerceiver(camera, Settings(**WITHOUT_MODELS), Workspace()).look().objects
    assert planar_distance(block.center, BLOCK) < 0.005
