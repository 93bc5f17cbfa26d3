"""Both shipped arms on the basic tasks, from the words to the simulator's truth, with the built-in planner."""

import pytest
from support.cameras import WristCamera, looking_pose, profile_file
from support.graph import WITHOUT_MODELS

from i2a_ros.bench.tabletop.episodes import run_episode, scored
from i2a_ros.bench.tabletop.tasks import draw
from i2a_ros.core.frames import Frame
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.session import SimulatedSession


@pytest.mark.slow
@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
@pytest.mark.parametrize("family", ["put", "stack", "rotate"])
def test_nine_of_ten_succeed(robot, family):
    settings = Settings(**WITHOUT_MODELS, robot={"profile": robot})
    episodes = [run_episode(family, seed, *draw(family, seed), settings) for seed in range(10)]
    missed = "\n".join(str(episode) for episode in episodes if not episode.success)
    assert sum(episode.success for episode in episodes) >= 9, missed
    assert not any(episode.false_success for episode in episodes), missed


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_a_wrist_camera_serves_for_the_main_job(tmp_path, monkeypatch, robot):
    profile, (scene, task) = profile_file(tmp_path, robot, rest=looking_pose(robot)), draw("put", 0)
    settings = Settings(**WITHOUT_MODELS, robot={"profile": str(profile)})
    with SimulatedSession(scene, settings, record=False) as simulation:
        camera = WristCamera(simulation.tabletop)
        monkeypatch.setattr(simulation.tabletop.camera, "capture", lambda: Frame((camera.true_view(),)))
        result = simulation.submit(Request(task.instruction))
        episode = scored("put", 0, scene, task, result, simulation.tabletop.truth())
    assert episode.success, str(episode)
