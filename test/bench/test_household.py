import json
from pathlib import Path

import pytest
import trimesh
import yaml
from support.cameras import profile_file
from support.cli import i2a_json
from support.graph import WITHOUT_MODELS

from i2a_ros.bench.harness.trials import Job
from i2a_ros.bench.household.holding import can_hold
from i2a_ros.bench.household.scans import read_scans
from i2a_ros.bench.household.tasks import KINDS, draw
from i2a_ros.core.errors import BadInput
from i2a_ros.sim.scene import load_scene

NAMES = ["orange", "orange cup", "lemon", "lime", "eraser", "soap", "brick", "sponge", "crate"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Boxes in place of scans. The crate is too wide for the fingers and too heavy for the cup."""
    folder, index = tmp_path_factory.mktemp("scans"), {}
    for number, name in enumerate(NAMES):
        (own := folder / f"{number:03}_{name.replace(' ', '_')}").mkdir()
        trimesh.creation.box([0.09 if name == "crate" else 0.04] * 3).export(own / "model.stl")
        index[own.name] = {"groups": ["fruit"] * (name in ("orange", "lemon", "lime")), "mass": 0.05}
    index["008_crate"]["mass"] = 0.5
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8-sig")
    return folder


@pytest.mark.parametrize("kind", KINDS)
def test_an_episode_is_seeded_unambiguous_and_within_its_tool_s_reach(kind, folder):
    scans = read_scans(folder)
    assert [scan.name for scan in scans.values()] == NAMES
    for seed in range(8):
        trial = draw(Job(kind, seed), folder)
        (goal,), names = trial.goals, [scans[item.name].name for item in trial.scene.objects[1:]]
        wanted = [scans[key].name for want in goal.wants for key in want.names]
        assert trial == draw(Job(kind, seed), folder) and trial.arm == ("ur5e", "fr3")[seed % 2]
        assert 5 <= len(names) <= 8 and not {"orange", "orange cup"} <= set(names) and "crate" not in wanted
        if kind == "group":
            assert set(wanted) == set(names) & {"orange", "lemon", "lime"} and "all the fruit " in goal.instruction
        elif kind != "click":
            said = goal.instruction.removeprefix("Put the ").rsplit(" ", 3)[0]
            assert [name for name in names if said in name] == wanted


def test_another_profile_gets_tables_in_its_workspace_and_objects_for_its_tool(folder, tmp_path):
    path = str(profile_file(tmp_path, "fr3", workspace={"y": [-0.5, 0.1]}, tool={"max_opening": 0.11}))
    trials = [draw(Job("click", seed), folder, [path]) for seed in range(2)]
    assert all(
        trial.arm == path and item.footprint.bounds[3] <= 0.1 for trial in trials for item in trial.scene.objects
    )
    crate = read_scans(folder)["008_crate"].item()
    assert can_hold(path, crate) and not can_hold("fr3", crate)


def test_the_rule_on_real_scans(scans):
    def arms(key):
        return [arm for arm in ("ur5e", "fr3") if can_hold(arm, read_scans(scans)[key].item())]

    assert list(map(arms, ["banana", "j_cups", "hammer", "wood_block"])) == [["ur5e", "fr3"], ["ur5e"], ["fr3"], []]


def test_a_folder_that_cannot_be_used_says_why(tmp_path):
    with pytest.raises(BadInput, match="holds no scans"):
        read_scans(tmp_path)
    for text, cause in [("{", "not JSON"), ('{"pear": {}}', "no mesh for it")]:
        (tmp_path / "index.json").write_text(text)
        with pytest.raises(BadInput, match=cause):
            read_scans(tmp_path)


@pytest.mark.slow
def test_the_command_scores_keeps_its_failures_and_resumes(folder, tmp_path):
    (settings := tmp_path / "settings.yaml").write_text(yaml.safe_dump(WITHOUT_MODELS))
    command = (
        "bench",
        "household",
        "--path",
        folder,
        "--seeds",
        "0:1",
        "--config",
        settings,
        "--out",
        tmp_path / "run",
    )
    code, first = i2a_json(*command, "--kind", "click,name")
    click, name = first["episodes"]  # no model can name a grey box
    assert (code, click["success"], name["success"], first["scores"]["all"]["done"]["count"]) == (0, True, False, 1)
    record = Path(first["folder"], name["report"])
    assert first["causes"] == {name["cause"]: ["name-0"]} and record.is_file()
    assert load_scene(record.parent / "scene.yaml") == draw(Job("name", 0), folder).scene
    assert i2a_json(*command, "--kind", "name")[1]["episodes"] == [name]
