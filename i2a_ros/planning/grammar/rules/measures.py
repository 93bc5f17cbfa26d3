"""Rules for numbers: lengths, shifts, turns and coordinates."""

from __future__ import annotations

import math

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import IMAGE, TABLE, choice, maybe, say
from i2a_ros.planning.grammar.rules.building import Remembered, made
from i2a_ros.planning.grammar.tree import SIDES, Link

_METRES = {
    "mm|millimeters|millimetres|millimeter|millimetre": 0.001,
    "cm|cms|centimeters|centimetres|centimeter|centimetre": 0.01,
    "dm|decimeters|decimetres|decimeter|decimetre": 0.1,
    "m|meters|metres|meter|metre": 1.0,
    "inches|inch": 0.0254,
}
_PARTS = {
    "half": 2,
    "third|thirds": 3,
    "quarter|quarters|fourth": 4,
    "fifth": 5,
    "sixth": 6,
    "eighth|eighths": 8,
    "tenth": 10,
    "twelfth": 12,
}
_ABOUT = maybe(
    "about|approx|approximately|around|roughly|exactly|precisely|just|only|a (good|full) (?=N)|say (,)?|"
    "a (total|distance) of"
)
_MORE = "another|a further|an (extra|additional)"
_ROBOT = "the (robot|arm) ('s)? (base|arm)?"
_VIEWER = "(me|us|the (viewer|user|operator))"

_UNSIGNED = made(pp.Regex(r"-?(?:[0-9]{1,6}(?:\.[0-9]+)?|\.[0-9]+) "), lambda t: float(t[0])) | say("one", 1.0)
_NUMBER = made(pp.Opt(say("minus|negative", -1) | say("plus|positive", 1), default=1) + _UNSIGNED, math.prod)
_FRACTION = made(
    pp.Opt(_UNSIGNED | say("a|an", 1), default=1)
    + (pp.MatchFirst(say(words, part) for words, part in _PARTS.items()) | say("/") + pp.Regex(r"[1-9]\d? ")),
    lambda t: t[0] / int(t[1]),
)
UNIT = pp.MatchFirst(say(words, metres) for words, metres in _METRES.items())
_LENGTH = made(
    _ABOUT + (_FRACTION + maybe("(of)? (a|an)") | maybe("a") + _NUMBER | say("a|an", 1.0)) + UNIT + maybe("or so"),
    lambda t: round(t[0] * t[1], 6),
)
LENGTH = Remembered(_LENGTH, "length")
SIDE = choice(left="left|west", right="right|east", north="north", south="south")

# Shifts. The user looks at the camera's top view, and so stands at its lower edge.
_AXIS = made(
    maybe("(along|in|on) (the)?")
    + pp.Opt(say("minus|negative", -1) | say("plus|positive", 1), default=1)
    + choice(x="x", y="y")
    + maybe("axis|direction"),
    lambda t: {("x", 1): "south", ("x", -1): "north", ("y", 1): "right", ("y", -1): "left"}[t[1], t[0]],
)
_HEADING = (
    choice(
        north=f"(towards|toward|closer to|nearer (to)?) ({_ROBOT}|you|yourself)|(away)? from {_VIEWER}",
        south=f"(away)? from ({_ROBOT}|you|yourself)|(towards|toward|closer to|nearer (to)?) {_VIEWER}",
    )
    | _AXIS
    | maybe("straight|due|directly|sideways")
    + maybe("(over|back|off|across) (?=to|towards|toward|left|right)")
    + maybe("(to|towards|toward) (the|my|its)?|(closer|nearer) to the")
    + choice(
        left="left|leftward|leftwards|west|westward|westwards",
        right="right|rightward|rightwards|east|eastward|eastwards",
        north="north|northward|northwards|backward|backwards|(?<=the)back|rear|upward|upwards|up|top|far (?=side|edge)",
        south="south|southward|southwards|forward|forwards|front|downward|downwards|down|bottom|near (?=side|edge)",
        back="back",
    )
    + maybe(f"(hand)? (side|edge)? (of ({TABLE}|{IMAGE}))?|the (table|image|picture)")
    + maybe(f"{TABLE}|{IMAGE}")
)
_LEG = maybe(f"(by)? ({_MORE})?") + LENGTH + maybe("(further|farther|more|push|nudge|shove)? (,)?") + _HEADING + maybe(
    "(of|from) (where (it is|they are) (now)?|(its|their) (current|present) (position|spot|place))"
) + ~say("of|from") | maybe("a (little|bit|touch|tad)|slightly") + maybe("further|farther") + _HEADING + maybe(
    f"(,)? (by)? ({_MORE})?"
) + LENGTH + ~(maybe("to the") + SIDE + say("of|from") | say("behind|in front"))


def _shift(tokens: pp.ParseResults) -> Link:
    """Its numbers are metres along x and y. Its word is "back" if that is all the direction there is."""
    sides = [item for item in tokens if isinstance(item, str)]
    offset = [0.0, 0.0]
    for side, metres in zip(sides, (item for item in tokens if not isinstance(item, str)), strict=True):
        axis, sign = SIDES["north" if side == "back" else side]
        offset[axis] += sign * metres
    return Link("shift", "goal", word="back" * (sides == ["back"]), numbers=tuple(offset))


_DELTA = choice(south="dx|delta x", right="dy|delta y") + maybe(":|of") + (LENGTH | _NUMBER)
SHIFT = made((_LEG | maybe("by") + _DELTA) + (say("(,)? and|,") + (_LEG | _DELTA))[0, 3], _shift)

# Turns.
_WAY_ROUND = "(turn|turns|rotation|revolution|circle|twist|spin)"
_SENSE = maybe("in (a|an|the)") + (
    choice(
        anticlockwise="anticlockwise|ccw|acw|(to (the|its))? (left|leftward|leftwards) (?!of)",
        clockwise="clockwise|cw|(to (the|its))? (right|rightward|rightwards) (?!of|angle|angles)",
        reverse="(back)? (the)? (other|opposite) (way (round|around)?|direction)|"
        "back (?!to|in|into|on|where|down)|reverse",
        again="(the)? same (way|direction)",
    )
    + maybe("direction")
)
_PI = made(
    pp.Opt(_NUMBER | say("minus|negative", -1), default=1) + say("pi") + pp.Opt(say("/|over") + _UNSIGNED, default=1),
    tuple,
)
_ANGLE = pp.MatchFirst(
    [
        made(
            maybe("a (?=N)") + _FRACTION + say(f"(of)? (a|the)? (full|whole|complete)? {_WAY_ROUND}"),
            lambda t: 360 * t[0],
        ),
        made(_FRACTION + say("(of the)? way (around|round)"), lambda t: 360 * t[0]),
        say("halfway (around|round)", 180),
        made((_NUMBER | _FRACTION + say("(of)? a") | say("a", 1)) + say("right (angle|angles)"), lambda t: 90 * t[0]),
        made(_PI + maybe("radians|radian|rad"), lambda t: 180 * t[0][0] / t[0][1] if t[0][1] else math.nan),
        made(_NUMBER + say("radians|radian|rad"), lambda t: math.degrees(t[0])),
        maybe("a|an") + maybe("full") + _NUMBER + say("degrees|degree|deg|degs"),
        maybe("a") + ~say("one") + _NUMBER + pp.FollowedBy(_SENSE | say(".|,|and|then|more|further|with")),
    ]
)
_REMINDER = say("[ (meaning|that is|so)? (,)?") + _SENSE + say("]") | say(", (meaning|that is) (,)?") + _SENSE


def _turn(text: str, at: int, tokens: pp.ParseResults) -> Link:
    """Its number is clockwise degrees. Its word says how it takes its direction from an earlier turn, if it does."""
    *said, reminder = tokens
    words = {item for item in said if isinstance(item, str)}
    numbers = [round(item, 3) for item in said if not isinstance(item, str)]
    named = words & {"clockwise", "anticlockwise"}
    negative = any(degrees < 0 for degrees in numbers)
    if negative and (named or "clockwise" in list(reminder)):  # "-30 degrees (anticlockwise)" only explains the sign
        raise pp.ParseException(text, at, "two directions")
    named |= set(reminder)
    if len(named) > 1 or {"reverse", "again"} <= words or not all(map(math.isfinite, numbers)):
        raise pp.ParseException(text, at, "two directions")
    if named or negative:
        sign = 1 if "clockwise" in named else -1
        word = "" if numbers else named.pop()
        return Link("turn", "manner", word=word, numbers=tuple(sign * abs(degrees) for degrees in numbers))
    word = next((word for word in ("reverse", "again") if word in words), "unsaid" if numbers else "again")
    return Link("turn", "manner", word=word, numbers=tuple(numbers))


_SAME_AMOUNT = say("the same (amount|angle)|just as (far|much)")
TURN = (
    maybe("around|round")
    + pp.Opt(maybe("a|an") + _SENSE + maybe(f"{_WAY_ROUND} of"))
    + maybe(f"(,)? (by|through)|(a)? (little|small|slight)? {_WAY_ROUND} (of|,|by|:)")
    + pp.Opt(say(_MORE, "again"))
    + maybe("an angle of")
    + _ABOUT
    + (_ANGLE | _SAME_AMOUNT)
    + pp.Opt(say("more|further", "again"))
    + pp.Opt(maybe(",") + _SENSE)
    + maybe(f"{_WAY_ROUND} (?!the|it|them)")
    + pp.Opt(maybe(",") + _SENSE)
    + maybe("(from|relative to) (where it is (now)?|(its|their) (current|present) (orientation|angle|position))")
    + pp.Group(pp.Opt(_REMINDER))
).set_parse_action(_turn)

# Coordinates. A unit after the second number, or after the pair, holds for both.
_COORDINATE = pp.Group(_NUMBER + pp.Opt(UNIT))


def _pair(tokens: pp.ParseResults) -> list[float]:
    first, second, *after = tokens
    unit = [*after, *second[1:], 1.0][0]
    return [round(number * [*own, unit][0], 6) for number, *own in (first, second)]


PAIR = (
    maybe("[")
    + (
        say("x (:)?") + _COORDINATE + say("(,|and)? y (:)?") + _COORDINATE
        | made(say("y (:)?") + _COORDINATE + say("(,|and)? x (:)?") + _COORDINATE, tuple).add_parse_action(
            lambda t: [t[0][1], t[0][0]]
        )
        | _COORDINATE + say(",") + _COORDINATE
    )
    + maybe("]")
    + pp.Opt(maybe("(,)? in|[ (in)?") + UNIT + maybe("]"))
).set_parse_action(_pair)
