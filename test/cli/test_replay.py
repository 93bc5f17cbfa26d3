import json
import shutil
from pathlib import Path

from support.cli import i2a_json

from i2a_ros.runtime.records.report import write_report
from i2a_ros.runtime.records.schema import load_record

# Written by the release that brought format 1. Every later release must open it, so it is never made again.
RECORD = Path(__file__).parents[1] / "fixtures" / "record-1"


def within(stored, loaded):
    if isinstance(stored, dict):
        return all(key in loaded and within(value, loaded[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(loaded) and all(map(within, stored, loaded))
    return stored == loaded


def test_a_record_of_format_1_opens_whole(tmp_path):
    record = load_record(RECORD)
    assert within(json.loads((RECORD / "record.json").read_text()), record.model_dump(mode="json"))
    assert [look.frame(RECORD).main.depth.shape for look in record.looks] == [(300, 400)] * 2
    assert record.request(RECORD).pictures["this"].views[0].rgb.shape == (96, 96, 3)
    assert "red block" in write_report(record, shutil.copytree(RECORD, tmp_path / "copy")).read_text()


def test_a_record_of_format_1_replays():
    code, replay = i2a_json("replay", RECORD)
    assert (code, replay["differences"], replay["replayed"]["status"]) == (0, [], "succeeded")


def test_a_replay_shows_what_other_settings_see(tmp_path):
    (tmp_path / "coarse.yaml").write_text("perception: {min_size: 0.1}")
    code, replay = i2a_json("replay", RECORD, "--config", tmp_path / "coarse.yaml")
    assert code == 1
    assert "At the start, the red block is no longer found." in replay["differences"]
    assert replay["replayed"]["motions"] == 0


def test_a_folder_of_records_is_summed_up(tmp_path):
    for name in ("a", "deeper/b", "damaged", "own"):
        shutil.copytree(RECORD, tmp_path / name)
    (tmp_path / "damaged" / "record.json").write_text("{")
    own = tmp_path / "own" / "record.json"
    own.write_text(json.dumps({**json.loads(own.read_text()), "program": 'shelve(find("block"))'}))
    (tmp_path / "coarse.yaml").write_text("perception: {min_size: 0.1}")
    code, summary = i2a_json("replay", tmp_path, "--config", tmp_path / "coarse.yaml")
    assert (code, summary["same"], summary["changed"], len(summary["skipped"])) == (1, 0, 2, 2)
    assert "uses the skill 'shelve'" in summary["skipped"][str(own.parent)]
    assert summary["statuses"] == {"succeeded to refused": 2}
