from itertools import combinations

import pytest
from support.toy import Toy, block, flat, missed

from i2a_ros.core.errors import Fault, NotFound
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.places import PlaceMemory
from i2a_ros.runtime.records.schema import load_record
from i2a_ros.runtime.runner import Runner
from i2a_ros.skills import space

SHELVE = 'pick_place(find("red"), place("shelf"))'
VERSION_1 = """{"version": 1, "world": 0, "places": {"shelf": [{"label": "red block", "bottom": 0.0, "top": 0.04,
"outline": [[0.08, -0.62], [0.12, -0.62], [0.12, -0.58], [0.08, -0.58]], "width": 0.04,
"steady": true, "dropped": false}]}}"""


def started(path, world=0, **options):
    """A new process's runner, with one block to put away."""
    toy = Toy(flat(block(1, "red", 0.4, 0)), **options)
    toy.runner = Runner(toy, toy, None, Settings(), places=PlaceMemory(path, lambda: world))
    return toy


def shelved(toy):
    result = toy.run(SHELVE)
    assert result.status == "succeeded", result.message
    return toy.done[-1].outcome


@pytest.fixture
def path(tmp_path):
    return tmp_path / "places" / "cell.json"


def test_a_pile_outlives_a_restart_and_is_an_obstacle_until_it_is_emptied(path):
    assert shelved(started(path)).bottom == pytest.approx(0)
    toy = started(path)
    assert shelved(toy).bottom == pytest.approx(0.04)
    assert "red block left at shelf" in [obj.label for obj in toy.scenes[0]]
    with pytest.raises(NotFound, match="Did you mean 'shelf'"):
        toy.runner.emptied("shelve")
    assert "empty" in toy.runner.emptied("Shelf")
    assert shelved(started(path)).bottom == pytest.approx(0)


def test_a_program_can_say_that_a_place_is_empty_but_not_in_a_dry_run(path):
    shelved(toy := started(path))
    assert toy.run('emptied(place("shelf"))', dry_run=True).status == "succeeded" and path.exists()
    assert toy.run('emptied(place("shelf"))').status == "succeeded" and not path.exists()


def test_version_1_opens_but_not_on_a_new_simulated_table(tmp_path):
    (path := tmp_path / "cell.json").write_text(VERSION_1)
    assert PlaceMemory(path, lambda: 7).piles() == {}
    assert shelved(started(path)).bottom == pytest.approx(0.04)


def test_what_was_on_its_way_at_a_kill_is_kept_clear_of(path):
    def killed(toy, skill, outcome):
        raise Fault("Killed.")

    (first := started(path, mishaps=[killed])).run(SHELVE)
    placed = shelved(started(path))
    assert placed.bottom == pytest.approx(0) and space.gap(placed, first.done[0].outcome) > 0.02


def test_a_record_holds_what_lay_at_the_places(path, tmp_path):
    shelved(started(path))
    started(path).run(SHELVE, record=tmp_path / "record")
    assert [one.top for one in load_record(tmp_path / "record").left_at["shelf"]] == pytest.approx([0.04])


def test_a_miss_leaves_nothing_there(path):
    assert shelved(started(path, mishaps=[missed])).center == pytest.approx((0.1, -0.6, 0.02))
    assert len(PlaceMemory(path).piles()["shelf"]) == 1


def test_a_damaged_file_stops_the_arm_until_the_places_are_emptied(tmp_path):
    (path := tmp_path / "cell.json").write_text(VERSION_1[:50])
    toy = started(path)
    assert ("i2a emptied" in toy.run(SHELVE).message, toy.done) == (True, [])
    toy.runner.emptied()
    assert shelved(started(path)).bottom == pytest.approx(0)


def test_what_cannot_be_stacked_lies_side_by_side_until_the_place_is_full():
    toy, placed = Toy(), []
    for key in range(1, 30):
        toy.objects = {key: block(key, "red", 0.4, 0, 0.07)}
        if (result := toy.run(SHELVE)).status != "succeeded":
            break
        placed.append(toy.done[-1].outcome)
    assert (result.status, "is full" in result.message, len(placed) > 3) == ("refused", True, True)
    assert min(space.gap(a, b) for a, b in combinations(placed, 2)) > 0.02
