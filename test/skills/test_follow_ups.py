"""Questions, and goals that refer to earlier ones."""

import math

import pytest
from support.toy import Toy, block, tray

PUT = 'pick_place(find("red"), find("tray"))'


def table(**runtime):
    return Toy(block(1, "red", 0.4, -0.2), block(2, "blue", 0.4, 0, 0.05), tray(3, "green", 0.6, 0.2), **runtime)


def moved(toy):
    return [skill.source.id for skill in toy.done]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ('len(find_all("block"))', "2"),
        ('bool(find_all("star"))', "no"),
        ('most(find_all("block"), "size")', "blue block"),
        ('find_all("block")', "red block, blue block"),
        ('related("in", find("tray"))', "nothing"),
        ('find("red").position', "(0.400, -0.200)"),
        ('find("red").height', "0.04"),
        ('find("red").name', "block"),
    ],
)
def test_an_answer_is_text_and_moves_nothing(value, text):
    toy = table()
    result = toy.run(f"answer({value})")
    assert (result.status, result.answer, toy.done) == ("succeeded", text, [])


def test_a_question_does_not_move_an_arm_that_is_in_the_way():
    toy = table()
    toy.resting = False
    assert toy.run("answer(len(observe()))").status == "refused" and not toy.resting
    assert toy.run("go_home()").status == "succeeded" and toy.resting


@pytest.mark.parametrize("name", ["it", "them", "answer", "candidates", "undo", "choose", "numbered"])
def test_a_program_may_use_a_skills_name_for_a_variable(name):
    program = f'{name} = find("red")\nfor {name} in [{name}]:\n    pick_place({name}, find("tray"))'
    assert table().run(program).status == "succeeded"


@pytest.mark.parametrize("back", ["put_back(it())", "undo()", 'put_back(find("red"))'])
def test_it_goes_back_as_it_lay(back):
    toy = table()
    toy.run('pick_place(find("red"), find("tray"), turn=30)')
    toy.run("answer(len(observe()), about=it())")
    assert toy.run(back).status == "succeeded"
    assert toy.objects[1].position == pytest.approx((0.4, -0.2)) and toy.objects[1].yaw == pytest.approx(0, abs=1e-6)


def test_undo_takes_a_tower_down_from_the_top():
    toy = table()
    toy.run('a = find("blue")\npick_place(a, (0.5, -0.1))\npick_place(find("red"), a)')
    assert toy.run("undo()").status == "succeeded" and moved(toy) == [2, 1, 1, 2]
    assert math.dist(toy.objects[2].center, (0.4, 0, 0.025)) < 1e-6


def test_nothing_is_put_back_onto_what_has_taken_its_place():
    toy = table()
    toy.run(f'{PUT}\npick_place(find("blue"), (0.4, -0.2))')
    result = toy.run('put_back(find("red"))')
    assert result.status == "refused" and "blue block is where" in result.message


def shoved(toy):
    toy.objects[1] = toy.objects[1].moved((0.3, 0.3, 0.02))


@pytest.mark.parametrize(
    ("between", "runtime"),
    [(shoved, {}), (lambda toy: toy.run('find("star")'), {}), (lambda toy: None, {"conversation_seconds": 0})],
)
def test_it_is_asked_about_once_it_is_in_doubt(between, runtime):
    toy = table(**runtime)
    toy.run(PUT)
    between(toy)
    assert toy.run("pick_place(it(), (0.5, -0.3))").status == "ambiguous" and moved(toy) == [1]


def test_a_dry_run_leaves_the_conversation_as_it_was():
    toy = table()
    toy.run(PUT)
    toy.run('pick_place(find("blue"), (0.5, -0.3))', dry_run=True)
    toy.run('pick_place(find("blue"), last_target())')
    assert toy.done[-1].onto == 3


def test_them_is_what_a_question_was_about():
    toy = table()
    toy.run('blocks = find_all("block")\nanswer(len(blocks), about=blocks)')
    assert toy.run("pick_place(it(), (0.5, 0))").status == "ambiguous"
    toy.run('answer(find_all("block"))')
    toy.run('for one in them():\n    pick_place(one, find("tray"))')
    assert sorted(moved(toy)) == [1, 2]


def test_each_reply_settles_one_question_and_the_goal_goes_on():
    toy = table()
    assert toy.run('pick_place(find("block"), find("block"))').status == "ambiguous"
    assert toy.run('choose(most(candidates(), "left"))').status == "ambiguous"
    assert toy.run('choose(find("blue", among=candidates()))').status == "succeeded"
    assert (moved(toy), toy.done[0].onto) == ([1], 2)
    assert toy.run('choose(find("blue"))').status == "refused"


def test_a_reply_must_be_one_of_the_candidates():
    toy = table()
    toy.run('pick_place(find("block"), (0.5, -0.3))')
    assert toy.run('choose(find("tray"))').status == "refused" and not toy.done


@pytest.mark.parametrize(("reply", "expected"), [("candidates()", [1, 2]), ("[]", [1])])
def test_all_asks_rather_than_leave_one_out(reply, expected):
    toy = table()
    toy.doubtful = {"red": (2,)}
    result = toy.run('for one in find_all("red"):\n    pick_place(one, find("tray"))')
    assert (result.status, [one.id for one in result.candidates]) == ("ambiguous", [2])
    assert toy.run(f"choose({reply})").status == "succeeded" and moved(toy) == expected


def test_doubtful_things_of_one_label_are_counted():
    toy = Toy(block(1, "blue", 0.4, -0.2), block(2, "blue", 0.4, 0), tray(3, "green", 0.6, 0.2))
    toy.doubtful = {"red": (1, 2, 3)}
    assert "takes in 2 x blue block or the green tray." in toy.run('answer(find_all("red"))').message
