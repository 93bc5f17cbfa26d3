import gc
import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from support.looking import Watcher, item

from i2a_ros.core.errors import NotFound
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.core.objects import Query
from i2a_ros.perception.tracking.memory import Memory

both_cameras = pytest.mark.parametrize("sim", [{"depth": True}, {"depth": False}], ids=["depth", "colour only"])


def carried(obj, x, y, bottom=0.0, support=0):
    return replace(obj.moved((x, y, bottom + obj.height / 2)), support=support)


@both_cameras
def test_ids_follow_objects_that_swap_places(sim):
    table = Watcher(item("red block", 0.4, -0.2), item("red star", 0.6, 0.2), sim=sim)
    before = {obj.shape: obj.id for obj in table.objects}
    after = table.look(item("red block", 0.6, 0.2), item("red star", 0.4, -0.2))
    assert {obj.shape: obj.id for obj in after} == before


def test_the_expected_places_say_which_twin_is_which_but_move_nothing():
    left, right = item("red block", 0.4, -0.2), item("red block", 0.4, 0.2)
    table = Watcher(left, right)
    a, b = table.of(left), table.of(right)
    now = item("red block", 0.6, 0.2), item("red block", 0.6, -0.2)
    table.look(*now, expected=[carried(a, 0.606, 0.2), carried(b, 0.6, -0.2)])
    assert [table.of(thing).id for thing in now] == [a.id, b.id]
    assert planar_distance(table.of(now[0]).center, now[0].at) < 0.001


def test_a_twin_that_stayed_keeps_its_id_when_the_other_did_not_arrive():
    one, other = item("red block", 0.4, -0.2), item("red block", 0.5, 0.0)
    table = Watcher(one, other)
    a, b = table.of(one), table.of(other)
    table.look(one, other, expected=[carried(a, 0.5, 0.06), b])
    assert (table.of(one).id, table.of(other).id) == (a.id, b.id)


@both_cameras
@pytest.mark.parametrize("color", ["red", "blue"])
@pytest.mark.parametrize("spot", [(0.5, 0.0), (0.38, 0.27)], ids=["under the camera", "with walls in view"])
def test_a_stack_and_its_undoing(sim, color, spot):
    base, loose = item(f"{color} block", *spot, name="base"), item("red block", 0.6, -0.2)
    table = Watcher(base, loose, sim=sim)
    low, high = table.of(base), table.of(loose)
    expected = [low, carried(high, *spot, low.top, low.id)]
    for _ in range(2):
        seen = {obj.id: obj for obj in table.look(base, item("red block", *spot, on="base"), expected=expected)}
        assert set(seen) <= {low.id, high.id}
        assert seen[high.id].support == low.id
        assert seen[high.id].bottom == pytest.approx(low.top, abs=0.002)
        assert all(planar_distance(obj.center, spot) < (0.002 if sim["depth"] else 0.006) for obj in seen.values())
        assert all(obj.shape == "block" for obj in seen.values())
    table.look(base, loose, expected=[low, high])
    assert (table.of(base).id, table.of(loose).id) == (low.id, high.id)
    assert table.of(loose).bottom == pytest.approx(0, abs=0.002)


@both_cameras
@pytest.mark.parametrize("shape", ["star", "ring", "heart", "bowl"])
def test_a_partly_covered_object_keeps_its_shape_and_centre(sim, shape):
    base, cover = item(f"green {shape}", 0.42, 0.2, name="base", yaw=20, size=0.09), item("red block", 0.6, -0.2)
    table = Watcher(base, cover, sim=sim)
    low, high = table.of(base), table.of(cover)
    expected = [low, carried(high, 0.43, 0.21, low.top, low.id)]
    table.look(base, item("red block", 0.43, 0.21, on="base"), expected=expected)
    now = table.of(base)
    assert (now.id, now.shape, len(table.objects)) == (low.id, shape, 2)
    assert planar_distance(now.center, base.at) < 0.002
    assert table.of(cover).support == low.id


def test_a_container_that_was_moved_with_its_load_is_seen_where_it_is():
    table = Watcher(item("blue tray", 0.5, 0.1), item("red block", 0.5, -0.2))
    tray = item("blue tray", 0.512, 0.09, yaw=8)
    before = table.of(tray)
    table.look(tray, item("red block", 0.5, 0.12), expected=table.objects)
    assert planar_distance(table.of(tray).center, tray.at) < 0.001
    assert wrapped(table.of(tray).yaw - before.yaw, 4) == pytest.approx(math.radians(8), abs=0.02)


def test_yaw_turns_with_the_object():
    table = Watcher(item("yellow heart", yaw=10), item("blue cylinder", 0.4, 0.2, size=0.06, pattern="striped"))
    before = {obj.id: obj.yaw for obj in table.objects}
    table.look(item("yellow heart", yaw=140), item("blue cylinder", 0.4, 0.2, size=0.06, pattern="striped", yaw=130))
    for obj in table.objects:
        assert obj.symmetry in (1, 2)
        assert abs(wrapped(obj.yaw - before[obj.id] - math.radians(130), obj.symmetry)) < math.radians(2)


def test_another_object_in_the_same_place_gets_another_id():
    table = Watcher(item("red block"))
    first = table.ids
    table.look(item("orange block"))
    second = table.ids
    table.look(item("red block"))
    assert first != second
    assert table.ids == first


def test_memory_is_bounded_and_keeps_what_is_in_use():
    table, memory = Watcher(item("red block")), Memory()
    sighting = table.perceiver._memory[table.ids[0]]
    for _ in range(10 * MAX_OBJECTS):
        memory.keep(sighting.having(id=memory.new_id()))
        assert memory[1].obj.id == 1
    assert len(memory.on_table()) == 3 * MAX_OBJECTS
    with pytest.raises(NotFound, match="Look again"):
        memory[2]


def test_what_is_gone_is_forgotten_after_some_runs_and_what_is_buried_is_not():
    table = Watcher(item("red block", 0.4, 0.1), item("blue star", 0.6, -0.1))
    buried, gone = (table.of(item(words)) for words in ("red block", "blue star"))
    table.look()
    for _ in range(5):
        table.perceiver.forget()
        table.perceiver.look([buried])
    assert table.perceiver.find(Query("red"), [buried.id]).best == (buried.id,)
    with pytest.raises(NotFound, match="Look again"):
        table.perceiver.find(Query("blue"), [gone.id])


def test_an_object_that_stays_does_not_keep_its_first_frame_alive():
    still = item("red block", 0.4, 0.1)
    table = Watcher(still)
    table.look(still, item("blue star", 0.6, -0.1))
    second = weakref.ref(table.frame.main.rgb)
    for x in (0.35, 0.7):
        table.look(still, item("blue star", 0.6, -0.1), item("green ring", x, 0.3))
    gc.collect()
    assert second() is None


def test_a_thing_that_falls_over_where_it_is_put_keeps_its_id_and_has_its_new_height():
    tray, standing = item("green tray", 0.55, 0.2, size=0.2), item("red block", 0.4, -0.2, size=0.04, height=0.1)
    table = Watcher(tray, standing)
    box, holder = table.of(standing), table.of(tray)
    lying = item("red block", 0.56, 0.21, size=0.04, length=0.1, height=0.04, yaw=30, on=tray.name)
    table.look(tray, lying, expected=[holder, carried(box, *tray.at, holder.floor, holder.id)])
    now = table.of(lying)
    assert (now.id, now.support) == (box.id, holder.id)
    assert now.height == pytest.approx(0.04, abs=0.002)


@pytest.mark.parametrize("other", ["blue block", "red cylinder"])
def test_what_arrives_in_the_place_of_the_object_that_was_sent_is_not_taken_for_it(other):
    bowl, red = item("green bowl", 0.55, 0.22), item("red block", 0.4, -0.2)
    table = Watcher(bowl, red, item(other, 0.4, 0.0))
    known = {obj.label: obj for obj in table.objects}
    sent = carried(known["red block"], *bowl.at, known["green bowl"].floor, known["green bowl"].id)
    table.look(bowl, item(other, *bowl.at, on=bowl.name), expected=[known["green bowl"], known[other], sent])
    assert {obj.label: obj.id for obj in table.objects} == {label: known[label].id for label in ("green bowl", other)}


def test_pieces_of_a_known_object_and_of_one_just_set_down_are_joined(monkeypatch):
    tray, bar = item("green tray", 0.55, 0.2, size=0.2), item("red block", 0.4, -0.2, size=0.04, length=0.1)
    table = Watcher(tray, bar)
    holder, part = table.of(tray), table.of(bar)
    segment = table.perceiver._segmentation.segment

    def cut_in_two(*given, **options):
        found = segment(*given, **options)
        rows = np.arange(480)[:, None]
        upper = [rows < np.median(np.nonzero(mask)[0]) for mask in found.masks]
        return replace(found, masks=[m & side for m, up in zip(found.masks, upper, strict=True) for side in (up, ~up)])

    monkeypatch.setattr(table.perceiver._segmentation, "segment", cut_in_two)
    sent = carried(part, *tray.at, holder.floor, holder.id)
    seen = table.look(tray, item("red block", 0.55, 0.21, size=0.04, length=0.1, on=tray.name), expected=[holder, sent])
    assert {obj.id: obj.support for obj in seen} == {holder.id: 0, part.id: holder.id}
    assert table.of(bar).length == pytest.approx(0.1, abs=0.003)
