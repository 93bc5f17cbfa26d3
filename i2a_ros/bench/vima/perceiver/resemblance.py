"""How alike imprints are: as objects, by shape alone, or by print alone."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import Aspect
from i2a_ros.perception.geometry.imprints import Imprint, overlay
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes
from i2a_ros.perception.recognition.twins import SAME_AREA, SAME_PAINT, TWIN, ranked, unlike

_SAME_GREY = 0.08  # the most misfit at which a grey example shows a grey object, and not just its shape
_SAME_FIGURE = 0.035  # the most misfit of two outlines that are scaled to one size
_SAME_PRINT = 0.06  # between two objects that show about as much of one print


def resemblance(example: Imprint, among: Sequence[Imprint], aspect: Aspect) -> Floats:
    """Scores from 0 to 1, where 0 is "not the same"."""
    if not among:
        return np.zeros(0)
    if aspect == "texture":
        return _by_print(example, among)
    grey = is_grey(example)
    if aspect == "all":
        misfits = [unlike(example, other) for other in among]
        if min(misfits) < (_SAME_GREY if grey else math.inf):
            return ranked(misfits)
        # An unpainted model stands for its shape.
        if grey and (scores := ranked([unlike(example, other, painted=False) for other in among])).any():
            return scores
    figures = np.array([_same_figure(example, other) for other in among])
    if aspect == "shape":
        return figures
    # A close-up says nothing of size.
    smaller = [index for index, other in enumerate(among) if other.area < example.area / SAME_AREA]
    shaped = [index for index in smaller if figures[index] or _is_tiny(among[index])]
    scores = np.zeros(len(among))
    scores[shaped] = _by_print(example, [among[index] for index in shaped]) if shaped else 0.0
    return figures if grey and not scores.any() else scores


def is_grey(imprint: Imprint) -> bool:
    """Whether it is plain and of no colour, but for shading."""
    colors = imprint.colors.astype(float)
    hues = colors / (colors.max(axis=1, keepdims=True) + 1)
    return bool(np.ptp(hues, axis=1).mean() < 0.12 and hues.std(axis=0).max() < 0.012)


def foreign(one: Imprint, other: Imprint) -> float:
    """The share of the one's pixels that have none of the other's colours."""
    return 1 - float(other.has(one.colors[:: 1 + len(one.colors) // 500]).mean())


def _by_print(example: Imprint, among: Sequence[Imprint]) -> Floats:
    """The nearest, and those like that one: a frame or a bowl shows another part of a print than a block does."""
    apart = np.array([1 - float(example.hues @ other.hues) for other in among])
    # The example's own twin says nothing of how the print looks on other things.
    twins = np.array([unlike(example, other) < TWIN for other in among])
    best = int(np.argmin(apart + twins))
    if apart[best] > SAME_PAINT:
        return 1.0 * twins
    alike = np.array([1 - float(among[best].hues @ other.hues) < _SAME_PRINT for other in among])
    return 1.0 * (twins | alike | (apart < apart[best] + 0.02))


def _is_tiny(imprint: Imprint) -> bool:
    return imprint.shape.sum() < 100  # pixels; so few show no shape


def _same_figure(one: Imprint, other: Imprint) -> float:
    """Of any size. Round things are alike, and so are square-cornered ones, whatever their holes and handles."""
    misfit = overlay(one, other, math.sqrt(other.shape.sum() / one.shape.sum()), painted=False).outline
    if (kind := _profile(one)) != _profile(other):
        return 0.0
    return 1 - misfit if misfit < _SAME_FIGURE else 0.7 * bool(kind)


def _profile(imprint: Imprint) -> str:
    body = without_holes(imprint.shape)
    if body.sum() > 0.5 * hull_of(body).sum() and inset(body).max() < 0.15 * math.sqrt(body.sum()):  # slats
        body = without_holes(grown(grown(body, 2), -2))
    radius = float(inset(body).max())
    if radius > 14:  # wide enough to tell a handle from a corner
        thick = grown(grown(body, -int(0.7 * radius)), int(0.7 * radius)) & body
        body = thick if hull_of(body).sum() > 1.15 * body.sum() else body
    points = np.argwhere(body).astype(np.float32)
    across, along = sorted(np.add(cv2.minAreaRect(points)[1], 0.6))
    reach = cv2.minEnclosingCircle(points)[1] + 0.25
    if len(points) > 0.93 * math.pi * reach**2:
        return "round"
    return "square" if len(points) > 0.88 * across * along and along < 1.4 * across else ""
