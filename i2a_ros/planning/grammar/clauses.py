"""From tokens to clauses, in the order in which they are done."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import is_known
from i2a_ros.planning.grammar.rules.sentences import FOLLOW_UP, INSTRUCTION, OTHER_THING, REPLY
from i2a_ros.planning.grammar.text.words import Text
from i2a_ros.planning.grammar.tree import Clause, Unclear
from i2a_ros.planning.grammar.writing.tidying import tidied

_QUOTED_WORDS = 16
_STILL = ("keep", "mention", "hold", "define", "ask", "if")  # verbs that move nothing
_AFTER = {"": [], "ambiguous": [REPLY, FOLLOW_UP], "refused": [FOLLOW_UP, OTHER_THING]}  # by the last turn's status


def parsed(text: Text, last_status: str = "") -> list[Clause]:
    """The clauses of all sentences. `last_status` is that of the turn before, if there was one."""
    try:
        for rule in _AFTER.get(last_status, [FOLLOW_UP]):
            with suppress(pp.ParseException):
                return list(rule.parse_string(text.tokens, parse_all=True))
        sentences = [list(one) for one in INSTRUCTION.parse_string(text.tokens, parse_all=True)]
    except pp.ParseException as error:
        raise Unclear(_unread(text.tokens[error.loc :])) from None
    except RecursionError:
        raise Unclear("its phrases are nested too deeply") from None
    clauses = [clause for sentence in sentences for clause in _in_order(sentence)]
    if not clauses:
        raise Unclear("it finds nothing to do in that")
    return [replace(clauses[0], instead=True), *clauses[1:]] if ["instead"] in sentences else clauses


def _check(clauses: Sequence[Clause]) -> None:
    """Refuse where one clause may change the meaning of another."""
    for index, clause in enumerate(clauses):
        if clause.instead and clause.verb != "amend" and any(one.verb not in _STILL for one in clauses[:index]):
            raise Unclear("it cannot tell how much of what was said before is taken back")
    for before, clause in pairwise(clauses):
        if clause.verbless and before.verb in ("keep", "mention", "ask"):  # "don't move X and Y into the bowl"
            raise Unclear(f"it cannot tell whether {clause.chains[0].head.said!r} is to move")
        if before.verb == "ask" and before.word != "which":
            raise Unclear("it takes a question only at the end")


def ordered(clauses: Sequence[Clause]) -> list[Clause]:
    _check(clauses)
    clauses = tidied(clauses)
    early = [clause for clause in clauses if clause.verb == "define"]
    actions = [clause for clause in clauses if clause.verb != "define"]
    if any(clause.chains[0].head.kind == "pronoun" for clause in early) or any(
        clause.verb == "define" and clause.chains[0].links for clause in clauses[len(early) :]
    ):
        early, actions = [], clauses  # such a definition depends on what was done before it
    # What is to be left alone is left alone from the start.
    kept = [clause for clause in actions if clause.verb == "keep" and not _pronouns(clause)]
    actions = [clause for clause in actions if clause not in kept]
    start = next((index for index, clause in enumerate(actions) if clause.verb not in ("mention", "if")), 0)
    late_firsts = [index - start for index, clause in enumerate(actions) if clause.first and index > start]
    plain = not start and not any(_pronouns(clause) for clause in actions[2:])
    if late_firsts == [1] and plain and not actions[0].first:
        actions[:2] = _swapped(*actions[:2])
    elif late_firsts:
        raise Unclear("it cannot tell what comes first")
    return [*early, *kept, *actions]


def _in_order(sentence: list[Clause | str]) -> list[Clause]:
    clauses = [item for item in sentence if isinstance(item, Clause)]
    return _swapped(*clauses) if "reversed" in sentence else clauses


def _swapped(said_first: Clause, done_first: Clause) -> list[Clause]:
    """In "put X in Y after you rotate it", X is named in the clause that is done last."""
    said_first, done_first = replace(said_first, first=False), replace(done_first, first=False)
    if not _pronouns(done_first):
        return [done_first, said_first]
    if len(said_first.chains) == len(done_first.chains) == _pronouns(done_first) == 1:
        (named,), (pronoun,) = said_first.chains, done_first.chains
        if pronoun.head.kind == "pronoun" and len(named.links) == 1 and named.head.kind != "pronoun":
            return [
                replace(done_first, chains=(replace(pronoun, head=named.head),)),
                replace(said_first, chains=(replace(named, head=pronoun.head),)),
            ]
    raise Unclear("it cannot follow a pronoun in a step that is said out of order")


def _pronouns(clause: Clause) -> int:
    heads = [chain.head for chain in clause.chains]
    anchors = [anchor for chain in clause.chains for link in chain.links for anchor in link.anchors]
    return sum(thing.kind == "pronoun" for thing in (*heads, *anchors))


def _unread(rest: str) -> str:
    words = rest.partition(" . ")[0].split()
    asked = words[:1] == ["?"]
    unknown = [word for word in words if word.isalpha() and not is_known(word)]
    named = ", ".join(repr(word[:40]) for word in list(dict.fromkeys(unknown))[:8])
    quoted = repr(" ".join(words[asked:][:_QUOTED_WORDS])[:200]) + " ..." * (len(words) > _QUOTED_WORDS)
    if asked:
        return f"it cannot answer {quoted}, and a question never moves the arm"
    return f"it does not understand {quoted}" + (f" (words that it has no rule for: {named})" if named else "")
