"""Descriptions as they ship, from the profile to the simulator's truth."""

import math
from contextlib import ExitStack
from itertools import pairwise
from threading import Event

import numpy as np
import pytest
from support.arms import box, desk_arm, edited
from support.drivers import continuous_wrist, simulated_drivers
from support.graph import PATIENT, WITHOUT_MODELS, watching, written
from support.ros import needs, own_domain

from i2a_ros.bench.tabletop.episodes import run_episode
from i2a_ros.bench.tabletop.tasks import FAMILIES, draw
from i2a_ros.calibration.cell_files import save_calibration
from i2a_ros.calibration.files import Calibration
from i2a_ros.core.description import description_of
from i2a_ros.core.errors import BadInput, Infeasible
from i2a_ros.core.link_shapes import outline_points
from i2a_ros.core.linkage import linkage_of
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.findings import check_profile
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.timing import curve, timed
from i2a_ros.ros import client
from i2a_ros.ros.graph import Options
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.rendering import overhead_lens
from i2a_ros.sim.scene import Scene

FRAME = '<link name="f{0}"/><joint name="f{0}" type="fixed"><parent link="fr3_link7"/><child link="f{0}"/></joint>'
MESH = '<link name="base_link"><collision><geometry><mesh filename="package://an_arm/a.stl"/></geometry></collision>'
FIVE = {
    "joints": ["shoulder_pan_joint", "shoulder_lift_joint", "elbow_joint", "wrist_1_joint", "wrist_3_joint"],
    "rest": [1.1, -1.75, 1.85, -1.67, 0],
}


def loaded(path):
    return load_profile(RobotSettings(profile=str(path)))


def settings_for(path):
    return Settings(**WITHOUT_MODELS, robot={"profile": str(path)})


def in_a_package(folder):
    return edited(folder, "ur5e", ('<link name="base_link">', MESH))


def mesh_in(folder):
    folder.mkdir(parents=True)
    box((-0.05, -0.05, 0), (0.05, 0.05, 0.05)).export(folder / "a.stl")


ARMS = {
    "package-uri": in_a_package,
    "massless-frames": lambda at: edited(at, "fr3", ("</robot>", "".join(map(FRAME.format, range(4))) + "</robot>")),
    "wrapped-joints": continuous_wrist,
    "revolute-fingers": lambda at: desk_arm(at, "parallelogram"),
    "one-moving-jaw": desk_arm,
    "five-axes": lambda at: edited(at, "ur5e", locked={"wrist_2_joint": -1.5708}, **FIVE),
}


@pytest.mark.parametrize("kind", ARMS)
def test_each_kind_of_arm_passes_the_doctor_and_does_the_main_job(tmp_path, monkeypatch, kind):
    mesh_in(tmp_path / "install/share/an_arm")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    profile = loaded(path := ARMS[kind](tmp_path))
    check_profile(profile)
    episode = run_episode("put", 0, *draw("put", 0, profile), settings_for(path))
    assert episode.success and episode.motions == 1 and not episode.disturbed, str(episode)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ur5e-robotiq", "fr3-franka", "gen3", "xarm6", "so101"])
def test_a_makers_own_description_does_too(name):
    try:
        description_of(profile := loaded(name))
    except BadInput as error:
        assert "needs the package" in str(error)
        pytest.skip("the makers' descriptions are not part of the project: put them on ROS_PACKAGE_PATH")
    check_profile(profile)
    episode = run_episode("put", 0, *draw("put", 0, profile), settings_for(name))
    assert episode.success, str(episode)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda at: desk_arm(at, xacro_args={"hand": "jaw", "length": 0.09}), "10 mm past its link 'tip'"),
        (lambda at: desk_arm(at, xacro_args={"hand": "jaw", "length": 0.12}), "20 mm short of its link"),
        (lambda at: edited(at, "fr3", tool={"link": "fr3_hand_tcp"}), "past its link 'fr3_hand_tcp'"),
        (lambda at: edited(at, "ur5e", tool={"link": "tool0"}), "past its link 'tool0'"),
        (lambda at: desk_arm(at, "parallelogram", {"max_opening": 0.1}), "part by 81 mm"),
        (lambda at: edited(at, "fr3", ('"prismatic"', '"revolute"')), "part by 0 mm along y"),
        (lambda at: edited(at, "fr3", ('"0 0 0.112" rpy="0 0 0"', '"0 0 0.112" rpy="0 0 1.5708"')), "along y"),
        (lambda at: edited(at, "ur5e", **FIVE), "unless `locked`"),
        (lambda at: desk_arm(at, tool={"fingers": ["nuckle"]}), "Did you mean 'knuckle'"),
        (lambda at: desk_arm(at, xacro_args={}), "hand.*xacro_args"),
        (lambda at: desk_arm(at, workspace={"x": [0.25, 0.75]}), "workspace's middle"),
        (in_a_package, r"an_arm/a\.stl.*ROS_PACKAGE_PATH"),
    ],
)
def test_the_doctor_fails_a_profile_that_cannot_work(tmp_path, make, cause):
    with pytest.raises(BadInput, match=cause):
        check_profile(loaded(make(tmp_path)))


def test_a_mesh_is_found_in_a_checkout_and_one_that_is_broken_is_named(tmp_path, monkeypatch):
    mesh_in(package := tmp_path / "checkouts/a_repository/an_arm")
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path / "checkouts"))
    profile = loaded(in_a_package(tmp_path))
    assert f"file://{package}/a.stl" in description_of(profile).urdf
    (package / "a.stl").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(BadInput, match=r"Cannot read the collision mesh .*a\.stl"):
        check_profile(profile)


def test_shapes_and_fingers_are_measured_in_metres(tmp_path):
    profile = loaded(desk_arm(tmp_path, "parallelogram"))
    assert np.ptp(outline_points(description_of(profile))["base_link"], axis=0) == pytest.approx((0.1, 0.08, 0.055))
    linkage, angle = linkage_of(profile), math.asin(0.5)
    assert linkage.positions(0.05) == pytest.approx(angle * np.array([1, -1, -1, 1]), abs=0.001)
    assert linkage.shortfall(0.05) == pytest.approx(0.04 * (1 - math.cos(angle)), abs=0.0001)
    jaw = linkage_of(loaded(desk_arm(tmp_path)))
    backwards = ('"0 -1 0"/><limit lower="0" upper="0.04"', '"0 1 0"/><limit lower="-0.04" upper="0"')
    sliding = linkage_of(loaded(edited(tmp_path, "fr3", backwards, ("<mimic ", '<mimic multiplier="-1" '))))
    assert sliding.positions(0.05) == pytest.approx([0.025, -0.025], abs=0.0002)
    assert jaw.middle(0.04) == pytest.approx(0.01, abs=0.0001)  # the fixed jaw's face is at y = -0.01


def test_five_joints_lean_only_in_mid_air_and_refuse_the_rest(tmp_path):
    kinematics = Kinematics(loaded(path := desk_arm(tmp_path)))
    low, high = (Pose.downward((0.22, 0.05, z), kinematics.easy_yaw((0.22, 0.05, z))) for z in (0.01, 0.13))
    line = kinematics.line(kinematics.reach(low), kinematics.eased(high))
    tips = [kinematics.tool_pose(positions) for positions in line]
    assert kinematics.points_down(line[0]) and not kinematics.points_down(line[-1])
    assert all(math.dist(a.position[:2], b.position[:2]) < 1e-4 for a, b in pairwise(tips))
    with pytest.raises(Infeasible, match="out of the arm's reach"):
        kinematics.reach(high)

    far = {"name": "far", "shape": "block", "color": "red", "size": 0.025, "at": (0.288, 0.158)}
    with SimulatedSession(Scene(objects=[far]), settings_for(path), record=False) as simulation:
        result = simulation.submit(Request("Move the red block to (0.2, 0)."))
        assert (result.status, result.motions) == ("refused", 0) and "reach" in result.message


def test_a_small_arm_that_knows_nothing_of_the_table_rises_as_far_as_it_can_and_goes_home(tmp_path):
    with SimulatedSession(Scene(), settings_for(desk_arm(tmp_path)), record=False) as simulation:
        profile, spot = simulation.tabletop.profile, (0.14, 0.1, 0.02)
        kinematics = Kinematics(profile)
        way = curve(np.array([profile.rest, kinematics.reach(Pose.downward(spot, kinematics.easy_yaw(spot)))]))
        simulation.tabletop.driver.follow(timed(profile.joints, way, kinematics.speeds, 8), Event())
        simulation.runner.arm.clear_view([], Event())
        assert simulation.runner.arm.at_rest()


@pytest.mark.slow
@pytest.mark.parametrize("drivers", ["simulated", pytest.param("real", marks=needs("control_msgs"))])
def test_revolute_fingers_work_on_a_graph(tmp_path, drivers):
    """Real drivers are those that the simulator poses as: here, a ParallelGripperCommand action."""
    block = {"name": "red", "shape": "block", "color": "red", "size": 0.03, "at": [0.2, -0.1]}
    scene = {"objects": [block, {"name": "bowl", "shape": "bowl", "color": "green", "size": 0.12, "at": [0.2, 0.08]}]}
    camera = loaded("ur5e").camera.model_dump(mode="json")
    if drivers == "real":
        lens = overhead_lens(SimSettings(), loaded(desk_arm(tmp_path)).workspace)
        save_calibration(tmp_path / "camera.yaml", Calibration.of("base_link", lens.pose.matrix), "")
        camera["calibration"] = "camera.yaml"
    profile = desk_arm(tmp_path, "parallelogram", camera=camera, speed_scale=1)
    config = written(tmp_path / "config.yaml", WITHOUT_MODELS | {"ros": {"timeouts": PATIENT}})
    with own_domain(), ExitStack() as stack:
        if drivers == "real":
            stack.enter_context(simulated_drivers(tmp_path, profile, scene))
            options = Options(profile=str(profile), config=config)
        else:
            options = client.simulated(profile=str(profile), config=config, scene=written(tmp_path / "s.yaml", scene))
        graph = stack.enter_context(watching(*stack.enter_context(client.new_graph(options, Event()))))
        result = graph.send("Put the red block into the green bowl.")
        assert (result.status, result.motions) == ("succeeded", 1), result.message
        assert graph.apart("red", "bowl") < 0.01


@pytest.mark.parametrize("family", FAMILIES)
def test_the_benchmark_lays_its_scenes_in_a_small_workspace(tmp_path, family):
    profile = loaded(edited(tmp_path, "ur5e", workspace={"x": [0.12, 0.29], "y": [-0.16, 0.16]}))
    scene, task = draw(family, 0, profile)
    for item in (item for table in (scene, *task.goals.values()) for item in table.objects if item.at != (0.1, 0.6)):
        assert all(profile.workspace.contains(corner) for corner in np.reshape(item.footprint.bounds, (2, 2)))


def test_an_object_in_the_foot_of_the_arm_is_refused():
    with pytest.raises(BadInput, match="foot of the arm"):
        SimulatedSession(Scene(objects=[{"name": "a", "shape": "block", "at": (-0.12, 0)}]), settings_for("fr3"))
