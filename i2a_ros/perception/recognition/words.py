"""Which objects a description fits, by their measured colour, pattern, shape and size."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.recognition.descriptions import Description
from i2a_ros.perception.recognition.doubts import may_be

_LOOSELY = 0.8  # the score of a fit that people would pass over if there were an exact one
_APART = 1.12  # the ratio from which two sizes, or two lightnesses, are told apart
_LIGHT, _DARK = 0.55, 0.36  # the lightness at which a colour is light or dark with nothing to compare
_KINDS = {
    "round": ("cylinder", "ring", "bowl", "cup"),
    "container": ("bowl", "cup", "tray", "bin", "container"),
    "box": ("tray", "bin"),
    "brick": ("block", "bar"),
}
_SOLIDS = ("block", "bar", "cylinder", "triangle", "pentagon", "hexagon", "star", "heart", "cross", "ring")
_LOOSE = {
    "box": ("block", "bar"),
    "bin": ("tray",),
    "tray": ("bin",),
    "container": ("frame",),
    "letter O": ("ring", "frame"),
    "letter X": ("cross",),
    "letter I": ("bar",),
}
_MEASURES: Mapping[str, tuple[Callable[[Sighting], float], bool]] = {
    "large": (lambda seen: seen.obj.size, True),
    "small": (lambda seen: seen.obj.size, False),
    "tall": (lambda seen: seen.obj.height + 0.005, True),
    "short": (lambda seen: seen.obj.height + 0.005, False),
    "long": (lambda seen: seen.obj.length, True),
}


def measured(description: Description, seen: Sighting) -> float:
    """How well the words that hold of one object alone fit it, from 0 to 1."""
    score = _paint(description, seen)
    for shape in description.shapes:
        score *= _shape(shape, seen, beside_others=len(description.shapes) > 1)
    return score


def may_fit(description: Description, seen: Sighting, among: Sequence[Sighting]) -> bool:
    """Whether its paint fits, and its shape cannot be judged."""
    shapes = [shape for shape in description.shapes if shape in _SOLIDS and not _shape(shape, seen, False)]
    return bool(shapes and _paint(description, seen)) and all(may_be(shape, seen, among) for shape in shapes)


def compared(description: Description, scores: Mapping[int, float], among: Sequence[Sighting]) -> dict[int, float]:
    """The scores that are left by the words that compare an object with the others that fit."""
    fitting = [seen for seen in among if scores[seen.obj.id] > 0]
    for tone in description.tones:
        fitting = _of_tone(fitting, tone == "light")
    result = {seen.obj.id: scores[seen.obj.id] for seen in fitting}
    for size in description.sizes if fitting else ():
        measure, most = _MEASURES["large" if size == "medium" else size]
        values = np.log([measure(seen) for seen in fitting]) * (1 if most else -1)
        if size == "short" and np.ptp(values) < math.log(_APART):  # of things that lie flat, it means not long
            values = -np.log([seen.obj.length for seen in fitting])
        ranks = _middling(values) if size == "medium" else _extreme(values)
        result = {seen.obj.id: result[seen.obj.id] * rank for seen, rank in zip(fitting, ranks, strict=True)}
    return result


def _extreme(values: np.ndarray) -> np.ndarray:
    """1 for those at the top, less for others of the upper half, 0 for the rest."""
    at_top = values > values.max() - math.log(_APART)
    return np.where(at_top, 1.0, _LOOSELY * (values > values.min() + 0.6 * np.ptp(values)))


def _middling(values: np.ndarray) -> np.ndarray:
    if np.ptp(values) < math.log(_APART):
        return np.ones_like(values)
    return 1.0 * (np.minimum(values - values.min(), values.max() - values) > math.log(_APART) / 2)


def _of_tone(fitting: list[Sighting], light: bool) -> list[Sighting]:
    values = np.array([seen.paint.lightness + 0.05 for seen in fitting])
    if len(fitting) > 1 and values.max() > _APART * values.min():
        keep = _extreme(np.log(values) * (1 if light else -1)) > 0
    else:  # with nothing to compare, only the plain opposite is ruled out
        keep = values - 0.05 > _DARK if light else values - 0.05 < _LIGHT
    return [seen for seen, kept in zip(fitting, keep, strict=True) if kept]


def _paint(description: Description, seen: Sighting) -> float:
    paint, wanted = seen.paint, description.colors
    if any(pattern != paint.pattern for pattern in description.patterns) or not set(wanted) <= set(paint.colors):
        return 0.0
    if len(wanted) != 1 or paint.pattern == "plain":
        return 1.0
    if wanted[0] == paint.colors[0]:
        return 1.0 if description.patterns else _LOOSELY
    either = paint.pattern == "checked" and set(paint.colors) == {"black", "white"}
    return _LOOSELY if description.patterns or either else 0.0  # "white stripes" on a red thing


def _shape(word: str, seen: Sighting, beside_others: bool) -> float:
    name = seen.obj.shape
    if word in ("object", name) or name in _KINDS.get(word, ()):
        return 1.0
    if word.startswith("letter") and name.startswith("letter"):
        return 1.0 if word == "letter" else _LOOSELY * (word in seen.form.names)
    if beside_others and (seen.hollow or name == "frame") and word in ("block", "bar"):  # a "square tray"
        square = seen.obj.length < 1.22 * seen.obj.width
        return float(name not in ("bowl", "cup") and (square or word == "bar")) * (
            1.0 if square == (word == "block") else _LOOSELY
        )
    return _LOOSELY * (name in _LOOSE.get(word, ()))
