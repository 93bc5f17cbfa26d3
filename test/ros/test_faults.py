"""Each fault of docs/faults.md on one real graph. `pytest -rP` shows how long each took to end its goal."""

import math
import resource
import time
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest
from support.graph import WITHOUT_MODELS, real_graph
from support.llm_server import HANG, completion, llm_server
from support.ros import until

from i2a_ros.core.errors import BadInput
from i2a_ros.runtime.records.schema import load_record

pytestmark = pytest.mark.slow
MOVE = "Put the red block into the green bowl."
TURN = "Rotate the yellow star 20 degrees."
TIMEOUTS = {"heartbeat": 4, "joint_states": 3, "camera": 6}  # long enough for a loaded machine
BOUND = 60  # seconds in which a fault ends its goal; the waits that would show a missed fault take 180 or more


@pytest.fixture(scope="module")
def llm():
    with llm_server() as server:
        yield server


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return tmp_path_factory.mktemp("records")


@pytest.fixture(scope="module")
def working_graph(tmp_path_factory, llm, records):
    """Gives the graph of the test before, unless a node of that never came back."""
    settings = WITHOUT_MODELS | {
        "planning": {"planner": "grammar", "base_url": llm.url, "model": "any", "timeout_seconds": 6},
        "runtime": {"approval": True, "animation": False, "records": str(records), "program_seconds": 2},
        "ros": {"timeouts": TIMEOUTS},
    }
    graph = None

    def working():
        nonlocal graph
        if graph is None or not graph.supervisor.has_started():
            running.close()
            graph = running.enter_context(real_graph(tmp_path_factory.mktemp("graph"), settings))
        return graph

    with ExitStack() as running:
        yield working


@pytest.fixture
def graph(working_graph):
    return working_graph()


@pytest.fixture
def ended(graph, records):
    """Waits for a goal's end, and asserts what must hold after any fault."""

    def ended(running, status, cause=""):
        began = time.monotonic()
        result = running.result(BOUND)
        print(f"{time.monotonic() - began:.1f} s: {result.status}: {result.message}")
        assert result.status == status and cause in result.message, result.message
        assert graph.arm_is_still(0.3)
        record = load_record(max(records.iterdir()))
        assert (record.result.status, len(record.motions)) == (status, result.motions)
        return result

    return ended


def assert_the_next_goal_works(graph, **request):
    before = graph.yaw("star")
    result = graph.send(TURN, **request)
    assert (result.status, result.motions) == ("succeeded", 1), result.message
    assert math.remainder(before - graph.yaw("star"), 360) == pytest.approx(20, abs=5)
    assert not graph.truth().holding
    return result


def assert_the_block_is_held_and_then_put_back(graph):
    assert graph.truth().holding, "the block was dropped"
    assert_the_next_goal_works(graph)
    assert graph.where("red") == pytest.approx((0.45, -0.15, 0.02), abs=0.01)


@pytest.fixture(params=["cancel", "stop"])
def interrupt(request, graph):
    """An event to give to a goal, and a function that interrupts that goal in one of the two ways."""
    cancel = Event()
    yield cancel, cancel.set if request.param == "cancel" else graph.stop
    graph.cell.reset()


def test_nothing_moves_without_a_yes(graph):
    asked = []
    declined = graph.send(MOVE, approve=lambda progress: asked.append(progress) or False)
    assert (declined.status, declined.motions, graph.truth().last_motion) == ("cancelled", 0, 0)
    assert "pick_place" in asked[0].program and asked[0].planned[0].source.label == "red block"
    with pytest.raises(BadInput, match="No goal is waiting"):
        graph.cell.approve(True)


@pytest.mark.parametrize("stage", ["perceive", "plan", "rehearse", "approve"])
def test_interrupted_before_the_arm_moves(graph, llm, interrupt, ended, stage):
    """Each goal is held up in its stage, so that the interruption meets it there."""
    (cancel, do), before = interrupt, graph.truth().last_motion
    llm.script[:] = [HANG]
    request = {"plan": {"planner": "llm"}, "rehearse": {"program": "while True:\n    pass"}}.get(stage, {})
    with camera_held_up(graph, stage == "perceive"):
        running = graph.start(MOVE, stage, cancel=cancel, approve=None, **request)
        do()
    assert ended(running, "cancelled").motions == 0
    assert (graph.heard[-1].stage, graph.truth().last_motion) == (stage, before)


@contextmanager
def camera_held_up(graph, really=True):
    if not really:
        yield
        return
    with graph.fault("camera_stopped"):
        yield
        graph.link.wait(lambda: False, 1.0)  # for the interruption to arrive


def test_interrupted_in_mid_move(graph, interrupt, ended):
    cancel, do = interrupt
    running = graph.start_lifting("red", MOVE, cancel=cancel)
    do()
    assert ended(running, "cancelled").motions == 1
    assert graph.truth().holding, "the block was dropped"


def test_interrupted_between_two_moves(graph, interrupt, ended):
    cancel, do = interrupt
    running = graph.start(f"{TURN} Then put the blue block into the green bowl.", "move", cancel=cancel)
    with camera_held_up(graph):
        graph.reach("check", running)
        do()
    assert ended(running, "cancelled", "1 move was confirmed").motions == 1
    assert graph.apart("blue", "bowl") > 0.1 and graph.where("red")[2] < 0.03


def test_the_executor_killed(graph, ended):
    running = graph.start_lifting("red", MOVE)
    graph.supervisor.children["executor"].kill()
    ended(running, "failed", "The executor node has been silent")
    graph.restart("executor")
    assert_the_block_is_held_and_then_put_back(graph)


def test_the_planner_killed_and_a_stop_that_outlives_every_node_that_heard_it(graph, records):
    running = graph.start(f"{MOVE} Then put the blue block into the green bowl.", "move")
    until(lambda: not graph.arm_is_still(0.1), "the arm to set off")
    graph.supervisor.children["planner"].kill()
    result = running.result(BOUND)
    assert result.status == "failed" and "The planner node has been silent" in result.message
    until(lambda: graph.arm_is_still(1.0), "the arm to rest", BOUND)
    assert graph.apart("red", "bowl") > 0.1, "the executor went on with its skill"
    record = load_record(max(records.iterdir()))
    assert record.result is None and record.looks and "pick_place" in record.program

    assert graph.stop().success
    before = graph.truth().last_motion
    graph.supervisor.children["executor"].kill()
    graph.restart("planner", "executor")
    refused = graph.send(MOVE)
    assert refused.status == "refused" and "reset" in refused.message and graph.truth().last_motion == before
    graph.cell.reset()
    assert_the_next_goal_works(graph)
    assert graph.apart("blue", "bowl") > 0.1


@pytest.mark.parametrize("name", ["camera", "perception"])
def test_a_node_killed_before_the_move_is_confirmed(graph, ended, name):
    running = graph.start(TURN, "move")
    graph.supervisor.children[name].kill()
    assert ended(running, "failed", f"The {name} node").motions == 1
    graph.restart(name)
    assert_the_next_goal_works(graph)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("camera_stopped", "Nothing came on"), ("camera_frozen", "one old stamp"), ("camera_covered", "covered")],
)
def test_the_camera_fails(graph, ended, fault, cause):
    running = graph.start(TURN, "move")
    with graph.fault(fault):
        assert "the camera has not confirmed that" in ended(running, "failed", cause).message
    assert_the_next_goal_works(graph)


@pytest.mark.parametrize(
    ("fault", "cause"), [("joint_states_stopped", "/cell/joint_states"), ("protective_stop", "protective stop")]
)
def test_the_arm_fails(graph, ended, fault, cause):
    running = graph.start_lifting("red", MOVE)
    with graph.fault(fault):
        ended(running, "failed", cause)
    assert graph.arm_is_still(), "the arm went on by itself"
    assert_the_block_is_held_and_then_put_back(graph)


def test_the_llm_hangs(graph, llm, ended):
    llm.script[:] = [HANG]
    assert ended(graph.start(TURN, "plan", planner="llm"), "refused", "did not answer in 6 s").motions == 0
    llm.script[:] = [completion('star = find("yellow star")\npick_place(star, star, turn=20)')]
    assert assert_the_next_goal_works(graph, planner="llm").planner == "llm"


def test_a_full_disk_costs_the_rest_of_the_record_and_not_the_move(graph, records):
    def allow(size):
        for child in graph.supervisor.children.values():
            resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))

    try:
        result = assert_the_next_goal_works(graph, approve=lambda _: allow(0) or True)
    finally:
        allow(resource.getrlimit(resource.RLIMIT_FSIZE)[0])
    assert any("is incomplete" in notice for notice in result.notices)
    assert load_record(max(records.iterdir())).looks
    assert graph.send(TURN, dry_run=True).report


def test_the_bridge_killed(graph, records):
    running = graph.start_lifting("red", MOVE)
    graph.supervisor.children["bridge"].kill()
    assert running.result(BOUND).status == load_record(max(records.iterdir())).result.status == "failed"
    graph.restart("bridge")
    assert_the_next_goal_works(graph)
