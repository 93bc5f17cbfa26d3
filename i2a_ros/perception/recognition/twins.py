"""Which of some imprints show the same object as another: its pixels are laid on theirs, at every turn."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.imprints import Imprint, overlay

SAME_AREA = 1.6  # the largest ratio; the edge of the image, or a load, may hide a part
SAME_PAINT = 0.45  # the most by which the overlap of their colours falls short of 1
TWIN = 0.12  # the most misfit between two clear sightings of one object
_SAME_OUTLINE = 0.2


def unlike(one: Imprint, other: Imprint, painted: bool = True) -> float:
    """About 0.02 for two sightings of one object, and infinite for two that cannot be."""
    paint = _unlike_paint(one, other) if painted else 0.0
    if abs(math.log(one.area / other.area)) > math.log(SAME_AREA) or paint > SAME_PAINT:
        return math.inf
    fit = overlay(one, other, one.pixel / other.pixel, painted)
    return fit.misfit + paint if fit.outline < _SAME_OUTLINE else math.inf


def _unlike_paint(one: Imprint, other: Imprint) -> float:
    return max(1 - float(one.histogram @ other.histogram), 0.0)


def ranked(misfits: Sequence[float]) -> Floats:
    """1 for the best. A rival fits too for as long as the pixels' steps can explain the difference."""
    values = np.array(misfits)
    if not np.isfinite(values).any():
        return np.zeros(len(values))
    excess = (values - values.min()) / (values.min() + 0.01)
    return np.where(values < 2 * values.min() + 0.015, 1 - 0.25 * np.minimum(excess, 2), 0.0)
