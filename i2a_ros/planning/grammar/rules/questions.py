"""Rules for questions. The clause's word says what is asked of its thing."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import TABLE, choice, maybe, say
from i2a_ros.planning.grammar.rules.building import made, quoting, such
from i2a_ros.planning.grammar.rules.links import LINK
from i2a_ros.planning.grammar.rules.things import GROUP, SUPERLATIVE, THEM, THING
from i2a_ros.planning.grammar.rules.traits import PROPERTY
from i2a_ros.planning.grammar.tree import EVERYTHING, IT, Chain, Clause, Link, Thing, as_limit

_NOW = "((,)? (now|still|currently|already|altogether|in (total|all)|total|exactly|again|here|anywhere|then|or not))*"
_SEEN = "(do|can) you (still|now)? see|you (can)? see|(do|have) (we|i|you) (have|got)|(we|i) have|got"
_DESCRIBING = such(LINK, lambda one: one.role in ("limit", "either") or one.relation == "view")
_IN_IT = Link("in", anchors=(IT,), said="in there")
_LINKS = (
    say(f"(left|remaining|remain|still) (on {TABLE}|(?=.))", Link("loose", said="left"))
    | say("(in|on) there|inside (?=.|now)", _IN_IT)
    | maybe("left (?=in|on)") + _DESCRIBING
)[0, 4]
_IS = say(f"(is|are) (there)?|{_SEEN}|there (is|are)")
_RANKED = maybe("the") + quoting(SUPERLATIVE) + maybe("one") + pp.FollowedBy(say(".|,|:|of|on|in"))
# "... are red", "... do you see in the tray", "... in the tray are there".
_PREDICATE = _LINKS + pp.Opt(
    _IS + maybe("now|currently|still (?!on)") + _LINKS + pp.Opt(_RANKED | quoting(PROPERTY)) + _LINKS
)
_HELD = made(
    say("does") + THING + say("hold|contain|have (in it)?"), lambda t: Link("in", anchors=(t[0],), said="in it")
)
_HOLDS_ANY = (_HELD + THING + maybe("(in|on|inside) it")).set_parse_action(lambda t: [t[1], t[0]])
_IN_VIEW = maybe("(that)? (you (can)? see|(we|i) have)")
_AMONG = made(
    maybe(",|:") + THING + (say(",") + THING)[0, 4] + say("(,)? or") + THING | say("of") + GROUP,
    lambda t: Link("among", anchors=tuple(t), said="of those"),
)
_ONE = pp.Empty().set_parse_action(lambda: Thing(noun="one", said="one"))
_OTHERS = replace(EVERYTHING, other=True, said="what else")
_ANYTHING = pp.Empty().set_parse_action(lambda: EVERYTHING)


def _asks(word: str, element: pp.ParserElement) -> pp.ParserElement:
    """If `word` is empty, the element's first token says what is asked."""

    def make(tokens: pp.ParseResults) -> Clause:
        thing, *links = tokens if word else tokens[1:]
        return Clause("ask", (Chain(thing, tuple(map(as_limit, links))),), word or tokens[0])

    return made(element + maybe(_NOW) + pp.FollowedBy(say(".")), make)


_ASPECT = choice(
    where="where (can|do) i find|where (exactly|about)?|whereabouts|(what is)? the (position|location) of",
    color="what (color|colour|colors|colours)|(what is)? the (color|colour) of",
    shape="what shape",
    size="how (big|large|wide|small)|what size",
    height="how (tall|high)",
    length="how long",
)
_TELL = "(tell|remind) (me|us)|do you know|let me know|check|(i)? (wonder|know)"
QUESTION = maybe(f"({_TELL}) (,|:)?") + pp.MatchFirst(
    [
        _asks("count", say("how (many|much) (of (?=the|them))?|count (up)?") + (THING | _ONE) + (_HELD | _PREDICATE)),
        _asks("", _ASPECT + maybe("is|are") + THING + _LINKS + maybe("is|are|at")),
        _asks("where", say("where did (you (put|leave|move))?") + THING + maybe("go|end up")),
        _asks("exists", say(f"(is|are) there (still)?|(if|whether) there (is|are)|{_SEEN}") + THING + _LINKS),
        _asks("exists", maybe("is|are") + pp.FollowedBy(say("any|anything|something")) + THING + _LINKS),
        _asks("exists", _HOLDS_ANY),
        _asks("is", say("is|are") + THING + maybe("now|still (?!on)") + (_DESCRIBING[1, 4] | quoting(PROPERTY))),
        _asks("is", say("if|whether") + THING + say("is|are") + quoting(PROPERTY)),
        _asks("which", say("what") + _ANYTHING + _HELD | say("what did you (just)? move", THEM)),
        _asks(
            "which",
            (say("what else", _OTHERS) | say("what") + _ANYTHING) + pp.FollowedBy(_IS) + _PREDICATE + pp.Opt(_AMONG),
        ),
        _asks("which", say(f"describe {TABLE}") + _ANYTHING),
        _asks("which", say("what (is|are)|which (one)? (is|are)|list|describe") + THING + _LINKS + _IN_VIEW + _LINKS),
        _asks("which", say("which (one)?") + _ONE + pp.Opt(_AMONG) + _PREDICATE + pp.Opt(_AMONG)),
        _asks(
            "which",
            say("(which|what) ((kind|kinds|sort|type|types) of)?")
            + made(THING, lambda t: replace(t[0], amount="the"))
            + _PREDICATE
            + pp.Opt(_AMONG),
        ),
    ]
)
