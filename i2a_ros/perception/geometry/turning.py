"""The angle between two sightings of an object."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.core.geometry import Floats, wrapped
from i2a_ros.perception.geometry.imprints import overlay
from i2a_ros.perception.geometry.outlines import SPOKES, correlation, mismatch
from i2a_ros.perception.geometry.sightings import Sighting

_PATTERN_WEIGHT = 0.1  # a pattern chooses among the turns that the outline allows, and decides alone on a disc
_PATTERN_TIE = 0.15  # of correlation
_SAME_PATTERN = 0.35  # the least correlation at which two patterns are one


def turn_between(start: Sighting, end: Sighting, expected: float = 0.0) -> float:
    """The smallest counter-clockwise turn that makes `start` look like `end`.

    Imprints that fit alike at several turns give the one nearest to what is `expected`.
    """
    if start.imprint and end.imprint:
        since = end.turned - start.turned
        fit = overlay(start.imprint, end.imprint, start.imprint.pixel / end.imprint.pixel, prefer=expected - since)
        return wrapped(fit.turn + since)
    order = max(start.form.symmetry, end.form.symmetry) if start.form.symmetry and end.form.symmetry else 0
    errors = mismatch(start.form.polar, end.form.polar) if order else np.zeros(SPOKES)
    by_outline = _lowest(errors)
    if start.marks is not None and end.marks is not None:
        likeness = correlation(start.marks, end.marks).sum(axis=0)
        if likeness.max() > _SAME_PATTERN:
            return _by_pattern(likeness, errors, by_outline, order)
    return wrapped(by_outline, order)


def _by_pattern(likeness: Floats, errors: Floats, by_outline: float, order: int) -> float:
    if order:
        turns = by_outline + np.arange(order) * math.tau / order
    else:
        peaks = np.flatnonzero((likeness >= np.roll(likeness, 1)) & (likeness > np.roll(likeness, -1)))
        turns = np.array([_lowest(-likeness, int(peak)) for peak in peaks])
    if order == 1:  # an outline may all but repeat, and leave the choice to the pattern
        return wrapped(_lowest(errors - _PATTERN_WEIGHT * likeness))
    fits = likeness[np.round(turns * SPOKES / math.tau).astype(int) % SPOKES]
    return min((wrapped(turn) for turn in turns[fits > fits.max() - _PATTERN_TIE]), key=abs)


def _lowest(values: Floats, index: int | None = None) -> float:
    """The angle of a minimum, placed between the spokes by a parabola."""
    index = int(values.argmin()) if index is None else index
    before, at, after = values[index - 1], values[index], values[(index + 1) % SPOKES]
    bend = before - 2 * at + after
    return float(index + (0.5 * (before - after) / bend if bend > 1e-12 else 0.0)) * math.tau / SPOKES
