"""`i2a run --ros`, `up`, `send`, `approve`, `stop`, `reset` and `bench endurance`, as a user types them."""

import json
import math
import os
import signal
from pathlib import Path

import psutil
import pytest
from support.cli import i2a, i2a_json
from support.graph import PATIENT, files, started, watching
from support.ros import SECONDS, alive, descendants, own_domain, until

from i2a_ros.core.settings import load_settings
from i2a_ros.ros import client

pytestmark = pytest.mark.slow
MOVE = "Put the red block into the green bowl."


@pytest.fixture(autouse=True)
def _domain():
    with own_domain():
        yield


def test_run_does_the_job_through_a_graph_of_its_own(tmp_path):
    given = files(tmp_path, {"runtime": {"animation": True}, "ros": {"timeouts": PATIENT}})
    code, result = i2a_json("run", "--ros", MOVE, *given)
    assert (code, result["status"], result["motions"]) == (0, "succeeded", 1), result["message"]
    assert math.dist(result["world"]["red"]["position"][:2], result["world"]["bowl"]["position"][:2]) < 0.03
    assert "data:image/gif" in Path(result["report"]).read_text()


def test_the_endurance_benchmark_scores_by_the_truth(tmp_path):
    code, report = i2a_json("bench", "endurance", "--goals", 3, *files(tmp_path, {"ros": {"timeouts": PATIENT}})[2:])
    assert [goal["status"] for goal in report["goals"]] == ["succeeded", "succeeded", "cancelled"]
    total = report["total"]
    assert (code, total["successes"], total["false_successes"], total["hangs"]) == (0, 3, 0, 0)
    assert 100 < total["early_megabytes"] < 3000 and total["longest_stop_seconds"] is not None


def test_a_session_at_the_terminal(tmp_path):
    """At a fifth of the speed, so that one move lasts through all that happens to it."""
    slowly = {"robot": {"speed_scale": 0.2}, "runtime": {"approval": True}, "ros": {"timeouts": PATIENT}}
    given = files(tmp_path, slowly)
    sending = ("send", MOVE, "--wait", SECONDS, "--json", *given[2:])
    with (
        started(*sending) as first,  # before the graph is there
        started("up", *given) as up,
        client.connect("", load_settings(given[3])) as cell,
        watching(cell) as graph,
    ):

        def approve_and_see_it_move():
            before = graph.truth().last_motion
            until(lambda: i2a("approve").stdout == "Approved.\n", "the goal to wait for approval", pause=1)
            until(lambda: graph.truth().last_motion > before + 1, "the arm to move", pause=0.1)

        assert up.stdout.readline().startswith("Ready")
        approve_and_see_it_move()
        (planner,) = (node for node in psutil.Process(up.pid).children() if "planner" in node.cmdline())
        planner.kill()
        assert "The planner node" in json.loads(first.communicate(timeout=SECONDS)[0])["message"]
        until(lambda: graph.arm_is_still(1.0), "the executor to stop the arm")
        assert graph.apart("red", "bowl") > 0.1, "the executor went on without its planner"

        assert "stays so" in i2a("stop").stdout
        assert "i2a reset" in graph.send(MOVE).message
        assert i2a("reset").returncode == 0

        with started(*sending) as second:
            approve_and_see_it_move()
            processes = descendants(up.pid)
            os.killpg(up.pid, signal.SIGINT)
            assert json.loads(second.communicate(timeout=SECONDS)[0])["status"] == "cancelled"
        assert up.wait(SECONDS) == 0
        assert len(processes) >= 5 and not any(map(alive, processes))


def test_no_node_outlives_a_command_that_is_killed(tmp_path):
    with started("up", "--nodes", "Camera, executor", *files(tmp_path, {})) as up:
        nodes = until(lambda: len(found := descendants(up.pid)) >= 2 and found, "the nodes to start")
        up.kill()
        until(lambda: not any(map(alive, nodes)), "the nodes to end")


def test_an_unknown_node_is_named():
    done = i2a("up", "--nodes", "preception")
    assert done.returncode == 1 and "Did you mean 'perception'?" in done.stderr
