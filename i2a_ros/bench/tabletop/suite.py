"""The families as a suite, and its figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

from i2a_ros.bench.harness.benchmark import Benchmark, Line
from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.tabletop.episodes import Episode, Job, run_episode
from i2a_ros.bench.tabletop.tasks import draw
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings


@dataclass(frozen=True)
class Summary:
    episodes: int
    successes: int
    false_successes: int
    disturbed: int  # episodes in which a bystander was
    median_error_mm: float | None
    median_error_degrees: float | None
    sam_calls: int

    @staticmethod
    def of(episodes: Sequence[Episode]) -> Summary:
        distances = [error for episode in episodes for error in episode.errors_mm]
        angles = [error for episode in episodes for error in episode.errors_degrees]
        return Summary(
            len(episodes),
            sum(episode.success for episode in episodes),
            sum(episode.false_success for episode in episodes),
            sum(bool(episode.disturbed) for episode in episodes),
            round(median(distances), 2) if distances else None,
            round(median(angles), 2) if angles else None,
            sum(episode.sam_calls for episode in episodes),
        )

    def columns(self) -> dict[str, object]:
        mm, degrees = ("" if one is None else f"{one:.1f}" for one in (self.median_error_mm, self.median_error_degrees))
        counts = {"False successes": self.false_successes, "Disturbed": self.disturbed}
        return {**counts, "Median mm": mm, "Median degrees": degrees, "SAM calls": self.sam_calls}


@dataclass
class Families(Benchmark[Episode]):
    names: Sequence[str]
    records: Path | None = None  # where every episode's record goes
    name = "tabletop"
    kind = Episode

    def run(self, job: Job, settings: Settings, folder: Path) -> Episode:
        scene, task = draw(job.task, job.seed, load_profile(settings.robot))
        return run_episode(job.task, job.seed, scene, task, settings, self.records, folder)

    def setup(self, settings: Settings) -> dict[str, object]:
        return {**super().setup(settings), "suite": self.name, "records": self.records and str(self.records)}

    def lines(self, episodes: Sequence[Episode]) -> list[Line]:
        parts = {**self._by_family(episodes), "all": episodes}
        return [
            Line(name, Rate.of([one.success for one in own]), Summary.of(own).columns(), mean=own is episodes)
            for name, own in parts.items()
            if own
        ]

    def document(self, episodes: Sequence[Episode]) -> dict[str, object]:
        tasks = {name: asdict(Summary.of(own)) for name, own in self._by_family(episodes).items()}
        return {"tasks": tasks, "total": asdict(Summary.of(episodes))}

    def _by_family(self, episodes: Sequence[Episode]) -> dict[str, list[Episode]]:
        return {name: [one for one in episodes if one.task == name] for name in self.names}
