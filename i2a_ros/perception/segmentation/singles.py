"""Blobs that depth shows to be one thing, whatever is printed on them. They are spared the cost of SAM."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import count
from i2a_ros.perception.segmentation.storeys import hues_of
from i2a_ros.perception.segmentation.surfaces import STEP, Surface

_CONVEX = 0.92  # the share of its hull that a convex thing fills, with a depth camera's ragged outline
_UNSEEN = 0.2  # the share of a surface that may lack depth
_SEAMS = 0.3  # in `Surface.division`: the length of seam that a trigger, a stalk or a dent makes
_SECOND_BODY = 0.015  # metres, the side of a square
_SMALLEST_LOAD = 0.01  # metres, likewise
_HIGHLIGHT = 0.018  # metres, the side of a square; a smaller patch of another hue may be a reflection
_GLINT = 0.004  # metres, half a width; so may a thinner one
_SAME_HUE = 0.16  # between two colours that are scaled to sum to 1


def is_one_body(surface: Surface, printed: bool) -> bool:
    """Whether no seam parts it.

    Flat tops of one height meet without a seam. So such a blob must have no notch, nor plain colours that could tell.
    """
    mask = surface.mask & (surface.height > STEP / 2)  # without the table that shows through a handle
    if not mask.any() or surface.missing[surface.mask].mean() > _UNSEEN:
        return False
    if len(surface.bodies((_SECOND_BODY / surface.pixel) ** 2)) > 1 or surface.division(mask)[1] > _SEAMS:
        return False
    if surface.mouth(mask).any():
        return False
    return not surface.is_flat_topped(mask) or (printed and regions.solidity(surface.mask) > _CONVEX)


def is_empty_vessel(surface: Surface, rgb: Rgb, printed: bool) -> bool:
    """Whether it is a cup, a bowl or a plate of one hue, in which nothing rises from the floor."""
    mask, least = surface.mask, (_SMALLEST_LOAD / surface.pixel) ** 2
    mouth = surface.mouth(mask)
    if not mouth.any() or regions.solidity(mask) < _CONVEX or count(mouth) < count(mask) / 4:
        return False
    if not printed and np.mean(surface.height[mask] < np.quantile(surface.height[mask], 0.1) + STEP / 2) > 0.5:
        return False  # on a plain, level floor, steps show a load better, and one beside the wall too
    hued = regions.opened(_other_hue(rgb, mask), max(1, round(_GLINT / surface.pixel)))
    if regions.label(hued)[1].max() * surface.pixel**2 > _HIGHLIGHT**2:
        return False
    height, inside = surface.height, mouth & mask & ~surface.overhung
    low, high = np.quantile(height[mouth & mask], (0.01, 0.98))
    edge = inside & ~regions.shrunk(mouth, 2 * surface.slack)
    for level in np.arange(low + STEP / 2, high - 2 * STEP, STEP / 2):
        above = inside & (height > level)
        islands = above & ~regions.touching(above, edge) & (height > level + STEP / 2)
        if regions.label(islands)[1].max() > least:  # folds in a lining make many, but small ones
            return False
    return True


def _other_hue(rgb: Rgb, mask: Mask) -> Mask:
    hues = hues_of(cv2.blur(rgb, (3, 3)))
    return mask & (np.linalg.norm(hues - np.median(hues[mask], axis=0), axis=-1) > _SAME_HUE)
