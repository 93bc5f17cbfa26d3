"""Large images are segmented at a working size, and their masks enlarged again."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from i2a_ros.core.frames import Intrinsics, Mask, View
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region

_MOST_PIXELS = 1280 * 720  # under a millimetre a pixel on a usual table


def working_view(view: View) -> View:
    height, width = view.rgb.shape[:2]
    rgb, depth, lens = np.ascontiguousarray(view.rgb), view.depth, view.intrinsics
    if height * width > _MOST_PIXELS:
        zoom = math.sqrt(_MOST_PIXELS / (height * width))
        shape = (max(1, round(height * zoom)), max(1, round(width * zoom)))
        rgb = regions.resized(rgb, shape, cv2.INTER_AREA)
        if depth is not None:  # an average across an edge is a depth at which nothing is
            depth = regions.resized(depth, shape, cv2.INTER_NEAREST_EXACT)
        if lens is not None:
            x, y = shape[1] / width, shape[0] / height
            lens = Intrinsics(lens.fx * x, lens.fy * y, (lens.cx + 0.5) * x - 0.5, (lens.cy + 0.5) * y - 0.5)
    if depth is not None:
        depth = np.asarray(depth, np.float32)
        if not np.isfinite(depth.sum()):
            depth = np.nan_to_num(depth, nan=0, posinf=0, neginf=0)
    return replace(view, rgb=rgb, depth=depth, intrinsics=lens)


def full_masks(found: list[Region], working: tuple[int, ...], shape: tuple[int, ...]) -> list[Mask]:
    """Disjoint regions of the working image, as disjoint masks of the image that was given."""
    if working[:2] == shape[:2]:
        return [region.within(regions.whole(shape)) for region in found]
    rows, columns = (((np.arange(shape[axis]) + 0.5) * working[axis] / shape[axis]).astype(int) for axis in (0, 1))
    masks = []
    for region in found:
        down, across = (
            slice(*np.searchsorted(sources, (side.start, side.stop)))
            for sources, side in zip((rows, columns), region.window, strict=True)
        )
        mask = np.zeros(shape[:2], bool)
        mask[down, across] = region.mask[rows[down] - region.window[0].start][
            :, columns[across] - region.window[1].start
        ]
        masks.append(mask)
    return masks
