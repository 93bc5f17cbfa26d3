"""Rules for noun phrases: "both small red blocks", "the second largest one", "this {a}", "them"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import choice, maybe, say
from i2a_ros.planning.grammar.nouns import Description, DescriptionWords
from i2a_ros.planning.grammar.tree import EVERYTHING, IT, Link, Thing

_SUPERLATIVES = {
    ("most", "size"): "largest|biggest|widest|larger|bigger|wider",
    ("least", "size"): "smallest|tiniest|littlest|narrowest|smaller",
    ("most", "height"): "tallest|taller",
    ("least", "height"): "shortest|flattest|shorter",
    ("most", "length"): "longest|longer",
    ("most", "brightness"): "brightest|palest|brighter|paler|(lightest|lighter) (colored|coloured)",
    ("least", "brightness"): "darkest|darker",
    ("most", "left"): "leftmost|westernmost|(far|farthest|furthest)? left (hand)?|western",
    ("most", "right"): "rightmost|easternmost|(far|farthest|furthest)? right (hand)?|eastern",
    ("most", "north"): "northernmost|northern|rearmost|backmost|rear|back",
    ("most", "south"): "southernmost|southern|frontmost|front",
    ("most", "top"): "topmost|uppermost|top|upper",
    ("most", "bottom"): "bottommost|lowermost|bottom|lower",
}
_ORDINALS = ["second", "third", "fourth", "fifth", "sixth"]


def quoting(element: pp.ParserElement) -> pp.ParserElement:
    """The same rule, whose `Thing` or `Link` knows the words that it came from."""

    def action(text: str, _: int, tokens: pp.ParseResults) -> list[Any]:
        start, (value,), end = tokens
        return [replace(value, said=text[start:end].strip(" ,"))]

    return pp.Located(element).set_parse_action(action)


def _ranking(relation: str, measure: str) -> Link:
    return Link(relation, word=measure, numbers=(1,))


COUNT = pp.Regex(r"[1-9]\d{0,2} ").set_parse_action(lambda t: int(t[0])) | say("one", 1)
ORDINAL = pp.MatchFirst(say(word, rank) for rank, word in enumerate(_ORDINALS, 2))
SUPERLATIVE = (
    pp.Opt(ORDINAL, default=1) + pp.MatchFirst(say(words, _ranking(*key)) for key, words in _SUPERLATIVES.items())
).set_parse_action(lambda t: replace(t[1], numbers=(t[0],)))
COLOR = pp.Regex(f"(?:{'|'.join(vocabulary.COLORS)}) ").set_parse_action(lambda t: t[0].strip())
DESCRIPTION = DescriptionWords()
PICTURE = pp.Regex(r"#\d+ ").set_parse_action(lambda t: Thing("picture", t[0].strip()))
CLICK = pp.Regex(r"\$\d+ ").set_parse_action(lambda t: Thing("click", t[0].strip()))
TAUGHT = pp.Regex(r"%\d+ ").set_parse_action(lambda t: t[0].strip())
_PLACE = pp.Regex(r"@\d+ ").set_parse_action(lambda t: Thing("place", t[0].strip()))

_AS_TAUGHT = (choice(least="less|least", most="(more|most)?") + TAUGHT).set_parse_action(lambda t: _ranking(*t))
_OF_THE = "of (the|these|those|my)"
_DETERMINER = pp.MatchFirst(
    [
        say(f"both ({_OF_THE}|the)?", Thing(amount="all", count=2)),
        (say(f"all ({_OF_THE}|the)?|the|these|those") + pp.Regex(r"[1-9]\d{0,2} ")).set_parse_action(
            lambda t: Thing(amount="all", count=int(t[0]))
        ),
        say(f"all ({_OF_THE}|the|these|those|my)?|(each|every) (one)? {_OF_THE}|each|every (single)?", EVERYTHING),
        say(f"the (rest|remainder) {_OF_THE}", Thing(amount="all", other=True)),
        say("another|one more|a second(?! (largest|smallest))", Thing(amount="any", count=1, other=True)),
        (maybe("any|exactly|just|only") + COUNT + maybe(_OF_THE)).set_parse_action(
            lambda t: Thing(amount="any", count=t[0])
        ),
        say(f"(any|either) {_OF_THE}|a single|an|a|any|either", Thing(amount="any", count=1)),
        say("(only|just)? (the (same)?|this|that|these|those|my)", Thing()),
        say("(its|their) (own)? (?=matching|corresponding)", Thing()),
    ]
)
_MODIFIER = pp.MatchFirst(
    [
        SUPERLATIVE,
        _AS_TAUGHT,
        say("other|remaining", "other"),
        say("empty", Link("empty")),
        say("middle|center|centre|central", Link("middle")),
        say("(nearest|closest) (?!to)", Link("nearest")),
        say("(farthest|furthest) (?!from|away)", Link("farthest")),
        say(
            "(matching|corresponding) (colored|coloured|color|colour)?|(color|colour) (matched|matching)",
            Link("like", word="color"),
        ),
        (say("non") + (COLOR | pp.Regex(f"(?:{'|'.join(vocabulary.PATTERNS)}) "))).set_parse_action(
            lambda t: Link("looks", word=t[0].strip(), negated=True)
        ),
    ]
)
_SAME_COLOR = say(
    "(the|a|its|their)? same (colored|coloured|color|colour)", Thing(limits=(Link("like", word="color"),))
)
_COLORS = pp.Group(COLOR + (say(",") + COLOR)[0, 8] + say("(,)? (and|or)") + COLOR)


def _noun_phrase(text: str, at: int, tokens: pp.ParseResults) -> Thing:
    determiner, modifiers, colors, (words,), marks = tokens
    thing: Thing = determiner[0] if determiner else Thing()
    if words.open_words and not determiner and (words.looks or colors):
        raise pp.ParseException(text, at, "an unknown word with no article may be a verb")
    if text.startswith("both ", at) and not words.plural:  # "both the star and the ring"
        thing = Thing()
    looks, colors = words.looks, tuple(colors[0]) if colors else ()
    patterned = any(vocabulary.singular(word) in vocabulary.PATTERNS for word in looks)
    if colors and (patterned or not (words.plural or thing.many)):  # one object of two colours
        if " or " in text[at:].partition(f" {colors[-1]} ")[0] + " ":
            raise pp.ParseException(text, at, "a choice of colours")
        looks, colors = (" and ".join(colors), *looks), ()
    thing = replace(
        thing.limited(*(item for item in modifiers if isinstance(item, Link))),
        noun=words.noun,
        looks=looks,
        colors=colors,
        other=thing.other or "other" in list(modifiers),
        amount="all" if words.plural and thing.amount == "the" else thing.amount,
    )
    return replace(thing, kind=marks[0].kind, name=marks[0].name) if marks else thing


def _phrase(words: pp.ParserElement, determiner: pp.ParserElement) -> pp.ParserElement:
    shown = maybe("(right|over)? (here|there)|(shown|pictured) (here|in)?") + (PICTURE | CLICK)
    parts = (determiner, _MODIFIER[0, 3], pp.Opt(_COLORS), words, pp.Opt(shown + _NOT_A_GOAL))
    return pp.And(pp.Group(part) for part in parts).set_parse_action(_noun_phrase)


# In "put the block here {a}" the click is where it goes; in "put this block {a} in the bowl" it is the block.
_NOT_A_GOAL = ~say("(,)? (.|and|then|after|before|but)")
_NO_WORDS = pp.Empty().set_parse_action(lambda: Description((), "", False, 0))
_MARKED = (
    pp.Opt(_DETERMINER, default=Thing())
    + maybe("(one|object|thing)? (here|there) (?=$|#)|(picture|image|photo) (of)?")
    + (PICTURE | CLICK)
    + pp.Opt(DESCRIPTION.copy().add_condition(lambda t: t[0].noun and not t[0].open_words))
).set_parse_action(
    lambda t: replace(
        t[0], kind=t[1].kind, name=t[1].name, noun=t[2].noun if t[2:] else "", looks=t[2].looks if t[2:] else ()
    )
)
_RANKED_MARK = (say("the") + (_AS_TAUGHT | SUPERLATIVE) + PICTURE).set_parse_action(lambda t: t[1].limited(t[0]))
# After "this", a mark always belongs to the noun.
_POINTED = (
    say("this|that") + DESCRIPTION + maybe("(right|over)? (here|there)") + pp.Opt(say(":")) + (PICTURE | CLICK)
).set_parse_action(lambda t: replace(t[1], noun=t[0].noun, looks=t[0].looks))
_COUNTED_FROM = (
    say("the") + (ORDINAL | say("first", 1)) + DESCRIPTION + say("from the") + choice(left="left", right="right")
).set_parse_action(
    lambda t: Thing(noun=t[1].noun, looks=t[1].looks, limits=(Link("most", word=t[2], numbers=(t[0],)),))
)
_BEST_OF = (
    say("the (?!left|right|back|front|rear|far|top|bottom)")
    + SUPERLATIVE
    + say("(one)? of (all)? the")
    + pp.Opt(COUNT).suppress()
    + DESCRIPTION
).set_parse_action(lambda t: Thing(noun=t[1].noun, looks=t[1].looks, limits=(t[0],)))
_WHOLE = pp.MatchFirst(
    [
        say("everything else|anything else|all else|(all)? the rest of it", replace(EVERYTHING, other=True)),
        say("(all)? the (rest|remainder) (of them)? (?!of)", Thing(noun="rest", amount="all", other=True)),
        say("(all (of)?)? the others|all others", Thing(noun="one", amount="all", other=True)),
        (say("everything|anything|whatever|all the stuff") + pp.Opt(COLOR)).set_parse_action(
            lambda t: replace(EVERYTHING, looks=tuple(t))
        ),
        say("(all|each) of them|them all", Thing("pronoun", "them", amount="all")),
        say("both of them|them both", Thing("pronoun", "them", amount="all", count=2)),
        say("them", Thing("pronoun", "them", amount="all")),
        say("it", IT),
    ]
)
_BARE = pp.MatchFirst(
    [
        say("both|the two", Thing("pronoun", "them", amount="all", count=2)),
        say("those", Thing("pronoun", "them", amount="all")),
        say("that (?!is|are|was|were)", IT),
    ]
)


THING = quoting(
    pp.MatchFirst(
        [
            _WHOLE,
            maybe("the") + _PLACE,
            _POINTED,
            _COUNTED_FROM,
            _BEST_OF,
            _MARKED,
            _RANKED_MARK,
            say("that one|the same (one|object|thing)", IT) + ~say("that|which"),
            _phrase(DESCRIPTION, _SAME_COLOR | pp.Opt(_DETERMINER)),
            _phrase(_NO_WORDS, _DETERMINER).add_condition(
                lambda t: t[0].other or any(link.word in ("size", "height", "length") for link in t[0].limits)
            ),
            _BARE,
        ]
    )
).set_name("thing")  # an unnamed rule is named by spelling out all its parts, which takes gigabytes here
THINGS = THING + pp.Opt((say(",") + THING)[1, 8] + say("(,)? (and|or)") + THING | (say("and|or") + THING)[1, 8])
