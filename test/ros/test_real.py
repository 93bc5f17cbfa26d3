"""The graph as it runs on a real arm, against the simulator posing as the drivers."""

import math
import shutil
import time
from dataclasses import replace
from importlib.util import find_spec
from threading import Event

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from support.cameras import MovedCamera, profile_file
from support.drivers import simulated_drivers, true_calibration
from support.graph import PATIENT, WITHOUT_MODELS, watching, written
from support.launched import launched, result_of
from support.ros import SECONDS, needs, own_domain

from i2a_ros.calibration.cell_files import CellFiles
from i2a_ros.calibration.landmarks import Landmarks
from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.ros import client
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import Peer
from i2a_ros.ros.proxies.camera import RemoteCamera
from i2a_ros.sim.scene import demo_scene
from i2a_ros.sim.tabletop import Tabletop

pytestmark = pytest.mark.slow
SETTINGS = WITHOUT_MODELS | {"ros": {"timeouts": PATIENT}}
PUT = "Put the red block into the green bowl."
CAMERA = {
    "/camera/camera/color/image_raw": "sensor_msgs/msg/Image",
    "/camera/camera/color/camera_info": "sensor_msgs/msg/CameraInfo",
    "/camera/camera/aligned_depth_to_color/image_raw": "sensor_msgs/msg/Image",
}
SEND_GOAL = "{}/_action/send_goal".format
# As the drivers' own sources name them: what the executor must be a client of, and must listen to.
DRIVERS = {
    "ur5e": {
        SEND_GOAL("/scaled_joint_trajectory_controller/follow_joint_trajectory"): "FollowJointTrajectory_SendGoal",
        "/io_and_status_controller/set_io": "ur_msgs/srv/SetIO",
        "/io_and_status_controller/io_states": "ur_msgs/msg/IOStates",
    },
    "fr3": {
        SEND_GOAL("/fr3_arm_controller/follow_joint_trajectory"): "FollowJointTrajectory_SendGoal",
        SEND_GOAL("/franka_gripper/gripper_action"): "GripperCommand_SendGoal",
        "/franka_gripper/joint_states": "sensor_msgs/msg/JointState",
    },
}


def speeds_heard(link, profile):
    """A list that grows, while the link spins, by the fastest joint's speed as a share of its limit."""
    limits, heard = Kinematics(load_profile(RobotSettings(profile=str(profile)))).speeds, []

    def hear(state):
        heard.append((np.abs(state.velocity[: len(limits)]) / limits).max())

    link.node.create_subscription(JointState, "joint_states", hear, 1)
    return heard


def test_a_real_arm_asks_first_and_moves_at_a_tenth_of_its_speed(tmp_path):
    vacuum = {"driver": {"interface": "set_bool", "name": "vacuum/on", "signal": "vacuum/holding"}}
    calibration = str(true_calibration(tmp_path / "camera.yaml", "base_link"))
    profile = profile_file(tmp_path, tool=vacuum, camera={"calibration": calibration})
    options = Options(profile=str(profile), config=written(tmp_path / "config.yaml", SETTINGS))
    with (
        own_domain(),
        simulated_drivers(tmp_path, profile),
        client.new_graph(options, Event()) as running,
        watching(*running) as graph,
    ):
        declined = graph.send(PUT, approve=lambda _: False)
        assert (declined.status, declined.motions, graph.truth().last_motion) == ("cancelled", 0, 0)
        speeds, cancel = speeds_heard(graph.link, profile), Event()
        approved = graph.start(PUT, "move", cancel=cancel)
        assert graph.link.wait(lambda: sum(speeds) > 8, 120)  # past the first move's peak at full speed
        cancel.set()
        assert approved.result(120).status == "cancelled"
        assert 0.03 < max(speeds) < 0.11


def test_a_camera_that_slid_since_the_last_run_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    calibration = str(true_calibration(tmp_path / "camera.yaml", "base_link"))
    profile, scene = profile_file(tmp_path, camera={"calibration": calibration}), demo_scene(3)
    with Tabletop(scene, Settings()) as tabletop:
        before = MovedCamera(tabletop, (0, 0.02, 0), Rotation.identity()).true_view()
        believed = replace(before, pose=tabletop.renderer.lens.pose)
        Landmarks(CellFiles(tabletop.profile, "").landmarks).keep(believed)
    options = Options(profile=str(profile), config=written(tmp_path / "config.yaml", SETTINGS), nodes="camera")
    table = scene.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    with own_domain(), simulated_drivers(tmp_path, profile, table), client.new_graph(options, Event()) as (cell, _):
        camera = RemoteCamera(Peer(cell.link, "camera", SECONDS), options.settings().ros.timeouts)
        with pytest.raises(Fault, match=r"camera has moved.* 2\d mm"):
            camera.capture()


@needs("ur_msgs")
@needs("control_msgs")
@needs("tf2_ros")
@pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command comes with stock ROS 2")
@pytest.mark.parametrize(("robot", "calibrated_by"), [("ur5e", "tf"), ("fr3", "file")])
def test_the_real_launch_file_does_the_main_job(tmp_path, monkeypatch, robot, calibrated_by):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    if calibrated_by == "file":
        true_calibration(tmp_path / "i2a_ros/cells/fr3/calibration.yaml", "fr3_link0")
    motion = {} if find_spec("moveit") else {"motion": "builtin"}
    with (
        launched(tmp_path, None, SETTINGS, ready=False, file="real.launch.py", profile=robot, **motion) as graph,
        simulated_drivers(tmp_path, robot),
    ):
        graph.wait_until_ready()
        node, used = graph.link.node, {}
        for name in ("_executor_tool", "_executor_driver"):
            used |= node.get_client_names_and_types_by_node(name, "/")
            used |= node.get_subscriber_names_and_types_by_node(name, "/")
        assert all(used[name][0].endswith(kind) for name, kind in DRIVERS[robot].items()), used
        assert CAMERA.items() <= {name: kinds[0] for name, kinds in node.get_topic_names_and_types()}.items()

        speeds, goal = speeds_heard(graph.link, robot), graph.start(PUT)
        while "message=''" not in (answer := graph.call("approve", "i2a_msgs/srv/Approve", "{approved: true}")):
            assert "No goal is waiting" in answer and goal.poll() is None and graph.state().last_motion == 0
            time.sleep(1)
        graph.link.wait(lambda: goal.poll() is not None, 500)
        result, truth = result_of(goal), graph.truth()
        assert (result.status, result.motions) == ("succeeded", 1), result.message
        assert result.used.motion == motion.get("motion", "moveit")
        assert math.dist(truth["red"].position[:2], truth["bowl"].position[:2]) < 0.01
        assert 0.03 < max(speeds) < 0.12
        assert graph.interrupt() == 0
