"""VIMABench, as the harness runs it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path

from i2a_ros.bench.harness.benchmark import Benchmark, Line
from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.instructions.replies import keeping_prompts, replaying
from i2a_ros.bench.vima.adapter.checkout import find_checkout
from i2a_ros.bench.vima.catalog import Form, PerceiverChoice
from i2a_ros.bench.vima.episodes import Episode, Job, run_episode
from i2a_ros.bench.vima.settings import OwnSettings, checkout_in
from i2a_ros.bench.vima.summary import ALL, SIX, costs_of, rows_of
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import read_small_file


@dataclass
class VimaBench(Benchmark[Episode]):
    checkout: Path | None = None  # in place of the settings'
    form: Form = "pictures"
    perceiver: PerceiverChoice = "specialised"
    replies: Path | None = None  # the LLM's, stored
    prompts: Path | None = None  # where the LLM's are written, and none is answered
    name = "vimabench"
    kind = Episode

    def run(self, job: Job, settings: Settings, folder: Path) -> Episode:
        settings = settings.model_copy(update={"vima": OwnSettings(path=self.checkout or checkout_in(settings))})
        return run_episode(job, settings, self.form, folder, self.perceiver)

    def setup(self, settings: Settings) -> dict[str, object]:
        find_checkout(self.checkout or checkout_in(settings))
        return {
            **super().setup(settings.model_copy(update={"vima": OwnSettings()})),  # the checkout may move
            "form": self.form,
            "replies": self.replies and hashlib.sha256(read_small_file(self.replies)).hexdigest(),
            **({"llm": True} if self.prompts else {}),
            **({"perceiver": self.perceiver} if self.perceiver == "robot" else {}),
        }

    def lines(self, episodes: Sequence[Episode]) -> list[Line]:
        return [
            Line(
                f"Level {row.level}, {row.task}",
                Rate(row.successes, row.episodes, row.percent, row.low, row.high),
                published=row.published,
                mean=row.task in (ALL, SIX),
            )
            for row in rows_of(episodes)
        ]

    def document(self, episodes: Sequence[Episode]) -> dict[str, object]:
        rows, costs = [asdict(row) for row in rows_of(episodes)], asdict(costs_of(episodes))
        return {"rows": rows, "costs": costs, "perceiver": self.perceiver}

    def remarks(self, episodes: Sequence[Episode]) -> list[str]:
        planners = " and ".join(sorted({one.planner for one in episodes} - {""})) or "none"
        return [f"Planner: {planners}{', with stored replies' if self.replies else ''}.", str(costs_of(episodes))]

    def serving(self, settings: Settings) -> AbstractContextManager[Settings]:
        if self.replies:
            return replaying(self.replies, settings)
        return keeping_prompts(self.prompts, settings) if self.prompts else nullcontext(settings)
