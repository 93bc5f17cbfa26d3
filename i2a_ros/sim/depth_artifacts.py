"""What an active stereo camera does to a true depth image, beside its noise."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Depth, Rgb

_BASELINE = 0.05  # metres between its two imagers, as in a RealSense D435
_STEP = 0.008  # metres between neighbouring pixels that make an edge
_WOBBLE = 0.8  # pixels by which an edge wanders
_RIPPLE = 0.0006  # metres, a metre away, of error that neighbouring pixels share; it grows with the distance squared
_GRAZING = 4.0  # the slope, 76 degrees, at which half of a surface is lost
_DARK = 30  # levels of 255 under which a surface returns little of the projector's light


def with_artifacts(depth: Depth, rgb: Rgb, focal: float, random: np.random.Generator) -> Depth:
    """Holes are 0. `focal` is in pixels."""
    height, width = depth.shape

    def blotches(pixels: int) -> Depth:
        coarse = random.standard_normal((height // pixels + 2, width // pixels + 2), dtype=np.float32)
        return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)

    u, v = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    moved = u + _WOBBLE * blotches(5), v + _WOBBLE * blotches(5)
    seen = cv2.remap(depth, *moved, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    in_second = u - focal * _BASELINE / seen  # a pixel is hidden there if one to its right lands left of it
    hidden = in_second > np.minimum.accumulate(in_second[:, ::-1], axis=1)[:, ::-1] + 0.5
    steep = np.hypot(*np.gradient(seen)) * focal / seen > _GRAZING * np.exp(0.5 + blotches(3))
    dark = (rgb.max(axis=2) < _DARK) & (blotches(6) > 0.8)
    edge = cv2.morphologyEx(seen, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _STEP
    seen = np.where(edge & (blotches(2) > 0), cv2.blur(seen, (3, 3)), seen)  # these fly between the two surfaces
    return np.where(hidden | steep | dark, 0, seen + _RIPPLE * seen**2 * blotches(12)).astype(np.float32)
