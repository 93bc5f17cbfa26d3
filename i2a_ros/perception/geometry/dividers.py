"""The dividers of a tray, without depth. A side or a shadow of each is a dark line from wall to wall."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import ndimage

from i2a_ros.core.frames import Mask

_THROUGH = 0.6  # of a line's length: a load's edge is shorter
_WIDEST = 0.02  # metres; a wider band is the shadow of something beside the tray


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
