"""The words of appearance that perception can measure, with their synonyms.

Each table maps a word as people say it, in lower case and the singular, to the name that perception uses.
"""

from __future__ import annotations

import re
from collections.abc import Mapping


def _table(**synonyms: str) -> Mapping[str, str]:
    return {word: name for name, words in synonyms.items() for word in (name, *words.split())}


COLORS = _table(
    red="crimson scarlet maroon reddish",
    orange="amber orangish",
    yellow="gold golden yellowish",
    green="lime olive greenish",
    cyan="teal turquoise aqua",
    blue="navy azure bluish",
    purple="violet lilac lavender indigo purplish",
    pink="magenta rose fuchsia pinkish",
    brown="tan beige brownish",
    white="cream ivory whitish",
    grey="gray silver greyish grayish",
    black="charcoal",
)
# Colours that are named after a thing, and mean that thing at the end of a phrase.
NAMESAKES = frozenset({"orange", "lime", "olive", "rose", "cream", "lavender", "lilac", "charcoal"})
TONES = _table(light="pale bright", dark="")
PATTERNS = _table(
    striped="stripe stripy stripey",
    dotted="dot spotted spot spotty dotty polka",
    checked="check checker checkered chequered checkerboard chessboard plaid",
    plain="solid unpatterned",
)
SIZES = _table(
    small="little tiny",
    large="big huge",
    medium="middle-sized mid-sized",
    tall="high",
    short="low flat",
    long="",
)
# The names that `SceneObject.shape` can hold, beside "letter A" to "letter Z".
SHAPES = _table(
    block="cube square",
    bar="rectangle rectangular cuboid stick oblong",
    cylinder="cylindrical disc disk puck",
    triangle="triangular wedge",
    star="",
    ring="donut doughnut torus washer hoop",
    heart="",
    cross="plus",
    pentagon="pentagonal",
    hexagon="hexagonal",
    bowl="dish",
    cup="mug beaker",
    tray="",
    bin="crate basket",
    frame="",
)
# Words that cover several shapes.
KINDS = _table(
    object="thing item piece part shape one toy",
    container="receptacle",
    round="circle circular",
    letter="",
    box="",
    brick="",
)
# Words that may stand in a description and add nothing to it.
FILLERS = frozenset(
    {"the", "a", "an", "and", "with", "colored", "coloured", "color", "colour", "shaped", "sized", "pattern"}
    | {"patterned", "capital", "size"}
)
APPEARANCE = frozenset({*COLORS, *TONES, *PATTERNS, *SIZES, *SHAPES, *KINDS})


def singular(word: str, known: frozenset[str] = APPEARANCE) -> str:
    """The word in lower case, and in the singular if that is a known word."""
    word = word.lower()
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in known), word)


def is_appearance(word: str) -> bool:
    """Whether perception measures this word, in any letter case, singular or plural."""
    return singular(word) in APPEARANCE
