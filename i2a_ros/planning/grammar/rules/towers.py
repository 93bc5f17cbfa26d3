"""Rules for towers. Each level is a chain whose one link says where in the tower it goes."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import choice, maybe, say
from i2a_ros.planning.grammar.rules.building import clause, made, such
from i2a_ros.planning.grammar.rules.chains import CHAINS, END, THEN
from i2a_ros.planning.grammar.rules.links import LINK
from i2a_ros.planning.grammar.rules.things import COUNT, DESCRIPTION, THING
from i2a_ros.planning.grammar.tree import Chain, Clause, Link, Thing

_ENDED = "(?=.|,|and|then)"
_BIG, _SMALL = "(the)? (largest|biggest|large|big) (one)?", "(the)? (smallest|small|little) (one)?"
_LEVEL = choice(
    bottom="(at|on|as|for) (the|a) (very)? (bottom|base|foundation)|(underneath|below|beneath|first|lowest|bottom) "
    f"{_ENDED}",
    middle=f"in the middle (?!of)|(in)? between {_ENDED}|(on top of|on|above) (that|it)|"
    f"(second|third|next|middle) {_ENDED}",
    top=f"((at|on) the (very)? top|on top|up top) (?!of)|(last|uppermost|highest|top|above) {_ENDED}",
)


def _floor(level: str, thing: Thing) -> Chain:
    return Chain(thing, (Link("level", "manner", word=level),))


_FLOOR = made(THING + maybe("goes|is|sits|should be") + pp.Opt(_LEVEL, default=""), lambda t: _floor(t[1], t[0]))
_FLOORS = (
    made(
        say("(starting|start|beginning) with|first") + THING + maybe("(at|on) the bottom"),
        lambda t: _floor("bottom", t[0]),
    )
    | _FLOOR
) + (say(f"(,)? (and)? {THEN} (,)?|(,)? and|,") + _FLOOR + (END | pp.FollowedBy(say("from|bottom|top|in|["))))[...]
_MARKED = pp.And([_FLOORS]).add_condition(lambda t: any(one.links[0].word for one in t))
_ORDER = maybe(",|:|[") + maybe("(in (that|this|the following)? order (?!of)|going|ordered|sorted) (,)?") + choice(
    upward="(from)? (the)? (bottom|base) (to (the)? top|up|upwards|first)",
    downward="(from)? (the)? top (to (the)? bottom|down|downwards)",
    growing=f"((by|in order of) size (,)?)? (from)? {_SMALL} to {_BIG}",
    size=f"((by|in order of) size (,)?)? (from)? {_BIG} (up)? to {_SMALL}|"
    "(by|in order of|in) (decreasing|descending) (size|order of size|size order)|(by|in order of) size|in size order",
) + maybe("]") | maybe(",") + say("in (that|this|the following|the) order (?!of)", "upward")
_MEMBER = made(THING + pp.Opt(such(LINK, lambda one: one.relation == "except")), lambda t: Chain(t[0], tuple(t[1:])))
_GOES_ON = END | pp.FollowedBy(say("with|from|in|into|on|by|bottom|top|up|starting|["))
_MEMBERS = _MEMBER + (say("(,)? and|,") + ~_ORDER + _MEMBER + ~_LEVEL + _GOES_ON)[...]
_TOWER = "(tower|stack|pile|column)"
_SIZED = made(
    COUNT
    + (
        say("high|tall|level|storey|story|tier|layer", Thing(noun=""))
        | made(DESCRIPTION, lambda t: Thing(noun=t[0].noun))
    ),
    lambda t: Chain(replace(t[1], amount="any", count=t[0], said=f"{t[0]} {t[1].noun}".strip())),
)
_MAKE = say("(build|make|create|form|construct|erect|i (would like|want|need)) (me)? (a|one) (little|small|single)?")
_OF_SO_MANY = made(
    say("of") + COUNT + pp.FollowedBy(say(":|,")), lambda t: Chain(Thing(noun="object", amount="any", count=t[0]))
)
_HEADING = maybe("a") + pp.Opt(_SIZED) + say(f"{_TOWER} (?=:)")
_BUILD = _MAKE + pp.Opt(_SIZED) + say(_TOWER) + pp.Opt(_OF_SO_MANY) | _HEADING
_GROUND = made(say("on top of|on|in|inside") + THING, lambda t: _floor("ground", t[0]))
_THEN_FLOORS = say("(,)? (with|so that|so)|,|:|.")


def _tower(tokens: pp.ParseResults) -> Clause:
    order = next((item for item in tokens if isinstance(item, str)), "")
    chains = [item for item in tokens if isinstance(item, Chain)]
    return clause("tower", sorted(chains, key=lambda one: any(part.relation == "level" for part in one.links)), order)


def _stacked(tokens: pp.ParseResults) -> Clause:
    """ "A stack of two: X on Y". It has no chains if they are not as many as it says."""
    heights, *chains = tokens
    named = len(chains) + sum(len(one.anchors) for chain in chains for one in chain.links)
    return clause("stack", chains if all(height.head.count == named for height in heights) else ())


_OF = say("out of|of|from|using|with") + ~such(_FLOOR, lambda floor: floor.links[0].word)
_WHOLE = (
    (_BUILD + pp.Opt(_GROUND) + _OF | say("(stack|pile) (up)?")) + _MEMBERS + maybe(f"up|(in|into) (a|one) {_TOWER}")
    | say("put|arrange|turn|use") + _MEMBERS + say(f"(in|into|to (build|make)) (a|one) {_TOWER}")
) + pp.Opt(_GROUND)
_LISTED = say(":") + _FLOORS
_BY_FLOORS = (
    say("(stack|pile) (them)? (up)?") + _LISTED + pp.Opt(_ORDER),
    _WHOLE + _ORDER + pp.Opt(_THEN_FLOORS + _MARKED | _LISTED),
    _WHOLE + ((_THEN_FLOORS | pp.FollowedBy(say("starting"))) + _MARKED | _LISTED) + pp.Opt(_ORDER),
    such(_BUILD + _ORDER + END, lambda first: isinstance(first, Chain)) + pp.Opt(_THEN_FLOORS + _MARKED),
    (_BUILD + pp.Opt(_GROUND) | say("stack (up)?")) + _ORDER + maybe(":|,|with") + _FLOORS,
    _BUILD + pp.Opt(_GROUND) + (maybe("with|,|:|.") + _MARKED | _LISTED) + pp.Opt(_ORDER),
    say("stack (up)?") + such(_FLOORS, lambda first: first.links[0].word == "bottom"),
    pp.And([_FLOORS]).add_condition(lambda t: {"bottom", "top"} <= {one.links[0].word for one in t}),
)
TOWER = pp.MatchFirst(
    [
        *(made(rule, _tower) + END for rule in _BY_FLOORS),
        such(made(pp.Group(_BUILD) + say("out of|of|from|using|with|:") + CHAINS, _stacked), lambda said: said.chains),
        such(made(_BUILD + pp.Opt(_GROUND), _tower), lambda said: said.chains and said.chains[0].head.noun) + END,
    ]
)
