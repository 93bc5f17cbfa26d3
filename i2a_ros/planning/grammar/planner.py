"""The planner that needs no network and no model."""

from __future__ import annotations

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.runs import Brief
from i2a_ros.planning.grammar.clauses import ordered, parsed
from i2a_ros.planning.grammar.earlier_turns import recalled
from i2a_ros.planning.grammar.text.words import Text, read
from i2a_ros.planning.grammar.tree import Unclear
from i2a_ros.planning.grammar.writing.writer import write_program

_WHAT_TO_TRY = (
    "Reword it in plain English, as in 'put the red block in the green bowl', "
    "or turn on an LLM by setting OPENAI_API_KEY or OPENAI_BASE_URL."
)


class GrammarPlanner:
    name = "grammar"
    attempts = 1

    def write(self, brief: Brief) -> str:
        if not brief.request.instruction.strip():
            raise NotUnderstood("The instruction is empty. Say what to do, as in: put the red block in the bowl.")
        text = Text("", {})
        try:
            names: dict[str, str] = {}
            past = recalled(brief, names)
            text = read(brief, names)
            return write_program(ordered(past.completed(parsed(text, past.status))), text, brief, past)
        except Unclear as error:
            raise NotUnderstood(f"The offline planner stopped: {text.quoted(str(error))}. {_WHAT_TO_TRY}") from None

    def remember(self, brief: Brief, program: str) -> None:
        """Parsing again is as quick as a cache."""
