"""Rules for clauses that move nothing: they bring a thing up, for "it" to mean, or say what is to stay."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import REMARKS, maybe, say
from i2a_ros.planning.grammar.rules.building import clause, made, such
from i2a_ros.planning.grammar.rules.chains import END, MODAL, VERB
from i2a_ros.planning.grammar.rules.links import LINK, STAYS
from i2a_ros.planning.grammar.rules.things import CLICK, DESCRIPTION, PICTURE, THING
from i2a_ros.planning.grammar.rules.traits import PROPERTY
from i2a_ros.planning.grammar.tree import EVERYTHING, Chain, Clause, as_limit

_REMARK = say(
    f"{REMARKS}|the (base|foundation)|not needed|no longer needed|"
    "(the (one|part|piece|object|item)|what) (that)? (i|we) (need|want|mean|am after|are after)"
)
_WANTED = maybe("(that)? (i|we) (need|want|mean|(am|are) (after|looking for))|to (move|pick|find)")
_MARK = maybe(":|,") + (PICTURE | CLICK)


def _mention(tokens: pp.ParseResults) -> Clause:
    """ "There is a cube" means the one that there is."""
    chains = clause("mention", tokens).chains
    heads = [replace(one.head, amount="all" if one.head.many else "the") for one in chains]
    return clause(
        "mention", [Chain(head, tuple(map(as_limit, one.links))) for head, one in zip(heads, chains, strict=True)]
    )


_DESCRIBING = such(LINK, lambda one: one.role == "limit" or (one.role == "either" and not one.paused))
_DESCRIBED = made(THING + _DESCRIBING[0, 4], lambda t: Chain(t[0], tuple(t[1:])))
_LIMITED = made(THING + such(LINK, lambda one: one.role == "limit")[0, 3], lambda t: Chain(t[0], tuple(t[1:])))
_POINTED_OUT = made(
    say("(this|that|here) is (the|my|a|an)") + such(DESCRIPTION, lambda words: not words.open_words) + _WANTED + _MARK,
    lambda t: replace(t[1], looks=t[0].looks, noun=t[0].noun),
)
MENTION = made(
    pp.MatchFirst(
        [
            _POINTED_OUT,
            say(
                "(this|here|attached) is (a|the) (picture|photo|image) (of (it|what (i|we) (need|want)|"
                "(the|a|an) (part|piece|object|item|thing)))?"
            )
            + _WANTED
            + _MARK,
            say(
                "(this|here) is (what (i|we) (need|want|(am|are) (after|looking for)))?|"
                "i (am pointing|pointed|(have)? clicked) (at|on|to)?"
            )
            + _MARK,
            say("using|use") + PICTURE + say("as (a|the|your)? (reference|guide)"),
            PICTURE + say("shows (what|(the|a|an) (part|piece|object|item|thing))") + _WANTED,
            say(
                "there (is|are)|((do|can)? you (will|should)?|i (can)?)? see|(i|we) have (got)?|"
                "(take a)? look at|notice|spot|"
                "consider|you know|(as)? for|regarding|(start|begin) with|i (have)? (just)? (dropped|left|"
                "found|noticed)|"
                "(i am|we are) (done|finished|through) with|(i|we) (do not|no longer) need"
            )
            + _DESCRIBED
            + maybe("any more|anymore|any longer")
            + (say("(,)? and|,") + _DESCRIBED + END + ~say("is"))[0, 4],
            say("use") + THING + say("as (a|the) (base|foundation|pedestal|platform)"),
            _DESCRIBED + (say("and") + _DESCRIBED)[0, 1] + say("is|are|looks|look|seems") + _REMARK,
            made(
                THING + say("is|are|sits|lies|looks") + such(PROPERTY, lambda one: one.relation != "looks"),
                lambda t: Chain(t[0], (t[1],)),
            ),
        ]
    ),
    _mention,
)
# "The star: turn it", and "the block on the left, put it in the tray".
TOPIC = made(
    _LIMITED
    + (say("(,)? and") + THING)[0, 4]
    + pp.FollowedBy(say(",|:|.") + VERB + (say("it|them|this|that (one)? (?=and|in|into|on|onto|to)") | LINK))
    | _DESCRIBED + pp.FollowedBy(say(",|:") + such(VERB, lambda verb: verb == "put") + say("it|them"))
    | say("get|move") + THING + say("out of (the|my) way (by|,|:|.|and)?") + pp.FollowedBy(VERB + say("it|them"))
    | say("do not")
    + pp.Suppress(VERB)
    + such(THING, lambda thing: not thing.many)
    + pp.Suppress(pp.Opt(such(LINK, lambda one: one.role != "limit")))
    + pp.FollowedBy(say("(,|.) (instead (,)?|just|only)?") + VERB + say("it|them")),
    lambda t: clause("hold", t),
)

_PLACED = made(
    THING + (~(say(STAYS) + END) + such(LINK, lambda one: one.role in ("limit", "either")))[0, 3],
    lambda t: Chain(t[0], tuple(map(as_limit, t[1:]))),
)
_AND = say("(,)? (and|or)|,")
RELEASE = say(
    "let (it|them)? go (of (it|them))?|release (it|them)?|(drop|set|put) (it|them) down|drop (it|them) (off)?|"
    "(leave|keep) (it|them) there",
    Clause("release"),
)
KEEP = made(
    pp.MatchFirst(
        [
            say("leave|keep") + _PLACED + (_AND + _PLACED)[0, 6] + say(STAYS),
            say(
                "(do not|never) (touch|move|disturb|bother with|worry about)|leave (out)?|ignore|skip|"
                "hands off|never mind|forget (about)?"
            )
            + _LIMITED
            + (say("(,)? or") + _LIMITED | say("and") + _LIMITED + END)[0, 6],
            _PLACED
            + (_AND + _PLACED)[0, 6]
            + say(f"({MODAL})? (stays|stay|remains|remain) ({STAYS})?|(should|must) not (move|be (moved|touched))"),
            say("(touch|move)? nothing (else|more) (should move|moves)?", replace(EVERYTHING, other=True)),
        ]
    ),
    lambda t: clause("keep", t),
)
