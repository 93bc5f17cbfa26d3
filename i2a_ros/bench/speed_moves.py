"""A real frame in which one object has moved. No pair of real frames shows that, so the frame is edited."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.plane import upward_slope

_COLOR_NOISE, _DEPTH_NOISE = 2.0, 0.001  # grey levels and metres, from one frame to the next
_FRINGE = 5  # pixels by which depth is fatter than a mask
_FLAT = 0.01  # metres
_TRIES = 300


def with_noise(view: View, random: np.random.Generator) -> View:
    assert view.depth is not None
    rgb = np.clip(view.rgb + random.normal(0.5, _COLOR_NOISE, view.rgb.shape), 0, 255).astype(np.uint8)
    depth = view.depth + (view.depth > 0) * random.normal(0, _DEPTH_NOISE, view.depth.shape)
    return replace(view, rgb=rgb, depth=depth.astype(np.float32))


def with_move(view: View, mask: Mask, masks: Sequence[Mask], random: np.random.Generator) -> View | None:
    """One of the objects cut out, and pasted on bare table. None if there is no room for it."""
    assert view.depth is not None and view.intrinsics is not None and view.pose is not None
    slope = np.minimum(upward_slope(view.intrinsics, view.pose, mask.shape), -1e-3)
    table = (-view.pose.translation[2] / slope).astype(np.float32)
    bare = np.abs((view.depth - table) * slope) < _FLAT
    pixels, spots = np.argwhere(mask), np.argwhere(bare)
    for spot in spots[random.integers(len(spots), size=_TRIES)]:
        moved = pixels + spot - pixels.mean(axis=0).astype(int)
        if ((moved >= 0) & (moved < mask.shape)).all() and bare[tuple(moved.T)].mean() > 0.99:
            break
    else:
        return None
    old, new, gap = tuple(pixels.T), tuple(moved.T), regions.grown(mask, _FRINGE) & (mask | ~np.any(masks, axis=0))
    rgb = np.where(gap[..., None], np.median(view.rgb[bare], axis=0), view.rgb).astype(np.uint8)
    depth = np.where(gap, table, view.depth)
    rgb[new], depth[new] = view.rgb[old], view.depth[old] * table[new] / table[old]
    return replace(view, rgb=rgb, depth=depth)
