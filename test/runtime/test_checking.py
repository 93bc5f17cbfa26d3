from dataclasses import replace

import pytest
from support.toy import Toy, block, flat, missed, tray

from i2a_ros.core.objects import Cavity
from i2a_ros.skills import space

PUT = 'pick_place(find("red block"), find("tray"))'
AWAY = 'pick_place(find("red block"), place("bin"))'


def table(*more, **options):
    return Toy(block(1, "red", 0.4, -0.2), tray(3, "green", 0.4, 0.2), *more, **options)


def shoving(key, *at):
    def mishap(toy, skill, outcome):
        toy.objects[key] = space.at(toy.objects[key], at)
        return outcome

    return mishap


def test_a_bystander_that_moves_beside_the_way_fails_the_run_and_is_named():
    result = table(block(2, "blue", 0.45, 0), mishaps=[shoving(2, 0.47, 0)]).run(PUT)
    assert (result.status, result.motions) == ("failed", 1)
    assert "the blue block has moved by 20 mm" in result.message


def test_a_change_far_from_the_way_is_a_notice():
    result = table(block(2, "blue", 0.7, 0), mishaps=[shoving(2, 0.7, 0.1)]).run(PUT)
    assert (result.status, result.notices) == (
        "succeeded",
        ("While the arm moved, the blue block has moved by 100 mm.",),
    )


def test_what_settles_in_the_destination_is_no_fault_but_a_shoved_destination_is():
    inside = block(2, "blue", 0.44, 0.24, z=0.005, support=3)
    assert table(inside, mishaps=[shoving(2, 0.445, 0.16)]).run(PUT).status == "succeeded"
    assert "the green tray has moved" in table(mishaps=[shoving(3, 0.42, 0.2)]).run(PUT).message


@pytest.mark.parametrize("key", [1, 2, 3])
def test_a_lost_mask_is_no_change_while_the_pixels_stay(key):
    def unmask(toy, skill, outcome):
        toy.unmasked = [key]
        return outcome

    toy = table(block(2, "blue", 0.45, 0), mishaps=[unmask])
    result = toy.run(f"{PUT}\npick_place(find('blue'), find('tray'))")
    assert (result.status, result.motions, result.notices) == ("succeeded", 2, ())


def test_an_object_that_comes_back_under_a_new_id_is_still_the_one():
    def tumble(toy, skill, outcome):
        del toy.objects[1]
        return replace(outcome, id=9)

    toy = table(mishaps=[tumble])
    result = toy.run('a = find("red block")\npick_place(a, find("tray"))\npick_place(a, (0.6, 0))')
    assert (result.status, [skill.source.id for skill in toy.done]) == ("succeeded", [1, 9])


def test_obstacles_reach_the_arm_bar_a_spot_and_are_checked():
    def topple(toy, skill, outcome):
        toy.obstacles = []
        return outcome

    toy = table(mishaps=[topple])
    toy.obstacles = [block(-1, "", 0.45, 0, 0.02, 0.2, name="unrecognised thing")]
    assert "unrecognised thing is in the way" in toy.run('pick_place(find("red"), (0.45, 0))').message
    result = toy.run(PUT)
    assert (result.status, "unrecognised thing at (0.45, 0.00) is no longer" in result.message) == ("failed", True)
    assert -1 in [obj.id for obj in toy.scenes[0]]


def test_retries_are_numbered():
    toy = table(mishaps=[missed, missed])
    assert toy.run(PUT).message == "The camera confirmed the move, after 2 retries."
    assert [skill.attempt for skill in toy.done] == [0, 1, 2]


def test_when_the_tool_held_something_that_went_out_of_view_there_is_no_retry():
    toy = table(mishaps=[missed])
    toy.held = True
    assert (toy.run(AWAY).status, len(toy.done)) == ("failed", 1)


@pytest.mark.parametrize(("held", "said"), [(True, "The tool held it until"), (False, "gave no signal")])
def test_of_a_place_out_of_view_the_message_says_what_is_known(held, said):
    toy = table()
    toy.held = held
    result = toy.run(AWAY)
    assert result.status == "succeeded" and "confirmed" not in result.message
    assert "the red block has left the table" in result.message and said in result.message


def test_what_should_show_on_a_heap_in_a_deep_bowl_is_not_taken_to_be_hidden():
    bowl, inside = tray(3, "green", 0.5, 0, height=0.06), block(2, "blue", 0.5, 0.04, z=0.005, support=3)
    toy = Toy(block(1, "red", 0.4, -0.2), bowl, inside, mishaps=[lambda toy, skill, outcome: outcome.moved((2, 2, 0))])
    result = toy.run(PUT)
    assert (result.status, "nowhere in view" in result.message) == ("failed", True)


def test_a_move_within_the_tolerance_must_still_be_made():
    toy = table(mishaps=[missed] * 9)
    assert "has not moved" in toy.run('pick_place(find("red"), (0.405, -0.2))').message


def test_an_object_on_the_rim_is_not_inside():
    toy = table(mishaps=[lambda toy, skill, outcome: skill.source.moved((0.4, 0.258, 0.04))], retries=0)
    assert "lies across the rim of the green tray" in toy.run(PUT).message


def test_parts_take_the_smallest_free_pockets_that_fit():
    small, large = tray(0, "", 0.36, 0.2, 0.056), tray(0, "", 0.435, 0.2, 0.08)
    divided = replace(
        tray(3, "green", 0.4, 0.2, 0.2), cavities=tuple(Cavity(one.opening, 0.005) for one in (large, small))
    )
    toy = Toy(
        *(block(key, "red", 0.6, key / 10 - 0.7, 0.03) for key in (4, 5)), block(6, "blue", 0.6, 0, 0.05), divided
    )
    assert toy.run('for b in find_all("red"):\n    pick_place(b, find("tray"))').status == "succeeded"
    assert [toy.objects[key].center for key in (4, 5)] == [pytest.approx((x, 0.2, 0.02)) for x in (0.36, 0.435)]
    assert "no free pocket" in toy.run('pick_place(find("blue"), find("tray"))').message


def test_a_push_is_refused_off_another_object_and_under_one():
    toy = Toy(block(1, "red", 0.4, 0, 0.05), flat(block(2, "blue", 0.4, 0, z=0.05, support=1)))
    assert "stands on the red block" in toy.run('push(find("blue"), (0.4, 0.1))').message
    assert "blue block is on the red block" in toy.run('push(find("red"), (0.4, 0.1))').message


def test_what_is_out_of_reach_is_not_left_out_in_silence():
    toy = table()
    toy.obstacles = [block(-1, "red", 0.5, 0.43)]
    result = toy.run('answer(len(find_all("block")))')
    assert (result.answer, "(0.50, 0.43) that is out of reach" in result.notices[0]) == ("1", True)
