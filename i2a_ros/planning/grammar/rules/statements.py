"""Rules for clauses that say how things should be: "I want it in the tray", "the star goes on top"."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import maybe, say
from i2a_ros.planning.grammar.rules.building import clause, link, made, such, with_goal
from i2a_ros.planning.grammar.rules.chains import CHAIN, CHAINS, END, LINKS, MODAL, MORE, PARTICIPLE, PARTICLES, VERB
from i2a_ros.planning.grammar.rules.commands import verbless, without_trailing_it
from i2a_ros.planning.grammar.rules.measures import TURN
from i2a_ros.planning.grammar.rules.things import CONTAINER, THING, THINGS
from i2a_ros.planning.grammar.tree import Clause

_WISHER = (
    "i|we|station N|(the|this) (order|kit|job|plan|recipe)|(my|our|the) (daughter|son|kid|kids|child|boss|"
    "colleague|friend|teacher|customer|client|operator|supervisor|"
    "manager|team|students|wife|husband|partner)"
)
_WANT = say(
    f"({_WISHER}) (really|just|also)? (would (like|love|prefer|rather (have|see)?)|wants|want|needs|need|"
    "requires|require|(calls|asks|asked) for|will (need|take|have)|expect) "
    "(to (see|have|end up with))?|(can|could|may) i (have|get)|(make sure|ensure|see to it|make it so) (that)?|"
    "(arrange|set) (it|things) (up)? so (that)?|(the)? (end|final|desired) (result|state) (should be|is)? (:)?|"
    "(what|all) (i|we) (would like|want|need) is|it would be (great|nice|good|lovely) to (have|see)|"
    "have|let|make"
)
_ARRIVES = (
    "(go|goes|belong|belongs|(end|ends) up|(sit|sits|rest|rests|lie|lies|land|lands|live|lives|stand|stands|"
    "move|moves))"
)
_TRADES = say("(swap|switch|trade|change|exchange|swaps|switches|trades) (places|positions|spots)", "swap")
_DOES = pp.MatchFirst(
    [
        _TRADES,
        made(pp.FollowedBy(say("join")), lambda _: "put"),
        maybe("be|get") + PARTICIPLE,
        say(f"{_ARRIVES}|come|be|get", "put") + maybe("sitting|resting|lying|standing"),
        such(VERB, lambda verb: verb in ("rotate", "push", "put", "swap", "stack")),
    ]
)
_ALL = maybe("both|all|each|also|now|really|just|then")
_SHOULD = _ALL + pp.MatchFirst(
    [
        say(MODAL) + _ALL + _DOES,
        say("needs|need|gets|get|could (use|do with)") + (made(pp.FollowedBy(TURN), lambda _: "rotate") | _DOES),
        say("goes|go|belongs|belong|moves|(ends|end) up|(is|are) (going|headed|destined)|comes", "put"),
        say("(gets|get) (?=into|onto)", "put"),
        say("turns|rotates|spins", "rotate"),
        _TRADES,
    ]
)
_WISHED = _ALL + (maybe("to") + _ALL + _DOES | say("is|are") + pp.Opt(PARTICIPLE, default="put"))
_LISTED = CHAIN + (say("(,)? and|,") + CHAIN)[0, 8]


def _statement(subjects: pp.ParserElement, predicate: pp.ParserElement) -> pp.ParserElement:
    parts = (
        pp.Group(subjects) + maybe(",") + predicate + pp.Group(pp.Opt(LINKS)) + pp.Group(MORE[...]) + PARTICLES + END
    )
    return made(parts, lambda t: with_goal(t[1], t[0], t[2], t[3]))


def _as_one(tokens: pp.ParseResults) -> Clause:
    return replace(tokens[0], chains=tuple(one for said in tokens for one in said.chains))


_WISH = _statement(THINGS, _WISHED) | _statement(_LISTED, _WISHED)
_PUT = such(_WISH, lambda said: said.verb == "put")
STATEMENT = pp.MatchFirst(
    [
        made(_WANT + _PUT + (say("(,)? and (that)?|,") + _PUT)[...], _as_one),
        _WANT + _WISH,
        made(
            _WANT + link(THING + say("has|to have"), "goal", "on") + THINGS + say("on (top (of it)?|it)"),
            lambda t: with_goal("put", t[1:], t[:1]),
        ),
        ~say("make") + _WANT + such(made(CHAINS + PARTICLES, verbless), lambda said: said.chains[-1].links) + END,
        _statement(_LISTED, _SHOULD),
    ]
)

# "The tray should hold 2 red blocks and a hexagon". A list without an amount is a plain order to put things there.
_HOLDER = CONTAINER | such(THING, lambda thing: thing.kind in ("click", "picture"))
_HOLDS = say("(should|must|shall|(needs|has|is|ought) to)") + (
    say("(hold|contain|have) at least|also (hold|contain)|have (?!exactly|only|just)", "at least")
    | say("(hold|contain|have) (exactly|only|just)?", "exactly")
)
_PARTS = such(pp.Group(CHAINS), lambda chains: any(chain.head.amount == "any" for chain in chains))
KIT = made(
    _HOLDER + _HOLDS + maybe(":") + _PARTS + maybe("in (all|total)"),
    lambda t: clause("kit", [t[0], *without_trailing_it(list(t[2]))], t[1]),
)
