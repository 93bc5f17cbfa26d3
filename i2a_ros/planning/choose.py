"""Which planner writes the program for a request."""

from __future__ import annotations

from i2a_ros.core.protocols import Planner
from i2a_ros.core.runs import Request
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.grammar.planner import GrammarPlanner
from i2a_ros.planning.llm.client import configured
from i2a_ros.planning.llm.planner import LlmPlanner


def choose_planner(settings: PlanningSettings, request: Request) -> Planner:
    """The request's choice, else the settings'. "auto" takes the LLM if a key or a server is set."""
    choice = request.planner or settings.planner
    if choice == "llm" or (choice == "auto" and configured(settings)):
        return LlmPlanner(settings)
    return GrammarPlanner()
