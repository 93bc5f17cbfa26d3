import json
from pathlib import Path

import pytest
from support.toy import Toy, block, tray

from i2a_ros.core.errors import BadInput
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.records.schema import load_record
from i2a_ros.runtime.runner import Runner

PUT = 'pick_place(find("block"), find("tray"))'


def table(**options):
    return Toy(block(1, "red", 0.4, -0.2), tray(2, "green", 0.6, 0.2), **options)


def test_a_record_holds_the_whole_run(tmp_path):
    result = table().run(PUT, record=tmp_path)
    record = load_record(tmp_path)
    assert (record.format, record.program, record.result.status) == (1, PUT, "succeeded")
    assert [look.after for look in record.looks] == [0, 1]
    assert record.looks[0].frame(tmp_path).main.depth.shape == (480, 640)
    assert [(choice.reference, choice.id) for choice in record.choices] == [("'block'", 1), ("'tray'", 2)]
    assert Path(result.report).parent == tmp_path


def test_a_death_in_mid_move_leaves_a_readable_record(tmp_path):
    def die(toy, skill, outcome):
        raise SystemExit

    with pytest.raises(SystemExit):
        table(mishaps=[die]).run(PUT, record=tmp_path)
    record = load_record(tmp_path)
    assert (record.result, record.program, record.motions[0].execution) == (None, PUT, None)


def test_text_stays_text_in_the_report(tmp_path):
    markup = "<script>alert(1)</script>"
    page = Path(table().run(f"refuse('{markup}')", record=tmp_path, instruction=markup).report).read_text()
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 4  # title, heading, message and program


def test_a_folder_in_use_is_not_overwritten(tmp_path):
    first, second = (table().run(PUT, record=tmp_path, instruction=text) for text in ("One.", "Two."))
    assert [load_record(Path(result.report).parent).instruction for result in (first, second)] == ["One.", "Two."]


def test_the_oldest_records_go_first_and_nothing_else_does(tmp_path):
    toy = table(records=tmp_path, records_megabytes=1)
    folders = [Path(toy.run("observe()", record=True).report).parent for _ in range(3)]
    kept = folders[0].rename(tmp_path / "keep this")
    for folder in (kept, folders[1], folders[2]):
        (folder / "padding").write_bytes(bytes(600_000))
    newest = Path(toy.run("observe()", record=True).report).parent
    assert set(tmp_path.iterdir()) == {kept, folders[2], newest}


def test_a_record_that_was_placed_in_the_store_is_never_pruned(tmp_path):
    toy = table(records=tmp_path, records_megabytes=1)
    toy.run("observe()", record=True)
    placed = Path(toy.run("observe()", record=tmp_path).report).parent
    (placed / "padding").write_bytes(bytes(2_000_000))
    toy.run("observe()", record=True)
    assert placed.parent == tmp_path and load_record(placed).result


def test_a_full_disk_costs_the_record_and_not_the_run(tmp_path):
    def fill_disk(toy, skill, outcome):
        for name in ("record.json.part", "report.html"):
            (tmp_path / name).symlink_to("/dev/full")
        return outcome

    result = table(mishaps=[fill_disk]).run(PUT, record=tmp_path)
    assert (result.status, result.report) == ("succeeded", "")
    assert "No space left" in result.notices[-1]
    assert load_record(tmp_path).program == PUT


@pytest.mark.parametrize(("change", "cause"), [({"format": 2}, "Upgrade"), ({"looks": [{}]}, "looks")])
def test_a_record_that_cannot_be_read_says_why(tmp_path, change, cause):
    table().run(PUT, record=tmp_path)
    index = tmp_path / "record.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | change))
    with pytest.raises(BadInput, match=cause):
        load_record(tmp_path)


def test_a_secret_in_the_server_s_address_is_not_recorded(tmp_path):
    toy = Toy(block(1, "red", 0.4, 0.0))
    settings = Settings(planning={"base_url": "http://me:hunter2@127.0.0.1:9/v1?key=hunter2"})
    Runner(toy, toy, None, settings).run(Request("", program="observe()"), record=tmp_path)
    assert load_record(tmp_path).settings == {"planning": {"base_url": "http://127.0.0.1:9/v1"}}
