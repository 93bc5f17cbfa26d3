"""Any name reaches perception as it was said, and nothing but a name does."""

import re

import pytest
from support.briefs import brief

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.planning.grammar.planner import GrammarPlanner

NAMES = (
    "remote control|bar of soap|can of soup|frying pan|A-113|rubik's cube|T-shirt|dish soap|glue stick|cream cheese|"
    "wood block|extra large clamp|toy airplane|toy|coffee mug|wooden toy car|red and white striped block|"
    "tomato soup can|potted meat can|master chef can|tuna fish can|power drill|tennis ball|scissors|foam brick|"
    "cracker box|bleach cleanser|adjustable wrench|hot sauce|Cheez-It box|M8 bolt|9V battery|roll of tape|hand towel|"
    "picture frame|table tennis ball|drill bit|bag of marbles|measuring cup|painter's tape|olive oil|ice cream scoop|"
    "red can|tv remote|remote|cpu|crocs|pringles can|box cutter|pack of gum|rubiks cube|mustard bottle|"
    "phillips screwdriver|salt shaker|glass|usb stick|lego brick|racquetball|piece of chalk|set of keys|light bulb|"
    "chocolate pudding box|mini soccer ball|spirit level|teddy bear|water bottle|tape measure|sweet potato|aple|"
    "chocolate bar|tin can|action figure|ikea blue bowl|kitchen white plate"
)


def asked(text):
    return re.findall(r'(find|find_all)\("([^"]*)"', GrammarPlanner().write(brief(text)))


@pytest.mark.parametrize("name", NAMES.split("|"))
def test_a_name_reaches_perception_whole(name):
    assert asked(f"Put the {name} in the tray.") == [("find", name), ("find", "tray")]
    assert asked(f"The star should go next to the {name}") == [("find", "star"), ("find", name)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("put tennis ball in tray", "tennis ball"),
        ("Put the lime in the tray", "the lime"),
        ("Put the small orange in the tray", "the small orange"),
        ("A-113 -> tray", "A-113"),
        ("The soup can can go in the tray", "soup can"),
        ("The orange can go in the tray", "the orange"),
        ("Grab the banana stick it in the tray", "banana"),
        ("Put the pair of scissors in the tray", "scissors"),
        ("Put the L-shaped block in the tray", "l shaped block"),
        ("Put the letter A in the tray", "letter a"),
    ],
)
def test_a_name_ends_where_the_sentence_goes_on(text, name):
    assert asked(text) == [("find", name), ("find", "tray")]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("all the fruit", "fruit"),
        ("the fruit", "fruit"),
        ("the balls", "ball"),
        ("the tools", "tool"),
        ("the toys", "toy"),
        ("the oranges", "the orange"),
        ("all the knives", "knife"),
        ("the bars of soap", "bar of soap"),
        ("any soup cans", "soup can"),
        ("the clamps", "clamp"),
    ],
)
def test_a_group_is_all_that_fit(words, name):
    assert set(asked(f"Put {words} in the tray")) == {("find_all", name), ("find", "tray")}


NO_NAMES = (
    "fruit sans banana|fruit excepting bananas|fruit lacking stems|fruit w/o bananas|handful of grapes|dozen eggs|"
    "7th banana|3x bananas|outermost apple|riper banana|heavy hammer|sturdy block|apple's neighbour|apple's bowl|"
    "banana tomorrow|banana slowly|banana fast|bowl wash hands|banana sauf apple"
)


@pytest.mark.parametrize("words", NO_NAMES.split("|"))
def test_nothing_else_passes_for_a_name(words):
    with pytest.raises(NotUnderstood):
        asked(f"Put the {words} in the tray")
