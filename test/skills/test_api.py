import math
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString
from support.toy import VIEW, Toy, block, flat, tray

from i2a_ros.core.frames import Picture
from i2a_ros.skills import space

GOAL = {"pictures": {"goal": Picture("goal", (VIEW,))}}


def three(**options):
    blocks = block(1, "red", 0.4, -0.2, 0.03), block(2, "blue", 0.6, 0, 0.04), block(3, "pink", 0.4, 0.2, 0.05)
    return Toy(*blocks, **options)


def pictured(obj, key, **more):
    return replace(obj, id=key, picture="goal", **more)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ('most(observe(), "left")', 1),
        ('most(observe(), "south")', 2),
        ('most(observe(), "size")', 3),
        ('least(observe(), "height")', 1),
        ('ranked(observe(), "size")[1]', 2),
        ('nearest(observe(), find("red"))', 2),
        ("farthest(observe(), (0.3, -0.3))", 3),
        ('only(related("right", find("blue")))', 3),
        ('related("right", find("red"))[0]', 3),
        ('only([o for o in observe() if o.color == "pink"])', 3),
    ],
)
def test_a_reference_picks_its_object(reference, expected):
    toy = three()
    assert toy.run(f"pick_place({reference}, (0.7, 0.3))").status == "succeeded"
    assert toy.done[0].source.id == expected


def test_a_tie_is_ambiguous():
    result = three().run('pick_place(most(observe(), "north"), (0.7, 0.3))')
    assert (result.status, [candidate.id for candidate in result.candidates]) == ("ambiguous", [1, 3])


@pytest.mark.parametrize(
    ("side", "axis", "sign"), [("left", 1, -1), ("right", 1, 1), ("north", 0, -1), ("south", 0, 1)]
)
def test_a_free_spot_is_close_by_on_the_named_side(side, axis, sign):
    toy = three()
    toy.run(f'a = find("red")\npick_place(a, free_spot(a, find("blue"), "{side}"))')
    red, blue = toy.objects[1], toy.objects[2]
    assert sign * (red.center[axis] - blue.center[axis]) == pytest.approx(0.05, abs=0.002)
    assert red.center[1 - axis] == pytest.approx(blue.center[1 - axis], abs=0.002)


def test_objects_sent_to_one_container_lie_apart_on_its_floor():
    toy = Toy(*(block(key, "red", 0.3, -0.3 + 0.08 * key) for key in range(1, 6)), tray(9, "green", 0.6, 0))
    assert toy.run('for b in find_all("block"):\n    pick_place(b, find("tray"))').motions == 5
    blocks = [toy.objects[key] for key in range(1, 6)]
    assert all(space.opening(toy.objects[9]).contains(space.footprint(obj)) for obj in blocks)
    assert [obj.bottom for obj in blocks] == pytest.approx([0.005] * 5)
    assert min(space.gap(a, b) for a, b in combinations(blocks, 2)) > 0.005


def test_what_does_not_fit_is_refused():
    toy = Toy(block(1, "red", 0.4, 0, 0.1), tray(2, "green", 0.6, 0, 0.08))
    assert "does not fit" in toy.run('pick_place(find("block"), find("tray"))').message


def test_an_offset_is_from_the_target_and_a_turn_is_clockwise():
    toy = Toy(block(1, "red", 0.4, 0), tray(2, "green", 0.6, 0))
    toy.run('pick_place(find("block"), find("tray"), turn=30, offset=(0.03, -0.02))')
    assert (*toy.objects[1].center, toy.objects[1].yaw) == pytest.approx((0.63, -0.02, 0.025, -math.pi / 6))


def test_a_position_that_grazes_another_object_is_refused():
    assert "blue block is in the way" in three().run('pick_place(find("red"), (0.6, 0.03))').message


def test_what_a_container_stands_on_is_not_in_the_way_of_its_load():
    raised = replace(tray(2, "green", 0.6, 0).moved((0.6, 0, 0.03)), support=3)
    toy = Toy(block(1, "red", 0.4, 0), raised, block(3, "blue", 0.6, 0.09, 0.16, 0.02))
    assert toy.run('pick_place(find("red"), find("tray"))').status == "succeeded"
    assert toy.objects[1].center == pytest.approx((0.6, 0, 0.045))


def test_objects_pile_up_at_a_low_place_and_fall_from_a_high_one():
    for name, undersides in (("shelf", [0, 0.03, 0.07]), ("bin", [0.15] * 3)):
        toy = Toy(*map(flat, three().objects.values()))
        toy.run(f'for b in observe():\n    pick_place(b, place("{name}"))')
        assert [skill.outcome.bottom for skill in toy.done] == pytest.approx(undersides)


def test_a_push_goes_round_what_it_must_avoid():
    line = block(2, "red", 0.5, 0, 0.08, height=0.0, shape="line")
    toy = Toy(block(1, "blue", 0.5, -0.2), line, block(3, "green", 0.5, 0.25, 0.16, height=0.0, shape="zone"))
    assert toy.run('push(find("block"), find("zone"), avoid=[find("line")])').status == "succeeded"
    assert space.footprint(toy.objects[3]).contains(space.footprint(toy.objects[1]))
    assert min(LineString([s.source.position, s.to]).distance(space.footprint(line)) for s in toy.done) > 0.02


def test_arrange_undoes_a_tower_and_its_turns():
    toy = three()
    start = dict(toy.objects)
    program = (
        'before = observe()\npick_place(find("blue"), find("pink"), turn=100)\npick_place(find("red"), find("blue"))'
    )
    assert toy.run(f"{program}\narrange(before)").motions == 4
    for key, obj in toy.objects.items():
        assert (*obj.center, obj.yaw) == pytest.approx((*start[key].center, 0))


@settings(max_examples=12)
@given(st.permutations([(0.4, -0.2), (0.6, 0), (0.4, 0.2), (0.6, 0.3)]), st.integers(1, 3))
def test_arrange_reaches_any_goal_by_clearing_the_way(spots, count):
    goal = [
        pictured(space.at(obj, spot), obj.id + 10) for obj, spot in zip(three().objects.values(), spots, strict=False)
    ]
    toy = three(pictured=goal[:count])
    result = toy.run('arrange(objects_in(picture("goal")))', **GOAL)
    assert result.status == "succeeded" and result.motions <= 4
    assert [toy.objects[key + 1].position for key in range(count)] == spots[:count]
    assert min(space.gap(a, b) for a, b in combinations(toy.objects.values(), 2)) > 0


KIT = 'goal = objects_in(picture("goal"))\narrange(goal, relative_to=find("tray", goal))'


def kit():
    parts = [pictured(block(0, "red", 0.5, y), key, support=10) for key, y in ((11, -0.04), (12, 0.04))]
    return [pictured(tray(0, "green", 0.5, 0), 10), *parts]


def test_a_kit_follows_its_tray():
    turned = tray(3, "green", 0.6, 0.2).moved((0.6, 0.2, 0.01), math.pi / 6)
    toy = Toy(block(1, "red", 0.3, 0), block(2, "red", 0.3, 0.1), turned, pictured=kit())
    assert toy.run(KIT, **GOAL).motions == 2
    assert (*toy.objects[2].center, toy.objects[2].yaw) == pytest.approx((0.58, 0.2346, 0.025, math.pi / 6), abs=1e-3)


def test_a_kit_s_missing_parts_are_named():
    result = Toy(tray(3, "green", 0.6, 0.2), pictured=kit()).run(KIT, **GOAL)
    assert (result.status, result.message) == ("refused", "Missing from the table: 2 x red block.")


def test_what_fits_only_when_squared_up_is_turned_and_can_be_turned_back():
    spots = [(0.35, -0.3), (0.45, -0.3), (0.55, -0.3), (0.65, -0.3)]
    blocks = [block(k, "red", *at).moved((*at, 0.02), 0.2 * k) for k, at in enumerate(spots, 1)]
    fill = "before = find_all('block')\nfor b in before:\n    pick_place(b, find('tray'))\n"
    toy = Toy(*blocks, tray(9, "blue", 0.5, 0.2, size=0.105))
    assert toy.run(fill).status == "succeeded"
    assert [toy.objects[b.id].bottom for b in blocks] == pytest.approx([0.005] * 4)

    toy = Toy(*blocks, tray(9, "blue", 0.5, 0.2, size=0.105))
    assert toy.run(fill + "arrange(before)").status == "succeeded"
    assert [toy.objects[b.id].yaw for b in blocks] == pytest.approx([b.yaw for b in blocks])


@pytest.mark.parametrize(("count", "status"), [(3, "succeeded"), (4, "refused")])
def test_a_full_container_takes_a_low_heap_and_no_tower(count, status):
    blocks = [block(k, "red", 0.25 + 0.1 * k, -0.3) for k in range(1, count + 1)]
    toy = Toy(*blocks, tray(9, "blue", 0.5, 0.2, size=0.07))
    assert toy.run("for b in find_all('block'):\n    pick_place(b, find('tray'))").status == status
