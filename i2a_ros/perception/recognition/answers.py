"""From scores to one of three answers: this one, none, or several too close to call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from i2a_ros.core.objects import Answer

_TIE = 0.04  # scores this near the highest cannot be told from it


def answer(scores: Mapping[int, float], doubtful: Iterable[int] = ()) -> Answer:
    """A score of 0 does not fit."""
    fitting = tuple(sorted((id_ for id_ in scores if scores[id_] > 0), key=lambda id_: -scores[id_]))
    best = tuple(id_ for id_ in fitting if scores[id_] >= scores[fitting[0]] - _TIE)
    shown = tuple(round(float(min(scores[id_], 1.0)), 3) for id_ in fitting)
    return Answer(fitting, best, shown, tuple(id_ for id_ in doubtful if id_ not in fitting))
