"""Rules for the phrases that follow a thing: where it is, what it is like, where it goes, how it turns."""

from __future__ import annotations

import math
from dataclasses import replace

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import choice, maybe, say
from i2a_ros.planning.grammar.things import (
    CLICK,
    DESCRIPTION,
    ORDINAL,
    PICTURE,
    SUPERLATIVE,
    TAUGHT,
    THING,
    THINGS,
    quoting,
)
from i2a_ros.planning.grammar.tree import IT, Link, Role, Thing

_METRES = {
    "mm|millimeters|millimetres|millimeter|millimetre": 0.001,
    "cm|cms|centimeters|centimetres|centimeter|centimetre": 0.01,
    "m|meters|metres|meter|metre": 1.0,
    "inches|inch": 0.0254,
}
_TURN = "(turn|rotation|revolution|circle)"
_FRACTIONS = {
    f"(a|one)? quarter (of a (full)?)? {_TURN}|a right angle": 90,
    f"(a|one)? half (of)? (a)? (full)? {_TURN}|half way (around|round)|halfway (around|round)": 180,
    f"(an|one) eighth (of a)? {_TURN}": 45,
}
_HOME = "(original|initial|starting|start|old|former) (position|place|spot|location|container|positions|places|spots)"
TABLE = "the (table top|tabletop|table|workspace|desk)"
SHOWN = (
    maybe("(the|this|that|my)? (goal|target|reference)? (picture|image|photo|scene|setup|layout|arrangement)? (in|of)?")
    + maybe(":")
    + PICTURE
)

_NUMBER = (
    pp.Opt(say("minus|negative", -1), default=1)
    + (pp.Regex(r"-?(?:[0-9]{1,6}(?:\.[0-9]+)?|\.[0-9]+) ").set_parse_action(lambda t: float(t[0])) | say("one", 1.0))
).set_parse_action(lambda t: t[0] * t[1])
_UNIT = pp.MatchFirst(say(words, metres) for words, metres in _METRES.items())
_LENGTH = (
    maybe("about|exactly|roughly|around") + (_NUMBER | say("half (a|an)", 0.5) | say("a|an", 1.0)) + _UNIT
).set_parse_action(lambda t: round(t[0] * t[1], 6))
_SIDE = choice(left="left|west", right="right|east", north="north", south="south")
_HEADING = choice(
    north="(towards|toward|closer to) the (robot|arm) (base)?", south="away from the (robot|arm) (base)?"
) | maybe("(over)? (to|towards|toward) (the)?") + choice(
    left="left|leftward|leftwards|west",
    right="right|rightward|rightwards|east",
    north="north|backward|backwards|back|rear|upward|upwards|up|top",
    south="south|forward|forwards|front|downward|downwards|down|bottom",
)


def _link(element: pp.ParserElement, role: Role, relation: str = "") -> pp.ParserElement:
    """A link from the element's tokens: things are its anchors, floats its numbers, strings its relation and word."""

    def action(tokens: pp.ParseResults) -> Link:
        words = [relation] * bool(relation) + [item for item in tokens if isinstance(item, str)]
        anchors = tuple(item for item in tokens if isinstance(item, Thing))
        numbers = tuple(item for item in tokens if isinstance(item, int | float))
        return Link(words[0], role, anchors, " ".join(words[1:]), numbers)

    return pp.And([element]).add_parse_action(action)


def _turn(text: str, at: int, tokens: pp.ParseResults) -> float:
    senses = [item for item in tokens if isinstance(item, str)]
    (degrees,) = (item for item in tokens if not isinstance(item, str))
    if len(senses) > 1 or (senses and degrees < 0):
        raise pp.ParseException(text, at, "two directions")
    return -degrees if senses == ["anticlockwise"] else degrees


_SENSE = (
    maybe("in (a|an|the)")
    + choice(
        anticlockwise="anticlockwise|counterclockwise|ccw|acw|(to the)? left (?!of)",
        clockwise="clockwise|cw|(to the)? right (?!of|angle)",
    )
    + maybe("direction")
)
_ANGLE = pp.MatchFirst(
    [
        *(say(words, degrees) for words, degrees in _FRACTIONS.items()),
        pp.Regex("(?:a )?3 ").suppress() + say(f"(quarters|quarter) (of a)? {_TURN}", 270),
        (_NUMBER + say("radians|radian|rad")).set_parse_action(lambda t: round(math.degrees(t[0]), 3)),
        maybe("a") + _NUMBER + say("degrees|degree|deg|degs"),
        _NUMBER + ~_UNIT + pp.FollowedBy(_SENSE | say(".|,|and|then")),
    ]
)
TURN = (
    maybe("around|round")
    + pp.Opt(_SENSE)
    + maybe("(by|through)? (another|a further|an angle of|exactly|about)?")
    + _ANGLE
    + maybe("more")
    + pp.Opt(maybe(",") + _SENSE)
).set_parse_action(_turn)

_COORDINATE = (_NUMBER + pp.Opt(_UNIT, default=1.0)).set_parse_action(lambda t: round(t[0] * t[1], 6))
_IS = pp.Opt(pp.Regex("[=:] ")).suppress()
_PAIR = (
    pp.Opt("(").suppress()
    + (
        pp.Suppress("x ") + _IS + _COORDINATE + maybe(",|and") + pp.Suppress("y ") + _IS + _COORDINATE
        | _COORDINATE + say(",") + _COORDINATE
    )
    + pp.Opt(")").suppress()
)
_ROW = choice(north="top|upper|back|rear|far|north", south="bottom|lower|front|near|south")
_OF_TABLE = maybe(f"of {TABLE}")
_CORNER = (_ROW + _SIDE + maybe("hand")) + maybe("corner") | _SIDE + _ROW + maybe("corner")
_REGION = (
    maybe("the")
    + (
        _CORNER + _OF_TABLE
        | say("(very)? (middle|center|centre)", "middle") + _OF_TABLE
        | (maybe("far") + _SIDE | _ROW) + say(f"(hand)? (side|half|part) (of {TABLE})?|of {TABLE}")
    )
    + ~say("of")
    + ~DESCRIPTION
)
_BARE_REGION = (
    say("the (far)?")
    + (_SIDE | choice(north="back|rear", south="front", top="top", bottom="bottom"))
    + ~say("of")
    + ~DESCRIPTION
)
_BESIDE = pp.MatchFirst(
    [
        maybe("(over)? (to|on|at) the") + _SIDE + say("(hand)? (side)? (of|from)"),
        say("in front of", "south"),
        say("behind|in back of", "north"),
    ]
)
_ITS_SIDE = say("(to|on|at) its", IT) + _SIDE + maybe("side")
_ASPECT = choice(
    color="color|colour|colors|colours", shape="shape|profile|kind|type", texture="texture|pattern", size="size"
)
_HERE = "(right|over|down)? (here|there)"
_SPOT = "((this|that|the) (clicked|marked)? (spot|point|place|position|location)|point|position) (here|there|at)?"

_GOALS = [
    _link(
        maybe("by") + _LENGTH + maybe("further|farther") + _HEADING + ~say("of|from")
        | _HEADING + maybe("by") + _LENGTH + ~_BESIDE,
        "goal",
        "shift",
    ),
    _link(_LENGTH + _BESIDE + THING, "goal"),
    _link(maybe("back") + say(f"(to|in|into|at|on) (its|their|the) {_HOME}"), "goal", "home"),
    _link(
        maybe("back")
        + say("((to)? where|(to)? the way|how|as) (it|they) (was|were|started|came from|used to be|began)")
        + maybe("originally|at first|at the (start|beginning)|before (?=.|,|and|then)"),
        "goal",
        "home",
    ),
    _link(
        say("((to|in|at) the (spot|place)|to)? where")
        + THING
        + say("was (originally|before (?=.|,))?|used to be|started"),
        "goal",
        "former",
    ),
    _link(say("(in|into|to) its place"), "goal", "former"),
    _link(say("(at|to|on) (the)? pixel") + _PAIR, "goal", "pixel"),
    _link(
        say("(at|to|on) (the)? (position|point|location|coordinates|coordinate)?") + _PAIR + ~_UNIT, "goal", "position"
    ),
    _link(
        say(
            f"{_HERE} (at|on|:)?|(to|at|on|onto|in) {_SPOT}|(to|at) {_HERE}|where i (clicked|pointed|point|click) (at)?"
        )
        + CLICK,
        "goal",
        "at",
    ),
    _link(say("(in|into) (here|there)") + CLICK, "goal", "in"),
    _link(
        say(
            "(on top of|on|onto) (each other|one another)|one on top of (the other|another)|(into|in) a (single)? (tower|stack|pile)"
        ),
        "goal",
        "tower",
    ),
    _link(say("(over)? (to|into|towards|toward)") + _REGION, "goal", "region"),
    _link(
        maybe("back")
        + say(f"(onto|to) {TABLE}|(in|on|to|at) (a|an|any) (free|empty|clear) (spot|place|space) (on {TABLE})?"),
        "goal",
        "table",
    ),
]
_PLACES = [
    _link(maybe("directly|immediately|just|right (?=behind|in front)") + _BESIDE + THING, "either"),
    _link(_ITS_SIDE, "either"),
    _link(say("in|on|at") + _REGION, "either", "region"),
    _link(say("on|at|in|(over)? to") + _BARE_REGION, "either", "side"),
    _link(say(f"(back)? on {TABLE}"), "either", "table"),
    _link(
        say("(in|halfway|midway|right)? between") + THING + pp.Opt(say("and") + THING),
        "either",
        "between",
    ),
    _link(
        say("(right|just)? (next to|beside|near (to)?|close to|alongside|adjacent to|by (?=the))") + THING,
        "either",
        "near",
    ),
    _link(
        maybe("back") + say("(in|into|to) the (middle|center|centre) of|into|in to|inside of|inside|within|in") + THING,
        "either",
        "in",
    ),
    _link(maybe("back") + say("(directly|right)? (on|onto) (the)? top of|atop", "top") + THING, "either", "on"),
    _link(maybe("back") + say("on the (middle|center|centre) of|onto|on to|upon|on") + THING, "either", "on"),
    _link(maybe("directly") + choice(above="above", below="below", under="underneath|under|beneath") + THING, "either"),
    _link(say("at") + CLICK, "either", "at"),
    _link(say("(back|over)? to|at (?=@)") + THING, "goal", "at"),
]
_PATTERN = DESCRIPTION.copy().add_condition(
    lambda t: not t[0].noun and vocabulary.singular(t[0].looks[-1]) in vocabulary.PATTERNS
)
_LOOKS = DESCRIPTION.copy().add_parse_action(lambda t: " ".join((*t[0].looks, t[0].noun)).strip())
_TRAITS = [
    _link(
        say("(that|which)? i (clicked|pointed|am pointing|marked|selected) (at|on|to)? (here)?") + CLICK, "limit", "at"
    ),
    _link(
        say("(shown|pictured|seen|depicted) in|(from|in) (?=(the|this) (picture|image|photo|scene))") + SHOWN,
        "limit",
        "shown",
    ),
    _link(say("(with|of|in|having|has|have)? (the)? same") + _ASPECT + say("as") + THING, "limit", "like"),
    _link(
        say("(with|of|having|has|have)? ((the|a)? (same|matching|corresponding)|(its|their) (own)?)")
        + _ASPECT
        + maybe("as (it|itself)"),
        "limit",
        "like",
    ),
    _link(say("(matches|match|matching) ((its|their|in) (color|colour))", "color"), "limit", "like"),
    _link(say("(matches|match|matching) the") + _ASPECT + say("of") + THING, "limit", "like"),
    _link(say("shaped like", "shape") + THING, "limit", "like"),
    _link(
        say("(looks|look|looking)? like|identical to|matching|matches|match", "all") + (SHOWN | THING), "limit", "like"
    ),
    _link(say("(nearest|closest) (to)? the (robot|arm) (base|arm)?"), "limit", "nearest_base"),
    _link(say("(farthest|furthest) (away)? from the (robot|arm) (base|arm)?"), "limit", "farthest_base"),
    _link(say(f"(nearest|closest) (to)? the (middle|center|centre) (of {TABLE})? (?!of)"), "limit", "nearest_center"),
    _link(
        maybe("the") + choice(nearest="(nearest|closest) (to)?", farthest="(farthest|furthest) (away)? from") + THING,
        "limit",
    ),
    (
        say("(the)? (farthest|furthest|most) (to|on)? (the)?") + (_SIDE | choice(north="back", south="forward|front"))
    ).set_parse_action(lambda t: Link("most", word=t[0], numbers=(1,))),
    (maybe("the") + ORDINAL + say("from the") + _SIDE).set_parse_action(
        lambda t: Link("most", word=t[1], numbers=(t[0],))
    ),
    (SUPERLATIVE + say("than") + THING)
    .set_parse_action(lambda t: Link("more" if t[0].relation == "most" else "less", anchors=(t[1],), word=t[0].word))
    .add_condition(lambda t: t[0].word in ("size", "height", "length", "brightness")),
    _link(
        say("with|has|have") + _PATTERN.add_parse_action(lambda t: " ".join(t[0].looks)) + maybe("on (it|them)"),
        "limit",
        "looks",
    ),
    _link(
        say("(containing|holding|contains|holds)") + THING | say("with|has") + THING + say("(in|inside) it"),
        "limit",
        "holds",
    ),
    _link(say("with|has") + THING + say("on (top of it|it|top)"), "limit", "under"),
]
_MANNERS = [
    _link(TURN | say("by") + TAUGHT, "manner", "turn"),
    _link(
        say("rotated|turned|rotating it|turning it|while (rotating|turning) it|with (a (rotation|turn) of)?")
        + TURN
        + maybe("turn|rotation"),
        "manner",
        "turned",
    ),
    _link(say("around|round") + ~THING, "manner", "around"),
    _link(
        say("(to match|(so|so that|until) it (matches|looks like)|to (look like|line up with)|as in)")
        + (SHOWN | THING),
        "manner",
        "align",
    ),
    _link(say("without (touching|hitting|bumping (into)?)|(while)? avoiding") + THINGS, "manner", "avoid"),
    _link(
        say("without (exceeding|crossing|passing|going (past|over|beyond))|(stopping)? short of") + THING,
        "manner",
        "short_of",
    ),
    _link(say("(sorted|matched)? (by|according to|based on) (their|its)?") + _ASPECT, "manner", "by"),
]
_ODDS = [
    _link(say(f"(up)? (from|off (of)?) {TABLE}"), "limit", "table"),
    _link(say("(out (of|from)|off (of)?|from (on top of|the top of|inside)?|out (?=the))") + THING, "limit", "within"),
    _link(
        say("(except (for)?|but not|but|apart from|other than|excluding|besides|save for)") + THINGS, "limit", "except"
    ),
    _link(say(", not") + THING + pp.FollowedBy(say(",")), "limit", "except"),
    _link(say("(back)? out (again)? (?=.|,|and|then)"), "goal", "table"),
    _link(say("(but|and) leave|leaving") + THINGS + say("alone|out|where (it is|they are)"), "limit", "except"),
    _link(say("with|for") + THING, "goal", "with"),
    _link(say("on top (?!of)"), "goal", "atop"),
    _link(say("(in|on)? there|(in|inside) (?=too|as well|.)"), "goal", "there"),
    _link(say("back (again)? (in place)?"), "goal", "back"),
    _link(CLICK, "goal", "at"),
]


def _as_goal(link: Link, said: str) -> Link:
    """ "Into" and "onto" never say where a thing is now."""
    moving = said.startswith(("into ", "in to ", "onto ", "on to ", "back ", "to the middle", "to the cent", "over "))
    return replace(link, role="goal") if moving and link.role == "either" else link


def _relative(tokens: pp.ParseResults) -> Link:
    *marks, link = tokens
    return replace(link, role="limit", negated="not" in marks, earlier="was" in marks)


_PLACE = quoting(pp.MatchFirst(_PLACES)).add_parse_action(lambda t: _as_goal(t[0], t[0].said))
_TRAIT = pp.MatchFirst(_TRAITS)
_STATE = _TRAIT | _PLACE.copy().add_condition(lambda t: t[0].role == "either")
_POSED = "sitting|lying|standing|resting|located|currently|now|already"
_RELATIVE = pp.MatchFirst(
    [
        maybe("that|which")
        + say("(was|were) (previously|originally|initially)?|used to be|previously|originally|started", "was")
        + _STATE,
        say("(that|which) (is|are|sits|lies|stands|do|does)? (?!neither)")
        + pp.Opt(say("not", "not"))
        + maybe(_POSED)
        + (
            _STATE
            | maybe("the") + SUPERLATIVE
            | say("empty", Link("empty"))
            | _link(maybe("a|an") + _LOOKS, "limit", "looks")
        ),
        say("(that|which) (is|are) neither", "not")
        + (maybe("a|an") + _LOOKS + say("nor") + maybe("a|an") + _LOOKS).set_parse_action(
            lambda t: Link("looks", word="|".join(t))
        ),
        say("not", "not") + maybe(_POSED) + _STATE,
        say(_POSED) + _STATE,
    ]
).set_parse_action(_relative)

_RESULT = (say("so (that)? (it|they) (is|are|sits|sit|ends up|end up|lies|rests|stands)") + _PLACE).set_parse_action(
    lambda t: replace(t[0], role="goal")
)
_ANY = _RESULT | _TRAIT | pp.MatchFirst(_GOALS) | pp.MatchFirst(_MANNERS) | _PLACE | pp.MatchFirst(_ODDS)
_ANY.set_name("phrase")
_PARTICLE = "down|up|over|off|away|also|too|as well|together"
LINK = quoting(
    pp.FollowedBy(say("(,)? (that|which)|not|was|were|previously|originally|used|" + _POSED)) + maybe(",") + _RELATIVE
    | _ANY
    | say(f"{_PARTICLE}|,") + _ANY
).set_name("link")
