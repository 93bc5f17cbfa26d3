"""Rules for clauses about the whole table, and for those that give a word a meaning."""

from __future__ import annotations

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import SOLIDS, TABLE, canonical, maybe, say
from i2a_ros.planning.grammar.rules.building import clause, such
from i2a_ros.planning.grammar.rules.chains import CHAIN, CHAINS, END, LINKS
from i2a_ros.planning.grammar.rules.things import CLICK, DESCRIPTION, PICTURE, THING
from i2a_ros.planning.grammar.rules.traits import SHOWN
from i2a_ros.planning.grammar.tree import EVERYTHING, Chain, Clause, Link


def _emptied(tokens: pp.ParseResults) -> Clause:
    source, *links = tokens
    if source == "table":
        return clause("put", [Chain(EVERYTHING, tuple(links))])
    return clause("remove", [Chain(EVERYTHING, (Link("within", anchors=(source,)), *links))])


CLEAR = (
    say("(clear|empty|clean|tidy) (up|off|out)?")
    + (
        say(f"({TABLE}|the pile) (off|up)? (by (put|move) everything)?", "table")
        | such(THING, lambda thing: not thing.many and (thing.kind != "words" or canonical(thing.noun) not in SOLIDS))
    )
    + pp.Opt(LINKS)
).set_parse_action(_emptied) + END | (say("(clear|clean) (up|away)?") + CHAINS).set_parse_action(
    lambda t: clause("remove", t)
)

_AS_IN = (
    "(exactly|just)? (to (match|look like)|(so|so that) (it|they) (matches|match|looks like|look like)|"
    "as (shown|pictured|seen)? (in|on)?|according to|look like|match|like (in)?|into|to)"
)
_ALL = say(f"{TABLE} (up)?|the scene|things|the layout|it (?=look|match)", EVERYTHING)
ARRANGE = (
    say("rearrange|arrange|reorganize|reorganise|set up|lay out|make")
    + (_ALL | pp.Opt(THING, default=EVERYTHING))
    + maybe(f"on {TABLE}")
    + say(_AS_IN)
    + SHOWN
    | say("put|place|move|set")
    + (_ALL | THING)
    + say("as (shown)? in|to (match|look like)|like (in)? (?=#|the|this)|according to")
    + SHOWN
    | say("recreate|reproduce|replicate|copy|match|build", EVERYTHING) + SHOWN + maybe(f"on {TABLE}")
).set_parse_action(lambda t: clause("arrange", t[:1], t[1].name)) | (
    say("fill|kit|pack|load") + THING + say(_AS_IN) + SHOWN
).set_parse_action(lambda t: clause("fill", t[:1], t[1].name))
RESTORE = (
    say(
        f"(restore|reset) ({TABLE}|the scene|the (original|initial) (layout|arrangement|setup|scene|positions))?",
        Clause("restore", (Chain(EVERYTHING),)),
    )
    | say(
        "(undo|revert|reverse) (everything|it all|all (of)? (that|it|this)|(all (the)?|both) (moves|steps))",
        Clause("restore", (Chain(EVERYTHING),)),
    )
    | say(
        "(undo|revert|reverse|take back) (only|just)? (the|that|your) (last|latest|final) (move|step|one|"
        "action) (only)?",
        Clause("undo", word="last"),
    )
    | say(
        "(undo|revert) ((that|this|the) (move|rotation|turn|swap)|that|it|this|what you (just)? did)?|reverse that",
        Clause("undo"),
    )
) + END

_NEW_WORD = (
    DESCRIPTION.copy()
    .add_condition(lambda t: t[0].open_words == 1 and not t[0].looks)
    .add_parse_action(lambda t: t[0].noun)
)
_A = say("a|an", "kind")


def _definition(tokens: pp.ParseResults) -> Clause:
    """A word with an article is a kind of object; one without is a name for one object."""
    (meaning,) = (item for item in tokens if not isinstance(item, str))
    *article, word = (item for item in tokens if isinstance(item, str))
    return clause("define", [meaning], f"a {word}" if article else word)


DEFINE = (
    (
        say("(this|that|here) is") + _A + _NEW_WORD + maybe(":|,") + (PICTURE | CLICK)
        | say("call|name") + THING + maybe(":") + pp.Opt(_A) + _NEW_WORD
        | _A + _NEW_WORD + say("is|means|looks like") + (SHOWN | CHAIN)
        | say("by") + pp.Opt(_A) + _NEW_WORD + say("(,)? i mean") + CHAIN
        | _NEW_WORD + say("means|refers to|stands for") + CHAIN
        | CHAIN + (say("(is|are) (called|named)") + pp.Opt(_A) | say("is|shows") + _A) + _NEW_WORD
    )
    + END
).set_parse_action(_definition)

_FRAMES = maybe(":|,") + PICTURE + (maybe("(,)? (and)? (then)?") + PICTURE)[1, ...]
FOLLOW = (
    say("(follow|repeat|copy|imitate) (this|the|these) (motion|movement|path|moves|steps|sequence)")
    + (say("for|with") + THING + say(":|,") | pp.Empty().set_parse_action(lambda: EVERYTHING))
    + _FRAMES
    | say("(stack|move|arrange|rearrange) (the|these)? (objects|things) in (this|the following) order", EVERYTHING)
    + _FRAMES
).set_parse_action(lambda t: clause("follow", t[:1], " ".join(frame.name for frame in t[1:])))
