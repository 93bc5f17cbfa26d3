"""Rules for clauses, and for the order in which they are done."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import choice, maybe, say
from i2a_ros.planning.grammar.links import LINK, SHOWN, TABLE, TURN
from i2a_ros.planning.grammar.things import CLICK, DESCRIPTION, PICTURE, THING, THINGS
from i2a_ros.planning.grammar.tree import EVERYTHING, IMPLIED, Chain, Clause, Link, Thing, Verb, as_limit

_MOST_LINKS = 6  # after one thing; the ways to attach them grow fast
_THEN = "then|next (?!to)|after (that|this|which) (?=,|put|move|place|rotate|turn|stack|the)|afterwards|afterward|finally|lastly|followed by"
_END = pp.FollowedBy(say(".|,|and|then|after|before|once|but|first|finally"))
_GOES = say(
    "(goes|go|belongs|belong)|(should|must|needs to|need to|has to|have to|is to|can) "
    "(go|end up|sit|be (placed|put|moved|stacked|dropped)?)"
)
_VERB = choice(
    hold="pick up|pick out|pick|grab|grasp|lift (up)?|find|locate|look for|select|choose|fetch|get hold of",
    remove="take out|take|remove|get|pull out|pull|unstack",
    put="put|place|move|drop (off)?|set|lay|stick|toss|throw|transfer|bring|carry|deposit|insert|position|relocate|shift|pop"
    "|chuck|plop|dump|load|store|stow|pack|gather|collect|deliver|send|add|balance|rest|sit|tidy",
    restore="return|restore|reset",
    stack="stack|pile",
    push="push|sweep|slide|nudge|shove|drag",
    rotate="rotate|turn|spin|twist|swivel",
    swap="(swap|switch|exchange|interchange) ((the)? (positions|places|position|locations) (of)?)?",
    sort="sort (out)?",
    repeat="(do the same (thing)?|repeat (that|this)?|same) (with|for|to)",
)


def _chain(tokens: pp.ParseResults) -> Chain:
    return Chain(tokens[0], tuple(tokens[1:]))


def _clause(verb: Verb, things: Iterable[Any], word: str = "") -> Clause:
    return Clause(verb, tuple(item if isinstance(item, Chain) else Chain(item) for item in things), word)


def _with_goal(verb: Verb, chains: Iterable[Chain], links: Iterable[Link]) -> Clause:
    """For word orders that leave no doubt which phrase is the goal."""
    *others, last = (replace(chain, links=tuple(map(as_limit, chain.links))) for chain in chains)
    goal, *rest = links
    goal = replace(goal, role="goal") if goal.role == "either" else goal
    return Clause(verb, (*others, replace(last, links=(*last.links, goal, *rest))))


_LINKS = 6  # after one thing; the ways to attach them grow fast
_THEN = "then|next (?!to)|after (that|this|which) (?=,|put|move|place|rotate|turn|stack|the)|afterwards|afterward|finally|lastly|followed by"
_END = pp.FollowedBy(say(".|,|and|then|after|before|once|but|first|finally"))
_GOES = say(
    "(goes|go|belongs|belong)|(should|must|needs to|need to|has to|have to|is to|can) "
    "(go|end up|sit|be (placed|put|moved|stacked|dropped)?)"
)
_VERB = choice(
    hold="pick up|pick out|pick|grab|grasp|lift (up)?|find|locate|look for|select|choose|fetch|get hold of",
    remove="take out|take|remove|get|pull out|pull|unstack",
    put="put|place|move|drop (off)?|set|lay|stick|toss|throw|transfer|bring|carry|deposit|insert|position|relocate|shift|pop"
    "|chuck|plop|dump|load|store|stow|pack|gather|collect|deliver|send|add|balance|rest|sit|tidy",
    restore="return|restore|reset",
    stack="stack|pile",
    push="push|sweep|slide|nudge|shove|drag",
    rotate="rotate|turn|spin|twist|swivel",
    swap="(swap|switch|exchange|interchange) ((the)? (positions|places|position|locations) (of)?)?",
    sort="sort (out)?",
    repeat="(do the same (thing)?|repeat (that|this)?|same) (with|for|to)",
)


def _chain(tokens: pp.ParseResults) -> Chain:
    return Chain(tokens[0], tuple(tokens[1:]))


def _clause(verb: Verb, things: Iterable[Any], word: str = "") -> Clause:
    return Clause(verb, tuple(item if isinstance(item, Chain) else Chain(item) for item in things), word)


def _with_goal(verb: Verb, chains: Iterable[Chain], links: Iterable[Link]) -> Clause:
    """For word orders that leave no doubt which phrase is the goal."""
    *others, last = (replace(chain, links=tuple(map(as_limit, chain.links))) for chain in chains)
    goal, *rest = links
    goal = replace(goal, role="goal") if goal.role == "either" else goal
    return Clause(verb, (*others, replace(last, links=(*last.links, goal, *rest))))


def as_limit(link: Link) -> Link:
    return replace(link, role="limit") if link.role == "either" else link


_LINKS = LINK[1, _MOST_LINKS]
_CHAIN = (THING + pp.Opt(_LINKS)).set_parse_action(_chain)
_HEADLESS = (pp.Empty().set_parse_action(lambda: IMPLIED) + _LINKS).set_parse_action(_chain)
_MORE = (
    (
        (say(f"(,)? (and)? ({_THEN}) (,)?") + (_CHAIN | _HEADLESS)).set_parse_action(
            lambda t: replace(t[0], after_then=True)
        )
        | say("(,)? (and (also)?|as well as|along with|together with)|,") + _CHAIN
        | say("(,)? and") + _HEADLESS.copy().add_condition(lambda t: t[0].links[0].relation == "shift")
    )
    + ~_GOES
    + ~say("is|means")
)
_CHAINS = _CHAIN + _MORE[...]


_COMMAND = (
    _VERB
    + (maybe("up|down|away") + _CHAINS | _HEADLESS + _MORE[...])
    + maybe("up|down|together|around (?=.)")
    + maybe("as well|too|also")
).set_parse_action(lambda t: _clause(t[0], t[1:]))
_PUT_BACK = (say("(put|move|bring) back") + _CHAIN).set_parse_action(
    lambda t: _clause("put" if t[0].links else "restore", t)
)
_GOAL_LAST = (
    (
        _CHAIN + (say("(,)? and|,") + _CHAIN)[0, 8] + _GOES
        | say("(make sure|ensure) (that)?|could|can|have|let|make")
        + THINGS
        + say("is|are|(ends|end) up|goes|go|sit|be (placed|put|moved)")
    )
    + pp.Group(_LINKS)
    + pp.Group(_MORE[...])
).set_parse_action(lambda t: _joined(_with_goal("put", _clause("put", t[:-2]).chains, t[-2]), t[-1]))
_WISH = say("i (would like|would love|want|need) (to (see|have))?") + (
    (
        THINGS
        + say("(to (be|go|end up))? (placed|put|moved|stacked|dropped)|to (be|go|end up|sit)")
        + pp.Group(_LINKS)
        + pp.Group(_MORE[...])
    ).set_parse_action(lambda t: _joined(_with_goal("put", _clause("put", t[:-2]).chains, t[-2]), t[-1]))
    | pp.And([_CHAINS]).set_parse_action(lambda t: _verbless(t))
)
_TO_BE_TURNED = THINGS + say("(should|must|needs to|need to|has to) be (rotated|turned)") + TURN | say(
    "give"
) + THINGS + TURN + maybe("turn|rotation|twist|spin") + pp.Opt(
    choice(anti="anticlockwise|counterclockwise|to the left", same="clockwise|to the right")
)
_GOAL_FIRST = (LINK + maybe(",") + say("put|place|drop|set|stack|goes|go") + THINGS).set_parse_action(
    lambda t: _with_goal("put", map(Chain, t[1:]), t[:1])
)
_COVER = (
    (say("cover|top", "on") | say("fill (up)?|load (up)?", "in")) + THING + say("with") + THINGS
    | pp.Empty().set_parse_action(lambda: "in") + THING + say("(should|must|needs to) (contain|hold|get)|gets") + THINGS
).set_parse_action(lambda t: _with_goal("put", map(Chain, t[2:]), [Link(t[0], anchors=(t[1],), role="goal")]))
_TRADE = (
    maybe("make|have|let") + THINGS + say("(should)? (swap|switch|trade|change) (places|positions)")
).set_parse_action(lambda t: _clause("swap", t))


def _joined(clause: Clause, more: Iterable[Chain]) -> Clause:
    return replace(clause, chains=(*clause.chains, *more))


def _verbless(chains: Iterable[Chain]) -> Clause:
    clause = _clause("put", chains)
    turned = (
        all(link.relation == "turned" for link in clause.chains[-1].links[-1:]) and len(clause.chains[-1].links) == 1
    )
    return replace(clause, verb="rotate") if turned else clause


def _turned(text: str, at: int, tokens: pp.ParseResults) -> Clause:
    things = [item for item in tokens if isinstance(item, Thing)]
    degrees, *sense = tokens[len(things) :]
    if sense and degrees < 0:
        raise pp.ParseException(text, at, "two directions")
    turn = Link("turn", "manner", numbers=(-degrees if sense == ["anti"] else degrees,))
    return _with_goal("rotate", map(Chain, things), [turn])


def _emptied(tokens: pp.ParseResults) -> Clause:
    source, *links = tokens
    if source == "table":
        return _clause("put", [Chain(EVERYTHING, tuple(links))])
    return _clause("remove", [Chain(EVERYTHING, (Link("within", anchors=(source,)), *links))])


_CLEAR = (
    say("(clear|empty|clean|tidy) (up|off|out)?")
    + (
        say(f"({TABLE}|the pile) (off|up)? (by (put|move) everything)?", "table")
        | THING.copy().add_condition(lambda t: not t[0].many)
    )
    + pp.Opt(_LINKS)
).set_parse_action(_emptied) | (say("(clear|clean) (up|away)?") + _CHAINS).set_parse_action(
    lambda t: _clause("remove", t)
)

_AS_IN = (
    "(exactly|just)? (to (match|look like)|(so|so that) (it|they) (matches|match|looks like|look like)|"
    "as (shown|pictured|seen)? (in|on)?|according to|look like|match|like (in)?|into|to)"
)
_ALL = say(f"{TABLE} (up)?|the scene|things|the layout|it (?=look|match)", EVERYTHING)
_ARRANGE = (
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
).set_parse_action(lambda t: _clause("arrange", t[:1], t[1].name)) | (
    say("fill|kit|pack|load") + THING + say(_AS_IN) + SHOWN
).set_parse_action(lambda t: _clause("fill", t[:1], t[1].name))
_RESTORE = (
    say(
        f"(restore|reset) ({TABLE}|the scene|the (original|initial) (layout|arrangement|setup|scene|positions))?",
        Clause("restore", (Chain(EVERYTHING),)),
    )
    | say("(undo|revert|reverse) (everything|it all|all (of)? that)", Clause("restore", (Chain(EVERYTHING),)))
    | say("(undo|revert) (that|it|this|the move)?", Clause("undo"))
) + _END

# Towers. Each level is a chain whose one link says where in the tower it goes.
_LEVEL = choice(
    bottom="(at|on|as) the (very)? (bottom|base)|underneath (?=.|,|and)",
    middle="in the middle (?!of)|in between (?=.|,|and)|(on top of|on|above) (that|it)",
    top="((at|on) the (very)? top|on top) (?!of)",
)
_FLOOR = (THING + maybe("goes|is") + pp.Opt(_LEVEL, default="")).set_parse_action(
    lambda t: Chain(t[0], (Link("level", "manner", word=t[1]),))
)
_FLOORS = _FLOOR + (say(f"(,)? (and)? ({_THEN})|(,)? and|,") + _FLOOR + _END)[...]
_ORDER = (
    maybe(",|:")
    + maybe("in (that|this)? order (?!of) (,)?")
    + choice(
        upward="(from)? (the)? bottom (to (the)? top|up)",
        downward="(from)? (the)? top (to (the)? bottom|down)",
        size="((by|in order of) size (,)?)? ((from)? (the)? (largest|biggest) to (the)? smallest|"
        "(with|starting with)? (the)? (largest|biggest) (one)? (first|(at|on) the bottom ((,|and) (the)? smallest (one)? (on|at the) top)?))|"
        "(by|in order of) size (?=.)",
    )
)
_MEMBERS = (THING + pp.Opt(LINK.copy().add_condition(lambda t: t[0].relation == "except"))).set_parse_action(_chain)
_MEMBER_LIST = (
    _MEMBERS
    + (
        say("(,)? and|,") + _MEMBERS + ~_LEVEL + _END
        | say("(,)? and|,") + _MEMBERS + pp.FollowedBy(say("with|from|in|on|by|:|bottom|top|so|up")) + ~_LEVEL
    )[...]
)
_BUILD = say("(build|make|create|form|construct) (me)? a (tower|stack|pile)")


def _tower(tokens: pp.ParseResults) -> Clause:
    order = next((item for item in tokens if isinstance(item, str)), "")
    return _clause("tower", (item for item in tokens if isinstance(item, Chain)), order)


_MARKED_FLOORS = pp.And([_FLOORS]).add_condition(lambda t: t[0].links[0].word)
_TOWER = (
    (
        (_BUILD + say("out of|of|from|using|with") | say("stack (up)?"))
        + _MEMBER_LIST
        + maybe("up|(in|into) a (tower|stack)")
        + (_ORDER | say("(,)? (with|so that|so)|,|:") + _MARKED_FLOORS)
        | (_BUILD | say("stack")) + _ORDER + maybe(":|,|with") + _MEMBER_LIST
        | _BUILD + maybe("with|:|,") + _MARKED_FLOORS
        | say("stack") + _MARKED_FLOORS.copy().add_condition(lambda t: t[0].links[0].word == "bottom")
    )
    + _END
).set_parse_action(_tower) | (_BUILD + say("out of|of|from|using|with") + _CHAINS).set_parse_action(
    lambda t: _clause("stack", t)
)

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
    return _clause("define", [meaning], f"a {word}" if article else word)


_DEFINE = (
    (
        say("(this|that|here) is") + _A + _NEW_WORD + maybe(":|,") + (PICTURE | CLICK)
        | say("call") + THING + pp.Opt(_A) + _NEW_WORD
        | _A + _NEW_WORD + say("is|means|looks like") + (SHOWN | _CHAIN)
        | say("by") + pp.Opt(_A) + _NEW_WORD + say("(,)? i mean") + _CHAIN
        | _NEW_WORD + say("means") + _CHAIN
        | _CHAIN + (say("(is|are) (called|named)") + pp.Opt(_A) | say("is|shows") + _A) + _NEW_WORD
    )
    + _END
).set_parse_action(_definition)

_FRAMES = maybe(":|,") + PICTURE + (maybe("(,)? (and)? (then)?") + PICTURE)[1, ...]
_FOLLOW = (
    say("(follow|repeat|copy|imitate) (this|the|these) (motion|movement|path|moves|steps|sequence)")
    + (say("for|with") + THING + say(":|,") | pp.Empty().set_parse_action(lambda: EVERYTHING))
    + _FRAMES
    | say("(stack|move|arrange|rearrange) (the|these)? (objects|things) in (this|the following) order", EVERYTHING)
    + _FRAMES
).set_parse_action(lambda t: _clause("follow", t[:1], " ".join(frame.name for frame in t[1:])))

CLAUSE = pp.MatchFirst(
    [
        _FOLLOW + _END,
        _ARRANGE + _END,
        _RESTORE,
        _TOWER,
        _CLEAR,
        _COVER + _END,
        _PUT_BACK,
        _COMMAND,
        _WISH,
        _TO_BE_TURNED.set_parse_action(_turned),
        _DEFINE,
        _TRADE,
        _GOAL_LAST,
        _GOAL_FIRST,
        (THING + pp.FollowedBy(say(",|:") + _VERB + say("it|them"))).set_parse_action(lambda t: _clause("hold", t)),
        pp.And([_CHAINS]).set_parse_action(_verbless).add_condition(lambda t: t[0].chains[-1].links),
    ]
).set_name("clause")

_DONE = (
    "(once|when|after) (that is|you are|it is)? (done|finished) (with that)?|after (that|this|which|doing (that|so))"
)
_LEAD = say(
    f"({_DONE}|{_THEN}|second|secondly|third|thirdly|now|also|just|simply|and|(finish|end) (up)? by|last (of all)?) (,)?"
)
_FIRST = say(
    "(but)? (first of all|firstly|first|before (that|this|doing (that|so))|(start|begin) by|to (start|begin) (with)?) (,)?",
    True,
)
_ONE = (
    _LEAD[...]
    + pp.Opt(_FIRST, default=False)
    + maybe("but")
    + CLAUSE
    + pp.Opt(say("first", True), default=False)
    + maybe("(now|afterwards|next) (?=.)")
).set_parse_action(lambda t: replace(t[1], first=t[0] or t[2]))
_AFTER = say("(only)? (after|once|when) (you (have)?|having)? (first)?")
_BEFORE = say("before (you)?")
# Each of these is a group of clauses as they were said, and then whether they are done in reverse.
_SENTENCE = pp.Group(
    _ONE
    + pp.Opt(
        maybe(",")
        + (_BEFORE + CLAUSE | _AFTER + CLAUSE + ~say("and (?!then)") + pp.Empty().set_parse_action(lambda: "reversed"))
    )
    | _LEAD[...] + _AFTER + CLAUSE + maybe(",") + _ONE
    | _LEAD[...] + _BEFORE + CLAUSE + maybe(",") + _ONE + pp.Empty().set_parse_action(lambda: "reversed")
)
_BREAK = say("(.|,|:)+") | pp.FollowedBy(_LEAD | _FIRST | say("but"))
INSTRUCTION = maybe("(.|,|:)+") + (_SENTENCE + _BREAK)[...]
