"""Phrases on real frames, for objects that are there and for objects that are not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shapely

from i2a_ros.bench.frames.folders import LabelledFrame
from i2a_ros.core.objects import Observation, Query
from i2a_ros.core.protocols import Perceiver
from i2a_ros.perception.photos import looking_for

OUTCOMES = ("right", "wrong", "asks", "none")
_SAME_BOX = 0.5  # intersection over union


@dataclass(frozen=True)
class Asked:
    frame: str
    text: str
    present: bool
    outcome: str
    chosen: tuple[str, ...]  # the labels of the best objects


def ask(given: LabelledFrame, perceiver: Perceiver, seen: Observation) -> Iterator[Asked]:
    for phrase in given.phrases:
        seen = looking_for(phrase.text, perceiver, seen)
        objects = {obj.id: obj for obj in seen.objects}
        answer = perceiver.find(Query(phrase.text), list(objects))
        if len(answer.best) == 1:
            outcome = "right" if phrase.box and _same(objects[answer.best[0]].box, phrase.box) else "wrong"
        else:
            outcome = "asks" if answer.best or answer.doubtful else "none"
        labels = tuple(objects[id_].label for id_ in answer.best)
        yield Asked(given.name, phrase.text, phrase.box is not None, outcome, labels)


def summary(asked: Sequence[Asked]) -> dict[str, dict[str, int]]:
    return {
        key: {name: sum((one.present, one.outcome) == (present, name) for one in asked) for name in OUTCOMES}
        for key, present in (("present", True), ("absent", False))
    }


def _same(one: Sequence[int], other: Sequence[int]) -> bool:
    a, b = shapely.box(*one), shapely.box(*other)
    return bool((a & b).area >= _SAME_BOX * (a | b).area)
