"""Both shipped arms on the basic tasks, from the words to the simulator's truth, with the built-in planner."""

import pytest
from support.graph import WITHOUT_MODELS

from i2a_ros.bench.tabletop.episodes import run_episode
from i2a_ros.bench.tabletop.tasks import draw
from i2a_ros.core.settings import Settings


@pytest.mark.slow
@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
@pytest.mark.parametrize("family", ["put", "stack", "rotate"])
def test_nine_of_ten_succeed(robot, family):
    settings = Settings(**WITHOUT_MODELS, robot={"profile": robot})
    episodes = [run_episode(family, seed, *draw(family, seed), settings) for seed in range(10)]
    missed = "\n".join(str(episode) for episode in episodes if not episode.success)
    assert sum(episode.success for episode in episodes) >= 9, missed
    assert not any(episode.false_success for episode in episodes), missed
