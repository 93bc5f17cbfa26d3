"""The figures that every suite has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binomtest

from i2a_ros.bench.harness.benchmark import Episode, Outcome


@dataclass(frozen=True)
class Comparison:
    """Two configurations on the same jobs."""

    only_first: tuple[str, ...]  # the episodes that only it solved
    only_second: tuple[str, ...]
    p_value: float  # McNemar's exact test

    @staticmethod
    def of(first: Sequence[Outcome], second: Sequence[Outcome]) -> Comparison:
        pairs = list(zip(first, second, strict=True))
        wins = tuple(str(one.job) for one, other in pairs if one.success and not other.success)
        losses = tuple(str(one.job) for one, other in pairs if other.success and not one.success)
        return Comparison(wins, losses, binomtest(len(wins), len(wins + losses)).pvalue if wins + losses else 1.0)

    def __str__(self) -> str:
        counts = f"{len(self.only_first)} episodes, and only the second {len(self.only_second)}"
        return f"Only the first configuration solved {counts} (p = {self.p_value:.2g})."


@dataclass(frozen=True)
class Totals:
    false_successes: int
    cpu_seconds: float

    @staticmethod
    def of(episodes: Sequence[Outcome]) -> Totals:
        return Totals(sum(one.untrue for one in episodes), round(sum(one.cpu_seconds for one in episodes), 1))

    def __str__(self) -> str:
        return (
            f"The run said `succeeded` and the judge disagreed: {self.false_successes} times. "
            f"The episodes took {self.cpu_seconds:.0f} CPU seconds."
        )


def by_cause(episodes: Sequence[Episode]) -> dict[str, list[Episode]]:
    """Those in which something went wrong, the commonest cause first."""
    causes: dict[str, list[Episode]] = {}
    for one in episodes:
        if one.cause or not one.success:
            causes.setdefault(one.cause or ("untrue success" if one.untrue else one.status), []).append(one)
    return dict(sorted(causes.items(), key=lambda pair: -len(pair[1])))
