"""A share of episodes, with its uncertainty."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binomtest


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    percent: float
    low: float  # Wilson's 95% interval, in percent
    high: float

    @staticmethod
    def of(verdicts: Sequence[bool]) -> Rate:
        if not verdicts:
            return Rate(0, 0, 0.0, 0.0, 100.0)
        interval = binomtest(sum(verdicts), len(verdicts)).proportion_ci(method="wilson")
        percent, low, high = (round(100 * float(share), 1) for share in (sum(verdicts) / len(verdicts), *interval))
        return Rate(sum(verdicts), len(verdicts), percent, low, high)

    def __str__(self) -> str:
        return (
            f"{self.count}/{self.total} ({self.percent:.0f}%, {self.low:.0f} to {self.high:.0f})" if self.total else ""
        )
