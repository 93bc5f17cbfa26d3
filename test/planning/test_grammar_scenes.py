"""Instructions that need a table of their own, or are judged by more than their moves."""

from dataclasses import replace

import pytest
from support.briefs import OBJECTS, Table, brief
from support.told import moves, told
from support.toy import block, tray

from i2a_ros.core.errors import BadInput, NotUnderstood
from i2a_ros.planning.grammar.planner import GrammarPlanner


def test_a_refusal_says_how_to_turn_on_an_llm():
    with pytest.raises(NotUnderstood, match=r"'Juggle'.*OPENAI_BASE_URL"):
        GrammarPlanner().write(brief("Juggle the blocks"))


def test_a_name_without_a_picture_is_named():
    with pytest.raises(BadInput, match=r"\{gaol\}.*'goal'"):
        GrammarPlanner().write(brief("Match {gaol}", pictures={"goal": None}))


def test_two_that_fit_are_ambiguous():
    result = Table(GrammarPlanner()).tell("Put the red thing in the bowl")
    assert (result.status, {candidate.id for candidate in result.candidates}) == ("ambiguous", {1, 5})


@pytest.mark.parametrize(
    "text",
    ["Swap the star and the heart", "Switch the star with the heart", "Make the star and the heart trade places"],
)
def test_swap(text):
    after = told(text).objects
    assert (after[4].position, after[5].position) == (OBJECTS["heart"].position, OBJECTS["star"].position)


@pytest.mark.parametrize(
    ("words", "axis", "sign"), [("left of", 1, -1), ("to the right of", 1, 1), ("behind", 0, -1), ("in front of", 0, 1)]
)
def test_beside(words, axis, sign):
    after = told(f"Put the star {words} the blue block").objects
    assert 0.04 < sign * (after[4].position[axis] - after[2].position[axis]) < 0.1


def test_a_count_is_kept_and_another_is_another():
    assert len(set(moves(told("Put two blocks in the tray")))) == 2
    assert (
        len({move.split(">")[0] for move in moves(told("Put a block in the tray and another block in the bowl"))}) == 2
    )


def test_the_goal_of_one_step_does_not_change_what_the_next_means():
    table = told("Put the blocks on the left in the tray and the blocks on the right in the bowl")
    assert list(moves(table)) == ["red>tray", "green>bowl"]


RED_IN_TRAY = OBJECTS | {"red": block(1, "red", 0.65, 0.2, z=0.005, support=7)}


@pytest.mark.parametrize(
    "text", ["Take the red block out of the tray", "Empty the tray", "Remove everything from the tray"]
)
def test_taking_out_sets_it_on_the_table(text):
    assert [(skill.source.id, skill.onto) for skill in told(text, RED_IN_TRAY).done] == [(1, 0)]


@pytest.mark.parametrize(
    "text",
    [
        "Take the block out of the tray and put it in the bowl",
        "Move the block from the tray to the bowl",
        "Empty the tray into the bowl",
        "Put the block on the tray in the bowl",
    ],
)
def test_from_one_container_to_another(text):
    assert list(moves(told(text, RED_IN_TRAY))) == ["red>bowl"]


def test_the_scene_settles_two_readings_or_neither_is_done():
    text = "Put the star on the block in the tray, then rotate it 10 degrees"
    assert list(moves(told(text, RED_IN_TRAY))) == ["star>red", "star@10"]
    on_blue = {"star": replace(OBJECTS["star"].moved((0.35, 0.0, 0.06)), support=2)}
    assert list(moves(told(text, OBJECTS | on_blue))) == ["star>tray", "star@10"]
    result = Table(GrammarPlanner(), RED_IN_TRAY | on_blue).tell(text)
    assert (result.status, result.motions) == ("refused", 0)
    assert "more than one way" in result.message


def test_all_includes_what_a_pile_hid():
    pile = {"low": block(1, "red", 0.4, 0.0), "high": block(2, "blue", 0.4, 0.0, z=0.04)}
    assert list(moves(told("Clear all the blocks into the bin", pile))) == ["high>bin", "low>bin"]


@pytest.mark.parametrize(
    "text", ["Make the table look like {goal}", "Rearrange to this {goal}.", "Arrange the objects as shown in {goal}"]
)
def test_a_goal_picture(text):
    pictured = [replace(OBJECTS["star"].moved((0.5, 0.1, 0.01)), id=20, picture="goal")]
    assert list(moves(told(text, pictured=pictured))) == ["star:0.50,0.10"]


def test_a_tray_is_filled_where_it_stands():
    pictured = [
        replace(tray(20, "red", 0.4, 0.0, size=0.2), picture="goal"),
        block(21, "red", 0.44, 0.0, z=0.005, support=20, picture="goal"),
    ]
    assert told("Fill the tray as in {goal}", pictured=pictured).objects[1].position == pytest.approx((0.69, 0.2))


def test_a_sweep_passes_on_what_to_avoid():
    program = GrammarPlanner().write(brief("Sweep two stars into the frame without touching the red bar"))
    assert "push(each, frame, avoid=[red_bar])" in program


def test_a_place_may_have_a_long_name():
    assert 'place("drop_off 2")' in GrammarPlanner().write(brief("Take the star to drop off 2", places=["drop_off 2"]))
