from pathlib import Path

import pytest
from support.cli import i2a_json

from i2a_ros.bench.tabletop.episodes import run_episode, scored
from i2a_ros.bench.tabletop.tasks import FAMILIES, draw
from i2a_ros.core.runs import Result
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import load_scene
from i2a_ros.sim.tabletop import Tabletop


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_an_episode_of_each_family_succeeds(family):
    episode = run_episode(family, 0, *draw(family, 0), Settings())
    assert episode.success, str(episode)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "seed"),
    [("tower", 7155), ("restore", 7070)],
    ids=["a top block is no cap", "a ragged star keeps its turn"],
)
def test_an_episode_with_a_poor_outline_succeeds_without_a_retry(family, seed):
    episode = run_episode(family, seed, *draw(family, seed), Settings())
    assert episode.success and "retr" not in episode.message, str(episode)


@pytest.mark.parametrize("family", FAMILIES)
def test_claiming_success_without_a_move_is_a_false_success(family):
    scene, task = draw(family, 1)
    with Tabletop(scene, Settings()) as tabletop:
        episode = scored(family, 1, scene, task, Result("succeeded", "", motions=1), tabletop.truth())
    assert (episode.success, episode.false_success) == (False, True)


@pytest.mark.parametrize(("shift", "success"), [(0.008, True), (0.012, False)])
def test_a_stack_must_be_within_a_centimetre(shift, success):
    scene, task = draw("stack", 1)
    with Tabletop(scene, Settings()) as tabletop:
        truth = tabletop.truth()
    top, base = task.expected[0].item, task.expected[0].base
    x, y, _ = truth[base.name].position
    truth[top.name] = truth[top.name].at((x + shift, y, base.form.height + top.form.height / 2))
    assert scored("stack", 1, scene, task, Result("succeeded", "", motions=1), truth).success == success


def test_the_command_heeds_its_settings(tmp_path):
    (tmp_path / "faulty.yaml").write_text("sim: {grasp_failure: 1}\nruntime: {retries: 0}")
    _, figures = i2a_json("bench", "tabletop", "--seeds", "0:2", "--task", "put", "--config", tmp_path / "faulty.yaml")
    assert [(episode["status"], episode["motions"]) for episode in figures["episodes"]] == [("failed", 1)] * 2
    assert (figures["total"]["successes"], figures["total"]["false_successes"]) == (0, 0)
    record = Path(figures["folder"], figures["episodes"][1]["report"])
    assert record.is_file() and load_scene(record.with_name("scene.yaml")) == draw("put", 1)[0]
