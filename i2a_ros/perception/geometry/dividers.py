"""The dividers of a tray, without depth. A side or a shadow of each is a dark line from wall to wall."""

from __future__ import annotations

import cv2
import numpy as np
import shapely
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.perception.geometry.outlines import Shades, box_fill, grown

_BOXY = 0.9  # of its tightest box: a tray fills more
_FAINTEST = 0.04  # the share of the light that a divider's side or shadow takes away, at least
_MARKED = 0.25  # of the floor between the lines: with more in the dark, they are of its grain
_THROUGH = 0.6  # of a line's length: a load's edge is shorter
_WIDEST = 0.02  # metres; a wider band is the shadow of something beside the tray


def is_boxy(mask: Mask) -> bool:
    """Whether its hull has a tray's outline."""
    corners = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))[:, 0]
    return box_fill(shapely.multipoints(corners).convex_hull.buffer(0.5, quad_segs=1)) > _BOXY


def dividers_in(light: Shades, shown: Mask, pixel: float) -> Mask:
    """`light` is the sum of the channels, and `shown` the part of a tray's floor that is in sight."""
    dark = light < (1 - _FAINTEST) * np.quantile(light[shown], 0.7)
    lines = lines_across(grown(dark, 1), shown, pixel)
    between = shown & ~lines
    return lines & ((dark & between).sum() < _MARKED * between.sum())


def lines_across(dark: Mask, shown: Mask, pixel: float) -> Mask:
    """The dark lines along either side of a tray's floor, of which `shown` is in sight. They run on past its edge."""
    lines = np.zeros_like(shown)
    if not (dark & shown).any():
        return lines
    angle = np.radians(cv2.minAreaRect(cv2.findNonZero(shown.astype(np.uint8)))[2])
    rows, columns = np.indices(shown.shape)
    for direction in (angle, angle + np.pi / 2):
        across = columns * np.cos(direction) + rows * np.sin(direction)
        bins = np.round(across - across.min()).astype(int)
        lengths, marked = (np.bincount(bins[mask], minlength=bins.max() + 1) for mask in (shown, shown & dark))
        through = (marked > _THROUGH * lengths) & (lengths > lengths.max() / 4)
        lines |= (through & ~ndimage.binary_opening(through, np.ones(round(_WIDEST / pixel) + 1)))[bins]
    return lines
