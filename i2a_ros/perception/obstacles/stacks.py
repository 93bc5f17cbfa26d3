"""Without depth, what an object stands on shows only as a strip of wall along its foot, which may be a pixel wide."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.core.frames import Labels, Mask, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region

_FOREIGN = 12.0  # levels of 255 from every blend of two colours, which is more than noise and a table's grain
_TALLEST = 2.5  # widths of the object. A longer patch is no wall beneath it, but the top of a neighbour
_WIDEST = 1.3  # likewise, across; a longer strip is a rim or a cord that passes by
_ALONG = 0.5  # of the foot's length
_BLUR = 2  # pixels over which one colour turns into the next


def with_walls_beneath(obj: SceneObject, view: View, labels: Labels) -> Region | None:
    """The pixels of an object and of what it seems to stand on; None if nothing shows beneath it."""
    own = labels == obj.id
    foot, head = view.to_pixels(np.array([(*obj.position, 0.0), (*obj.position, obj.width)]))
    longest, down = _TALLEST * math.dist(foot, head) + _BLUR, (foot - head) / max(math.dist(foot, head), 1e-9)
    window = regions.padded(regions.bounds(own), math.ceil(longest) + 3 * _BLUR, own.shape)
    own, rgb = own[window], view.rgb[window]
    table = regions.grown(own, 3 * _BLUR) & (labels[window] == 0) & ~regions.grown(own, _BLUR)
    if not table.any() or not (core := regions.shrunk(own, _BLUR)).any():
        return None
    foreign = _unlike_blends(rgb, np.median(rgb[core], axis=0), np.median(rgb[table], axis=0)) > _FOREIGN
    strip = regions.touching(foreign, regions.grown(own, _BLUR))
    lanes, steps = _along(own, down)
    its_lanes, its_steps = _along(strip, down)
    if not strip.any() or np.ptp(its_lanes) > _WIDEST * np.ptp(lanes):
        return None
    runs = ((steps[lanes == lane], its_steps[its_lanes == lane]) for lane in np.intersect1d(lanes, its_lanes))
    walled = sum(run.min() > body.mean() and np.ptp(run) < longest for body, run in runs)
    return regions.tight(own | strip, window) if walled > _ALONG * (np.ptp(lanes) + 1) else None


def _along(mask: Mask, down: Floats) -> tuple[Floats, Floats]:
    """For each pixel, which lane it is in, of those a pixel wide that run down the walls; and how far down."""
    rows, columns = np.nonzero(mask)
    return np.rint(rows * down[0] - columns * down[1]), columns * down[0] + rows * down[1]


def _unlike_blends(rgb: Rgb, one: Floats, other: Floats) -> Floats:
    """How far each pixel is from all that light, shade and blur can make of two colours."""
    shares = np.linspace(0, 1, 17)[:, None]
    blends = shares * one / (np.linalg.norm(one) + 1) + (1 - shares) * other / (np.linalg.norm(other) + 1)
    blends /= np.linalg.norm(blends, axis=1, keepdims=True) + 1e-9
    colors = rgb.astype(float)
    return np.sqrt(((colors**2).sum(axis=-1) - (colors @ blends.T).max(axis=-1) ** 2).clip(0))
