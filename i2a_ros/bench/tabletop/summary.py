"""The figures of a set of episodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from i2a_ros.bench.tabletop.episodes import Episode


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
