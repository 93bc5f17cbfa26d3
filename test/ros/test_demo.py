"""`make demo`: everyday objects by name, through a real graph and the pretrained model."""

import math
import re
import shlex
from pathlib import Path

import pytest
from support.cli import i2a_json
from support.graph import PATIENT, written

from i2a_ros.sim.scene import load_scene

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


def test_the_demo_moves_what_it_names_and_nothing_else(tmp_path):
    command = shlex.split(re.search(r"^demo:.*\n\t\S+/i2a (.*)", (ROOT / "Makefile").read_text(), re.M)[1])
    settings = written(tmp_path / "settings.yaml", {"runtime": {"animation": False}, "ros": {"timeouts": PATIENT}})
    code, result = i2a_json(*command, "--config", settings, cwd=ROOT, timeout=900)
    assert (code, result["status"], result["motions"]) == (0, "succeeded", 2), result["message"]
    assert "--ros" in command and result["used"]["clip_calls"] > 0
    starts = {item.name: item.at for item in load_scene(ROOT / command[command.index("--scene") + 1]).objects}
    goals = {"banana": "plate", "duck": "bowl"}
    for name, state in result["world"].items():
        assert math.dist(state["position"][:2], starts[goals.get(name, name)]) < (0.04 if name in goals else 0.02), name
