"""The planner that asks a language model."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.runs import Brief
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.llm.cache import CachedProgram
from i2a_ros.planning.llm.client import Client
from i2a_ros.planning.llm.prompt import messages
from i2a_ros.planning.llm.replies import read_program


class LlmPlanner:
    name = "llm"

    def __init__(self, settings: PlanningSettings) -> None:
        self._settings = settings
        self._client = Client(settings)
        self.attempts = 1 + settings.repairs

    def write(self, brief: Brief) -> str:
        if not brief.request.instruction.strip():
            raise NotUnderstood("The instruction is empty. Say what to do, as in: put the red block in the bowl.")
        reuse = self._settings.cache and brief.request.use_cache and not brief.rejections
        if reuse and (program := self._cached(brief).read()):
            return program
        return read_program(self._client.ask(messages(brief, self._settings)))

    def remember(self, brief: Brief, program: str) -> None:
        if self._settings.cache:
            self._cached(brief).write(program)

    def _cached(self, brief: Brief) -> CachedProgram:
        return CachedProgram(self._client.model, messages(replace(brief, rejections=()), self._settings))
