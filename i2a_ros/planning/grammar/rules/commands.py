"""Rules for clauses that begin with their verb, or have none."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import lemmas, maybe, say
from i2a_ros.planning.grammar.rules.building import clause, link, made, such, with_goal
from i2a_ros.planning.grammar.rules.chains import (
    ALONG_WITH,
    CHAIN,
    CHAINS,
    END,
    HEADLESS,
    LINKS,
    MORE,
    PARTICIPLE,
    PARTICLES,
    VERB,
)
from i2a_ros.planning.grammar.rules.links import LINK
from i2a_ros.planning.grammar.rules.measures import LENGTH, PAIR, SHIFT, TURN
from i2a_ros.planning.grammar.rules.things import CLICK, CONTAINER, THING, THINGS
from i2a_ros.planning.grammar.tree import IT, Chain, Clause, Link, Thing


def verbless(chains: Iterable[Chain]) -> Clause:
    """ "Star in the tray" is put there, and "heart 30 degrees" is turned."""
    said = clause("put", chains)
    last = said.chains[-1].links
    turned = any(one.relation in ("turn", "turned") for one in last) and not any(one.role == "goal" for one in last)
    return replace(said, verb="rotate") if turned and (len(last) == 1 or last[-1].relation != "turned") else said


_OBJECTS = maybe("up|down|away|over|:") + CHAINS | HEADLESS + MORE[...]
_PASSED_ON = say("(,|.)* (and)? (then)?") + VERB + say("it|them")
_ADJUST = say("adjust|correct|straighten|fix|tweak")

COMMAND = pp.MatchFirst(
    made(rule, make) + END
    for rule, make in (
        (say("give") + pp.Group(THINGS) + TURN + MORE[...], lambda t: with_goal("rotate", t[0], t[1:2], t[2:])),
        (
            say("give")
            + THINGS
            + (say("a (small|little)? (push|nudge|shove) (of|,)?") | pp.FollowedBy(LENGTH + say("push|nudge|shove")))
            + SHIFT,
            lambda t: with_goal("push", t[:-1], t[-1:]),
        ),
        (
            maybe("apply|do|perform|make") + TURN + say("to|for|on|of|with") + CHAIN,
            lambda t: with_goal("rotate", t[1:], t[:1]),
        ),
        (
            say("give|hand|feed") + link(CONTAINER | say("it", IT), "goal", "in") + CHAINS,
            lambda t: with_goal("put", t[1:], t[:1]),
        ),
        (_ADJUST + CHAINS, verbless),
        (say("(put|move|bring) back") + CHAIN, lambda t: clause("put" if t[0].links else "restore", t)),
        (say("get") + THINGS + PARTICIPLE + pp.Group(pp.Opt(LINKS)), lambda t: with_goal(t[-2], t[:-2], t[-1])),
        (
            say("get")
            + ~say("out|rid|hold")
            + such(CHAIN, lambda one: all(part.relation != "within" for part in one.links))
            + MORE[...]
            + ~_PASSED_ON,
            lambda t: clause("put", t),
        ),
        (
            say("(gather|collect|round) (up)?|get") + pp.Group(THINGS) + pp.FollowedBy(_PASSED_ON),
            lambda t: clause("hold", t[0]),
        ),
        (say("pick (up)? (at|from)") + CLICK, lambda t: clause("hold", t)),
        (VERB + _OBJECTS + PARTICLES, lambda t: clause(t[0], t[1:])),
        (pp.PrecededBy("and ") + PARTICIPLE + HEADLESS, lambda t: clause(t[0], t[1:])),  # "... and placed in the tray"
    )
)


_BASE = say("as (a|the|its|their) (base|foundation|pedestal|stand|platform)")
_RECEIVES = (
    "(should|must|needs to|has to|is to) (contain|hold|get|have|receive|end up (with|holding|containing))|"
    "gets|receives|needs|wants|is (the (place|destination|target|home) for|where i want)|:"
)
_SUMMIT = say("(crown|top|cap|finish) (off)? the (tower|stack|pile) (off)?", Link("summit", "goal"))
# The receiver is named first: "fill the tray with ...", "the bowl gets ...".
RECEIVING = made(
    pp.MatchFirst(
        [
            _SUMMIT + say("with"),
            link(say("(cover|top|crown|cap) (off)?", "on") + THING + maybe("off") + say("with"), "goal"),
            link(
                say("(fill|load|stock|pack|kit (out)?|supply) (up)?", "in") + THING + maybe("up") + say("with"), "goal"
            ),
            link(say("use") + THING + _BASE + say("for"), "goal", "on"),
            link(say("use") + CONTAINER + say("for|to (hold|store|collect)"), "goal", "in"),
            link(CONTAINER + say(_RECEIVES), "goal", "in"),
        ]
    )
    + CHAINS
    | link(THING + say("gets|needs|should (have|get)"), "goal", "on") + THINGS + say("on top (of it)?|on it")
    | link(CONTAINER + say("is where"), "goal", "in") + THINGS + say("goes|go|belongs|belong|should go"),
    lambda t: with_goal("put", without_trailing_it(t[1:]), t[:1]),
)


def without_trailing_it(things: list[Thing | Chain]) -> list[Chain]:
    """ "The tray should have the star in it" has said where already."""
    *others, last = clause("put", things).chains
    echo = last.links and last.links[-1].said in ("in it", "on it", "inside it", "inside", "on top", "on top of it")
    return [*others, replace(last, links=last.links[:-1]) if echo else last]


_INTO = link(CONTAINER, "goal", "in")
_DESTINATION = "(new)? (place|destination|target|home)"
_PAIRING = made(~CONTAINER + THING + maybe(":|,") + _INTO, lambda t: Chain(t[0], (t[1],)))  # "star tray"
_ALSO = THINGS + say("(,)? (too|as well|likewise)") | say(f"(so|as) (does|do|should)|{ALONG_WITH}") + THINGS
_GOAL_FIRST = pp.MatchFirst(
    [
        such(LINK, lambda one: one.role == "goal") + say("with|goes|go") + CHAINS,
        such(LINK, lambda one: one.role == "either") + say("(,)? (goes|go|should (go|be))|:") + CHAINS,
        such(LINK, lambda one: one.role != "manner") + THINGS + say("goes|go"),
    ]
)
_GOAL_NAMED = pp.MatchFirst(
    [
        say(f"the {_DESTINATION} (for|of)") + THINGS + say("is|will be") + _INTO,
        THINGS + say(f"'s {_DESTINATION} (is|should be)|(is|are) (meant|destined|bound) for") + _INTO,
        THINGS + say("'s (new|target)? (position|location) (is|should be|:)") + link(PAIR, "goal", "position"),
    ]
)


def _is_order(said: Clause) -> bool:
    """ "The one in the bowl" only describes, and "the apple fits in the bowl" has a verb."""
    head, links = said.chains[0].head, said.chains[-1].links
    if any(link.role != "either" for link in links):
        return True
    *before, last = head.noun.split() or [""]
    stated = before and "VERB" in lemmas(last) and not head.said.endswith(last)
    return bool(links) and not stated and not (head.noun == "one" and not head.looks)


VERBLESS = pp.MatchFirst(
    [
        made(_PAIRING + (say("(,)? and|,") + _PAIRING)[...], lambda t: replace(verbless(t), verbless=True)) + END,
        made(_ALSO, lambda t: clause("repeat", t)) + END,
        made(_GOAL_FIRST, lambda t: with_goal("put", t[1:], t[:1])),
        made(_GOAL_NAMED, lambda t: with_goal("put", t[:-1], t[-1:])),
        such(made(CHAINS + PARTICLES, lambda t: replace(verbless(t), verbless=True)), _is_order),
    ]
)
