"""The rule for a whole instruction: its clauses, their order, corrections and a condition."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import is_container, maybe, say
from i2a_ros.planning.grammar.rules.building import clause, made, such
from i2a_ros.planning.grammar.rules.chains import ALONG_WITH, CHAIN, END, HEADLESS, THEN, VERB
from i2a_ros.planning.grammar.rules.commands import COMMAND, RECEIVING, VERBLESS, verbless
from i2a_ros.planning.grammar.rules.links import LINK
from i2a_ros.planning.grammar.rules.mentions import KEEP, MENTION, RELEASE, TOPIC
from i2a_ros.planning.grammar.rules.questions import QUESTION
from i2a_ros.planning.grammar.rules.scenes import ARRANGE, CLEAR, DEFINE, FOLLOW, RESTORE
from i2a_ros.planning.grammar.rules.statements import KIT, STATEMENT
from i2a_ros.planning.grammar.rules.things import THING, THINGS
from i2a_ros.planning.grammar.rules.towers import TOWER
from i2a_ros.planning.grammar.rules.traits import PROPERTY
from i2a_ros.planning.grammar.tree import IMPLIED, IT, Chain, Clause, Link, Unclear, as_limit

_SECOND_THOUGHT = say(
    "((actually|no|nope|wait|sorry|oops|whoops|scratch that|correction|or rather|on second (thought|thoughts)|hang on|"
    "i (have)? changed my mind|change of plan|my (mistake|bad)|"
    "(wrong (one|place|spot)|that (is|was) (wrong|a mistake|not what i (wanted|meant))) (?=,|.)) (,|.|:)?)+"
)
_AMEND = made(
    (_SECOND_THOUGHT + maybe("make (that|it)|i (mean|meant)|change (that|it) to|use") | say("make that|i (mean|meant)"))
    + (pp.Opt(pp.Suppress(VERB) + say("it|them")) + HEADLESS | THING)
    + maybe("(would be|is) better"),
    lambda t: clause("amend", t),
)
_ARM = "(yourself|(the|your) (arm|robot))"
_REST = "((home|rest|start|starting) (position|pose)?|(resting|default|parking) (position|pose))"
_HOME = say(
    f"(go|return|head|(move|send|bring|take|return) {_ARM}|move|get) (back)? (home|to (the|your|its)? {_REST})|"
    f"(home|park|retract) {_ARM}|(?=back home .|back to your|home)(back)? (to your)? {_REST}",
    Clause("home"),
)
_PLACE = such(THING, lambda thing: thing.kind == "place")
_EMPTIED = made(
    say("(i|we) (have)? (just)? (emptied|cleared) (out)?") + _PLACE
    | _PLACE + say("(is|has been|was) (now)? (empty|emptied|cleared) (now|again)?"),
    lambda t: clause("emptied", t),
)
_AGAIN = say(
    "(do (it|that|the same)|(the)? same)? (again|once more|one more time)|repeat (that|it)?",
    Clause("repeat", (Chain(IT),), "again"),
)
_PLAIN = pp.MatchFirst(
    made(rule + pp.Opt(say("instead", True)), lambda t: replace(t[0], instead=bool(t[1:]))) + END
    for rule in (
        _HOME, _EMPTIED, KIT, FOLLOW, ARRANGE, RESTORE, TOWER, CLEAR, RELEASE, ~TOPIC + KEEP, RECEIVING, COMMAND,
        DEFINE, STATEMENT, MENTION, TOPIC, _AMEND, VERBLESS, _AGAIN,
    )
).set_name("plain clause")  # fmt: skip


def _fronted(tokens: pp.ParseResults) -> Clause:
    """ "On the tray, put the star" and "of the cubes, take the largest"."""
    link: Link = tokens[0]
    said: Clause = tokens[1]
    if not said.chains:
        raise Unclear(f"it cannot tell what {link.said!r} is about")
    *others, last = said.chains
    if link.relation == "between" and said.verb in ("hold", "remove"):  # "between X and Y, take the larger"
        link = replace(link, relation="among", role="limit")
    containers = link.relation == "among" and last.links and all(is_container(one.noun) for one in link.anchors)
    if link.relation == "not" or containers:  # "of the bowls, put it in the left one"
        return replace(said, chains=(*others, replace(last, links=(*last.links, link))))
    if any(one.links for one in others) or (others and link.role == "limit"):
        raise Unclear(f"it cannot tell what {link.said!r} is about")
    if link.role == "limit":
        return replace(said, chains=(replace(last, links=(link, *last.links)),))
    if link.role != "manner" and any(one.role == "goal" for one in last.links):
        raise Unclear(f"it cannot tell what {link.said!r} is about")
    before = tuple(
        replace(one, role="limit") if one.role == "either" and link.role != "manner" else one for one in last.links
    )
    link = replace(link, role="goal") if link.role == "either" else link
    return replace(said, chains=(*others, replace(last, links=(*before, link))))


_WANTED = made(
    say("i (would like|want|need)") + CHAIN + (say("(,)? and|,") + CHAIN + END)[...], lambda t: clause("put", t)
)
CLAUSE = (QUESTION | _PLAIN | made(LINK + maybe(",") + (_PLAIN | _WANTED), _fronted)).set_name("clause")

_DONE = (
    "(once|when|after) (that is|you are|it is|you have)? (done|finished) (with that|that)?|once (it is|they are) there|"
    "after (that|this|which|doing (that|so))|(when|once) done|having done (that|so)|that done|with that done"
)
_LEAD = say(
    f"({_DONE}|{THEN} (up (?=,|:))?|second|secondly|third|thirdly|now|also|simply|and|plus|meanwhile|"
    "in addition|additionally|"
    "while you are at it|(i)? changed my mind (?=, (put|move|take) (it|them) back)|(finish|end) (up|off)? by|"
    "to finish (up|off)?|(at|in) the end|last (?=,|:)|but|"
    "go (and)? (?!home|back|to)) (,|:)?"
) | say("so") + pp.FollowedBy(VERB | QUESTION)
_INSTEAD = say("(instead (?!of)|only|just) (,|:)?", True)
_FIRST = say(
    "(but)? (first of all|first off|firstly|first|before (that|this|doing (that|so)|anything else|"
    "you do (that)? (?=,))|beforehand|"
    "(start|begin) (off)? by|to (start|begin) (with)?) (,|:)?",
    True,
)
_LEADS = (~_FIRST + ~(pp.FollowedBy(say("second|third|plus")) + CLAUSE) + _LEAD)[...]
_ONE = made(
    _LEADS
    + pp.Opt(_FIRST, default=False)
    + _LEADS
    + pp.Opt(pp.FollowedBy(_INSTEAD).suppress() + ~CLAUSE + _INSTEAD, default=False)
    + CLAUSE
    + pp.Opt(say("(,)? first (?=.|,|and|then|before|though)", True), default=False)
    + maybe("(now|afterwards|afterward|next|after that|again|though|last|then) (?=.)"),
    lambda t: replace(t[2], first=t[0] or t[3], instead=t[1] or t[2].instead),
)
_AFTER = say("(but)? (only)? ((after|once|when) (you (have|are done)?|having)?|having) (first)?")
_BEFORE = say("before (you)?|prior to")
_ACTION = such(CLAUSE, lambda said: said.verb not in ("keep", "amend", "ask") and not said.verbless)
_REVERSED = made(pp.Empty(), lambda _: "reversed")
# Each of these is a group of clauses as they were said, and then whether they are done in reverse.
_SENTENCE = pp.Group(
    _ONE + pp.Opt(maybe(",") + (_BEFORE + _ACTION | _AFTER + _ACTION + ~say("and (?!then)") + _REVERSED))
    | _LEADS + _AFTER + _ACTION + maybe(",") + _ONE
    | _LEADS + _BEFORE + _ACTION + maybe(",") + _ONE + _REVERSED
).set_name("sentence")
_MARKS = "(.|,|:)+"
_FOLLOWS = pp.FollowedBy(_LEAD | _INSTEAD.copy().suppress() | _FIRST | VERB | say(ALONG_WITH))

_CONDITION = made(
    say("if (there (is|are)|(you)? (see|find|spot))") + CHAIN
    | say("if")
    + made(THING + say("is|are") + PROPERTY, lambda t: Chain(t[0], (t[1],)))
    + made(pp.Empty(), lambda _: "is"),
    lambda t: clause("if", t[:1], "".join(t[1:])),
)
_OTHERWISE = say("(.|,)? (otherwise|if not|or else|else) (,)?", Clause("else"))
_BRANCH = _SENTENCE + (~_OTHERWISE + (say(",") | _FOLLOWS) + _SENTENCE)[...]
# A condition holds to the end of its sentence. Nothing may follow, since that might or might not depend on it.
_CONDITIONAL = (
    _LEADS + pp.Group(_CONDITION) + maybe(",") + _BRANCH + pp.Opt(pp.Group(_OTHERWISE) + _BRANCH) + say(_MARKS)
)
# A question mark stands before its sentence, which then can only ask or point out.
_ASKED = pp.Regex(r"\? ").suppress()
_QUESTION = _ASKED + maybe("(and|so|now|then|also|but|wait|actually|,)+") + pp.Group(QUESTION | MENTION) + say(".")
_OPENING = maybe(_MARKS) + maybe(
    "(yes|yeah|yep|sure|fine) (,|.)?|((actually|ok) (,)?)? (never mind|forget (it|that)) (,|.)"
)
INSTRUCTION = (
    _OPENING
    + pp.Opt(~(_AMEND + maybe("instead") + END) + _SECOND_THOUGHT + pp.Group(made(pp.Empty(), lambda _: "instead")))
    + (_QUESTION + maybe(_MARKS) | _SENTENCE + (say(_MARKS) | _FOLLOWS))[...]
    + pp.Opt(_CONDITIONAL)
)

# What is a whole instruction only after an earlier one.
_WHICH = such(LINK, lambda one: one.role in ("limit", "either"))
_DESCRIBED = made(THING + _WHICH[0, 3], lambda t: Chain(t[0], tuple(map(as_limit, t[1:]))))
_DONE_ALL = maybe("(,)? (then|now|next|is fine|will do|i (guess|think|suppose))") + say(_MARKS) + pp.StringEnd()
_MEANT = maybe(
    "(sorry|oops|my (mistake|bad)|no ,|,|.)* (i (mean|meant|want|would like|was (thinking of|talking about))|"
    "use|take|pick (up)?|choose|go with|try|do|it is|make (it|that))?"
)
REPLY = maybe(_MARKS) + pp.MatchFirst(
    rule + _DONE_ALL
    for rule in (
        say("(yes|yeah|yep|sure|,)* (both|all) (of (them|those))?|(yes|yeah|yep|sure)", Clause("reply", word="all")),
        say("no|nope|(no (,)?)? (none|neither) (one|of (them|those))?", Clause("reply", word="none")),
        say(
            "(either|any|whichever) (one)? (of (them|those))? (you like)?|(it)? does not matter|you (pick|choose)",
            Clause("reply", word="any"),
        ),
        made(
            _MEANT + maybe("just|only") + (_DESCRIBED | made(_WHICH[1, 3], lambda t: Chain(IMPLIED, tuple(t)))),
            lambda t: clause("reply", t),
        ),
    )
)
_FURTHER = "(and|now|then|next|also|finally|,|:)"
_SAME_FOR = pp.Group(
    such(_DESCRIBED, lambda one: one.head.noun == "one" and not one.head.looks)
    | THINGS + pp.FollowedBy(_DONE_ALL)
    | made(THING + such(LINK, lambda one: one.role == "limit")[1, 3], lambda t: Chain(t[0], tuple(t[1:])))
)
# "Back home" is said to the arm, and "now for the pear" names no place.
_WHERE = ~say(f"back (to (the|your)?)? {_REST}") + such(
    HEADLESS, lambda one: one.links[0].role in ("goal", "either") and one.links[0].relation != "with"
)
FOLLOW_UP = maybe(_MARKS) + pp.MatchFirst(
    rule + _DONE_ALL
    for rule in (
        made(
            (_ASKED + maybe(f"{_FURTHER}* ((what|how) about)?") | say(f"{_FURTHER}* (what|how) about"))
            + (_SAME_FOR | ~say("which|that") + pp.Group(made(_WHICH[1, 3], lambda t: Chain(IMPLIED, tuple(t))))),
            lambda t: clause("repeat", t[0], "asked"),
        ),
        made(
            (say(f"{_FURTHER}+ (do)?") | pp.FollowedBy(THINGS + say("next|now")).suppress()) + _SAME_FOR,
            lambda t: clause("repeat", t[0], "next"),
        ),
        made(
            maybe(f"{_FURTHER}* (try|use|do|take)?") + THING + say("instead|(?=(,)? then)"),
            lambda t: clause("amend", t),
        ),
        made(
            maybe(f"{_FURTHER}*")
            + (say("add") + THINGS + maybe("too|as well") | say("put|move|place|do") + THINGS + say("too|as well")),
            lambda t: clause("repeat", t, "added"),
        ),
        made(such(HEADLESS, lambda one: one.links[0].relation in ("turn", "onward")), verbless),  # "another 10"
        made(_WHERE + say("instead"), lambda t: clause("amend", t)),
        made(maybe("now|then|and (?=back)") + _WHERE, lambda t: clause("put", t, "bare")),
    )
)  # fmt: skip
# What was not found, or not known, is put right by naming another.
OTHER_THING = maybe(_MARKS) + made(_MEANT + say("(?=the|this|#|$)") + THING, lambda t: clause("amend", t)) + _DONE_ALL
