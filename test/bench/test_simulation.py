"""The whole system in one process: real physics, rendering, perception, grammar, sandbox and motion."""

import math

import pytest

from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.scene import demo_scene

PUT = Request("Put the red block into the green bowl.")


def in_bowl(simulation):
    truth = simulation.tabletop.truth()
    return math.dist(truth["red_block"].position[:2], truth["green_bowl"].position[:2]) < 0.02


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (Request("Put the orange heart into the green bowl."), "orange heart"),
        (Request("Move the red block 2 metres to the left."), "outside the arm's workspace"),
        (Request("Juggle the red block."), "uggle"),
        (Request("Put the red block into the green bowl, then the orange heart into the tray."), "orange heart"),
    ],
    ids=["absent", "unreachable", "not understood", "absent in the second step"],
)
def test_what_cannot_be_done_is_refused_before_the_arm_stirs(request_, cause):
    with SimulatedSession(demo_scene(), Settings(), record=False) as simulation:
        before = simulation.tabletop.driver.positions()
        result = simulation.submit(request_)
        assert (result.status, result.motions) == ("refused", 0)
        assert cause in result.message
        assert simulation.tabletop.driver.positions() == pytest.approx(before, abs=1e-3)


@pytest.mark.parametrize(("name", "to"), [("green_bowl", (0.68, 0.3)), ("red_block", (0.33, -0.25))])
def test_what_somebody_moves_after_the_look_is_noticed_and_the_skill_repeated(name, to):
    with SimulatedSession(demo_scene(), Settings(), record=False) as simulation:

        def meddle(progress):
            if progress.stage == "move" and progress.step == 1:
                simulation.tabletop.shove(name, to)

        result = simulation.submit(PUT, on_progress=meddle)
        assert (result.status, result.motions) == ("succeeded", 2)
        assert in_bowl(simulation)


@pytest.mark.parametrize("fault", ["grasp_failure", "drops"])
def test_the_camera_alone_notices_a_tool_that_never_holds(fault):
    settings = Settings(sim={fault: 1.0, "tool_signal": False}, runtime={"retries": 1})
    with SimulatedSession(demo_scene(), settings, record=False) as simulation:
        result = simulation.submit(PUT)
        assert (result.status, result.motions) == ("failed", 2)
        assert not in_bowl(simulation)
