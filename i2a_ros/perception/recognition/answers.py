"""From scores to one of three answers: this one, none, or several too close to call."""

from __future__ import annotations

from collections.abc import Mapping

from i2a_ros.core.objects import Answer


def answer(scores: Mapping[int, float], tie: float = 0.04) -> Answer:
    """A score of 0 does not fit. Those within `tie` of the highest cannot be told from it."""
    fitting = tuple(sorted((id_ for id_ in scores if scores[id_] > 0), key=lambda id_: -scores[id_]))
    best = tuple(id_ for id_ in fitting if scores[id_] >= scores[fitting[0]] - tie)
    return Answer(fitting, best, tuple(round(float(min(scores[id_], 1.0)), 3) for id_ in fitting))
