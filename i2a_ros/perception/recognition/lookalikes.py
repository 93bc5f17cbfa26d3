"""Pictured parts that have the colour of their container, found by laying the outlines of known parts on its floor.

Such a part shows only by dark marks just outside its top face: its shadow, and its sides.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Floats, planar_distance, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.recognition.likeness import measured_likeness, same_paint

_CELL = 0.0006  # metres: the floor is resampled this finely
_BAND = 3  # cells along an outline
_WALL = 0.009  # metres from a wall within which marks are its own shadow
_SHADOW = 0.018  # metres
_FAINT, _DARK = 0.03, 0.12  # the shares of the light whose loss makes no mark yet, and a full one
_LEAST_FIT = 0.26  # about the share of an outline that has a mark outside it, and none inside
_TURNS = 48
_MOST_PARTS = 24


@dataclass(frozen=True)
class _Fit:
    score: float
    turn: float
    at: Floats  # x, y


def with_lookalikes(pictured: Sequence[Sighting], known: Sequence[Sighting], view: View) -> list[Sighting]:
    """A part that is found so takes the place of whatever was guessed there."""
    found = list(pictured)
    for host in [one for one in pictured if one.hollow and one.obj.metric and one.paint.pattern == "plain"]:
        kinds: list[Sighting] = []
        for one in known:
            alike = one.simple and not one.hollow and same_paint(host, one)
            if alike and not any(measured_likeness(one, kind) for kind in kinds):
                kinds.append(one)
        guesses = [one for one in pictured if not one.hollow and same_paint(host, one)]
        loads = [one for one in pictured if one is not host and one not in guesses]
        for part in _parts_in(host, kinds, loads, view):
            reach = part.obj.length / 2
            found = [
                one
                for one in found
                if one not in guesses or planar_distance(one.obj.position, part.obj.position) > reach
            ] + [part]
    return found


def _parts_in(host: Sighting, kinds: Sequence[Sighting], loads: Sequence[Sighting], view: View) -> Iterator[Sighting]:
    """The best fit first, and each keeps the later ones off its place."""
    taken, kinds = [shapely.Polygon(one.obj.outline) for one in loads], list(kinds)
    for _ in range(_MOST_PARTS):
        fits = [(_Floor(host, kind, taken, view).best_fit(), kind) for kind in kinds]
        kinds = [kind for fit, kind in fits if fit.score > _LEAST_FIT]
        if not kinds:
            return
        fit, kind = max(fits, key=lambda pair: pair[0].score)
        x, y = fit.at.tolist()
        part = kind.moved((x, y, host.obj.floor + kind.obj.height / 2), fit.turn)
        pixels = view.to_pixels([(*corner, part.obj.top) for corner in (part.obj.position, *part.obj.outline)])
        pixels = pixels.round().astype(int)
        box = (*pixels.min(axis=0).tolist(), *(pixels.max(axis=0) + 1).tolist())
        taken.append(shapely.Polygon(part.obj.outline))
        yield part.having(pixel=tuple(pixels[0].tolist()), box=box)


class _Floor:
    """A container's inside from straight above, at the height of one part's top. Rows run along x."""

    def __init__(self, host: Sighting, part: Sighting, taken: Sequence[shapely.Polygon], view: View) -> None:
        self._part, self._corner = part.obj, np.min(host.obj.outline, axis=0) - part.obj.length / 2
        size = (np.ptp(host.obj.outline, axis=0) + part.obj.length) / _CELL
        points = self._corner + np.moveaxis(np.indices(size.astype(int)), 0, -1) * _CELL
        pixels = view.to_pixels(np.insert(points, 2, host.obj.floor + part.obj.height, axis=-1))
        light = cv2.remap(view.rgb.sum(axis=-1, dtype=np.float32), pixels.astype(np.float32), None, cv2.INTER_LINEAR)
        self._shape = light.shape
        busy = np.any([np.zeros(self._shape, bool), *(self._drawn(one) for one in taken)], axis=0)
        free = self._drawn(shapely.Polygon(host.obj.opening)) & ~busy
        clear = grown(free, -2 * _BAND) & self._drawn(shapely.Polygon(host.obj.opening).buffer(-_WALL))
        usual = max(float(np.median(light[clear])), 1.0) if clear.any() else 1.0
        marks = np.clip((1 - light / usual - _FAINT) / (_DARK - _FAINT), 0, 1)
        marks *= clear & ~_along_walls((marks > 0.2) & ~busy, host.obj)
        marks *= ~_cast_by(busy, marks > 0.2)
        self._layers = np.dstack([marks, ~free]).astype(np.float32)

    def best_fit(self) -> _Fit:
        step, order = math.tau / _TURNS, self._part.symmetry
        if not order:
            return self._tried(0.0)
        rough = max(map(self._tried, np.arange(_TURNS / order) * step), key=lambda fit: fit.score)
        return max(map(self._tried, rough.turn + np.linspace(-0.6 * step, 0.6 * step, 9)), key=lambda fit: fit.score)

    def _tried(self, turn: float) -> _Fit:
        offsets = rotated(np.subtract(self._part.outline, self._part.position), turn) / _CELL
        radius = math.ceil(np.abs(offsets).max()) + _BAND + 2
        face = _filled(offsets + radius, (2 * radius + 1,) * 2)
        outside, core = grown(face, _BAND) & ~face, grown(face, -_BAND)
        inside = grown(face, -1) & ~grown(core, -1)
        marked = outside / outside.sum() - inside / max(inside.sum(), 1) - core / max(core.sum(), 1)
        kernel = np.dstack([marked, -4 * (face / face.sum())]).astype(np.float32)
        _, score, _, (column, row) = cv2.minMaxLoc(cv2.matchTemplate(self._layers, kernel, cv2.TM_CCORR))
        return _Fit(score, turn, self._corner + (np.array([row, column]) + radius) * _CELL)

    def _drawn(self, shape: shapely.Geometry) -> Mask:
        return _filled((shapely.get_coordinates(shape) - self._corner) / _CELL, self._shape)


def _along_walls(marks: Mask, host: SceneObject) -> Mask:
    """The long, straight marks: a wall's shadow may reach far in."""
    half, found = round(host.width / _CELL / 4), np.zeros_like(marks)
    for end in rotated(np.eye(2) * half, host.yaw):
        line = _filled(half + np.array([end, -end]), (2 * half + 1,) * 2).view(np.uint8)
        found |= cv2.morphologyEx(grown(marks, 1).view(np.uint8), cv2.MORPH_OPEN, line) > 0
    return grown(found, _BAND)


def _cast_by(things: Mask, marks: Mask) -> Mask:
    """The marks that begin at something known, as far as its shadow may reach."""
    labels = cv2.connectedComponents(marks.view(np.uint8))[1]
    near = cv2.distanceTransform((~things).view(np.uint8), cv2.DIST_L2, 3) * _CELL
    return grown(np.isin(labels, labels[marks & (near < 3 * _BAND * _CELL)]) & (near < _SHADOW), 1)


def _filled(corners: Floats, size: tuple[int, ...]) -> Mask:
    points = [np.round(16 * corners[:, ::-1]).astype(np.int32)] if len(corners) else []
    return cv2.fillPoly(np.zeros(size, np.uint8), points, 1, shift=4) > 0
