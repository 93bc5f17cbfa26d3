"""The planner that asks a language model."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.runs import Brief
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.llm.cache import CachedProgram
from i2a_ros.planning.llm.client import Client
from i2a_ros.planning.llm.prompt import prompt_for
from i2a_ros.planning.llm.replies import read_program


class LlmPlanner:
    name = "llm"

    def __init__(self, settings: PlanningSettings) -> None:
        self._settings = settings
        self._client = Client(settings)
        self._caches = settings.cache and not settings.vision  # what was picked from one picture holds for no other
        self.attempts = 1 + settings.repairs

    def write(self, brief: Brief) -> str:
        if not brief.request.instruction.strip():
            raise NotUnderstood("The instruction is empty. Say what to do, as in: put the red block in the bowl.")
        reuse = self._caches and brief.request.use_cache and not brief.rejections
        if reuse and (program := self._cached(brief).read()):
            return program
        return read_program(self._client.ask(prompt_for(brief, self._settings)))

    def remember(self, brief: Brief, program: str) -> None:
        if self._caches:
            self._cached(brief).write(program)

    def _cached(self, brief: Brief) -> CachedProgram:
        """Earlier turns may change what the words mean, so they are part of the key, unless they are these words."""
        repeated = all(turn.instruction == brief.request.instruction for turn in brief.turns)
        asked = replace(brief, rejections=(), turns=() if repeated else brief.turns)
        return CachedProgram(self._client.model, prompt_for(asked, self._settings).text)
