"""Towers. Like blocks that stand flush on each other show no seam, and SAM takes them for one thing."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import count, grown
from i2a_ros.perception.segmentation.surfaces import STEP, Surface

_SAME_HUE = 0.1  # between two colours that are scaled to sum to 1
_BAND = 12  # pixels: fewer show no wall
_MOST_STOREYS = 8
_FLUSH = 0.8  # of its width, the top storey has. A cap, or the rim of a cup, has less
_PLAIN = 0.8  # of a tower's pixels; the others are blends along its edges
_IN_ORDER = 0.8  # of a storey's pixels lie below the next one's


def unstacked(masks: list[Mask], blob: Blob) -> list[Mask]:
    """The masks, with each tower in its storeys: bands of one colour each, under a level top that has its own walls."""
    if blob.surface is None:
        return masks
    hues = hues_of(blob.rgb)
    return [storey for mask in masks for storey in _storeys(mask, hues, blob.surface) or [mask]]


def hues_of(rgb: Rgb) -> np.ndarray:
    """Each colour, scaled to sum to 1."""
    lifted = rgb.astype(np.float32) + 8  # so that deep shade has no hue of its own
    return lifted / lifted.sum(axis=-1, keepdims=True)


def _storeys(mask: Mask, hues: np.ndarray, surface: Surface) -> list[Mask]:
    if not mask.any() or not surface.is_flat_topped(mask):
        return []
    height, top = surface.height, surface.top(mask)
    even = cv2.morphologyEx(hues, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=-1) < _SAME_HUE / 2
    bands: list[Mask] = []
    left, seed = mask.copy(), top
    while count(seed) >= _BAND and len(bands) < _MOST_STOREYS:
        band = left & (np.linalg.norm(hues - np.median(hues[seed], axis=0), axis=-1) < _SAME_HUE)
        if count(band & seed) < count(seed) / 2:
            return []
        bands.append(band)
        left &= ~band
        pieces = regions.pieces(left & even & ~top, _BAND)
        highest = max(pieces, key=lambda piece: float(np.median(height[piece.window][piece.mask])), default=None)
        seed = highest.within(regions.whole(mask.shape)) if highest else np.zeros_like(mask)
    if len(bands) < 2 or count(left) > (1 - _PLAIN) * count(mask) or bands[0][top].mean() < _PLAIN:
        return []
    if regions.thickness(bands[0]).max() < _FLUSH * regions.thickness(mask).max():
        return []
    floors = [float(np.quantile(height[band & ~top], 0.15)) if (band & ~top).any() else np.inf for band in bands]
    for floor, lower in zip(floors, bands[1:], strict=False):
        if floor > np.median(height[top]) - STEP or np.mean(height[lower] < floor + STEP) < _IN_ORDER:
            return []
    owner = np.argmin([regions.nearest_in(band & grown(band & even, 1))[0] for band in bands], axis=0)
    return [mask & (owner == index) for index in range(len(bands))]
