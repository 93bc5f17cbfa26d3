"""The Python API, on the simulator."""

import math
import os
import signal
from threading import Thread

import numpy as np
import pytest
from PIL import Image

import i2a_ros

QUICK = {
    "perception": {"sam": "never"},
    "recognition": {"words": "measured", "encoder": "none"},
    "runtime": {"animation": False},
}
PUT = "Put the red block into the green bowl."


@pytest.fixture
def robot():
    with i2a_ros.simulate(config=QUICK, seed=0) as session:
        yield session


def apart(robot, one, other):
    return math.dist(*(robot.world()[name]["position"][:2] for name in (one, other)))


def test_every_public_name_is_there():
    assert all(getattr(i2a_ros, name) for name in i2a_ros.__all__)


def test_a_click_a_question_an_undo_and_the_record(robot):
    start, look, stages = robot.world()["red_block"], robot.look("red block"), []
    assert look._repr_png_().startswith(b"\x89PNG")
    result = robot.run("Put {this} in the green bowl.", points={"this": look.found[0].pixel}, on_progress=stages.append)
    assert result.status == "succeeded" and apart(robot, "red_block", "green_bowl") < 0.03
    assert {"perceive", "plan", "rehearse", "move", "check"} == {progress.stage for progress in stages}
    assert "&lt;svg" in result._repr_html_()
    assert robot.run(program='answer(related("in", find("green bowl")))').answer == "red block"
    assert robot.run(program="put_back(it())").status == "succeeded"
    assert math.dist(robot.world()["red_block"]["position"], start["position"]) < 0.005

    record = i2a_ros.open_record(result.report)
    assert (record.result.status, record.data["seed"], record.data["release"][0].isdigit()) == ("succeeded", 0, True)
    assert "red_block" in [item["name"] for item in record.data["scene"]["objects"]]
    assert record.data["scores"][0]["reference"] == "'green bowl'" and record.data["scores"][0]["scores"]
    assert record.labels()[look.found[0].pixel[::-1]] == look.found[0].id and record.view(-1).depth.any()
    ways = record.trajectories()
    assert np.allclose(ways[0].positions[0], ways[-1].positions[-1], atol=0.02)  # from the rest pose and back
    assert 0.5 < sum(way.times[-1] for way in ways) / result.timings.move <= 1


def test_nothing_moves_without_approval(robot):
    before = robot.world()["red_block"]["position"]
    assert robot.run(PUT, approve=lambda progress: False).status == "cancelled"
    assert robot.world()["red_block"]["position"] == pytest.approx(before, abs=1e-4)
    with i2a_ros.simulate(config=QUICK | {"runtime": {"approval": True}}) as strict:
        assert (strict.run(PUT).status, strict.run(PUT, dry_run=True).status) == ("refused", "succeeded")


def test_another_thread_can_cancel_and_cannot_send_a_second_goal(robot):
    others = []

    def meddle(progress):
        if progress.stage == "move":
            thread = Thread(target=lambda: (others.append(robot.run(PUT)), robot.cancel()))
            thread.start()
            thread.join()

    assert robot.run(PUT, on_progress=meddle).status == "cancelled"
    assert [other.status for other in others] == ["refused"]


@pytest.mark.parametrize(
    ("listener", "error"),
    [
        (lambda progress: 1 / 0, ZeroDivisionError),
        (lambda progress: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt),
    ],
)
def test_an_error_of_the_callers_stops_the_goal_and_is_raised(robot, listener, error):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(error):
            robot.run(PUT, on_progress=listener)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)
    assert apart(robot, "red_block", "green_bowl") > 0.1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"images": {"this": "missing.png"}}, "missing.png"),
        ({"images": {"this": np.zeros((4, 4))}}, "RGB bytes"),
        ({"points": {"this": (1, 2, 3)}}, "must be a pixel"),
        ({"planner": "gramar"}, "Did you mean 'grammar'"),
    ],
)
def test_bad_input_is_a_refusal(robot, arguments, said):
    result = robot.run("Put {this} in the bowl.", **arguments)
    assert result.status == "refused" and said in result.message


def test_a_picture_is_seen_without_a_robot(robot, tmp_path):
    Image.fromarray(robot.tabletop.camera.capture().main.rgb).save(tmp_path / "table.png")
    look = i2a_ros.see(tmp_path / "table.png", find="red block", config=QUICK)
    assert math.dist(look.found[0].pixel, robot.look("red block").found[0].pixel) < 10
