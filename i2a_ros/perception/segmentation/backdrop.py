"""The table as colour shows it, and which pixels differ from it.

A pixel is compared with the table's colour at its place in two ways: by brightness, which shadows
change, and by tint, which they do not. The table's own grain or weave sets the tolerance of each.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.segmentation.plane import fit_quadratic, quadratic_image, quadratic_terms
from i2a_ros.perception.segmentation.regions import Window

Shares = NDArray[np.float32]

_TINT_FLOOR = 2.0  # grey levels: what compression and rounding leave on a perfectly even table
_BRIGHTNESS_FLOOR = 3.0  # grey levels, likewise
_DEVIATIONS = 4.5  # from the table's mean, past which a pixel is something else
_DEEPEST_SHADOW = 0.4  # of the lit table's brightness; room light fills a shadow at least this much
_BLANK = 0.98  # of a background's samples: with so many at pure white, no camera took it
_MODE_RADIUS = 30.0  # grey levels within which two samples count as one colour


@dataclass(frozen=True, eq=False)
class Backdrop:
    color: NDArray[np.float32]  # (height, width, 3): the lit table, without its grain
    whitening: NDArray[np.float32]  # (3, 3): takes a difference in tint to standard deviations
    spread: float  # of the brightness ratio, one standard deviation
    blank: bool = False  # the pure white round a cut-out, on which nothing casts a shadow

    def compare(self, rgb: Rgb, place: Window | tuple[NDArray, NDArray]) -> tuple[Shares, Shares]:
        """How unlike the table the tint of each pixel is, where 1 is the tolerance, and its brightness ratio."""
        return self._compare(rgb[place].astype(np.float32), self.color[place])

    def mean_tint(self, rgb: Rgb, window: Window, where: Mask) -> Shares:
        """As `compare`, for the mean colour of the pixels `where` round each place."""
        weights = cv2.merge([where.astype(np.float32)] * 3)
        mean = cv2.blur(rgb[window] * weights, (3, 3)) / np.maximum(cv2.blur(weights, (3, 3)), 0.01)
        return self._compare(mean, self.color[window])[0]

    def _compare(self, pixels: NDArray, table: NDArray) -> tuple[NDArray, NDArray]:
        ratio = _dot(pixels, table) / _dot(table, table)
        tint = cv2.transform(pixels - cv2.merge([ratio] * 3) * table, self.whitening)
        return np.sqrt(_dot(tint, tint)) / _DEVIATIONS, ratio

    def fits(self, rgb: Rgb, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Mask:
        """Which of these pixels show the lit table."""
        unlike, shaded = self.classify(*self.compare(rgb, (rows[None], columns[None])))
        return ~(unlike | shaded)[0]

    def bare(self, rgb: Rgb, shape: tuple[int, int]) -> Mask:
        """Where the table shows, lit or not, on a coarser grid."""
        rows, columns = (np.linspace(0, rgb.shape[axis] - 1, shape[axis]).round().astype(int) for axis in (0, 1))
        return ~self.classify(*self.compare(rgb, (rows[:, None], columns)))[0]

    def contrast(self, tint: Shares, ratio: Shares) -> Shares:
        """How far each pixel is from any lighting of the table. Above 1 it is something else."""
        if self.blank:
            return np.where(ratio < 1 - _BRIGHTNESS_FLOOR / 255, np.float32(_DEVIATIONS), np.minimum(tint, _DEVIATIONS))
        reach = _DEVIATIONS * self.spread
        darkest = _DEEPEST_SHADOW * max(1 - reach / 2, 0.5)
        return np.maximum(tint, np.maximum((ratio - 1) / reach, 1 + 4 * (darkest - ratio)))

    def classify(self, tint: Shares, ratio: Shares) -> tuple[Mask, Mask]:
        """The pixels that no lighting makes of the table, and those that may be the table in shadow."""
        unlike = self.contrast(tint, ratio) > 1
        return unlike, ~unlike & (ratio < 1 - _DEVIATIONS * self.spread)


def _dot(a: NDArray, b: NDArray) -> NDArray[np.float32]:
    return np.asarray(cv2.transform(a * b, np.ones((1, 3), np.float32)), np.float32)


def commonest(colors: NDArray) -> Mask:
    """The samples that share the most frequent colour."""
    tried = colors[:: 1 + len(colors) // 60]
    near = np.square(colors[:, None] - tried).sum(axis=-1) < _MODE_RADIUS**2
    return near[:, np.argmax(near.sum(axis=0))]


def fit_backdrop(rgb: Rgb, rows: NDArray[np.intp], columns: NDArray[np.intp], may_be_blank: bool = False) -> Backdrop:
    """The table's colours, from sample pixels of which the largest share show it."""
    colors = rgb[rows, columns].astype(np.float32)
    terms = quadratic_terms(rows, columns, rgb.shape)
    table = commonest(colors)
    for _ in range(6):
        weights = fit_quadratic(terms[table], colors[table])
        expected = np.maximum(terms @ weights, 1)
        ratio = (colors * expected).sum(axis=1) / np.square(expected).sum(axis=1)
        tint = colors - ratio[:, None] * expected
        variances, axes = np.linalg.eigh(tint[table].T @ tint[table] / table.sum())
        whitening = (axes / np.sqrt(variances + _TINT_FLOOR**2)).T
        floor = _BRIGHTNESS_FLOOR / expected[table].mean()
        spread = float(np.hypot(1.48 * np.median(np.abs(ratio[table] - 1)), floor))
        fitting = (np.linalg.norm(tint @ whitening.T, axis=1) < 3.5) & (np.abs(ratio - 1) < 3.5 * spread)
        if not fitting.any():
            break
        table = fitting
    blank = may_be_blank and bool(np.mean(colors[table] == 255) > _BLANK)
    return Backdrop(np.maximum(quadratic_image(weights, rgb.shape), 1), whitening.astype(np.float32), spread, blank)
