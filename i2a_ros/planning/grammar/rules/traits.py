"""Rules for the phrases that narrow a thing down: what it is like, how it compares, what it holds."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import IMAGE, TABLE, choice, maybe, say
from i2a_ros.planning.grammar.rules.building import link, made, such
from i2a_ros.planning.grammar.rules.measures import SIDE
from i2a_ros.planning.grammar.rules.places import PLACE
from i2a_ros.planning.grammar.rules.things import (
    CLICK,
    COLOR,
    CORNER,
    DESCRIPTION,
    DISTANT,
    EDGE,
    ORDINAL,
    PICTURE,
    SUPERLATIVE,
    THING,
)
from i2a_ros.planning.grammar.tree import Link, Thing

SHOWN = (
    maybe("the|this|that|my")
    + maybe("goal|target|reference|attached|following")
    + maybe("(picture|image|photo|photograph|snapshot|scene|setup|layout|arrangement) (here|in|of)?")
    + maybe(":|,")
    + PICTURE
)
ASPECT = choice(
    color="color|colour|colors|colours|hue|shade",
    shape="shape|profile|kind|type",
    texture="texture|pattern",
    size="size",
)
_WITH = "(with|of|in|having|has|have|shares|share|sharing)?"
_OPPOSITE = {"left": "right", "right": "left", "north": "south", "south": "north"}

_PATTERN = such(
    DESCRIPTION, lambda words: not words.noun and vocabulary.singular(words.looks[-1]) in vocabulary.PATTERNS
)
_LOOK = maybe("a|an") + made(DESCRIPTION, lambda t: " ".join((*t[0].looks, t[0].noun)).strip())
_SHAPE = such(DESCRIPTION, lambda words: words.noun in vocabulary.SHAPES and not words.looks)
_RANK = pp.Opt(ORDINAL, default=1)


def _looks(element: pp.ParserElement) -> pp.ParserElement:
    """Any one of the element's descriptions fits."""
    return made(element, lambda t: Link("looks", word="|".join(t)))


def _towards_edge(tokens: pp.ParseResults) -> Link:
    rank, relation, side = tokens
    return Link("most", word=side if relation == "nearest" else _OPPOSITE[side], numbers=(rank,))


_ALIKE = [
    say(f"{_WITH} (the|a)? same") + ASPECT + say("as") + THING,
    say(f"{_WITH} ((the|a)? (same|matching|corresponding)|(its|their) (own)?)")
    + ASPECT
    + maybe("as (it|itself)")
    + ~DESCRIPTION,
    say("(matches|match|matching) (its|their|(it|them)? in) (own)? (color|colour|colors|colours)", "color"),
    say("(matches|match|matching|shares|share|sharing|has|have|with|in)? the") + ASPECT + say("of") + THING,
    say("matches|match|matching|shares|share|sharing|has|have|with") + THING + say("'s|in") + ASPECT,
    say("(shares|share|sharing) (its|their|a)") + ASPECT + say("with") + THING,
    say("whose")
    + ASPECT
    + say("matches|is the same as")
    + maybe("that of")
    + THING
    + pp.Opt(say("'s") + pp.Opt(ASPECT).suppress()),
    say("(has|have|with) a (matching|(color|colour) matched)", "color")
    + made(DESCRIPTION, lambda t: Thing(noun=t[0].noun, looks=t[0].looks, amount="any", count=1)),
    say("shaped like", "shape") + THING,
    say("(colored|coloured) like", "color") + THING,
    say("matches|match|matching", "color") + such(THING, lambda thing: thing.kind == "pronoun"),
    say(
        "((looks|look|looking) (just|exactly)?|just)? like|(identical|similar) to|the same as|matching|matches|match|"
        "resembles|resemble|resembling|(corresponds|corresponding) to",
        "all",
    )
    + (SHOWN | THING),
]
_UNLIKE = say(
    f"{_WITH} (a|the)? (different|opposite|other) (color|colour)|does not match (its|their) (color|colour)", "color"
)

TRAIT = pp.MatchFirst(
    [
        link(
            say(
                "(that|which)? i (have|am|just)? (clicked|pointed|pointing|point|marked|selected|tapped) (at|"
                "on|to|with)?"
            )
            + maybe("(here)? (,|:|at)?")
            + CLICK
            + maybe(", (?=is|goes|in|into|on|onto|to)")
            | say("(marked|indicated|selected) (by|at|with)?|under (the|my) (cursor|click|pointer) (at)?") + CLICK,
            "limit",
            "at",
        ),
        link(
            say(
                "(as)? (shown|pictured|seen|depicted|photographed|(that)? you see|appears|appearing) (in|on|by|here)?|"
                "(from|in|on) (?=(the|this|that|my) (reference|attached)? (picture|image|photo|photograph|"
                "snapshot|scene))"
            )
            + SHOWN,
            "limit",
            "shown",
        ),
        _looks(
            say("(shaped|looks|look|looking) like (a|an)|(in|with) the shape of (a|an)")
            + made(_SHAPE, lambda t: t[0].noun)
        ),
        _looks(
            say("of|in|with|colored|coloured|painted")
            + maybe("a|the (color|colour)")
            + COLOR
            + (say("color|colour") | ~DESCRIPTION + pp.FollowedBy(say("in|into|on|onto|to")))
        ),
        *(link(words, "limit", "like") for words in _ALIKE),
        made(
            link(_UNLIKE + pp.Opt(say("from|than|to") + THING), "limit", "like"), lambda t: replace(t[0], negated=True)
        ),
        made(
            say("(has|have|with) no (matching|(color|colour) matched)|(without|not have) a matching") + DESCRIPTION,
            lambda t: Link("like", anchors=(Thing(noun=t[0].noun, amount="all"),), word="color", negated=True),
        ),
        link(say("(nearest|closest) (to)? the (robot|arm) ('s)? (base|arm)?"), "limit", "nearest_base"),
        link(say("(farthest|furthest) (away)? from the (robot|arm) ('s)? (base|arm)?"), "limit", "farthest_base"),
        link(
            say(f"(nearest|closest) (to)? the (middle|center|centre) (of {TABLE})? (?!of)"), "limit", "nearest_center"
        ),
        link(say("(nearest|closest) (to)? the") + CORNER + say(f"corner (of ({TABLE}|{IMAGE}))?"), "limit", "region"),
        made(
            _RANK
            + DISTANT
            + (say("me|us|the (viewer|user|operator)", "south") | say("the") + EDGE + ~DESCRIPTION + ~say("of|hand")),
            _towards_edge,
        ),
        link(maybe("the") + _RANK + DISTANT + THING, "limit"),
        link(
            maybe("the")
            + choice(nearest="nearest|closest|nearer|closer", farthest="(farthest|furthest) (away)?")
            + pp.FollowedBy(say(".|,|and|then")),
            "limit",
        ),
        made(
            say("(the)? (farthest|furthest|further|farther|most) (over)? (to|on|towards|toward)? (the)?")
            + (SIDE | choice(north="back|up|top", south="forward|front|down|bottom"))
            + ~say("of"),
            lambda t: Link("most", word=t[0], numbers=(1,)),
        ),
        made(maybe("the") + ORDINAL + say("from the") + EDGE, lambda t: Link("most", word=t[1], numbers=(t[0],))),
        made(
            such(SUPERLATIVE, lambda rank: rank.word in ("size", "height", "length", "brightness"))
            + say("than")
            + THING,
            lambda t: Link("more" if t[0].relation == "most" else "less", anchors=(t[1],), word=t[0].word),
        ),
        _looks(say("with|has|have") + made(_PATTERN, lambda t: " ".join(t[0].looks)) + maybe("on (it|them)")),
        made(say("(with|has|have) nothing (in|inside|on) (it|them)"), lambda _: Link("empty")),
        link(
            say("containing|holding|contains|holds|(now|already) (contains|holds)") + THING
            | say("(already)? (with|has)") + THING + say("(in|inside) it"),
            "limit",
            "holds",
        ),
        link(say("with|has") + THING + say("on (top of it|it|top)"), "limit", "under"),
    ]
).set_name("trait")

_STATE = TRAIT | such(PLACE, lambda place: place.role == "either")
_POSED = "sitting|lying|standing|resting|located|positioned (?=between)|currently|now|already|still"
# What may follow "is".
PROPERTY = made(
    pp.Opt(say("not", True), default=False)
    + maybe(_POSED)
    + (
        _STATE
        | maybe("the") + SUPERLATIVE + ~DESCRIPTION
        | say("(still)? empty", Link("empty"))
        | maybe("either") + _looks(_LOOK + ((say(",") + _LOOK)[0, 4] + say("(,)? or") + _LOOK)[0, 4])
        | made(say("neither") + _looks(_LOOK + (say("nor") + _LOOK)[1, 4]), lambda t: replace(t[0], negated=True))
    ),
    lambda t: replace(t[1], role="limit", negated=t[0] != t[1].negated),
)
RELATIVE = pp.MatchFirst(
    [
        made(
            maybe("that|which")
            + say("(was|were) (previously|originally|initially)?|used to be|previously|originally|started (out|off)?")
            + _STATE,
            lambda t: replace(t[0], role="limit", earlier=True),
        ),
        say("(that|which) (is|are|sits|sit|lies|lie|stands|stand|do|does)?") + PROPERTY,
        pp.FollowedBy(say(f"not|{_POSED}")) + such(PROPERTY, lambda one: one.relation != "looks"),
    ]
).set_name("relative")
