"""How alike two sightings are. Measurements judge simple things; an encoder is asked about the rest."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import Aspect
from i2a_ros.perception.geometry.outlines import mismatch
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.models.encoders import Encoders
from i2a_ros.perception.recognition.twins import TWIN, ranked, unlike

_SAME_OUTLINE = 0.025  # the most mismatch between two outlines that have no name in common
_SAME_KIND = 0.07  # the same between two of one name: a long bar is not a short one
_SAME_TINT = 0.07  # closer than this, two names for a colour are a boundary between names
_SAME_NAME = 0.4  # further than this, one name covers two colours
_SAME_PALETTE = 0.75  # the least overlap of the histograms of two patterns
_SAME_SIZE = 1.2  # the largest ratio of widths
_ROUGHLY_SIZED = 0.7  # as far as side walls can change the log of a width
_ANY_PALETTE = 0.35  # with less overlap than this, the encoder is not asked
_SAME_THING = 0.52  # the least mean of the encoder's cosine and the overlap of colours
_PROPORTIONS = 0.2  # the weight of slenderness: it is small, since another side shows other proportions
_SAME_FIGURE = 0.85  # the least cosine that overrules the outline of a flat figure: to an encoder all are alike
_ROUGH_TWIN = 0.45  # the most misfit of two imprints, of which one may be tilted or partly hidden
_SETTLED = 0.7  # the lowest score that measurements give
_NEARNESS = 0.02  # the worth of a picture's width in a match: it only breaks ties


def likeness(wanted: Sequence[Sighting], among: Sequence[Sighting], aspect: Aspect, encoders: Encoders) -> Floats:
    """Scores (wanted, among) from 0 to 1, where 0 is "not the same"."""
    if aspect == "all" and among and (clip := encoders.clip_alone()):
        cosines = [encoders.cosines(clip, one.crop, [other.crop for other in among]) for one in wanted]
        return np.clip(np.reshape(cosines, (len(wanted), len(among))), 1e-3, 1)  # as in the paper, some crop wins
    scores = np.array([[measured_likeness(one, other, aspect) for other in among] for one in wanted])
    scores = scores.reshape(len(wanted), len(among))
    for row, one in enumerate(wanted if aspect == "all" else ()):
        if (twins := _twins(one, among, scores[row])) is not None:
            scores[row] = twins
        elif not any(score and one.form.name and other.simple for score, other in zip(scores[row], among, strict=True)):
            scores[row] = _encoded(one, among, scores[row], encoders)
    return scores


def _twins(one: Sighting, among: Sequence[Sighting], measured: Floats) -> Floats | None:
    """The scores by imprints, if one fits. Of plain figures, those that measure the same are equals."""
    if one.imprint is None or not among:
        return None
    misfits = [math.inf if other.imprint is None else unlike(one.imprint, other.imprint) for other in among]
    if min(misfits) > _ROUGH_TWIN:
        return None
    scores = ranked(misfits)
    equals = (measured > 0) & (np.array(misfits) < TWIN) & (one.paint.pattern == "plain")
    return np.where(equals & (measured > measured[np.argmin(misfits)] - 0.02), 1.0, scores)


def pair_up(wanted: Sequence[Sighting], among: Sequence[Sighting], encoders: Encoders) -> list[int | None]:
    """For each wanted sighting the index of its own partner, if it has one."""
    partners: list[int | None] = [None] * len(wanted)
    if not wanted or not among:
        return partners
    scores = likeness(wanted, among, "all", encoders)
    # Noise must not choose between identical parts, or one that is in its place already would be moved.
    for row in scores:
        row[(row > row.max() - 0.06) & (row > 0)] = row.max()
    worth = scores - _NEARNESS * np.sqrt(np.minimum(_distances(wanted, among), 1.0))
    for row, column in zip(*linear_sum_assignment(np.where(scores > 0, worth, 0), maximize=True), strict=True):
        if scores[row, column] > 0:
            partners[row] = int(column)
    return partners


def lenders(pictured: Sighting, known: Sequence[Sighting]) -> list[Sighting]:
    """The objects whose height a pictured one might have. Its own outline is rough until it has one."""
    found = []
    for seen in known:
        apart = abs(math.log(pictured.obj.width / seen.obj.width))
        overlap = max(
            float(pictured.paint.whole @ seen.paint.whole), float(pictured.paint.whole @ seen.paint.histogram)
        )
        if apart < _ROUGHLY_SIZED and overlap > _ANY_PALETTE:
            found.append(
                (apart + 1 - overlap + float(np.linalg.norm(pictured.form.spectrum - seen.form.spectrum)), seen)
            )
    return [seen for _, seen in sorted(found, key=lambda pair: pair[0])]


def measured_likeness(one: Sighting, other: Sighting, aspect: Aspect = "all") -> float:
    paint = 1.0 if aspect == "shape" else same_paint(one, other)
    outline = 1.0 if aspect == "texture" or not paint else same_outline(one, other)
    size = _same_size(one, other) if aspect == "all" else 1.0
    return _SETTLED + (1 - _SETTLED) * paint * outline * size if paint and outline and size else 0.0


def _distances(wanted: Sequence[Sighting], among: Sequence[Sighting]) -> Floats:
    groups = [np.array([seen.obj.position for seen in group]) for group in (wanted, among)]
    if not all(seen.obj.metric for seen in (*wanted, *among)):
        groups = [(group - group.mean(axis=0)) / (np.ptp(group, axis=0).max() + 1e-9) for group in groups]
    return cdist(*groups)


def same_paint(one: Sighting, other: Sighting) -> float:
    a, b = one.paint, other.paint
    if "plain" in (a.pattern, b.pattern):
        apart = float(np.linalg.norm(a.tint - b.tint))
        same = a.pattern == b.pattern and apart < (_SAME_NAME if a.colors == b.colors else _SAME_TINT)
        return (1 - apart / _SAME_NAME) * same
    overlap = float(a.histogram @ b.histogram)
    if a.pattern == b.pattern == "dotted" and a.colors == b.colors[::-1] != b.colors:
        return 0.0  # white on black is not black on white
    if a.pattern and b.pattern:
        return overlap * (a.pattern == b.pattern and (set(a.colors) == set(b.colors) or overlap > _SAME_PALETTE))
    return 0.6 * overlap * (overlap > _SAME_PALETTE)


def same_outline(one: Sighting, other: Sighting) -> float:
    a, b = one.form, other.form
    if one.hollow != other.hollow and (one.footprint.measured or other.footprint.measured):
        return 0.0
    named = bool(set(a.names) & set(b.names))
    figures = {form.name for form in (a, b) if form.name and not form.name.startswith("letter")}
    if len(figures) == 2 and figures != {"block", "bar"}:  # a hexagon is all but a disc
        return 0.0
    error = float(mismatch(a.polar, b.polar).min())
    if error > (_SAME_KIND if named else _SAME_OUTLINE):
        return 0.0
    return (1 - 0.5 * error / _SAME_KIND) * (1.0 if one.hollow == other.hollow else 0.5)


def _same_size(one: Sighting, other: Sighting) -> float:
    if not (one.obj.metric and other.obj.metric):
        return 1.0
    apart = abs(math.log(one.footprint.material.area / other.footprint.material.area)) / 2
    return max(1 - (apart / math.log(_SAME_SIZE)) ** 2, 0.0)


def _encoded(one: Sighting, among: Sequence[Sighting], measured: Floats, encoders: Encoders) -> Floats:
    """The geometric mean of the encoder's cosine and the overlap of colours: the encoder is all but colour-blind."""
    overlaps = np.array([float(one.paint.whole @ other.paint.whole) for other in among])
    open_ = [index for index, other in enumerate(among) if overlaps[index] > _ANY_PALETTE and not _judged(one, other)]
    if not open_ or (measured > 0).sum() == len(open_) or (model := encoders.for_pictures()) is None:
        return measured
    scores = np.zeros(len(among))
    for index, cosine in zip(open_, encoders.cosines(model, one.crop, [among[i].crop for i in open_]), strict=True):
        figure = among[index].simple and not among[index].hollow and not measured[index]
        proportions = math.exp(-_PROPORTIONS * abs(_slenderness(one) - _slenderness(among[index])))
        score = math.sqrt(max(cosine, 0.0) * overlaps[index]) * proportions
        scores[index] = score * (score > _SAME_THING and (cosine > _SAME_FIGURE or not figure))
    return scores


def _slenderness(seen: Sighting) -> float:
    """The log of the length of its mask over the width."""
    across, along = np.linalg.eigvalsh(np.cov(np.argwhere(seen.crop.mask).T, bias=True)) + 0.1
    return math.log(along / across) / 2


def _judged(one: Sighting, other: Sighting) -> bool:
    """Whether the measurements have the last word. A container's outline changes much with the side it is seen from."""
    return one.simple and other.simple and not (one.hollow and one.obj.shape == other.obj.shape and not one.obj.metric)
