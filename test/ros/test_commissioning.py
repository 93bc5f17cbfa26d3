"""`i2a doctor`, `teach` and `calibrate`, as commands, against the simulator posing as the drivers."""

import json

import numpy as np
import pytest
from support.cameras import profile_file
from support.cli import i2a, i2a_json
from support.drivers import simulated_drivers, true_calibration
from support.graph import PATIENT, WITHOUT_MODELS, started, written
from support.ros import SECONDS, own_domain, until

from i2a_ros.calibration.cell_files import CellFiles
from i2a_ros.calibration.files import load_calibration
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.kinematics import Kinematics

pytestmark = pytest.mark.slow


def statuses(document):
    return {finding["check"]: finding["status"] for finding in document["findings"]}


def test_a_moved_camera_is_noticed_and_calibrated_and_a_place_is_taught(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    stale = true_calibration(tmp_path / "camera.yaml", "base_link")
    truth = load_calibration(true_calibration(tmp_path / "truth.yaml", "base_link", camera_tilt=10))
    profile = profile_file(tmp_path, camera={"calibration": stale.name})
    settings = WITHOUT_MODELS | {"robot": {"speed_scale": 1}, "ros": {"timeouts": PATIENT}}
    cell = ("--profile", profile, "--config", written(tmp_path / "config.yaml", settings))
    with (
        own_domain(),
        simulated_drivers(tmp_path, profile, {"objects": []}, marker=True, camera_tilt=10, shadows=False),
    ):
        code, said = i2a_json("doctor", *cell)
        assert code == 1 and {name for name, status in statuses(said).items() if status != "ok"} == {"calibration"}
        assert len(said["findings"]) == 10

        code, said = i2a_json("calibrate", *cell, input="n\n")
        assert (code, said["status"]) == (1, "refused")
        code, said = i2a_json("calibrate", *cell, "--yes", "--out", stale)
        assert code == 0 and said["views"] >= 8 and 0 < said["miss"] < 0.001
        assert np.abs(load_calibration(stale).matrix - truth.matrix).max() < 0.001
        code, said = i2a_json("doctor", *cell, "--skip", "arm", "--skip", "models")
        assert code == 0 and "too plain to show a knock" in str(said)

        slowly = written(tmp_path / "slowly.yaml", settings | {"robot": {"speed_scale": 0.02}})
        with started("calibrate", *cell[:3], slowly, "--yes", "--json") as moving:
            until(lambda: "calibration is stopped" in i2a("stop", *cell[2:]).stdout, "the stop to be heard")
            assert "stopped on request" in json.loads(moving.communicate(timeout=SECONDS)[0])["message"]

        assert i2a_json("teach", "left  shelf", *cell)[0] == 0
    taught = CellFiles(load_profile(RobotSettings(profile=str(profile))), "").profile()
    assert taught.places["left shelf"] == pytest.approx(Kinematics(taught).home.position, abs=0.002)


def test_with_no_drivers_the_doctor_says_what_to_start(tmp_path):
    hasty = {"ros": {"timeouts": {"heartbeat": 1, "camera": 0.5}}}
    with own_domain():
        code, said = i2a_json("doctor", "--config", written(tmp_path / "config.yaml", WITHOUT_MODELS | hasty))
    assert code == 1 and not said["ready"]
    failed = {one["check"]: one["message"] for one in said["findings"] if one["status"] == "failed"}
    assert failed.keys() == {"joints", "tool", "camera"} and all("driver" in words for words in failed.values())
