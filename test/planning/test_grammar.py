"""Instructions, run by the real sandbox and runtime on a toy table, and judged by the moves that they make."""

import math
from dataclasses import replace

import pytest
from support.briefs import OBJECTS, Table, brief
from support.toy import block, tray

from i2a_ros.core.errors import BadInput, NotUnderstood
from i2a_ros.core.skills import Push
from i2a_ros.planning.grammar.planner import GrammarPlanner

# "a>b": a is put on or in b. "a@30": turned clockwise. "a:x,y": set down there. "a~x,y": pushed there.
# A set in braces may be done in any order.
DONE = {
    "red>bowl": [
        "Put the red block into the green bowl.",
        "PUT THE RED BLOCK IN THE BOWL!!",
        "put red block in green bowl",
        "Could you please drop the red cube in the bowl for me? Thanks!",
        "Would you mind putting the red block in the bowl?",
        "Hey robot, pick up the red block and drop it in the bowl",
        "Pick the red block up and place in the bowl",
        "Grab the red block, then put it down inside the bowl.",
        "Take the red block and move it over to the bowl",
        "The red block goes in the bowl.",
        "the red block should be in the green dish",
        "I\u2019d like the \u201cred block\u201d in the \u2018green bowl\u2019, please",
        "I want you to put the red block in the bowl",
        "I need the red block to be placed in the bowl",
        "Make sure the red block ends up in the bowl",
        "Red block into the bowl",
        "In the bowl, put the red block",
        "Find the bowl and put the red block in it",
        "put teh red blok in the gren bwol",
        "Put the leftmost block in the bowl",
        "Put the left-most block in the bowl on the left",
        "Put the block on the left in the bowl",
        "Put the block that's to the left of the star into the bowl",
        "Put the block left of the star in the bowl",
        "Put the block farthest from the heart in the bowl",
        "Put the second largest block into the green one",
        "Put the block that is the same colour as the heart in the bowl",
        "Put the red block in the nearest container",
        "Put the red block in the container closest to it",
        "Put {red} into {bowl}.",
        "Put the {red} in the {bowl}",
        "Put the object shown in {red} into the bowl",
        "Put the object in {red} in the bowl",
        "Put the thing that looks like {red} in the bowl",
        "This is a dax {red}. This is a blicket {bowl}. Put a dax into a blicket.",
        "{red} is a wug. Put the wug in the bowl.",
        "A zup is a red block. Put all the zups in the bowl.",
        "Call the red block Bob. Put Bob in the bowl.",
        "Put every block that is red in the bowl",
    ],
    "red>blue": [
        "Stack the red block on the blue one",
        "I'd like the red block on top of the blue block",
        "Cover the blue block with the red block",
        "put the red block onto the biggest block",
        "Put the red block on the middle block",
        "Build a tower with the blue block at the bottom and the red block on top",
    ],
    "star>tray": ["Put {this} in the tray", "Put this object {this} on the tray", "Put the yellow one on the tray"],
    "green>bowl": [
        "Put the smallest block in the bowl",
        "Put the small block in the bowl of the same colour",
        "Put the green block in its matching container",
        "Put the block closest to the heart in the bowl",
        "Put the third block from the left in the bowl",
        "Put all objects with the same texture as {bowl} into it.",
    ],
    "heart>tray": ["Put the tallest object on the tray", "Put the red thing that is not a block in the tray"],
    "star@30": [
        "Rotate the star 30 degrees",
        "rotate the star by 30\u00b0",
        "Turn the star thirty degrees clockwise",
        "rotate the star clockwise by 30",
        "Spin the star 30deg to the right",
        "Rotate the {star} 30 degrees.",
    ],
    "star@-90": [
        "Give the star a quarter turn anticlockwise",
        "Turn the star 90 degrees counter-clockwise",
        "rotate the star -90 degrees",
        "Turn the star left by ninety degrees",
        "The star should be rotated 90 degrees anti-clockwise",
    ],
    "star@135": ["Rotate the star a hundred and thirty-five degrees"],
    "star@45 heart@-60": ["Rotate the star by 45 degrees and the heart by 60 degrees anticlockwise"],
    "star@20 heart@20": [
        "Rotate the star and the heart 20 degrees",
        "Turn the star 20 degrees. Do the same with the heart.",
    ],
    "star@30 star>bowl": [
        "Rotate the star 30 degrees and then put it in the bowl",
        "Put the star in the bowl after rotating it 30 degrees",
        "Before you put the star in the bowl, rotate it 30 degrees",
        "Put the star in the bowl, but first turn it by 30 degrees",
        "After you've rotated the star 30 degrees, put it in the bowl",
    ],
    "red>bowl blue>tray": [
        "Put the red block in the bowl and the blue block in the tray",
        "First put the red block in the bowl. Finally, put the blue one in the tray.",
        "Put the blue block in the tray after you put the red block in the bowl",
        "1. Put the red block in the bowl\n2. Put the blue block in the tray",
        "The red block goes in the bowl and the blue block goes in the tray",
        "Put the red block in the bowl; once that's done, move the blue block to the tray",
    ],
    "{red>bowl blue>bowl}": [
        "Put the red and blue blocks in the bowl",
        "Put the red and the blue block in the bowl",
        "Put both the red block and the blue block in the bowl",
        "Put all the blocks except the green one in the bowl",
        "Put all blocks in the bowl, except for the smallest one",
        "Put the blocks that aren't green into the bowl",
        "Put the two largest blocks in the bowl",
        "Put the blocks bigger than the star into the bowl",
        "Pick up the red block and the blue block and put them in the bowl",
        "Put the red block in the bowl, then the blue block",
        "Put the red block in the bowl and put the blue one in there too",
        "Put the red block in the bowl and then put the blue block in it as well",
    ],
    "{red>tray blue>tray green>tray}": [
        "Put each block on the tray",
        "Put all three blocks in the tray",
        "Fill the tray with the blocks",
    ],
    "{red>tray heart>tray}": ["Put everything red in the tray", "Put all the red things into the tray"],
    "{star>tray heart>tray}": ["Put everything but the blocks in the tray"],
    "{red>bowl blue>tray green>tray}": ["Put the red block in the bowl and the other blocks in the tray"],
    "{red>bin blue>bin green>bin star>bin heart>bin}": ["Clear the table into the bin", "Throw everything in the bin"],
    "{red>tray green>bowl}": [
        "Sort the red and green blocks into the containers by colour",
        "Put each block except the blue one into the container of the same colour",
    ],
    "red>blue green>red": [
        "Stack the blocks",
        "Stack all the blocks from largest to smallest",
        "Stack the red block on the blue one, then put the green one on top",
        "Put the red block on the blue block and the green block on top of it",
        "Stack the red block and the green block on the blue block",
        "Build a tower with the blue block at the bottom, the red block in the middle and the green block on top",
        "Make a tower out of the blocks with the blue one at the bottom",
        "Stack the green block, the red block and the blue block from top to bottom",
    ],
    "star:0.50,-0.22": ["Move the star 10 cm to the left", "Shift the star left by 100mm", "move the star 0.1 m west"],
    "star~0.55,-0.12": ["Push the star five centimetres towards the front"],
    "star:0.50,0.10": [
        "Put {this} {there}.",
        "Put the star here {there}",
        "Move the star to (0.5, 0.1)",
        "place the star at x=0.5, y=0.1",
    ],
    "star:0.35,-0.12": [
        "Put the star between the red block and the blue block",
        "Put the star between the red and blue blocks",
    ],
    "star:0.35,0.10": ["Put the star 10 cm to the right of the blue block"],
    "star:0.50,0.00": ["Put the star in the middle of the table"],
    "star>bowl star:0.50,-0.12": [
        "Put the star in the bowl, then put it back",
        "Put the star in the bowl and then return it to where it was",
        "Put the star in the bowl, then undo that",
        "Move the star into the bowl and then restore everything",
    ],
    "star>bowl star>tray star:0.50,-0.12": [
        "Put {star} into {bowl} then {tray}. Finally restore it into its original container."
    ],
    "star>bowl red:0.50,-0.12": ["Put the star in the bowl, then put the red block where the star was"],
    "blue>tray star>tray": [
        "First put {blue} into {tray} then put the object that was previously at its south into the same {tray}."
    ],
}

REFUSED = {
    "Gently put the red block in the bowl": "gently",
    "Put the red block in the bowl slowly": "slowly",
    "Put the mug in the bowl fast": "fast",
    "Put the red block in the bowl upside down": "upside",
    "Don't put the red block in the bowl": "not",
    "Put the red block in the bowl unless it is full": "unless",
    "Put the star in the bowl if it is heavy": "if",
    "Put the star in the bowl twice": "twice",
    "Put the heavy block in the bowl": "heavy",
    "Put the heaviest block in the bowl": "heaviest",
    "Smash the red block on the tray": "smash",
    "Put the red block in the bowl and wash it": "wash",
    "Put the red block flat on the tray": "flat",
    "Put the red block or the star in the bowl": "or",
    "Put the red or blue block in the bowl": "or",
    "Put the red block in the bowel": "bowel",
    "Put the read block in the bowl": "read",
    "Put some blocks in the bowl": "some",
    "Put the star in the bowl and all the rings in the tray": "rings",
    "Put the red and purple blocks in the bowl": "purple",
    "Put four blocks in the bowl": "4 blocks",
    "Put both blocks in the bowl": "both blocks",
    "Put the red block in the blue block": "blue block",
    "Put the star under the bowl": "under",
    "Move the star to the blue block": "on it or next to it",
    "Move the star to the left": "distance",
    "Put the star on the star": "on the star",
    "Rotate the star": "degrees",
    "Rotate the star -30 degrees clockwise": "-30",
    "Move the star 30 degrees": "30 degrees",
    "Pick up the star": "where",
    "Put it in the bowl": "'it'",
    "Put the star back": "nothing was moved",
    "Put the red block in the bowl and the rest in the tray": "rest",
    "Put the leftmost block on the tray, then put the southernmost block in the bowl": "just moved",
    "Is the star in the bowl?": "is the star",
    "The star is in the bowl": "is in",
    "Lege den roten W\u00fcrfel in die Sch\u00fcssel": "English",
    "\u628a\u7ea2\u8272\u65b9\u5757\u653e\u8fdb\u7897\u91cc": "English",
    "please": "nothing to do",
    " ": "empty",
}


def moves(table):
    names = {obj.id: name for name, obj in table.names.items()}
    for skill in table.done:
        name, (x, y) = names[skill.source.id], skill.to[:2]
        if isinstance(skill, Push):
            yield f"{name}~{x:.2f},{y:.2f}"
        elif skill.turn:
            yield f"{name}@{-math.degrees(skill.turn):.0f}"
        elif skill.onto or y > 0.5:
            yield f"{name}>{names.get(skill.onto, 'bin')}"
        else:
            yield f"{name}:{x:.2f},{y:.2f}"


def told(text, objects=OBJECTS, **more):
    table = Table(GrammarPlanner(), objects, **more)
    result = table.tell(text)
    assert (result.status, result.planner) == ("succeeded", "grammar"), f"{result.message}\n{result.program}"
    return table


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key, texts in DONE.items() for text in texts])
def test_does_what_is_said(text, expected):
    order = sorted if expected.startswith("{") else list
    assert order(moves(told(text))) == order(expected.strip("{}").split())


@pytest.mark.parametrize(("text", "named"), REFUSED.items())
def test_refuses_and_names_the_cause(text, named):
    table = Table(GrammarPlanner())
    result = table.tell(text)
    assert (result.status, table.done) == ("refused", [])
    assert named in result.message


def test_a_refusal_says_how_to_turn_on_an_llm():
    with pytest.raises(NotUnderstood, match=r"'juggle'.*OPENAI_BASE_URL"):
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


@pytest.mark.parametrize(
    ("words", "query"),
    [
        ("the coffee mug", "coffee mug"),
        ("the L-shaped block", "l shaped block"),
        ("the letter A", "letter a"),
        ("the red and white striped block", "red and white striped block"),
        ("the wooden toy car", "wooden toy car"),
        ("all the knives", "knife"),
    ],
)
def test_open_words_reach_perception_whole(words, query):
    assert f'("{query}")' in GrammarPlanner().write(brief(f"Put {words} in the bowl"))


def test_a_place_may_have_a_long_name():
    assert 'place("drop_off 2")' in GrammarPlanner().write(brief("Take the star to drop off 2", places=["drop_off 2"]))
