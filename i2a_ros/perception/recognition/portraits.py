"""The picture of one object that CLIP is shown."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import ndimage

from i2a_ros.core.frames import Labels, Mask, Rgb
from i2a_ros.perception.geometry.outlines import grown, hull_of

_SIDE = 224  # pixels
_COVERED = 0.04  # of its hull: where others hide more, the object is painted over them
_BARE = 0.02  # of the square: less table than this is only a fringe
_SPAN = 1.25  # of the object's longer side: the table around it, and its shadow, tell of its size and form


def portrait(rgb: Rgb, labels: Labels, id_: int) -> Rgb:
    """A square around the object, from the camera's own pixels, without its neighbours and what it holds or carries."""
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
    others = grown((ids != id_) & (ids != 0), fringe) & ~own
    bare = ~others & ~own
    around = bare if bare.mean() > _BARE else ~own  # in a bowl or on a heap, that is its ground
    ground = np.median(pixels[around], axis=0) if around.any() else 0.0
    weight = cv2.GaussianBlur(others.astype(np.float32), (0, 0), 1.5)[..., None]
    shown = (pixels * (1 - weight) + ground * weight).astype(np.uint8)
    hull = hull_of(own)
    covered = hull & (ids != id_) & (ids > 0)
    if covered.sum() > _COVERED * hull.sum():
        gap = grown(covered, fringe) & hull
        shown[gap] = _continued(pixels, grown(own, -fringe) & ~gap)[gap]
    return shown


def _continued(pixels: Rgb, known: Mask) -> Rgb:
    """The colours of the known pixels, spread smoothly over the rest."""
    if not known.any():
        return pixels
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return cv2.GaussianBlur(pixels[tuple(nearest)], (0, 0), _SIDE / 40)
