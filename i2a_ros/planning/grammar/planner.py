"""The planner that needs no network and no model."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.runs import Brief
from i2a_ros.planning.grammar.lexicon import known_words
from i2a_ros.planning.grammar.rules.sentences import INSTRUCTION
from i2a_ros.planning.grammar.text.words import Text, read
from i2a_ros.planning.grammar.tree import Clause, Unclear
from i2a_ros.planning.grammar.writing.tidying import tidied
from i2a_ros.planning.grammar.writing.writer import write_program

_WHAT_TO_TRY = (
    "Reword it in plain English, as in 'put the red block in the green bowl', "
    "or turn on an LLM by setting OPENAI_API_KEY or OPENAI_BASE_URL."
)
_QUOTED_WORDS = 16


class GrammarPlanner:
    name = "grammar"
    attempts = 1

    def write(self, brief: Brief) -> str:
        if not brief.request.instruction.strip():
            raise NotUnderstood("The instruction is empty. Say what to do, as in: put the red block in the bowl.")
        text = Text("", {})
        try:
            text = read(brief)
            return write_program(_clauses(text), text, brief)
        except Unclear as error:
            raise NotUnderstood(f"The offline planner stopped: {text.shown(str(error))}. {_WHAT_TO_TRY}") from None

    def remember(self, brief: Brief, program: str) -> None:
        """Parsing again is as quick as a cache."""


def _clauses(text: Text) -> list[Clause]:
    """The clauses in the order in which they are done."""
    try:
        sentences = INSTRUCTION.parse_string(text.tokens, parse_all=True)
    except pp.ParseException as error:
        raise Unclear(_unread(text.tokens[error.loc :])) from None
    except RecursionError:
        raise Unclear("its phrases are nested too deeply") from None
    clauses = tidied([clause for sentence in sentences for clause in _in_order(list(sentence))])
    if not clauses:
        raise Unclear("it finds nothing to do in that")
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
    unknown = [
        word for word in words if word.isalpha() and word not in known_words() and not vocabulary.is_appearance(word)
    ]
    quoted = " ".join(words[:_QUOTED_WORDS]).replace(" ,", ",")[:200] + " ..." * (len(words) > _QUOTED_WORDS)
    named = ", ".join(repr(word[:40]) for word in list(dict.fromkeys(unknown))[:8])
    return f"it does not understand {quoted!r}" + (f" (words that it has no rule for: {named})" if named else "")
