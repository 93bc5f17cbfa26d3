import pytest
from support.arms import desk_arm
from support.cameras import profile_file
from support.graph import WITHOUT_MODELS

from i2a_ros.bench.harness.judging import Judge, Want
from i2a_ros.bench.harness.trials import Goal, Job, Trial, arms_of, run_trial
from i2a_ros.bench.stress.hazards import draw
from i2a_ros.bench.stress.tasks import TASKS
from i2a_ros.core.errors import BadInput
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


def test_the_profile_of_the_settings_gets_every_episode_in_its_own_workspace(tmp_path):
    path = str(profile_file(tmp_path, workspace={"x": [0.3, 0.7], "y": [-0.4, 0.05]}))
    settings = Settings(**WITHOUT_MODELS, robot={"profile": path})
    assert (arms_of(Settings()), arms_of(Settings(robot={"profile": "ur5e"}))) == (("ur5e", "fr3"), ("ur5e",))
    for seed in range(4):
        trial = draw(Job("stack", seed), arms=arms_of(settings))
        assert trial.arm == path and all(item.at[1] < 0.05 or item.name == "outsider" for item in trial.scene.objects)
    assert run_trial(Job("thin", 1), draw, settings).arm == "my arm"
    with pytest.raises(BadInput, match="needs a place named outbox"):
        draw(Job("plain", 0), arms=[str(desk_arm(tmp_path))])


def test_a_run_that_moves_another_object_is_caught():
    goal = Goal("Put the blue block in the green bowl.", (Want(("red_block",), "green_bowl"),))
    episode = run_trial(
        Job("made", 0), lambda job, arms: Trial(demo_scene(), "ur5e", (goal,)), Settings(**WITHOUT_MODELS)
    )
    assert (episode.success, episode.false_success, episode.cause) == (False, True, "wrong object")
    assert episode.disturbed == episode.contacts == ("blue_block",)
