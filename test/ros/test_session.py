"""`connect`, on a real graph that has a user's skill."""

import math
import os
from pathlib import Path

import pytest
from support.graph import PATIENT, WITHOUT_MODELS, real_graph

import i2a_ros

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_skill_a_question_and_a_follow_up(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES), prepend=os.pathsep)
    settings = WITHOUT_MODELS | {"skills": ["own_skill"], "runtime": {"animation": False}, "ros": {"timeouts": PATIENT}}
    with real_graph(tmp_path, settings) as graph:
        start = graph.where("red")
        with i2a_ros.connect("cell", settings) as robot:
            pixel = robot.look("red block").found[0].pixel
            unapproved = robot.run("Put {this} in the bowl.", points={"this": pixel}, approve=lambda progress: False)
            assert (unapproved.status, unapproved.motions) == ("cancelled", 0)
            result = robot.run(program='answer(shelve(find("red block")))')
            assert (result.status, result.answer) == ("succeeded", "1"), result.message
            assert graph.apart("red", "bowl") < 0.03
            record = i2a_ros.open_record(result.report)
            assert record.trajectories() and record.data["scene"]["objects"][0]["name"] == "red"
            assert robot.run("What is in the bowl?").answer == "red block"
            assert robot.run("Now put it back.").status == "succeeded"
        assert math.dist(graph.where("red"), start) < 0.007  # and the other client's ROS still runs
        with pytest.raises(i2a_ros.Fault, match="No graph offered /nowhere/instruct"):
            i2a_ros.connect("nowhere", wait=0.1)
