from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.cameras import profile_file
from support.llm_server import completion, llm_server

from i2a_ros import findings
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.sim.scene import demo_scene
from i2a_ros.sim.tabletop import Tabletop


@cache
def seen():
    with Tabletop(demo_scene(None), Settings(sim={"camera_tilt": 20})) as tabletop:
        return tabletop.camera.capture().main


def verdict(check, *arguments):
    finding = findings.examine("", lambda: check(*arguments))
    return f"{finding.status}: {finding.message}"


def believed(shift=(0, 0, 0), degrees=0):
    turn, pose = Rotation.from_euler("x", degrees, degrees=True).as_matrix(), seen().pose
    return replace(seen(), pose=Pose(turn @ pose.rotation, pose.translation + shift))


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        ({}, "ok", "within 0 mm"),
        ({"shift": (0, 0, 0.012)}, "warning", "12 mm from z = 0"),
        ({"degrees": 5}, "failed", "i2a calibrate"),
        ({"shift": (0, 0.3, 0)}, "warning", "of the workspace"),
        ({"degrees": 180}, "failed", "not in its view"),
    ],
)
def test_a_wrong_calibration_shows_in_the_table(error, status, words):
    said = verdict(findings.check_calibration, believed(**error), Workspace())
    assert said.startswith(status) and words in said


@pytest.mark.parametrize(
    ("factor", "placed", "status", "words"),
    [
        (1, True, "ok", "1.10 m away"),
        (1, False, "ok", "m away"),
        (10, True, "failed", "depth_scale to 0.1 "),
        (10, False, "failed", "depth_scale to 0.1 "),
        (4, True, "failed", "depth_scale to 0.25 "),
        (0, True, "failed", "no readings"),
        (np.random.default_rng(0).random((480, 640)) < 0.2, True, "warning", "% of the depth image"),
    ],
)
def test_depth_in_a_wrong_unit_is_told_its_scale(factor, placed, status, words):
    view = replace(seen(), depth=seen().depth * factor, pose=seen().pose if placed else None)
    said = verdict(findings.check_depth, view, Workspace(), 1.0)
    assert said.startswith(status) and words in said


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "ok: ur5e"),
        ({"base_link": "tool0"}, "which is 'base_link'"),
        ({"rest": [1.1, -1.75, 1.85, -1.2, -1.5708, 0]}, "straight down"),
        ({"places": {"shelf": [0, 1.5, 0]}}, "to shelf"),
    ],
)
def test_a_profile_is_checked_against_its_urdf(tmp_path, changes, words):
    profile = load_profile(RobotSettings(profile=str(profile_file(tmp_path, **changes))))
    assert words in verdict(findings.check_profile, profile)


def test_missing_weights_are_named(tmp_path):
    settings = Settings(perception={"sam_weights": str(tmp_path / "absent.pth")})
    assert verdict(findings.check_models, settings).startswith("failed: SAM's weights file")


def test_the_llm_is_asked_only_if_there_is_one():
    assert "offline grammar" in verdict(findings.check_llm, Settings())
    with llm_server() as server:
        settings = Settings(planning={"base_url": server.url, "model": "small"})
        server.script += [completion("ready"), (401, {})]
        assert verdict(findings.check_llm, settings) == "ok: small answers."
        assert "OPENAI_API_KEY" in verdict(findings.check_llm, settings)
