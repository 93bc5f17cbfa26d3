"""Questions and follow-ups, run by the real runtime on a toy table of household things.

A turn is what is said, and then its moves, its answer after "=", or its status after "!".
"""

from dataclasses import replace

import pytest
from support.briefs import Table, click
from support.told import moves
from support.toy import block, tray

from i2a_ros.core.objects import Answer
from i2a_ros.planning.grammar.planner import GrammarPlanner


def thing(key, color, name, x, y, size=0.04):
    return block(key, color, x, y, size, name=name, shape="", symmetry=1)


THINGS = {
    "banana": thing(1, "yellow", "banana", 0.35, -0.25, 0.05),
    "pear": thing(2, "green", "pear", 0.35, -0.1),
    "red": thing(3, "red", "ball", 0.35, 0.1, 0.03),
    "blue": thing(4, "blue", "ball", 0.48, 0.3, 0.045),
    "sponge": thing(5, "pink", "sponge", 0.5, -0.1),
    "bowl": replace(tray(6, "white", 0.65, -0.28, size=0.2), shape="bowl", name="bowl"),
    "plate": replace(tray(7, "grey", 0.65, 0.2, size=0.22), name="plate"),
}


class Household(Table):
    def find(self, query, among):
        if query.what != "fruit":
            return super().find(query, among)
        fruit = tuple(key for key in among if key in (1, 2))
        return Answer(fruit, fruit)


BANANA = "Put the banana in the bowl. | banana>bowl"
WHICH = "Put the ball on the plate | !ambiguous"
CONVERSATIONS = [
    [
        "How many balls are there? | =2",
        "What about fruit? | =2",
        "how many things do you see | =7",
        "Is there a kiwi? | =no",
        "Do you see any balls on the table? | =yes",
        "Are there three balls? | =no",
        "What's in the bowl? | =nothing",
        "Is the plate empty? | =yes",
        "Where's the pear? | =at (0.350, -0.100)",
        "What colour is it? | =green",
        "Could you tell me how tall the sponge is? | =4.0 cm",
        "Which is bigger, the pear or the banana? | =yellow banana",
        "Which ball is the smallest? | =red ball",
        "Which is the largest fruit? | =yellow banana",
        "What is the smallest thing on the table? | =red ball",
        "what is closest to the plate | =blue ball",
        "Is the banana bigger than the pear? | =yes",
        "What's that red thing? | =ball",
        "How many of the balls are red? | =1",
    ],
    [
        BANANA,
        "and the pear too | pear>bowl",
        "How many things are in the bowl now? | =2",
        "And on the plate? | =0",
        "Where is the pear? | =in the bowl",
        "Is it in the bowl? | =yes",
        "Take it out | pear:",
        "How much fruit is left on the table? | =1",
    ],
    [BANANA, "Now put it back. | banana:0.35,-0.25", "Go home | ", "Thanks! | !refused"],
    [BANANA, "Add the pear | pear>bowl", "Put the sponge in the same place | sponge>bowl", "put that back | sponge:"],
    [BANANA, "Sorry, I meant the plate | banana>plate", "Hmm, actually put it back | banana>bowl"],
    [BANANA, "How many things does the bowl hold? | =1"],
    ["Put the pear in the bin | pear>bin", "I emptied the bin | ", "We're done. You can go home now. | "],
    ["How many balls are there? | =2", "Which is the biggest? | =blue ball"],
    ["How many balls are there? | =2", "Put one of them in the bin | red>bin"],
    [BANANA, "Oops, undo that | banana:0.35,-0.25"],
    [BANANA, "Now the pear | pear>bowl", "Same with the sponge | sponge>bowl", "put the pear back | pear:0.35,-0.10"],
    [BANANA, "Put the pear there too | pear>bowl", "Put the sponge in as well | sponge>bowl"],
    [BANANA, "Put the pear in it | pear>bowl", "Put the rest of the fruit on the plate | !refused"],
    [BANANA, "Actually, put it on the plate instead. | banana>plate", "No, in the bowl | banana>bowl"],
    [BANANA, "Put it back where it was | banana:0.35,-0.25", "Turn it 30 degrees | banana@30", "again | banana@30"],
    [BANANA, "What about the pear? | !refused", "And the pear? | !refused"],
    [BANANA, "Now the plate | !refused"],
    [BANANA, "No, I meant the pear | !refused"],
    [BANANA, "Put the pear there instead | !refused"],
    [BANANA, "the pear | !refused"],
    [BANANA, "the one next to the sponge | !refused"],
    [BANANA, "Put the sponge in the container nearest to it | sponge>bowl"],
    [BANANA, "Put the pear on the plate | pear>plate", "Put everything back | !refused"],
    [BANANA, "Put the pear on the plate | pear>plate", "Put everything else in the bin | red>bin blue>bin sponge>bin"],
    [
        BANANA,
        "Put the sponge on the plate | sponge>plate",
        "Put the banana in the bowl | ",
        "Put the pear there | !refused",
    ],
    ["Put the red ball in the bin | red>bin", "The same with the blue one | blue>bin", "pear next | pear>bin"],
    ["Put the red ball in the bowl | red>bowl", "Now put the other one on the plate | blue>plate"],
    ["Put the fruit on the plate | banana>plate pear>plate", "Put them in the bowl | banana>bowl pear>bowl"],
    ["Turn the pear 20 degrees anticlockwise | pear@-20", "another 10 | pear@-10", "and the banana | banana@-10"],
    ["Move the pear 5 cm left | pear:0.35,-0.15", "Do the same with the sponge | sponge:0.50,-0.15"],
    ["Put the pear next to the sponge | pear:", "Put the banana next to it | !refused"],
    ["Put the kiwi in the bowl | !refused", "Sorry, I meant the pear | pear>bowl"],
    ["Put the kiwi in the bowl | !refused", "OK, the pear then | pear>bowl", "and the sponge | sponge>bowl"],
    ["Put the kiwi in the bowl | !refused", "Put it on the plate | !ambiguous"],
    ["Pick up the pear | !refused", "Put it in the bowl | pear>bowl"],
    ["Don't touch the pear | !refused", "Put all the fruit in the bowl | banana>bowl"],
    ["Which ball is larger? | =blue ball", "Put that one in the bowl | blue>bowl"],
    ["How many balls are there? | =2", "Put them all in the bowl | red>bowl blue>bowl"],
    ["What is in the bowl? | =nothing", "Put the pear in it | pear>bowl", "Empty it | pear:"],
    ["Where is the pear? | =at", "Put the sponge there | !refused"],
    ["Where is the bowl? | =at", "Put the sponge there | sponge>bowl"],
    ["Where is the pear? | =at", "and the banana on the plate | !refused"],
    [
        "Put the pear and the sponge away | !refused",
        "In the bowl. | pear>bowl sponge>bowl",
        "Now the banana | banana>bowl",
    ],
    ["Turn the pear | !refused", "30 degrees | pear@30", "Same again | pear@30"],
    ["Put the pear in the basket | !refused", "On the plate, then | pear>plate"],
    ["Put that in the bowl | !refused", "{blue} | blue>bowl"],
    ["Put the kiwi in the bowl | !refused", "The pear. | pear>bowl"],
    ["What is in the bowl? | =nothing", "On the plate | !refused"],
    [
        BANANA,
        "I'd rather have it on the plate | banana>plate",
        "Whoops, wrong place. In the bowl instead | banana>bowl",
    ],
    [BANANA, "Now onto the pear | !refused"],
    [BANANA, "Now for the pear | !refused"],
    [BANANA, "Back home | ", "That'll do. Back to your home position | "],
    [BANANA, "What else is in the bowl? | =nothing", "Does the bowl contain a banana? | =yes"],
    [
        "How many fruits can you see? | =2",
        "Which balls are there, then? | =2 x ball",
        "What's this? {blue} | =blue ball",
    ],
    ["Put the pear on the plate | pear>plate", "Where is it at the moment? | =on the plate"],
    ["Put that fruit in the bowl | !ambiguous", "The pear. | pear>bowl"],
    ["Which is the largest fruit? | =yellow banana", "Put that fruit in the bowl | banana>bowl"],
    [WHICH, "This one, {blue}. | blue>plate", "And back to where it was | blue:0.48,0.30"],
    ["Is there a pear anywhere? | =yes"],
    [BANANA, "What is in the bowl? | =banana", "Now the pear | !refused"],
    [WHICH, "the blue one | blue>plate", "and the other one too | red>plate"],
    [WHICH, "The one on the left. | red>plate", "Now the pear | pear>plate"],
    [WHICH, "the one next to the plate | blue>plate"],
    [WHICH, "{blue} | blue>plate", "put it back | blue:0.48,0.30"],
    [WHICH, "I mean this one {blue} | blue>plate"],
    [WHICH, "the smaller one, please | red>plate"],
    [WHICH, "red | red>plate"],
    [WHICH, "The big one | blue>plate"],
    [WHICH, "not the red one | blue>plate"],
    [WHICH, "the pear | !refused"],
    [WHICH, "Never mind. Put the pear in the bowl. | pear>bowl"],
]


@pytest.mark.parametrize("turns", CONVERSATIONS, ids=lambda turns: " ".join(turns[:2])[-60:])
def test_a_conversation(turns):
    table = Household(GrammarPlanner(), THINGS)
    for turn in turns:
        text, expected = turn.split(" | ")
        table.done.clear()
        points = {"blue": click(*THINGS["blue"].center)} if "{blue}" in text else {}
        result = table.run(None, instruction=text, points=points)
        story = f"{text}\n{result.message}\n{result.program}"
        assert result.status == (expected[1:] if expected.startswith("!") else "succeeded"), story
        wanted = [] if expected.startswith(("!", "=")) else sorted(expected.split())
        done = sorted(moves(table))
        assert len(done) == len(wanted) and all(map(str.startswith, done, wanted)), story
        assert not expected.startswith("=") or result.answer.startswith(expected[1:]), story


def test_a_first_word_is_no_verb_if_it_begins_the_name_of_something_in_view():
    things = {**THINGS, "golf": thing(8, "white", "golf ball", 0.5, 0.1)}
    table = Household(GrammarPlanner(), things)
    assert table.run(None, instruction="Wash ball in the bowl").status == "refused"
    result = table.run(None, instruction="Golf ball on the plate please")
    assert list(moves(table)) == ["golf>plate"]
    assert "refuse" not in result.program  # both are seen, so neither can be the other
