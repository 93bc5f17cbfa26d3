import pytest
from support.graph import WITHOUT_MODELS

from i2a_ros.bench.harness.judging import Judge, Want
from i2a_ros.bench.harness.trials import Goal, Job, Trial, run_trial
from i2a_ros.bench.stress.hazards import draw
from i2a_ros.bench.stress.tasks import TASKS
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import demo_scene
from i2a_ros.sim.tabletop import Tabletop


@pytest.mark.parametrize("kind", TASKS)
def test_an_episode_is_seeded_and_not_done_at_the_start(kind):
    trial = draw(Job(kind, 0))
    assert trial == draw(Job(kind, 0)) != draw(Job(kind, 2))
    with Tabletop(trial.scene, Settings()) as tabletop:
        for goal in trial.goals:
            verdict = Judge(tabletop).verdict(goal.wants)
            assert verdict.unmet and not verdict.disturbed and not verdict.contacts


def test_a_run_that_moves_another_object_is_caught():
    goal = Goal("Put the blue block in the green bowl.", (Want(("red_block",), "green_bowl"),))
    episode = run_trial(Job("made", 0), lambda job: Trial(demo_scene(), "ur5e", (goal,)), Settings(**WITHOUT_MODELS))
    assert (episode.success, episode.false_success, episode.cause) == (False, True, "wrong object")
    assert episode.disturbed == episode.contacts == ("blue_block",)
