"""Rules for the phrases that say where a thing is, or where it goes."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import IMAGE, TABLE, choice, maybe, say
from i2a_ros.planning.grammar.rules.building import link, made, quoting
from i2a_ros.planning.grammar.rules.measures import LENGTH, PAIR, SHIFT, SIDE, UNIT
from i2a_ros.planning.grammar.rules.things import CLICK, CONTAINER, CORNER, DESCRIPTION, ROW, THING
from i2a_ros.planning.grammar.tree import DIAGONALS, IT, Link

_OLD = "(original|initial|starting|start|old|former|previous|home)"
_SPOT = "(position|place|spot|location|point|positions|places|spots|locations)"
_CENTRE = "(middle|center|centre)"
_HERE = "(right|over|down|just)? (here|there)"
_CLICKED = "(i|you)? (have|am|just)? (clicked|pointed|point|click|pointing|marked|indicated|chose|picked) (at|on|to)?"
_EXACTLY = maybe("directly|immediately|just|straight|due|squarely|exactly|slightly|a (bit|little)|somewhere")
_ITS_CENTRE = maybe(f"'s {_CENTRE}")

_OF_TABLE = maybe(f"of ({TABLE}|{IMAGE})")
_ENDS = ~say("of|hand") + ~DESCRIPTION
_REGION = (
    maybe("the")
    + (
        CORNER + maybe("corner|area|quadrant") + _OF_TABLE
        | say(f"(very|exact|dead)? {_CENTRE}", "middle") + _OF_TABLE
        | say(f"table ('s)? {_CENTRE}", "middle")
        | (maybe("far") + SIDE | ROW)
        + say(f"(hand)? (side|half|part|row) (of ({TABLE}|{IMAGE}))?|of ({TABLE}|{IMAGE})")
    )
    + _ENDS
)
_BARE_REGION = (
    say("(the|my) (far|very)?")
    + (SIDE | choice(north="back|rear", south="front", top="top", bottom="bottom"))
    + ~SIDE
    + _ENDS
)
_FACE = SIDE | choice(north="far|back|rear|robot ('s)?|top (?=side)|upper", south="near|front|bottom (?=side)|lower")
_BESIDE = pp.MatchFirst(
    [
        made(
            maybe("diagonally")
            + (say("(over)? (to|on|at) the") | ~say("back|top|front"))  # "put it back left of the star"
            + CORNER
            + say("(side)? of"),
            lambda t: DIAGONALS[" ".join(t)],
        ),
        maybe("(over)? (to|on|at) (the)? (immediate|direct)?") + _EXACTLY + SIDE + say("(hand)? (side)? (of|from)"),
        say("(over)? (to|on|at) the") + _FACE + say("side of"),
        say("in front of", "south"),
        say("behind|in back of", "north"),
    ]
)
_UP_OR_DOWN = choice(above="above", below="below")
_WHOSE_SIDE = (
    maybe("over")
    + (say("(to|on|at) its", IT) | say("to|on|at") + THING + say("'s"))
    + (_FACE + say("(hand)? side") | SIDE)
    + ~DESCRIPTION
)
_ENDED = pp.FollowedBy(say(".|,|and|then"))
_FORMER = say(f"(in|into|to|at|on) the {_SPOT}")

GOAL = pp.MatchFirst(
    [
        link(LENGTH + _EXACTLY + _BESIDE + maybe(f"the {_CENTRE} of") + THING + _ITS_CENTRE, "goal"),
        link(LENGTH + choice(north="above", south="below") + THING + _ITS_CENTRE, "goal"),
        SHIFT,
        link(say("by (an offset of)?") + PAIR, "goal", "shift"),
        link(
            say("(by)? (another|a further)") + LENGTH + _ENDED | maybe("by") + LENGTH + say("more|further") + _ENDED,
            "goal",
            "onward",
        ),
        link(
            maybe("by") + LENGTH + say("towards|toward|closer to|nearer (to)?|in the direction of") + THING,
            "goal",
            "toward",
        ),
        link(say("towards|toward|closer to|nearer (to)?") + THING + say("by") + LENGTH, "goal", "toward"),
        link(maybe("by") + LENGTH + say("(further|farther)? away from|(further|farther) from") + THING, "goal", "away"),
        link(say("(further|farther)? away from") + THING + say("by") + LENGTH, "goal", "away"),
        link(
            say(
                f"(right|straight)? (back)? (down)? ((to|in|into|at|on) ((its|their|the) {_OLD} ({_SPOT}|container)|"
                f"the same {_SPOT} (?!as))|home)"
            ),
            "goal",
            "home",
        ),
        link(
            say("(right|straight)? (back)? (down)? (exactly|just)? (to)? (the (spot|place))? (where)")
            + say("(it|they) (was|were|started|came from|used to be|began)|you (found|got) (it|them) (from)?")
            + maybe("originally|at first|at the (start|beginning)|to (begin|start) with|before (?=.|,|and|then)"),
            "goal",
            "home",
        ),
        link(
            say(
                "(back)? (to)? ((the way|how|as) (it|they) (was|were) (before (?=.))?|"
                f"(its|their) {_OLD} (orientation|angle))",
                "pose",
            ),
            "goal",
            "home",
        ),
        link(
            maybe("over")
            + (_FORMER + maybe("where|that") | say("(exactly|right)? (to)? where"))
            + THING
            + (
                say(
                    "(was|stood|sat|lay) (originally|at first|standing|sitting|before (?=.|,))?|used to (be|stand|sit)|"
                    "(started|began) (out|off)?|(just)? (was|left|vacated|came from|occupied)|had been|originally was"
                )
                | say("(currently|now)? (is|sits|stands) (right)? (now)?", "now")
            ),
            "goal",
            "former",
        ),
        link(_FORMER + say("(vacated|left (free|empty)?|freed (up)?) by") + THING, "goal", "former"),
        link(say("in|into|to|at|on") + THING + say(f"'s ({_OLD}|vacated|empty)? {_SPOT}"), "goal", "former"),
        link(say(f"(in|into|to|at|on) the {_OLD} {_SPOT} of") + THING, "goal", "former"),
        link(say(f"(in|into|to) (its place|the (vacated|freed) ({_SPOT}|space))"), "goal", "former"),
        link(say("(at|to|on) (the)? pixel") + PAIR, "goal", "pixel"),
        link(
            say(
                f"(over)? (to|onto|on|into) (the)? (table|empty|free)? ({_SPOT}|space|coordinates|coordinate|"
                "xy)? (at|:)?"
            )
            + PAIR
            + ~UNIT,
            "goal",
            "position",
        ),
        link(
            say(
                f"({_HERE} (at|on)?|(over)? (to|on|onto|in) ((this|that|the)? (clicked|marked|indicated|chosen|"
                "exact|empty|free)? "
                f"({_SPOT}|space|mark|click) (that|where)? ({_CLICKED})? (here|there|at)?|{_HERE})|"
                f"(right|exactly)? (to)? where {_CLICKED}|"
                f"right (at)?|exactly (at|on)|at {_HERE}) (:|,)?"
            )
            + CLICK,
            "goal",
            "at",
        ),
        link(say("(in|into) (here|there) (:)?") + CLICK, "goal", "in"),
        link(
            say(
                "(on top of|on|onto|atop) (each other|one another)|one (on top of|on|atop) (the other|another)|"
                "(into|in) (a (single)?|one) (tower|stack|pile)"
            ),
            "goal",
            "tower",
        ),
        link(say("(on|onto|to) (the)? (top of)? (the|that) (tower|stack|pile)"), "goal", "summit"),
        link(say("(over)? (to|into|towards|toward)") + _REGION, "goal", "region"),
        link(
            maybe("back")
            + say(
                f"(onto|to) {TABLE}|(in|on|to|at) (a|an|any|some) (free|empty|clear|open) (spot|place|space) "
                f"(on {TABLE})?"
            ),
            "goal",
            "table",
        ),
    ]
).set_name("goal")

_INSIDE = "into|in to|inside of|inside|within|in"
_PLACES = [
    link(_EXACTLY + maybe("right (?=behind|in front)") + _BESIDE + THING, "either"),
    link(_EXACTLY + _WHOSE_SIDE, "either"),
    link(maybe("somewhere|roughly|right|over") + say("in|on|at|near|around|close to") + _REGION, "either", "region"),
    link(say("from") + pp.FollowedBy(say(f"the {_CENTRE} of {TABLE}|(the)? table")) + _REGION, "limit", "region"),
    link(say("(over)? (on|at|into|in|to)") + _BARE_REGION, "either", "side"),
    link(say(f"(back|somewhere)? on {TABLE} (somewhere)?"), "either", "table"),
    link(say(f"at (the)? (table)? ({_SPOT}|coordinates|coordinate|xy)? (at|:)?") + PAIR + ~UNIT, "either", "position"),
    link(
        say(
            "(right|exactly|directly)? (halfway|half way|midway|(in|at|to) the (middle|midpoint|gap) (,)?|in)? between|"
            "(at|to|on) the (midpoint|halfway point) of"
        )
        + THING
        + pp.Opt(say("and") + THING),
        "either",
        "between",
    ),
    link(
        say(
            "(right|just|directly|immediately|somewhere|up|over|close|snugly|down)* (next to|beside|near (to)?|"
            "nearby|close (to|by)|"
            "alongside|adjacent to|side by side with|by (the side of)? (?=the|it|#|$))"
        )
        + THING,
        "either",
        "near",
    ),
    link(
        maybe("back")
        + maybe("straight|right|directly")
        + say(f"(in|into|to) the {_CENTRE} of|{_INSIDE}")
        + THING
        + _ITS_CENTRE,
        "either",
        "in",
    ),
    link(
        maybe("back|right")
        + _EXACTLY
        + say("(on|onto|to) (the)? top (face|surface)? of|atop|(centered|centred) on (top of)?", "top")
        + THING,
        "either",
        "on",
    ),
    link(
        maybe("back|right")
        + _EXACTLY
        + say(f"on the {_CENTRE} of|onto|on to|upon|on")
        + THING
        + maybe(f"'s (top (face|surface)?|{_CENTRE})"),
        "either",
        "on",
    ),
    link(maybe("right") + _EXACTLY + (_UP_OR_DOWN | say("underneath|under|beneath", "under")) + THING, "either"),
    link(
        say(
            f"at (the|this|that)? (clicked|marked|indicated|exact)? ({_SPOT}|click|mark)? "
            f"((that|where)? {_CLICKED})? (here|there)? (:|,)?"
        )
        + CLICK,
        "either",
        "at",
    ),
    link(say("(back|over|straight)? to|at (?=@)") + THING | say("(off)? at") + CONTAINER, "goal", "at"),
]


def _as_goal(place: Link) -> Link:
    """ "Into" and "onto" never say where a thing is now."""
    words = [word for word in place.said.split() if word not in ("right", "straight", "directly", "squarely")]
    moving = f"{' '.join(words)} ".startswith(
        ("into ", "in to ", "onto ", "on to ", "back ", "to the mid", "to the cent", "to the top of", "to the half")
    )
    return replace(place, role="goal") if moving else place


PLACE = made(quoting(pp.MatchFirst(_PLACES)), lambda t: _as_goal(t[0])).set_name("place")
