"""The planner that needs no network and no model."""

from __future__ import annotations

import pyparsing as pp

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.runs import Brief

_WORD = pp.one_of(
    "red orange yellow green blue purple pink white black small large "
    "block cube cylinder triangle star ring heart cross bowl tray",
    as_keyword=True,
)
_THING = (pp.Suppress("the") + _WORD[1, ...]).set_parse_action(lambda words: f"find({' '.join(words)!r})")
_PUT = pp.one_of("put place stack move") + _THING + pp.one_of(["in", "into", "on", "onto", "on top of"]) + _THING
_PUT.set_parse_action(lambda t: f"pick_place({t[1]}, {t[3]})")
_TURN = pp.one_of("rotate turn") + _THING + pp.Opt("by").suppress() + pp.common.number + "degrees"
_TURN.set_parse_action(lambda t: f"item = {t[1]}\npick_place(item, item, turn={t[2]})")
_STEPS = pp.DelimitedList(_PUT | _TURN, pp.one_of(", . and then")[1, ...]) + pp.Opt(".").suppress()


class GrammarPlanner:
    name = "grammar"
    attempts = 1

    def write(self, brief: Brief) -> str:
        try:
            return "\n".join(_STEPS.parse_string(brief.request.instruction.lower(), parse_all=True))
        except pp.ParseException as error:
            raise NotUnderstood(f"The offline planner does not understand {error.line[error.loc :]!r}.") from error

    def remember(self, brief: Brief, program: str) -> None:
        """Parsing again is as quick as a cache."""
