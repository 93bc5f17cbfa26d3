"""Heights from a second view.

A point of the view from above lies somewhere on a ray, and each height on that ray is another pixel of the side view.
An object's top is the height at which its edge has the same colours in both, since walls are shaded and prints shift.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes

FLAT = 0.001  # metres: the height of what stands no higher than the side view can tell
_TALLEST = 0.25  # metres
_OTHER_COLOR = 40.0  # grey levels, past which two pixels are simply different
_MOST_POINTS = 400
ROOMY = 0.12  # metres across, from which a thing is taken to hold others
_STRAY = 0.06  # the share of a footprint that may miss the silhouette, by rounding


@dataclass(frozen=True)
class Stature:
    top: float
    bottom: float  # the lowest that the silhouette allows
    hollow: bool


def stature(main: View, shape: Mask, mask: Mask, side: View, covered: Mask, floating: bool = False) -> Stature:
    """`mask` is the part of `shape` that shows, and `covered` the side view's foreground.

    `floating` says that there may be no table under the object.
    """
    pixels = np.argwhere(mask)[:, ::-1]
    anchor = main.to_plane(pixels.mean(axis=0))
    pixel = float(np.linalg.norm(main.to_plane(pixels.mean(axis=0) + np.array([1, 0])) - anchor))
    rise = 0.01 / max(
        float(np.linalg.norm(side.to_pixels(main.to_plane(pixels.mean(axis=0), 0.01)) - side.to_pixels(anchor))), 0.1
    )
    step = max(rise / 2, 0.001)
    levels = np.arange(-round(_TALLEST / 2 / step) if floating else 0, _TALLEST / step) * step
    depths = inset(without_holes(shape))[mask]
    rim = pixels[depths <= depths.min() + max(0.004 / pixel - 1, 0.5)]
    unlike, outside = _swept(main, pixels, side, covered, levels)
    rim_unlike, rim_outside = _swept(main, rim, side, covered, levels)
    best = int(np.argmin(unlike + rim_unlike + 2 * rim_outside))
    lowest = best
    while lowest > 0 and outside[lowest - 1] <= outside[best] + _STRAY:
        lowest -= 1
    top = float(levels[best])
    wide = 2 * inset(shape).max() * pixel > ROOMY and shape.sum() > 0.93 * hull_of(shape).sum()
    # Over a container's opening, the side view looks on past the rim's level and sees the far wall.
    hollow = False
    if wide and top > 3 * rise:
        inner = np.argwhere(grown(shape, -3))[:, ::-1]
        hollow = bool(_swept(main, inner, side, covered, levels[max(best - 1, 0) : best + 2])[0].min() > 0.15)
    return Stature(top if floating or top > 1.1 * rise else FLAT, float(levels[lowest]), hollow)


def _swept(main: View, pixels: np.ndarray, side: View, covered: Mask, levels: Floats) -> tuple[Floats, Floats]:
    """For each level, how unlike the two views' colours are, from 0 to 1, and the share that meets bare table."""
    pixels = pixels[:: 1 + len(pixels) // _MOST_POINTS]
    foot, head = main.to_plane(pixels), main.to_plane(pixels, _TALLEST)
    u, v = np.moveaxis(
        side.to_pixels(foot + (head - foot) * (levels / _TALLEST)[:, None, None]).round().astype(int), -1, 0
    )
    height, width = covered.shape
    seen = (u >= 0) & (u < width) & (v >= 0) & (v < height)
    u, v = np.clip(u, 0, width - 1), np.clip(v, 0, height - 1)
    gaps = np.abs(side.rgb[v, u].astype(np.int16) - main.rgb[pixels[:, 1], pixels[:, 0]]).max(axis=-1)
    unlike = np.where(seen, np.minimum(gaps / _OTHER_COLOR, 1.0), 0.7)
    return unlike.mean(axis=1), (~covered[v, u] | ~seen).mean(axis=1)
