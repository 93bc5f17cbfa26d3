"""Trials on the simulated table as a suite, and its figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from i2a_ros.bench.harness.benchmark import Benchmark, Line
from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.harness.trials import Draw, Episode, Job, arms_of, run_trial
from i2a_ros.core.settings import Settings


@dataclass(frozen=True)
class Score:
    episodes: int
    done: Rate  # of those that can be done
    asked: int
    wrong_object: int
    false_successes: int
    disturbed: int
    contacts: int

    @staticmethod
    def of(episodes: Sequence[Episode]) -> Score:
        return Score(
            len(episodes),
            Rate.of([one.success for one in episodes if one.possible]),
            sum(one.status == "ambiguous" for one in episodes),
            sum(one.wrong_object for one in episodes),
            sum(one.false_success for one in episodes),
            sum(bool(one.disturbed) for one in episodes),
            sum(bool(one.contacts) for one in episodes),
        )


def scores_of(episodes: Sequence[Episode]) -> dict[str, Score]:
    """For each kind, for each arm, and for all."""
    parts: dict[str, list[Episode]] = {}
    for key, one in [*((one.kind, one) for one in episodes), *((one.arm, one) for one in episodes if one.arm)]:
        parts.setdefault(key, []).append(one)
    return {key: Score.of(part) for key, part in {**parts, "all": episodes}.items()}


@dataclass
class Trials(Benchmark[Episode]):
    """A suite of trials on the simulated table."""

    name: str
    draw: Draw
    source: Mapping[str, object]  # what `draw` reads, beside the job
    kind = Episode

    def run(self, job: Job, settings: Settings, folder: Path) -> Episode:
        return run_trial(job, self.draw, settings, folder)

    def setup(self, settings: Settings) -> dict[str, object]:
        return {**super().setup(settings), "suite": self.name, "arms": list(arms_of(settings)), **self.source}

    def lines(self, episodes: Sequence[Episode]) -> list[Line]:
        return [
            Line(
                name,
                score.done,
                {
                    "Runs": score.episodes,
                    "Asked": score.asked,
                    "Wrong": score.wrong_object,
                    "Untrue": score.false_successes,
                    "Shoved": score.disturbed,
                    "Touched": score.contacts,
                },
                mean=name == "all",
            )
            for name, score in scores_of(episodes).items()
        ]

    def document(self, episodes: Sequence[Episode]) -> dict[str, object]:
        return {"scores": {name: asdict(score) for name, score in scores_of(episodes).items()}}
