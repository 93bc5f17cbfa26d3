"""The figures of a set of episodes, and those that others have published."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.vima import catalog
from i2a_ros.bench.vima.episodes import Episode

# Success in percent, by level. The first two are as the RoboMP2 paper cites them; MIDAS's are from its project page.
PUBLISHED = {
    "VIMA (trained)": (81.6, 81.5, 79.0, 48.9),
    "RoboMP2": (89.0, 85.9, 86.8, 68.0),
    "MIDAS (trained)": (97.8, 97.9, 93.4, 59.1),
}
_PAPER_TASKS = (1, 2, 3, 4, 5, 17)
_PAPER_ROWS = {
    1: (91.3, 81.4, 98.2, 78.5, 72.0, 85.2),
    2: (91.5, 80.8, 97.8, 74.9, 69.5, 84.0),
    3: (91.8, 80.2, 97.4, 81.8, 65.8, 82.0),
}
PAPER = {
    (level, catalog.TASKS[number - 1]): percent
    for level, row in _PAPER_ROWS.items()
    for number, percent in zip(_PAPER_TASKS, row, strict=True)
}
ALL, SIX = "all tasks", "the paper's six"


@dataclass(frozen=True)
class Row:
    level: int
    task: str  # or ALL, or SIX
    successes: int
    episodes: int
    percent: float
    low: float  # Wilson's 95% interval, in percent
    high: float
    published: dict[str, float]


@dataclass(frozen=True)
class Costs:
    """Means over the episodes, but for the counts."""

    policy_seconds: float
    simulator_seconds: float
    episodes_with_sam: int
    sam_calls: int
    clip_calls: int
    timed_out: int

    def __str__(self) -> str:
        return (
            f"CPU seconds an episode: policy {self.policy_seconds:.2f}, simulator {self.simulator_seconds:.2f}. "
            f"SAM ran in {self.episodes_with_sam} episodes ({self.sam_calls} calls); CLIP had {self.clip_calls} calls. "
            f"The benchmark's limit on wall time ended {self.timed_out}."
        )


def rows_of(episodes: Sequence[Episode]) -> list[Row]:
    """A published mean stands only beside a mean over the same tasks."""
    rows = []
    for level in sorted({one.level for one in episodes}):
        own = [one for one in episodes if one.level == level]
        tasks = sorted({one.task for one in own}, key=catalog.number_of)
        for task in tasks:
            paper = {"Instruct2Act": PAPER[level, task]} if (level, task) in PAPER else {}
            rows.append(_row(level, task, (one for one in own if one.task == task), paper))
        if len(six := [PAPER[level, task] for task in tasks if (level, task) in PAPER]) == len(_PAPER_TASKS):
            paper = {"Instruct2Act": round(fmean(six), 1)}
            rows.append(_row(level, SIX, (one for one in own if (level, one.task) in PAPER), paper))
        if len(tasks) == len(catalog.tasks_of(level)):
            rows.append(_row(level, ALL, own, {name: row[level - 1] for name, row in PUBLISHED.items()}))
    return rows


def costs_of(episodes: Sequence[Episode]) -> Costs:
    return Costs(
        round(fmean(one.policy_seconds for one in episodes), 3),
        round(fmean(one.simulator_seconds for one in episodes), 3),
        sum(one.sam_calls > 0 for one in episodes),
        sum(one.sam_calls for one in episodes),
        sum(one.clip_calls for one in episodes),
        sum(one.timed_out for one in episodes),
    )


def _row(level: int, task: str, episodes: Iterable[Episode], published: dict[str, float]) -> Row:
    verdicts = [one.success for one in episodes]
    rate = Rate.of(verdicts)
    return Row(level, task, rate.count, rate.total, rate.percent, rate.low, rate.high, published)
