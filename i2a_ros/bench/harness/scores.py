"""The figures of a set of episodes on the simulated table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.harness.trials import Episode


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


def by_cause(episodes: Sequence[Episode]) -> dict[str, list[Episode]]:
    """The commonest first."""
    causes: dict[str, list[Episode]] = {}
    for one in episodes:
        if one.cause:
            causes.setdefault(one.cause, []).append(one)
    return dict(sorted(causes.items(), key=lambda pair: -len(pair[1])))
