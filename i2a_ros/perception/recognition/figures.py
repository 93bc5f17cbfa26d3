"""Plain figures, such as a red block or a green tray, of which the measurements say everything."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.recognition.colors import tints
from i2a_ros.perception.recognition.cutouts import OTHER_HUE

_FEW = 110  # pixels: too few to show a grain
_MARKED = 0.08  # of its pixels: with more of another hue it is not plain
_LIT, _DARK = 0.75, 0.5  # of the brightness of its lightest parts
_FACET = 10  # percent of its pixels, the calmest, by which it is judged: walls and shadows have edges
_EVEN = 0.7  # grey levels from one pixel to the next
_NOISE_SLOPE = 0.38  # the same, in the camera's noise, which alone makes 0.25
_PLATE, _CUP = 0.16, 0.6  # the height, in widths, below which a round vessel is a plate, and above which a cup


def is_figure(seen: Sighting, view: View, mask: Mask) -> bool:
    """Whether it has a facet without any grain or curve, or is a flat shape with a regular pattern."""
    known, plain, flat = bool(seen.obj.shape), seen.paint.pattern == "plain", seen.footprint.flat
    if not seen.paint.pattern or shape_noun(seen) == "plate" or not (known or (plain and flat)):
        return False
    if not plain and flat and not seen.hollow:
        return True
    region = Region.of(view, mask)
    core = grown(region.mask, -2)
    if core.sum() < _FEW:
        return known
    smooth = _smoothed(region.rgb, core)
    if plain and _is_marked(smooth[core]):
        return False
    if plain and not seen.hollow and _spots(region) > 1:
        return False
    slope = np.percentile(np.sqrt(np.square(np.gradient(smooth, axis=(0, 1))).sum(axis=(0, -1)))[core], _FACET)
    return bool(slope < _EVEN or slope < _NOISE_SLOPE * _noise_of(view.rgb))


def _spots(region: Region) -> int:
    """How many dark marks, such as pips or joints, its lit surface encloses. A wall or a shadow reaches its edge."""
    light = region.rgb.max(axis=-1) / (np.percentile(region.rgb.max(axis=-1)[region.mask], 75) + 1)
    parts = cv2.connectedComponents((~region.mask | (light < _LIT)).astype(np.uint8))[1]
    return len(np.setdiff1d(parts[region.mask & (light < _DARK)], parts[~region.mask]))


def has_print(view: View, mask: Mask) -> bool:
    """Whether it shows more than one hue in this view."""
    region = Region.of(view, mask)
    core = grown(region.mask, -2)
    return bool(core.sum() >= _FEW and _is_marked(_smoothed(region.rgb, core)[core]))


def shape_noun(seen: Sighting) -> str:
    """The noun for which its measured shape speaks. From above, only their depth tells round vessels apart."""
    obj = seen.obj
    if obj.shape in ("bowl", "cup") and seen.footprint.measured:
        return "plate" if obj.height < _PLATE * obj.width else "cup" if obj.height > _CUP * obj.width else "bowl"
    return obj.shape if seen.hollow else ""


def _smoothed(rgb: Rgb, core: Mask) -> Floats:
    weight = core.astype(np.float32)  # so that nothing around it is blurred in
    sums, weights = (cv2.GaussianBlur(part, (0, 0), 1) for part in (rgb * weight[..., None], weight))
    return sums / (weights[..., None] + 1e-9)


def _is_marked(pixels: Floats) -> bool:
    hues = tints(pixels)[:, :2]
    return bool((np.linalg.norm(hues - np.median(hues, axis=0), axis=1) > OTHER_HUE).mean() > _MARKED)


def _noise_of(rgb: Rgb) -> float:
    pixels = rgb.astype(np.float32)
    return float(np.percentile(np.linalg.norm((pixels - cv2.GaussianBlur(pixels, (0, 0), 1))[::4, ::4], axis=-1), 25))
