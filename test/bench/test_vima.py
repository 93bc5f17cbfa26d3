"""The suite and the adapter. The tests that take `checkout` skip without VIMABench."""

import os
import pickle
import re
from pathlib import Path
from threading import Event

import pytest
from support.cli import i2a_json
from support.toy import block

import i2a_ros
from i2a_ros.bench.harness.perceivers import perceiver_of
from i2a_ros.bench.harness.run_folder import RunFolder
from i2a_ros.bench.vima import catalog
from i2a_ros.bench.vima.adapter.checkout import VARIABLE
from i2a_ros.bench.vima.episodes import Episode, Job, run_episode
from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver
from i2a_ros.bench.vima.settings import checkout_in
from i2a_ros.bench.vima.suite import VimaBench
from i2a_ros.bench.vima.summary import ALL, rows_of
from i2a_ros.core.errors import BadInput, EpisodeOver
from i2a_ros.core.settings import Settings, load_settings
from i2a_ros.core.skills import PickPlace
from i2a_ros.perception.perceiver import TablePerceiver


@pytest.fixture
def checkout():
    if not os.environ.get(VARIABLE):
        pytest.skip(f"VIMABench is not part of the project: name a checkout in {VARIABLE}")
    return Path(os.environ[VARIABLE])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--path", "."], "git clone"),
        (["--level", "5"], "--level takes 1 to 4"),
        (["--task", "rotat"], "Did you mean 'rotate'"),
        (["--task", "8", "--level", "1..3"], "only at level 4"),
    ],
)
def test_bad_arguments_say_what_to_do(arguments, said):
    code, document = i2a_json("bench", "vima", *arguments)
    assert (code, document["status"]) == (1, "refused")
    assert said in document["message"]


def test_no_task_is_named_outside_the_adapter_and_the_harness():
    names = re.compile("|".join(name for name in catalog.TASKS if "_" in name))
    package = Path(i2a_ros.__file__).parent
    files = [path for part in ("core", "perception", "planning", "runtime") for path in (package / part).rglob("*.py")]
    assert len(files) > 50
    assert not [path for path in files if names.search(path.read_text())]


def test_a_published_mean_stands_only_beside_all_the_tasks():
    tasks = catalog.tasks_of(4)
    episodes = [Episode(task, 4, seed, seed > 0, "", "") for task in tasks for seed in range(5)]
    mean = rows_of(episodes)[-1]
    assert (mean.task, mean.percent, mean.low, mean.high) == (ALL, 80.0, 58.4, 91.9)
    assert mean.published["MIDAS (trained)"] == 59.1
    assert ALL not in {row.task for row in rows_of(episodes[5:])}


def test_a_run_of_the_first_release_resumes_with_its_own_perceiver_only(tmp_path):
    (tmp_path / "vima_bench" / "env").mkdir(parents=True)
    (tmp_path / "vima_bench" / "env" / "base.py").touch()
    (run := tmp_path / "run").mkdir()
    (run / "run.json").write_text(
        '{\n  "form": "pictures",\n  "llm": false,\n  "replies": null,\n  "settings": {},\n  "version": 1\n}'
    )
    (run / "episodes.jsonl").write_text(
        '{"task": "rotate", "level": 1, "seed": 0, "success": true, "status": "succeeded", "message": "", "steps": 1}\n'
    )
    assert RunFolder(run, VimaBench(tmp_path).setup(Settings()), Episode).episodes[Job("rotate", 1, 0)].steps == 1
    with pytest.raises(BadInput, match="other settings"):
        RunFolder(run, VimaBench(tmp_path, perceiver="robot").setup(Settings()), Episode)


def test_the_settings_name_the_checkout_beside_their_file(tmp_path):
    (file := tmp_path / "settings.yaml").write_text("vima: {path: checkout}")
    assert checkout_in(pickle.loads(pickle.dumps(load_settings(file)))) == tmp_path / "checkout"
    file.write_text("vima: {paht: checkout}")
    with pytest.raises(BadInput, match=r"vima: unknown key 'paht'.*path"):
        load_settings(file)


def test_a_record_is_replayed_by_the_perceiver_that_made_it():
    found = {choice: perceiver_of(motion) for choice, motion in catalog.MOTIONS.items()}
    assert found == {"specialised": TwoViewPerceiver, "robot": TablePerceiver}


@pytest.mark.slow
def test_the_adapter_passes_on_only_pixels_text_and_the_tool(checkout):
    """With every other field of the benchmark's answers scrambled, the policy is handed the very same things."""
    from i2a_ros.bench.vima.adapter.checkout import import_benchmark
    from i2a_ros.bench.vima.adapter.world import VimaWorld

    def handed():
        with VimaWorld(checkout, "rotate", 1, 3) as world:
            frames = [world.camera.capture()]
            done = world.arm.execute(PickPlace(block(1, "red", 0.3, 0.4), (0.3, 0.3, 0.02)), (), Event())
            views = [
                view
                for shown in (*frames, world.camera.capture(), *world.request.pictures.values())
                for view in shown.views
            ]
            assert all(view.depth is None and view.rgb.base is None for view in views)
            return pickle.dumps(
                (views, world.request.instruction, list(world.request.pictures), world.arm.cell(), done)
            )

    honest, kind = handed(), import_benchmark(checkout).VIMAEnvBase
    step = kind.step

    def scrambled(env, action=None):
        observation, _, done, info = step(env, action)
        for asset in env.prompt_assets.values():
            asset.update(segm=None, placeholder_type=None)
        env.meta_info.clear()
        return {**observation, "segm": None}, 7.0, done, {"success": not info["success"]}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kind, "step", scrambled)
        assert handed() == honest
    assert b"dragged" not in honest


@pytest.mark.slow
def test_the_steps_are_limited_to_the_oracles_most_and_two(checkout):
    from i2a_ros.bench.vima.adapter.world import VimaWorld

    idle = PickPlace(block(1, "red", 0.3, 0.45), (0.3, 0.4, 0.02))
    with VimaWorld(checkout, "rotate", 1, 3) as world:
        for _ in range(5):
            world.arm.execute(idle, (), Event())
        with pytest.raises(EpisodeOver):
            world.arm.execute(idle, (), Event())
        assert not world.verdict.success


@pytest.mark.slow
@pytest.mark.parametrize(("form", "named"), [("words", False), ("clicks", True)])
def test_a_prompt_can_be_words_or_clicks(checkout, form, named):
    episode = run_episode(Job("visual_manipulation", 1, 1), Settings(), form)
    assert episode.success, episode.message
    assert ("{" in episode.instruction) == named


@pytest.mark.slow
def test_the_command_compares_records_failures_and_resumes(checkout, tmp_path):
    (tmp_path / "blind.yaml").write_text("perception: {min_size: 0.3}")
    command = ("bench", "vima", "--path", checkout, "--level", 1, "--task", "rotate", "--seeds", "0:1")
    command += ("--against", tmp_path / "blind.yaml", "--out", tmp_path / "run")
    code, document = i2a_json(*command)
    assert (code, document["episodes"][0]["success"]) == (0, True)
    assert document["against"]["only_first"] == ["L1-rotate-0"]
    assert (tmp_path / "run" / "against" / document["against"]["episodes"][0]["report"]).is_file()
    assert i2a_json(*command) == (code, document)


@pytest.mark.slow
def test_the_robots_perceiver_can_be_chosen(checkout, tmp_path):
    (tmp_path / "blind.yaml").write_text("perception: {min_size: 0.3, sam: never}\nrecognition: {encoder: none}")
    command = ("bench", "vima", "--path", checkout, "--level", 1, "--task", "rotate", "--seeds", "0:1")
    _, document = i2a_json(*command, "--perceiver", "Robot", "--config", tmp_path / "blind.yaml")
    record = i2a_ros.open_record(Path(document["folder"], document["episodes"][0]["report"]))
    assert (document["perceiver"], record.result.used.motion) == ("robot", "vimabench-robot")
