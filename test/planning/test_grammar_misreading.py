"""No word that could matter is dropped: the moves are right, or there are none."""

import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.briefs import OBJECTS, Table, brief
from support.told import assert_does, moves, told
from support.toy import block

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.planning.grammar.planner import GrammarPlanner


def write(text):
    return GrammarPlanner().write(brief(text))


def write_or_refuse(text):
    try:
        return write(text)
    except NotUnderstood:
        return None


def pick(words):
    return st.sampled_from(words.split("|"))


UNREAD = """\
Since it is fragile do not touch the red block. Put the blocks in the tray.
Put all the blocks in the tray since they are done except the red one.
Put the red block in the tray. Instead, put the blue block in the tray.
Put the red block in the tray. Put the blue block in the tray instead.
Should the star go in the tray?
should the star go in the tray
Can the star go in the tray?
Star in the tray?
Put the star in the tray?!
Is it possible to put the star in the tray?
Put the star in the tray. Forget it.
Put the star in the tray. Never mind that.
Don't move the star and the heart into the bowl.
Leave the star and the heart in the tray.
Put the blocks in the tray, but only the red ones.
Put the blocks in the tray but leave one.
Put everything but the star, the heart, the red block in the tray.
Put the blocks in the tray except any red one.
Put the blocks in the red tray. Sorry, I meant the green one.
Put the star on the tray, no, the heart.
Put the plates in the tray, not the bowl.
Don't move the blocks in the tray, put them in the bowl.
Put each block in a bowl.
Clear the table: put the star in the tray.
For the cancelled order, put the star in the tray.
The tray can hold three blocks.
The tray is for the blocks.
The apple fits in the bowl.
The star can be rotated 90 degrees.
Put the nonred blocks in the tray.
Rotate the star - 30 degrees.
Rotate the star \u2014 30 degrees.
Move the star 10\u00b2 mm left.
Move the star 5 cm higher.
Turn the star over 180 degrees.
Move the star 2 1/2 cm left.
"""


@pytest.mark.parametrize("text", UNREAD.splitlines())
def test_what_may_mean_something_else_is_refused(text):
    assert write_or_refuse(text) is None


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("Move the heart 2\u00bd cm to the right.", "Move the heart 2.5 cm to the right."),
        ("Move the star to (0.4, - 0.12)", "Move the star to (0.4, -0.12)"),
        ("Rotate the star by - 30 degrees", "Rotate the star -30 degrees"),
        ("Put the 2nd largest block in the tray", "Put the second largest block in the tray"),
        ("Don't put the star in the bowl. Instead, put it in the tray.", "Take the star and put it in the tray."),
    ],
)
def test_another_spelling_is_the_same_program(text, clean):
    assert write(text) == write(clean)


def test_any_bowl_will_do():
    bowls = OBJECTS | {"tray": replace(OBJECTS["tray"], shape="bowl")}
    assert len({skill.onto for skill in told("Put the blocks in a bowl.", bowls).done}) == 1


def test_a_cup_that_is_ruled_out_stays():
    cups = OBJECTS | {name: replace(OBJECTS[name], shape="cup") for name in ("red", "blue")}
    assert list(moves(told("Put the cups in the tray, not the blue cup", cups))) == ["red>tray"]


def test_it_can_be_left_alone():
    assert_does("See the red block? Leave it alone. Put the blocks in the tray.", "{blue>tray green>tray}")


def test_a_refusal_quotes_what_was_typed():
    with pytest.raises(NotUnderstood, match=re.escape("'Don\u2019t put teh twenty-two Stars, please, in the bowl'")):
        write("Put the heart in the tray. Don\u2019t put teh twenty-two Stars, please, in the bowl.")


STAR = {"star": block(4, "yellow", 0.5, 0.0, shape="star"), "red": block(1, "red", 0.35, -0.25)}


@pytest.mark.parametrize(
    ("words", "signs"),
    [("to the bottom right of", (1, 1)), ("north-west of", (-1, -1)), ("at the top right of", (-1, 1))],
)
def test_a_diagonal_is_a_goal_and_a_description(words, signs):
    table = told(f"Move the block {words} the star.", STAR)
    x, y = table.objects[1].position
    assert math.atan2(y, x - 0.5) == pytest.approx(math.atan2(*signs[::-1]), abs=0.1)
    due = {"blue": block(2, "blue", 0.5, 0.15 * signs[1]), "red": table.objects[1], "star": STAR["star"]}
    assert list(moves(told(f"Turn the block {words} the star 10 degrees", due))) == ["red@10"]


def test_a_diagonal_does_not_choose_between_two_blocks():
    table = Table(GrammarPlanner(), STAR | {"blue": block(2, "blue", 0.65, -0.1)})
    assert (table.tell("Move the block to the bottom right of the star.").status, table.done) == ("ambiguous", [])


GOOD = pick("put the blocks in the tray|put all the blocks into the tray|the blocks go in the tray")
REASON = pick(
    "|since it is fragile|because they are done|since we are late|as it is hot|because of the glue|so it dries"
)
SPARED = pick(
    "do not touch the red block|leave the red one alone|except the red one|but not the red block|the red block stays|"
    "never move the red block|not the red block|the red block must not move|skip the red one|without the red block|"
    "bar the red block|excluding red|the red block is off limits|hands off the red block|keep the red block out"
)
MARK = pick(" |, |. | - |; | and | (")


@settings(max_examples=60, deadline=None)
@given(st.tuples(GOOD, REASON, SPARED).flatmap(st.permutations), MARK, MARK)
def test_what_is_spared_stays_whatever_is_said_round_it(parts, first, second):
    text = (parts[0] + first + parts[1] + second + parts[2]).strip(" ,.;-")
    text += ")" * text.count("(")
    if write_or_refuse(text):
        table = Table(GrammarPlanner())
        table.tell(text)
        assert sorted(moves(table)) in ([], ["blue>tray", "green>tray"])


@settings(max_examples=80, deadline=None)
@given(
    pick(". |, | - |; |! "),
    pick("instead|no|actually|wait|sorry|scratch that|rather|I mean|or rather|no wait|forget that|cancel that|only"),
    pick(" |, |. |: "),
    pick("put the heart in the tray|the heart|the heart goes in the tray|put the heart there|heart in the tray"),
    pick("| instead"),
)
def test_a_correction_replaces_and_never_adds(mark, sorry, pause, correction, instead):
    program = write_or_refuse(f"Put the star in the tray{mark}{sorry}{pause}{correction}{instead}")
    assert program in (None, write("Put the heart in the tray"))


@settings(max_examples=60, deadline=None)
@given(
    pick("|so |and |should |can |did you |why |shall I |is it ok to |do I |what if you |were you going to |must "),
    pick("put the star in the tray|the star go in the tray|the star goes in the tray|star in the tray|turn the star 9"),
    pick("?|??|?!|, right?|, no?| or not?"),
)
def test_a_question_moves_nothing(before, order, after):
    assert "pick_place" not in (write_or_refuse(before + order + after) or "")


@settings(max_examples=40, deadline=None)
@given(
    pick(
        "2.5|2,5|2\u00bd|2 \u00bd|2 1/2|2-1/2|5/2|two and a half|2 and a half|two point five|2 point 5|2.50|02.5|"
        "\uff12.\uff15|2\u00b75|2. 5|2 .5|25e-1|2'5|\u0662.\u0665|2\u00b9\u2044\u2082|two and 1/2"
    ),
    pick("cm| cm| centimetres"),
    pick("Move the star {} left|Move the star left by {}"),
)
def test_a_number_is_read_right_or_not_at_all(number, unit, order):
    assert write_or_refuse(order.format(number + unit)) in (None, write("Move the star 2.5 cm left"))


@pytest.mark.parametrize("text", ["Turn on the lamp.", "turn off the lamp", "turn the lamp off"])
def test_switching_is_not_taken_for_a_turn_without_its_angle(text):
    with pytest.raises(NotUnderstood, match="no skill for switching"):
        write(text)
