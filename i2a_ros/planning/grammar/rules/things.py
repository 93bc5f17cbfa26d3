"""Rules for noun phrases: "both small red blocks", "the second largest one", "this {a}", "them"."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import IMAGE, TABLE, choice, is_container, lemmas, maybe, say
from i2a_ros.planning.grammar.rules.building import Remembered, made, quoting, such
from i2a_ros.planning.grammar.rules.nouns import Description, DescriptionWords
from i2a_ros.planning.grammar.tree import EVERYTHING, IT, Link, Thing

_SUPERLATIVES = {
    ("most", "size"): "largest|biggest|widest|bulkiest|larger|bigger|wider",
    ("least", "size"): "smallest|tiniest|littlest|narrowest|smaller|tinier",
    ("most", "height"): "tallest|taller",
    ("least", "height"): "shortest|flattest|shorter",
    ("most", "length"): "longest|longer",
    ("most", "brightness"): "brightest|palest|brighter|paler|(lightest|lighter) (colored|coloured)",
    ("least", "brightness"): "darkest|darker",
    (
        "most",
        "left",
    ): "leftmost|westernmost|westmost|(far|farthest|furthest)? left (hand)? (side)?|lefthand|western|west",
    (
        "most",
        "right",
    ): "rightmost|easternmost|eastmost|(far|farthest|furthest)? right (hand)? (side)?|righthand|eastern|east",
    ("most", "north"): "northernmost|northmost|northern|rearmost|backmost|rear|back",
    ("most", "south"): "southernmost|southmost|southern|frontmost|front",
    ("most", "top"): "topmost|uppermost|top|upper",
    ("most", "bottom"): "bottommost|lowermost|bottom|lower",
}
_ORDINALS = ["second", "third", "fourth", "fifth", "sixth"]


def _ranking(relation: str, measure: str) -> Link:
    return Link(relation, word=measure, numbers=(1,))


COUNT = pp.Regex(r"[1-9]\d{0,2} ").set_parse_action(lambda t: int(t[0])) | say("one", 1)
ORDINAL = pp.MatchFirst(say(word, rank) for rank, word in enumerate(_ORDINALS, 2))
SUPERLATIVE = (
    pp.Opt(ORDINAL, default=1) + pp.MatchFirst(say(words, _ranking(*key)) for key, words in _SUPERLATIVES.items())
).set_parse_action(lambda t: replace(t[1], numbers=(t[0],)))
COLOR = pp.Regex(f"(?:{'|'.join(vocabulary.COLORS)}) ").set_parse_action(lambda t: t[0].strip())
DESCRIPTION = Remembered(DescriptionWords(), "description")
PICTURE = pp.Regex(r"#\d+ |\( #\d+ \) ").set_parse_action(lambda t: Thing("picture", t[0].strip("( )")))
CLICK = pp.Regex(r"\$\d+ |\( \$\d+ \) ").set_parse_action(lambda t: Thing("click", t[0].strip("( )")))
TAUGHT = pp.Regex(r"%\d+ ").set_parse_action(lambda t: t[0].strip())
_PLACE = pp.Regex(r"@\d+ ").set_parse_action(lambda t: Thing("place", t[0].strip()))

ROW = choice(north="top|upper|back|rear|far (?=left|right|side|half)|north", south="bottom|lower|front|near|south")
_COLUMN = choice(left="left|west", right="right|east")
CORNER = ~say("far (left|right) (?!corner)") + (
    ROW + _COLUMN + maybe("hand") | _COLUMN + maybe("hand") + ROW + pp.FollowedBy(say("corner"))
)
EDGE = (_COLUMN | ROW) + maybe("(hand)? (edge|side)") + maybe(f"of ({TABLE}|{IMAGE})")
DISTANT = choice(
    nearest="(nearest|closest|nearer|closer) (to)?",
    farthest="(farthest|furthest|farther|further|most distant) (away)? from",
)
THING = pp.Forward()
THING.set_name("thing")  # an unnamed rule is named by spelling out all its parts, which takes gigabytes

_AS_TAUGHT = (choice(least="less|least", most="(more|most)?") + TAUGHT).set_parse_action(lambda t: _ranking(*t))
_OF_THE = "of (the|these|those|my)"
_DETERMINER = pp.MatchFirst(
    [
        say(f"(both ({_OF_THE}|the|these|those)?) 2?", Thing(amount="all", count=2)),
        (
            say(f"(all|each) ({_OF_THE}|the)?|(only|just)? (the|these|those)") + pp.Regex(r"[1-9]\d{0,2} ")
        ).set_parse_action(lambda t: Thing(amount="all", count=int(t[0]))),
        say(
            f"all ({_OF_THE}|the|these|those|my)?|(each|every) (one)? {_OF_THE}|each (and every)?|every (single|last)?",
            EVERYTHING,
        ),
        say(f"the (rest|remainder) {_OF_THE}", Thing(amount="all", other=True)),
        say("another|one more|a second(?! (largest|smallest))", Thing(amount="any", count=1, other=True)),
        (maybe("any|exactly|just|only") + COUNT + maybe(_OF_THE)).set_parse_action(
            lambda t: Thing(amount="any", count=t[0])
        ),
        say(f"(any|either) {_OF_THE}|a single|an|a|any|either", Thing(amount="any", count=1)),
        say(
            "(only|just)? (the|this|that|these|those|my|our|your) (very)? (same (?!color|colour)|only|"
            "one and only|lone|sole|single)?",
            Thing(),
        ),
        say("(its|their) (own)? (?=matching|corresponding|nearest|closest)", Thing()),
    ]
)
_MODIFIER = pp.MatchFirst(
    [
        made(CORNER + maybe("corner"), lambda t: Link("region", word=" ".join(t))),
        SUPERLATIVE,
        _AS_TAUGHT,
        say("loose", Link("loose")),
        say("other|remaining|leftover", "other"),
        say("empty", Link("empty")),
        say("middle|center|centre|central", Link("middle")),
        say("(nearest|closest|nearer|closer) (?!to)", Link("nearest")),
        say("(farthest|furthest|farther|further) (?!from|away)", Link("farthest")),
        say(
            "(matching|corresponding) (colored|coloured|color|colour)?|(color|colour) (matched|matching)",
            Link("like", word="color"),
        ),
        (say("non") + pp.Regex(f"(?:{'|'.join(sorted(vocabulary.APPEARANCE))}) ")).set_parse_action(
            lambda t: Link("looks", word=t[0].strip(), negated=True)
        ),
    ]
)
_SAME_COLOR = say(
    "(the|a|its|their)? same (colored|coloured|color|colour)|(its|their) (own|respective) (?!matching|color|colour)",
    Thing(limits=(Link("like", word="color"),)),
)
_COLORS = pp.Group(COLOR + (say(",") + COLOR)[0, 8] + say("(,)? (and|or)") + COLOR + pp.FollowedBy(DESCRIPTION))


def _noun_phrase(text: str, at: int, tokens: pp.ParseResults) -> Thing:
    determiner, modifiers, colors, (words,), marks = tokens
    thing: Thing = determiner[0] if determiner else Thing()
    first, _, more = words.noun.partition(" ")
    begins_clause = f". {text[:at]}".endswith((". ", ", ", ": ", " and ", " then ", " but "))
    if more and begins_clause and not (determiner or words.looks) and "VERB" in lemmas(first):
        raise pp.ParseException(text, at, "an unknown word with no article may be a verb")
    if text.startswith("both ", at) and not words.plural:  # "both the star and the ring"
        thing = Thing()
    if text.startswith("any ", at) and words.plural and thing.count == 1 and not text.startswith("any of ", at):
        thing = EVERYTHING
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


_MARK = PICTURE | CLICK


def _phrase(words: pp.ParserElement, determiner: pp.ParserElement) -> pp.ParserElement:
    shown = maybe("(right|over)? (here|there)|(shown|pictured) (here|in)?") + _MARK
    parts = (determiner, _MODIFIER[0, 3], pp.Opt(_COLORS), words, pp.Opt(shown + (_NOT_A_GOAL | _AFTER_NO_CLICK)))
    return pp.And(pp.Group(part) for part in parts).set_parse_action(_noun_phrase)


# In "put the block here {a}" the click is where it goes; in "put this block {a} in the bowl" it is the block.
_NOT_A_GOAL = ~say("(,)? (.|and|then|after|before|but)")
_AFTER_NO_CLICK = pp.PrecededBy(pp.Regex(r"(?:#\d+|\)) $"), retreat=6)
_NO_WORDS = pp.Empty().set_parse_action(lambda: Description((), "", False, 0))
_MARKED = (
    pp.Opt(_DETERMINER, default=Thing())
    + maybe(
        "(one|object|thing)? (here|there) (?=$|#)|(picture|image|photo) (of)? (:)?|one of these (:)?|"
        "(twin|match|double|real (one|version|thing)) (of|for)|(object|item|piece|part|thing|one) as (in|shown in)|"
        "(clicked|selected|marked|highlighted|indicated|pictured|photographed|depicted) (object|item|piece|one|"
        "thing|part) (at|in|:)?"
    )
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
    say("this|that")
    + (DESCRIPTION | _NO_WORDS)
    + maybe("(right|over)? (here|there)")
    + (maybe(":") + _MARK | say(",") + _MARK + say(",|(?=.)"))
).set_parse_action(lambda t: replace(t[1], noun=t[0].noun, looks=t[0].looks))
_COUNTED_FROM = made(
    say("the") + (ORDINAL | say("first", 1)) + DESCRIPTION + maybe("(,)? counting") + say("from the") + EDGE,
    lambda t: Thing(noun=t[1].noun, looks=t[1].looks, limits=(Link("most", word=t[2], numbers=(t[0],)),)),
)
_NEAREST_TO = made(
    say("the")
    + pp.Opt(ORDINAL, default=1)
    + choice(nearest="nearest|closest", farthest="farthest|furthest")
    + such(DESCRIPTION, lambda words: not words.plural)
    + say("to|(away)? from")
    + THING,
    lambda t: Thing(noun=t[2].noun, looks=t[2].looks, limits=(Link(t[1], anchors=(t[3],), numbers=(t[0],)),)),
)
THEM = Thing("pronoun", "them", amount="all", said="them")
# Perception knows these as groups.
_PURPOSE = pp.MatchFirst(
    say(f"(to|(that)? (i|you|we) (can|could)) {use} (?!from|out|with|off)", f"something to {use}")
    for use in ("eat", "drink", "read", "write with")
) | say("edible", "something to eat")
_WHOLE = pp.MatchFirst(
    [
        say("the (matching|corresponding|pictured|photographed) (object|item|piece|part|one|thing) (?!#|:|in #)", IT),
        say(
            "everything else|anything else|all else|(all)? the rest of it|whatever (else|remains)",
            replace(EVERYTHING, other=True),
        ),
        say("(all)? the (rest|remainder) (of them)? (?!of)", Thing(noun="rest", amount="all", other=True)),
        made(
            say("the other") + COUNT + ~_MODIFIER + ~DESCRIPTION + ~pp.PrecededBy("one "),
            lambda t: Thing(noun="one", amount="all", count=t[0], other=True),
        ),
        made(
            say("the (other|remaining)") + COUNT + DESCRIPTION,
            lambda t: Thing(noun=t[1].noun, looks=t[1].looks, amount="all", count=t[0], other=True),
        ),
        say("(all (of)?|any of)? the others|all others", Thing(noun="one", amount="all", other=True)),
        made(
            say("everything|anything") + COLOR + (say("(,)? or|,") + COLOR)[1, 6] + ~DESCRIPTION,
            lambda t: EVERYTHING.limited(Link("looks", word="|".join(t))),
        ),
        made(say("something") + _PURPOSE, lambda t: Thing(noun=t[0], amount="any", count=1)),
        made(say("anything|everything") + _PURPOSE, lambda t: replace(EVERYTHING, noun=t[0])),
        made(say("these|those") + COUNT + say("(?=,|:)"), lambda t: Thing(noun="object", amount="any", count=t[0])),
        (say("everything|anything|whatever|all the stuff|the (whole)? lot") + pp.Opt(COLOR)).set_parse_action(
            lambda t: replace(EVERYTHING, looks=tuple(t))
        ),
        made(say("something") + pp.Opt(COLOR), lambda t: Thing(noun="object", looks=tuple(t), amount="any", count=1)),
        made(say("all") + COUNT + say("of them"), lambda t: Thing("pronoun", "them", amount="all", count=t[0])),
        say("(all|each|each one) of them|them (all|each)", Thing("pronoun", "them", amount="all")),
        say("both of them|them both|the 2 of them", Thing("pronoun", "them", amount="all", count=2)),
        say("them", Thing("pronoun", "them", amount="all")),
        say("it|that (?=back (.|,|and|then|in|into|on|to|where))", IT),
        made(
            COUNT + say("of (them|those) (?=.|,|in|into|on|onto|to|next|back)"),
            lambda t: Thing(noun="object", amount="any", count=t[0], limits=(Link("among", anchors=(THEM,)),)),
        ),
    ]
)
_BARE = pp.MatchFirst(
    [
        say("both|the 2|those 2|the pair", Thing("pronoun", "them", amount="all", count=2)),
        say("those|they", Thing("pronoun", "them", amount="all")),
        say("(that|this) (?!is|are|was|were)", IT),
    ]
)


_SAID_ONCE = quoting(
    pp.MatchFirst(
        [
            _WHOLE,
            maybe("the") + _PLACE,
            _POINTED,
            _COUNTED_FROM,
            _NEAREST_TO,
            _MARKED,
            _RANKED_MARK,
            say("(that|this) (same)? (one|object|thing|piece|item)|the same (one|object|thing|piece|item)", IT)
            + ~say("that|which|of"),
            _phrase(DESCRIPTION, _SAME_COLOR | pp.Opt(_DETERMINER)),
            ~say("the (far)? (left|right|top|bottom|front|back|rear|east|west|upper|lower|middle|center|centre)")
            + such(_phrase(_NO_WORDS, _DETERMINER), lambda thing: thing.other or thing.limits),
            pp.FollowedBy(
                say("(second)? (largest|larger|biggest|bigger|smallest|smaller|tallest|shortest|leftmost|rightmost)")
            )
            + _phrase(_NO_WORDS, pp.Empty()),
            made(
                say("(all (of)?)? (the)? non") + such(DESCRIPTION, lambda words: words.plural and not words.looks),
                lambda t: EVERYTHING.limited(Link("looks", word=t[0].noun, negated=True)),
            ),
            _BARE,
        ]
    )
)


def _corrected(text: str, at: int, tokens: pp.ParseResults) -> Thing:
    """In "the star on the tray, no, the heart" it may be the star that is corrected. That is left to the clause."""
    wrong, right = tokens
    borrows = right.kind == "words" and right.noun in ("", "one")
    unlike = borrows or right.kind != wrong.kind or is_container(right.noun) != is_container(wrong.noun)
    if unlike and text.endswith((" in ", " into ", " on ", " onto ", " to ", " of ", " inside "), 0, at):
        raise pp.ParseException(text, at, "either may be corrected")
    return replace(right, noun=wrong.noun) if borrows else right


_ONCE = Remembered(_SAID_ONCE, "thing said once")
_SLIP = say(", ((sorry|no|oops|i mean|or rather) (,)?)+ (?=the|#|$)")
THING <<= Remembered((_ONCE + _SLIP + _ONCE).set_parse_action(_corrected) | _ONCE, "thing")
CONTAINER = such(THING, lambda thing: thing.kind == "place" or is_container(thing.noun))
# What one is chosen from: "the three cubes", or "the star and the heart".
GROUP = such(THING, lambda thing: thing.many) | THING + (say(",") + THING)[0, 6] + say("(,)? (and|or)") + THING
THINGS = THING + pp.Opt((say(",") + THING)[1, 8] + say("(,)? (and|or)") + THING | (say("and|or") + THING)[1, 8])
