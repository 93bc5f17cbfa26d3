"""The picture of one object that CLIP is shown."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Labels, Rgb
from i2a_ros.perception.geometry.outlines import grown, without_holes

_SIDE = 224  # pixels
_SPAN = 1.25  # of the object's longer side: the table around it, and its shadow, tell of its size and form


def portrait(rgb: Rgb, labels: Labels, id_: int, fade: float = 0.0) -> Rgb:
    """A square around the object, from the camera's own pixels, without its neighbours and what it holds."""
    u, v, width, height = cv2.boundingRect((labels == id_).view(np.uint8))
    side = round(_SPAN * max(width, height)) + 2
    left, top = u - (side - width) // 2, v - (side - height) // 2
    window = np.s_[max(top, 0) : top + side, max(left, 0) : left + side]
    margins = (max(-top, 0), max(top + side - rgb.shape[0], 0), max(-left, 0), max(left + side - rgb.shape[1], 0))
    pixels = cv2.copyMakeBorder(rgb[window], *margins, cv2.BORDER_REPLICATE)
    ids = cv2.copyMakeBorder(labels[window].astype(np.int32), *margins, cv2.BORDER_CONSTANT, value=-1)
    pixels = cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA if side > _SIDE else cv2.INTER_CUBIC)
    ids = cv2.resize(ids, (_SIDE, _SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
    own, fringe = ids == id_, max(round(2 * _SIDE / side), 2)
    held = without_holes(own) & (ids != id_) & (ids != 0)
    others = grown((ids != id_) & (ids != 0), fringe) & ~own
    bare = ~others & ~own
    ground = np.median(pixels[bare], axis=0) if bare.any() else 124.0
    outside = np.where(others, 1.0, fade * ~grown(without_holes(own), fringe)).astype(np.float32)
    weight = cv2.GaussianBlur(outside, (0, 0), 1.5)[..., None]
    shown = (pixels * (1 - weight) + ground * weight).astype(np.uint8)
    if held.any() and own.any():
        gap = grown(held, fringe)
        around = grown(gap, 3 * fringe) & own & ~gap
        shown[gap] = np.median(pixels[around if around.any() else own], axis=0)
    return shown
