"""The edge of a plain, level top, from colour. A stereo camera's edges wander, and make a disc of a hexagon."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.outlines import grown

WANDER = 3  # pixels by which an edge in depth may miss the true one

_SAME_FACE = 0.07  # of a face's brightness: walls and the table differ from it by more
_NOISE = 10.0  # grey levels, which a dark face needs
_PLAIN = 0.95  # of a top
_STRAYS = 0.1  # of the pixels along an edge: on so many, the two may be further apart than usual


def painted_top(rgb: Rgb, mask: Mask, level: Mask) -> Mask | None:
    """The pixels of the top that depth shows as `level`.

    None if colour does not draw nearly the same: a pattern or a shadow lies on it, or a wall is as bright.
    """
    core = next((inner for inset in (2, 1) if (inner := grown(level, -inset)).sum() > 3), None)
    if core is None:
        return None
    paint = np.median(rgb[core], axis=0)
    gaps = np.linalg.norm(rgb - paint, axis=-1).astype(np.float32)
    same = gaps < max(_SAME_FACE * np.linalg.norm(paint), _NOISE)
    if same[core].mean() < _PLAIN:
        return None
    # An edge lies where the colour has changed half of the way.
    face = mask & (same | grown(same, 1) & (gaps < cv2.dilate(gaps, np.ones((3, 3), np.uint8)) / 2))
    inner = grown(level, 1 - WANDER)
    strays = inner & ~face | face & ~grown(level, WANDER - 1)
    if strays.sum() > _STRAYS * (level & ~grown(level, -1)).sum():
        return None
    return face & grown(level, WANDER) | grown(inner, -1)
