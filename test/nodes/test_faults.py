"""Approval, the latched stop, and nodes that die or freeze, on the real graph."""

import signal
from threading import Event

import pytest
from support.graph import WITHOUT_MODELS, real_graph
from support.ros import SECONDS, until

from i2a_ros.core.errors import BadInput

pytestmark = pytest.mark.slow
MOVE = "Put the red block into the green bowl."
TURN = "Rotate the red block 30 degrees."


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    # At half speed, so that even a loaded machine interrupts a move before its end.
    settings = WITHOUT_MODELS | {"runtime": {"approval": True}, "robot": {"speed_scale": 0.5}}
    with real_graph(tmp_path_factory.mktemp("graph"), settings | {"ros": {"timeouts": {"camera": 5}}}) as graph:
        yield graph


def assert_recovers(graph):
    """The next goal puts back what the tool holds, and gets as far as its own first move."""
    result = graph.send(TURN, approve=lambda progress: not progress.planned)
    assert "not approved" in result.message
    assert graph.where("red")[2] < 0.03


def test_nothing_moves_without_a_yes(graph):
    asked = []
    declined = graph.send(MOVE, approve=lambda progress: asked.append(progress) or False)
    assert (declined.status, declined.motions) == ("cancelled", 0)
    assert "pick_place" in asked[0].program and asked[0].planned[0].source.label == "red block"

    cancel = Event()
    waiting = graph.send(MOVE, cancel, lambda progress: progress.stage == "approve" and cancel.set(), approve=None)
    assert (waiting.status, graph.truth().last_motion) == ("cancelled", 0)
    with pytest.raises(BadInput, match="No goal is waiting"):
        graph.cell.approve(True)


def test_a_stop_holds_until_it_is_reset_even_across_a_restart(graph):
    running = graph.start_lifting("red", MOVE)
    asked = graph.truth().time
    assert graph.stop().success
    assert graph.truth().last_motion - asked < 0.5
    assert running.result(SECONDS).status == "cancelled"
    assert graph.where("red")[2] > 0.04, "the block was dropped"
    graph.supervisor.children["executor"].kill()
    graph.restart("executor")
    refused = graph.send(MOVE)
    assert refused.status == "refused" and "reset" in refused.message and graph.arm_is_still()
    graph.cell.reset()
    graph.link.wait(lambda: False, 0.5)
    assert_recovers(graph)


@pytest.mark.parametrize("name", ["planner", "executor"])
def test_a_node_killed_in_mid_move(graph, name):
    running = graph.start_lifting("red", MOVE)
    graph.supervisor.children[name].kill()
    result = running.result(SECONDS)
    assert result.status == "failed" and f"The {name} node has been silent" in result.message
    until(graph.arm_is_still, "the arm to rest")
    graph.restart(name)
    assert graph.where("red")[2] > 0.02
    if name == "executor":
        assert graph.where("red")[2] > 0.04, "the block was dropped"
    assert "not approved" in graph.send(TURN, approve=lambda progress: not progress.planned).message


@pytest.mark.parametrize("name", ["camera", "perception"])
def test_a_node_killed_before_the_move_is_confirmed(graph, name):
    def kill_when_moving(progress):
        if progress.stage == "move":
            graph.supervisor.children[name].kill()

    result = graph.send(TURN, on_progress=kill_when_moving)
    assert (result.status, result.motions) == ("failed", 1) and f"The {name} node" in result.message
    assert result.report and graph.arm_is_still()
    graph.restart(name)
    assert graph.send(TURN, dry_run=True).status == "succeeded"


def test_joint_states_and_images_stop(graph):
    bridge = graph.supervisor.children["bridge"]
    running = graph.start_lifting("red", TURN)
    bridge.send_signal(signal.SIGSTOP)
    try:
        result = running.result(SECONDS)
    finally:
        bridge.send_signal(signal.SIGCONT)
    assert result.status == "failed" and "/cell/joint_states" in result.message
    until(graph.arm_is_still, "the arm to rest")
    assert graph.where("red")[2] > 0.03, "the block was dropped"
    assert_recovers(graph)


def test_the_bridge_killed(graph):
    running = graph.start_lifting("red", TURN)
    graph.supervisor.children["bridge"].kill()
    assert running.result(SECONDS).status == "failed"
    graph.restart("bridge")
    result = graph.send(MOVE)
    assert result.status == "succeeded", result.message
    assert graph.apart("red", "bowl") < 0.03
