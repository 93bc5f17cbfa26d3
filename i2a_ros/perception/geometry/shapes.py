"""The name, symmetry and direction of a flat shape."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
import shapely

from i2a_ros.core.geometry import Floats, rotated, wrapped
from i2a_ros.perception.geometry.letters import letter_outlines
from i2a_ros.perception.geometry.outlines import (
    RING_AREAS,
    SPOKES,
    Shades,
    box_fill,
    centroid,
    edge_points,
    filled,
    largest,
    mismatch,
    polar_map,
)

_SURE = 0.012  # a mismatch so small that no letter need be tried
_NAMED = 0.035  # the most mismatch with a figure that still earns its name
_LETTERED = 0.07  # the same for a letter, since typefaces differ more than figures do
_NEAR_TIE = 1.35  # times the best mismatch: N and Z, or C and U, are one shape turned
_SQUARE = 1.22  # the length, in widths, up to which a rectangle is called square
_CONVEX = 0.93  # of its hull's area
_BOXY = 0.11  # the most of its tightest box that a rectangle leaves empty
_OPEN = 0.9  # the same, the most that a letter without a hole fills
_HARMONICS = 32  # of a polar map; finer ones hold only the pixels' steps
_SYMMETRIES = {"block": 4, "bar": 2, "cylinder": 0, "ring": 0, "pentagon": 5, "hexagon": 6}


@dataclass(frozen=True, eq=False)
class Form:
    """A shape apart from its place, and, but for the last three, from its size and direction."""

    names: tuple[str, ...]  # the best first, then any that fit about as well; empty if none does
    misfit: float  # its mismatch with the outline of that name
    symmetry: int
    polar: Shades
    yaw: float
    length: float
    width: float

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def doubt(self) -> float:
        """From 0 for a perfect example of its name to 1 for a shape that barely earns it."""
        return self.misfit / (_LETTERED if self.name.startswith("letter") else _NAMED) if self.names else math.inf

    @cached_property
    def spectrum(self) -> Floats:
        """A vector of about unit length that no turn changes: a quick way to compare many shapes."""
        return (np.abs(np.fft.rfft(self.polar)[:, :9]) * np.sqrt(RING_AREAS / SPOKES / math.tau)).ravel()


def form_of(shape: shapely.Polygon, lettered: bool = True) -> Form:
    polar = polar_map(shape)
    edge = edge_points(shape) - centroid(filled(shape))
    yaw, length, width = _extent(edge)
    names, misfit = _names(shape, polar, length / width, lettered)
    symmetry = _SYMMETRIES.get(names[0] if names else "")
    if names[:1] == ("block",) and length > 1.12 * width:
        symmetry = 2
    elif names[:1] in (("cylinder",), ("ring",)) and length > 1.12 * width:
        symmetry = None
    return Form(names, misfit, _symmetry(polar) if symmetry is None else symmetry, polar, yaw, length, width)


def _extent(edge: Floats) -> tuple[float, float, float]:
    """The direction of the long side, the length and the width."""
    scale = 1e3 / np.abs(edge).max()
    yaw = math.radians(cv2.minAreaRect((edge * scale).astype(np.float32))[2])
    # The tightest box rests on a few ragged pixels. Where the sides are square to each other, they all know better.
    sides = (np.roll(edge, -4, axis=0) - np.roll(edge, 4, axis=0)) @ (1, 1j)
    for window in (20, 14):
        errors = np.angle((sides * np.exp(-1j * yaw)) ** 4) / 4
        along = np.abs(errors) < math.radians(window)
        yaw += float(errors[along].mean()) if along.mean() > 0.55 else 0.0
    spans = np.ptp(rotated(edge, -yaw), axis=0)
    return wrapped(yaw + (math.pi / 2 if spans[1] > spans[0] else 0), 2), float(spans.max()), float(spans.min())


def _names(shape: shapely.Polygon, polar: Shades, elongation: float, lettered: bool) -> tuple[tuple[str, ...], float]:
    solid = filled(shape)
    convex = solid.area > _CONVEX * solid.convex_hull.area
    spare = 1 - box_fill(solid)
    boxy, misfit = spare < _BOXY, 0.7 * _NAMED * spare / _BOXY
    if convex and boxy and not shape.interiors and elongation > _SQUARE:
        return ("bar",), misfit
    if convex and boxy and len(shape.interiors) == 1 and shape.area < 0.7 * solid.area:
        hole = shapely.Polygon(shape.interiors[0])
        if box_fill(hole) > 0.88:
            return ("frame",), misfit
    ranked = _figures().ranked(polar)
    if lettered and ranked[0][0] > _SURE and (shape.interiors or solid.area < _OPEN * solid.convex_hull.area):
        ranked = sorted(ranked + _letters().ranked(polar))
    best, name = ranked[0]
    if not name.startswith("letter"):
        return (name,) if best < _NAMED and name != "oval" else (), best
    near = [name for error, name in ranked if error < min(_LETTERED, _NEAR_TIE * best) and name.startswith("letter")]
    names = tuple(dict.fromkeys(near))
    return names if len(names) <= 3 else (), best  # a blot is about as like one letter as another


def _symmetry(polar: Shades) -> int:
    errors = mismatch(polar, polar)
    if errors.max() < 0.008:
        return 0
    near = min(0.025, 0.25 * errors.max())
    return next((n for n in (8, 6, 5, 4, 3, 2) if all(errors[round(SPOKES * k / n)] < near for k in range(1, n))), 1)


class _Catalogue:
    """Named outlines, all compared with a shape at all turns in one product."""

    def __init__(self, outlines: Iterable[tuple[str, shapely.Polygon]]) -> None:
        self._names, shapes = zip(*outlines, strict=True)
        maps = np.stack([polar_map(shape) for shape in shapes])
        self._spectra = (np.conj(np.fft.rfft(maps)[..., :_HARMONICS]) * RING_AREAS).astype(np.complex64)
        self._energies = (maps**2 * RING_AREAS).sum(axis=(1, 2))

    def ranked(self, polar: Shades) -> list[tuple[float, str]]:
        spectrum = np.einsum("nrk,rk->nk", self._spectra, np.fft.rfft(polar)[:, :_HARMONICS])
        overlaps = np.fft.irfft(spectrum, SPOKES).max(axis=1)
        errors = 1 - 2 * overlaps / (self._energies + (polar**2 * RING_AREAS).sum())
        return sorted(zip(errors.tolist(), self._names, strict=True))


@cache
def _figures() -> _Catalogue:
    return _Catalogue(_figure_outlines())


@cache
def _letters() -> _Catalogue:
    return _Catalogue(letter_outlines())


def _figure_outlines() -> Iterator[tuple[str, shapely.Polygon]]:
    def spoked(radii: list[float], stretch: float = 1.0) -> shapely.Polygon:
        angles = np.arange(len(radii)) * math.tau / len(radii)
        return shapely.Polygon(np.stack([stretch * np.cos(angles), np.sin(angles)], axis=-1) * np.c_[radii])

    yield "pentagon", spoked([1] * 5)
    yield "hexagon", spoked([1] * 6)
    for stretch in (1.0, 1.08, 1.16):
        yield "block", shapely.box(0, 0, stretch, 1)
        yield "block", shapely.box(0, 0, stretch, 1).buffer(0.15)
        yield "cylinder", spoked([1] * 48, stretch)
    for stretch in (1.3, 1.5, 1.8, 2.2):
        yield "oval", spoked([1] * 48, stretch)
    for height in (0.5, 0.7, 0.87, 1.0, 1.25, 1.6):
        yield "triangle", shapely.Polygon([(0, -0.5), (0, 0.5), (height, 0)])
        yield "triangle", shapely.Polygon([(0, 0), (0, 1), (height, 0)])
    for inner in (0.3, 0.38, 0.46, 0.54, 0.62, 0.7, 0.78, 0.86):
        yield "ring", spoked([1] * 48).difference(spoked([inner] * 48))
    for points in (4, 5, 6, 8):
        for inner in (0.38, 0.46, 0.54, 0.62)[: 1 if points == 4 else None]:
            yield "star", spoked([1, inner] * points)
    for arm in (0.2, 0.27, 0.34, 0.42, 0.5):
        yield "cross", shapely.box(-1, -arm, 1, arm).union(shapely.box(-arm, -1, arm, 1))
    for apart in (0.7, 0.85, 1.0):  # two round lobes, drawn down to a point
        for tip in (1.9, 2.3, 2.7):
            for waist in (0.0, 0.25):  # with straight sides, or with sides that curve in to a sharp tip
                lobes = [shapely.Point(0, side * apart).buffer(1) for side in (-1, 1)]
                halves = [lobe.union(shapely.Point(tip - waist, 0)).convex_hull for lobe in lobes]
                point = shapely.Polygon([(0.4, -1), (0.4, 1), (tip + waist, 0)])
                yield "heart", largest(shapely.union_all([*halves, point]))
