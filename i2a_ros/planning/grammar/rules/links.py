"""The rule for any phrase that follows a thing, and those phrases that say how, whence or but for what."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import IMAGE, TABLE, maybe, say
from i2a_ros.planning.grammar.rules.building import Remembered, link, made, quoting, such
from i2a_ros.planning.grammar.rules.measures import LENGTH, TURN
from i2a_ros.planning.grammar.rules.places import GOAL, PLACE
from i2a_ros.planning.grammar.rules.things import CLICK, COUNT, GROUP, TAUGHT, THING, THINGS
from i2a_ros.planning.grammar.rules.traits import ASPECT, RELATIVE, SHOWN, TRAIT

_ENDED = "(?=.|,|and|then)"
STAYS = (
    "alone|be|untouched|out (of (it|this))?|(exactly|right)? (where|as) (it is|they are)|in (its|their)? place|"
    f"(right)? there|on {TABLE}|still|put|behind {_ENDED}"
)

_MANNERS = [
    TURN,
    link(say("by") + TAUGHT, "manner", "turn"),
    made(
        say(
            "(while|so (that)? (it is|they are))? (rotated|turned|twisted|spun|"
            "(rotating|turning|twisting|spinning) (it|them)?|giving it)|with"
        )
        + TURN
        + maybe("(on|along) the way|as you (go|do)"),
        lambda t: replace(t[0], relation="turned"),
    ),
    link(say("(around|round) (?!its|their)") + ~THING, "manner", "around"),
    link(
        say("(to match|(so|so that|until) it (matches|looks like)|to (look like|line up with)|as in)")
        + (SHOWN | THING),
        "manner",
        "align",
    ),
    link(
        say(
            "in place (?!of)|on the spot|(right)? where (it (is|sits|stands|lies)|they (are|sit|stand|lie))|"
            "(about|around|on) (its|their) (own)? (vertical)? (center|centre|axis)|"
            "(about|around) the (vertical|z) axis|"
            "without (moving|shifting) (it|them) (anywhere|elsewhere|from (its|their) (spot|place))?|"
            "without changing (its|their) (position|place)|"
            "(keeping|(?<=,)keep) (it|them) (in place|in the same (place|spot)|where (it is|they are))"
        ),
        "manner",
        "in_place",
    ),
    link(
        say(
            "without (rotating|turning) (it|them)|keeping (its|their|the same) (orientation|angle)|"
            "(with)? no (rotation|turning)"
        ),
        "manner",
        "unturned",
    ),
    link(say("without (lifting|picking) (it|them) (up)?|along the (table|surface)"), "manner", "unlifted"),
    link(say("in (that|this) order (?=.|,|and|then)"), "manner", "in_order"),
    link(say("with (each other|one another)"), "manner", "around"),
    link(say("twice", 2) | COUNT + say("times"), "manner", "times"),
    link(say("respectively"), "manner", "respectively"),
    link(say("(and)? vice versa|and the other way (round|around)"), "manner", "mutual"),
    link(say("without (touching|hitting|bumping (into)?)|(while)? avoiding") + THINGS, "manner", "avoid"),
    link(
        say("without (exceeding|crossing|passing|going (past|over|beyond))|(stopping)? short of") + THING,
        "manner",
        "short_of",
    ),
    link(say("(sorted|matched)? (by|according to|based on) (their|its)? (matching)?") + ASPECT, "manner", "by"),
    link(say("matching (the)? (colors|colours)|(color|colour) (to|with) (color|colour)", "color"), "manner", "by"),
]
# These repeat what every direction means anyway, or what a side implies.
_REMINDERS = [
    link(
        say(
            f"(as (seen|shown|viewed))? (in|on|from) {IMAGE} (?!#|: #)|on screen|"
            "(as (seen|viewed)|(when)? (seen|viewed|looking))? from (above|the camera)|"
            "from my (point of view|perspective|viewpoint)|as (i see|you see) it|looking down"
        ),
        "manner",
        "view",
    ),
    link(
        say(f"(nice and|fairly|right)? (close (by|up)?|nearby) {_ENDED}|(but)? not touching (it)? {_ENDED}"),
        "manner",
        "close",
    ),
    link(maybe("and|at|with") + LENGTH + say(f"(away (from it)?|from it|apart) {_ENDED}"), "manner", "close"),
    link(say("on the far side (?!of) (from me)?", "north") | say("on my side", "south"), "manner", "close"),
]
_ODDS = [
    link(say(f"(up)? (from|off (of)?) {TABLE}"), "limit", "table"),
    link(
        say("out (of|from) (?!the way)|off (of)?|from (on top of|the top of|inside)?|out (?=the)") + THING,
        "limit",
        "within",
    ),
    link(
        say(
            "except (for)?|but not|but (?!only|just)|apart from|aside from|other than|excluding|besides|"
            "save (for)?|bar|minus|with the exception of"
        )
        + THINGS
        | say("leaving (out)?|skipping|ignoring|without (moving|disturbing)") + THINGS + maybe(STAYS),
        "limit",
        "except",
    ),
    link(
        say("(and)? not (?=the|a|an|in|into|on|onto|to|#|$)|instead of|rather than")
        + maybe("in|into|on|onto|to")
        + THING,
        "limit",
        "not",
    ),
    link(say("of|among|out of") + GROUP, "limit", "among"),
    link(say("as") + THING + ~say("as"), "limit", "holds"),  # "the same bowl as the star"
    link(say("with") + THING + say("as (the|its)? (target|destination)"), "goal", "at"),
    link(say(f"(back)? (out|off) (again)? {_ENDED}"), "goal", "table"),
    link(say("(in)? with|for|(to)? (join|joins|meet)") + THING + maybe("(in)? there"), "goal", "with"),
    link(say("over") + such(THING, lambda thing: thing.kind == "words"), "goal", "on"),
    link(say("(right)? on (the very)? top (?!of)"), "goal", "atop"),
    link(say("(in|on|into)? there|(in|inside) (?=too|as well|.|,|and then)"), "goal", "there"),
    link(say(f"(back)? down (again)? {_ENDED}"), "goal", "down"),
    link(say("(right|straight)? back (again)? (in place)?"), "goal", "back"),
]

_RESULT = made(
    say("(so (that)?|such that|until) (it|they|its (center|centre))")
    + say("is|are|sits|sit|ends up|end up|lies|lie|rests|rest|stands|stand|lands|land")
    + maybe("sitting|resting|lying|standing|centered|centred")
    + (GOAL | PLACE)
    | say("until it (gets|comes) (?=to)") + (GOAL | PLACE)
    | link(say("until it reaches") + CLICK, "goal", "at"),
    lambda t: replace(t[0], role="goal"),
)
_PLAIN = Remembered(pp.MatchFirst([_RESULT, TRAIT, *_REMINDERS, GOAL, *_MANNERS, PLACE, *_ODDS]), "phrase")
_CLICKED = link(CLICK, "goal", "at")
_PARTICLE = (
    "down|up|over|off|away|also|too|as well|(together|along) (?!with)|in (?=next|beside|behind|alongside)|each|"
    "both|all|across|and (?=into|onto)|back (?=to)|out of the way (and)?"
)
_LINK = ~say("(,)? (.|then|and (?!into|onto|not|vice|the other way|N))") + quoting(
    pp.MatchFirst(
        [
            maybe(",") + RELATIVE,
            say("[") + (RELATIVE | _PLAIN | link(THING, "limit", "is")) + say("]"),
            _PLAIN,
            maybe("(over|down|right)+") + _CLICKED,
            say(f"(,|:)? ({_PARTICLE})+|,|:") + _PLAIN,
        ]
    )
)
LINK = Remembered(made(pp.FollowedBy(say(",|[")) + _LINK, lambda t: replace(t[0], paused=True)) | _LINK, "link")
