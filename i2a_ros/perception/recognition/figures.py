"""Plain figures, such as a red block or a green tray, of which the measurements say everything."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting, top_face
from i2a_ros.perception.recognition.colors import tints
from i2a_ros.perception.recognition.cutouts import OTHER_HUE

_FEW = 60  # pixels: too few to show a grain
_MARKED = 0.08  # of its pixels: with more of another hue it is not plain
_SMOOTH = 0.75  # grey levels: a grain that is finer does not show
_NOISE_GRAIN = 0.35  # of a pixel's noise: white noise makes a grain of 0.23
_PLATE, _CUP = 0.16, 0.6  # the height, in widths, below which a round vessel is a plate, and above which a cup


def is_figure(seen: Sighting, view: View, mask: Mask) -> bool:
    """Whether it is flat or hollow, and has a regular pattern or a face without any grain or curve."""
    if not seen.paint.pattern or not (seen.footprint.flat or seen.hollow) or shape_noun(seen) == "plate":
        return False
    if seen.paint.pattern != "plain":
        return bool(seen.obj.shape)
    region = Region.of(view, mask)
    hues = tints(cv2.blur(region.rgb, (2, 2))[grown(region.mask, -2)])[:, :2]
    if len(hues) > _FEW and (np.linalg.norm(hues - np.median(hues, axis=0), axis=1) > OTHER_HUE).mean() > _MARKED:
        return False
    face = grown(top_face(region, seen.footprint), -2)
    if face.sum() < _FEW:
        return True
    fine, coarse = (_blurred(region.rgb, face, sigma) for sigma in (1, 2))
    # The calmest quarter counts, so that the edge of a shadow does not.
    noise, grain = np.percentile(np.linalg.norm([region.rgb[face] - fine, fine - coarse], axis=-1), 25, axis=1)
    return bool(grain < _SMOOTH or grain < _NOISE_GRAIN * min(noise, _noise_of(view.rgb)))  # pores are no noise


def shape_noun(seen: Sighting) -> str:
    """The noun for which its measured shape speaks. From above, only their depth tells round vessels apart."""
    obj = seen.obj
    if obj.shape in ("bowl", "cup") and seen.footprint.measured:
        return "plate" if obj.height < _PLATE * obj.width else "cup" if obj.height > _CUP * obj.width else "bowl"
    return obj.shape if seen.hollow else ""


def _blurred(rgb: Rgb, face: Mask, sigma: float) -> Floats:
    weight = face.astype(np.float32)
    sums = cv2.GaussianBlur(rgb * weight[..., None], (0, 0), sigma)
    return sums[face] / cv2.GaussianBlur(weight, (0, 0), sigma)[face, None]


def _noise_of(rgb: Rgb) -> float:
    pixels = rgb.astype(np.float32)
    return float(np.percentile(np.linalg.norm((pixels - cv2.GaussianBlur(pixels, (0, 0), 1))[::4, ::4], axis=-1), 25))
