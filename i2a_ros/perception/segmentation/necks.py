"""Wide things that touch, such as bowls and frames, parted by their outline alone."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.perception.geometry.outlines import inset, without_holes

_WIDE_HOLE = 0.03  # metres, the radius of a hole that makes a frame
_NECK = 0.022  # metres, half the width up to which a part only joins two bodies


def parted(blob: Mask, pixel: float) -> list[Mask]:
    return [part for body in _bodies(blob, pixel) for part in _frames(body, pixel)]


def _bodies(blob: Mask, pixel: float) -> list[Mask]:
    """Thick things that touch at a neck: each pixel goes with the nearest of them."""
    if blob.sum() * pixel**2 < 2 * math.pi * _NECK**2:
        return [blob]
    depths = inset(without_holes(blob)) * pixel
    for neck in (_NECK, max(0.6 * float(depths.max()), _NECK)):  # two bowls that overlap have a wide one
        count, labels = cv2.connectedComponents((depths > neck).view(np.uint8))
        cores = [labels == index for index in range(1, count) if depths[labels == index].max() > 1.5 * neck]
        if len(cores) > 1:
            return shared(blob, cores, cv2.DIST_L2)
    return [blob]


def shared(blob: Mask, seeds: Sequence[Mask], metric: int) -> list[Mask]:
    """The blob, each pixel with its nearest seed."""
    nearest, least = np.zeros(blob.shape, int), np.full(blob.shape, np.inf)
    for index, seed in enumerate(seeds):
        distance = cv2.distanceTransform((~seed).view(np.uint8), metric, 3)
        nearest[distance < least], least = index, np.minimum(distance, least)
    return [part for index in range(len(seeds)) if (part := blob & (nearest == index)).any()]


def _frames(blob: Mask, pixel: float) -> list[Mask]:
    """Frames that touch: each pixel goes with the nearest wide hole."""
    holes = without_holes(blob) & ~blob
    if holes.sum() * pixel**2 < 2 * math.pi * _WIDE_HOLE**2:
        return [blob]
    labels = cv2.connectedComponents(holes.view(np.uint8), connectivity=4)[1]
    depths = inset(holes)
    widest = np.array(ndimage.maximum(depths, labels, np.arange(labels.max() + 1)))
    wide = np.flatnonzero(widest >= max(_WIDE_HOLE / pixel, widest.max() / 2))
    return shared(blob, [labels == hole for hole in wide], cv2.DIST_C) if len(wide) > 1 else [blob]
