"""An object's pixels from above, and where they fit another imprint or an image."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.geometry import Floats, wrapped
from i2a_ros.perception.geometry.outlines import Shades, grown
from i2a_ros.perception.recognition.colors import histogram, tints

_SOFT = 0.8  # pixels of blur, which evens out how a fine print falls on the pixels
_SLIDE = 3  # pixels by which the centroids of two masks of one object may differ
_SPOKES = 120
_SAME_TINT = 0.09  # within this a pixel has one of an object's colours; a tilt shades it about as much
_TINT_STEP = 0.03
_PRINT_WEIGHT = 4.0  # of the mean squared difference in colour, from 0 to 1, beside the share of outline that differs
_TIE = 0.25  # turns whose misfits are within this ratio, and a little more, cannot be told apart
_HALO_WEIGHT = 0.2
_OVERHEAD = math.cos(math.radians(15))


def is_overhead(view: View) -> bool:
    """Whether a turn on the table is a turn in the image."""
    return view.pose is not None and bool(-view.pose.rotation[2, 2] > _OVERHEAD)


@dataclass(frozen=True, eq=False)
class Imprint:
    """A square patch round an object. However the object moves later, the patch stays as it was first seen."""

    rgb: Rgb
    shape: Mask  # hidden parts included
    shown: Mask
    middle: Floats  # u, v of the centroid in the patch
    pixel: float  # metres across one
    taken: Floats  # u, v of the centroid in the image that it is from

    @classmethod
    def of(cls, rgb: Rgb, shape: Mask, shown: Mask, pixel: float) -> Imprint:
        points = np.argwhere(shape)[:, ::-1]
        middle = points.mean(axis=0)
        half = math.ceil(np.linalg.norm(points - middle, axis=1).max()) + 3
        corner = middle.round().astype(int) - half
        rgb, *masks = (cut(image, corner, 2 * half + 1) for image in (rgb, shape, shown))
        return cls(rgb, masks[0], masks[1], middle - corner, pixel, middle)

    @cached_property
    def area(self) -> float:
        return float(self.shape.sum()) * self.pixel**2

    @cached_property
    def colors(self) -> Rgb:
        """The pixels that show it. A camera blends those of the edge with the table, so they go if others are left."""
        core = grown(self.shown, -1)
        return self.rgb[core if core.sum() > 150 else self.shown]

    @cached_property
    def histogram(self) -> Shades:
        return histogram(self.colors)

    @cached_property
    def hues(self) -> Shades:
        """A histogram like the other, in which shade counts for little."""
        counts = np.histogramdd(tints(self.colors), (26, 26, 4), ((-0.85, 0.85), (-0.85, 0.85), (-0.9, 0.01)))[0]
        smooth = ndimage.gaussian_filter(counts.astype(np.float32), (0.8, 0.8, 0.6), mode="nearest", truncate=3)
        return np.sqrt(smooth.ravel() / smooth.sum())

    @cached_property
    def layers(self) -> Shades:
        """Softened colour from 0 to 1, which runs on past the edge, and the softened shape."""
        shown = self.shown.astype(np.float32)
        weight = cv2.GaussianBlur(shown, (7, 7), _SOFT)[..., None] + 1e-6
        color = cv2.GaussianBlur(self.rgb * shown[..., None] / np.float32(255), (7, 7), _SOFT) / weight
        return np.dstack([color, cv2.GaussianBlur(self.shape.astype(np.float32), (5, 5), _SOFT)]).astype(np.float32)

    @cached_property
    def _palette(self) -> KDTree:
        cells, counts = np.unique((tints(self.colors) / _TINT_STEP).round(), axis=0, return_counts=True)
        return KDTree(
            cells[counts > 0.002 * counts.sum()] * _TINT_STEP
            if counts.max() > 0.1 * counts.sum()
            else cells * _TINT_STEP
        )

    def has(self, rgb: Rgb) -> Mask:
        """Which of these pixels have one of its colours."""
        return np.isfinite(self._palette.query(tints(rgb), distance_upper_bound=_SAME_TINT)[0])

    def turned(self, image: np.ndarray, turn: float, scale: float = 1.0, side: int = 0) -> Shades:
        """An image of the patch, turned counter-clockwise and scaled, with the centroid on the middle pixel."""
        side = side or 2 * math.ceil(scale * len(self.shape) / 2) + 1
        return self._warped(image, np.full(2, side // 2), turn, scale, (side, side))

    def laid(self, at: Floats, turn: float, size: tuple[int, ...], scale: float = 1.0, shown: bool = False) -> Mask:
        """Its shape, or the part that showed, in an image of that size."""
        return self._warped(self.shown if shown else self.shape, at, turn, scale, size) > 0.45

    def _warped(self, image: np.ndarray, at: Floats, turn: float, scale: float, size: tuple[int, ...]) -> Shades:
        matrix = cv2.getRotationMatrix2D(tuple(self.middle), math.degrees(turn), scale)
        matrix[:, 2] += at - self.middle
        return np.asarray(cv2.warpAffine(image.astype(np.float32, copy=False), matrix, size[1::-1]))


def cut(image: np.ndarray, corner: Iterable[int], width: int, height: int = 0) -> np.ndarray:
    """A window of an image, with zeros where it reaches outside."""
    (u, v), height = corner, height or width
    window = np.zeros((height, width, *image.shape[2:]), image.dtype)
    inside = image[max(v, 0) : max(v + height, 0), max(u, 0) : max(u + width, 0)]
    window[max(-v, 0) :, max(-u, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return window


@dataclass(frozen=True)
class Overlay:
    """How one imprint lies best on another."""

    turn: float
    outline: float  # from 0 where the shapes coincide to 1 where they do not meet
    color: float  # the mean squared difference where they overlap

    @property
    def misfit(self) -> float:
        return self.outline + _PRINT_WEIGHT * self.color


def overlay(start: Imprint, end: Imprint, scale: float, painted: bool = True, prefer: float = 0.0) -> Overlay:
    """The best fit at any turn. Of turns that fit alike, it has the one nearest to `prefer`."""
    side = 2 * math.ceil(max(scale * len(start.shape), len(end.shape)) / 2) + 1
    fixed = end.turned(end.layers, 0.0, side=side + 2 * _SLIDE)
    weights = np.array([_PRINT_WEIGHT / 3 * painted] * 3 + [1.0])
    spectra = [_spectrum(layers, side) for layers in (start.turned(start.layers, 0.0, scale, side), fixed)]
    likeness = np.fft.irfft((spectra[0] * np.conj(spectra[1])).sum(axis=1) @ weights, _SPOKES)
    peaks = np.flatnonzero((likeness >= np.roll(likeness, 1)) & (likeness >= np.roll(likeness, -1)))
    turns = [_peak(likeness, int(peak)) for peak in sorted(peaks, key=lambda peak: -likeness[peak])[:6]]
    fits = [_slid(start.turned(start.layers, turn, scale, side), fixed, turn, painted) for turn in (*turns, prefer)]
    best = min(fits, key=lambda fit: fit.misfit)
    alike = [fit for fit in fits if fit.misfit <= (1 + _TIE) * best.misfit + 0.002]
    return Overlay(min(alike, key=lambda fit: abs(wrapped(fit.turn - prefer))).turn, best.outline, best.color)


def _spectrum(layers: Shades, side: int) -> np.ndarray:
    """(harmonics, rings, layers) round the middle, weighted so that a product of two sums over the area."""
    shape = layers[..., 3:]
    mean = (layers[..., :3] * shape).sum(axis=(0, 1)) / shape.sum()
    signal = np.dstack([(layers[..., :3] - mean) * shape, shape]).astype(np.float32)
    rings, middle = side // 2, float(len(layers) // 2)
    polar = cv2.warpPolar(signal, (rings, _SPOKES), (middle, middle), rings, cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS)
    return np.fft.rfft(polar * np.sqrt(np.arange(rings))[:, None], axis=0)


def _peak(values: Floats, index: int) -> float:
    before, at, after = values[index - 1], values[index], values[(index + 1) % _SPOKES]
    bend = before - 2 * at + after
    return wrapped((index + (0.5 * (before - after) / bend if bend < -1e-9 else 0.0)) * math.tau / _SPOKES)


def _slid(moving: Shades, fixed: Shades, turn: float, painted: bool) -> Overlay:
    own, other = np.ascontiguousarray(moving[..., 3]), np.ascontiguousarray(fixed[..., 3])
    _, shared, _, (u, v) = cv2.minMaxLoc(cv2.matchTemplate(other, own, cv2.TM_CCORR))
    outline = 1 - 2 * shared / float(np.square(own).sum() + np.square(other).sum())
    if not painted:
        return Overlay(turn, outline, 0.0)
    under = fixed[v : v + len(own), u : u + len(own)]
    both = np.maximum(own * under[..., 3] - 0.2, 0) * (moving[..., :3].any(axis=-1) & under[..., :3].any(axis=-1))
    color = (np.square(moving[..., :3] - under[..., :3]).mean(axis=-1) * both).sum() / (both.sum() + 1e-6)
    return Overlay(turn, outline, float(color))


@dataclass(frozen=True, eq=False)
class Spot:
    """Where an imprint lies in an image."""

    at: Floats  # u, v of its centroid
    turn: float
    cost: float  # the mean of the costs under it
    color: float  # the mean squared difference from the image


def locate(
    imprint: Imprint,
    rgb: Rgb,
    costs: Shades,
    box: tuple[int, int, int, int],
    scale: float = 1.0,
    guess: Spot | None = None,
) -> Spot:
    """The cheapest pose with the centroid in a box (u0, v0, u1, v1). A guess only breaks ties."""
    side = len(imprint.turned(imprint.shape, 0.0, scale))
    corner, size = np.subtract(box[:2], side // 2), np.subtract(box[2:], box[:2]) + side
    soft = cv2.GaussianBlur(cut(rgb, corner, *size).astype(np.float32) / 255, (7, 7), _SOFT)
    paid = 0.5 + cut(costs - 0.5, corner, *size)  # beyond the image, nothing is known
    # One correlation gives the costs and the squared difference: |image|^2 - 2 image . print + |print|^2.
    scene = np.dstack([soft, np.square(soft).sum(axis=-1), paid]).astype(np.float32)
    padded = [cv2.getOptimalDFTSize(int(length)) for length in size[::-1]]
    spectra = [cv2.dft(cut(scene[..., layer], (0, 0), *padded[::-1])) for layer in range(5)]
    core = grown(imprint.shown, -1)
    core = core if core.sum() > 0.25 * imprint.shown.sum() else imprint.shown
    masks = np.dstack([imprint.shown, core, grown(imprint.shape, 2) & ~grown(imprint.shape, 1)]).astype(np.float32)
    columns, rows = np.arange(box[0], box[2] + 1), np.arange(box[1], box[3] + 1)
    away = 0.0 if guess is None else np.hypot(columns - guess.at[0], (rows - guess.at[1])[:, None]) * imprint.pixel
    prior = np.minimum(away, 0.1)

    def tried(turn: float) -> tuple[float, Spot]:
        shown, inner, halo = (
            mask / (mask.sum() + 1e-6) for mask in np.moveaxis(imprint.turned(masks, turn, scale), -1, 0)
        )
        paint = imprint.turned(imprint.layers, turn, scale)[..., :3]
        weight = _PRINT_WEIGHT / 3
        kernels = [
            *np.moveaxis(-2 * weight * paint * inner[..., None], -1, 0),
            weight * inner,
            shown - _HALO_WEIGHT * halo,
        ]
        product = sum(
            cv2.mulSpectrums(spectrum, cv2.dft(cut(kernel, (0, 0), *padded[::-1]), nonzeroRows=side), 0, conjB=True)
            for spectrum, kernel in zip(spectra, kernels, strict=True)
        )
        totals = cv2.idft(product, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)[: len(rows), : len(columns)] + prior
        total, _, (u, v), _ = cv2.minMaxLoc(totals)
        total += weight * float((np.square(paint).sum(axis=-1) * inner).sum())
        total += 0.0 if guess is None else 0.02 * abs(wrapped(turn - guess.turn))
        under = np.s_[v : v + side, u : u + side]
        color = float((np.square(soft[under] - paint).mean(axis=-1) * inner).sum())
        return total, Spot(
            np.array([columns[u], rows[v]], float), wrapped(turn), float((paid[under] * shown).sum()), color
        )

    count = 4 * int(np.clip(side // 5, 4, 12))  # a step moves the rim by about four pixels
    step, first = math.tau / count, guess.turn if guess else 0.0
    found = [tried(first + index * step) for index in range(count)]
    for leaders in (3, 1, 1):
        step /= 2
        best = sorted(found, key=lambda item: item[0])[:leaders]
        found += [tried(spot.turn + way * step) for _, spot in best for way in (-1, 1)]
    return min(found, key=lambda item: item[0])[1]
