"""Masks that only SAM can give: the thing under a click, and the thing that fills a picture."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.proposals import sharpness
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.settling import Segmenter
from i2a_ros.perception.segmentation.table import pixel_size

_SURROUNDINGS = 0.16  # metres to each side of a click that SAM is shown
_TRUSTED = 0.6  # SAM's score
_NEARLY_AS_GOOD = 0.1  # of score; within this, the larger mask wins, since people point at whole things
_FAINTEST_EDGE = 22.0  # grey levels across an outline; less is the table's own grain


def pointed_at(view: View, pixel: Floats, segmenter: Segmenter) -> Region | None:
    u, v = np.clip(pixel.round().astype(int), 0, np.array(view.rgb.shape[1::-1]) - 1).tolist()
    spot = (slice(v, v + 1), slice(u, u + 1))
    crop = regions.padded(spot, max(32, round(_SURROUNDINGS / pixel_size(view, spot))), view.rgb.shape)
    u, v = u - crop[1].start, v - crop[0].start
    options = []
    for mask, score in segmenter.masks(view.rgb[crop], np.array([[u, v]], float), np.zeros((0, 4))):
        clicked = np.zeros_like(mask)
        clicked[v, u] = True
        mask = regions.touching(mask, regions.grown(clicked, 2))
        # The table runs out of the crop; a thing on it does not.
        bounded = mask[regions.rim(mask.shape, 2)].mean() < 0.1
        if score >= _TRUSTED and bounded and sharpness(view.rgb[crop], mask) > _FAINTEST_EDGE:
            options.append((score, mask))
    if not options:
        return None
    enough = max(score for score, _ in options) - _NEARLY_AS_GOOD
    return regions.tight(max((mask for score, mask in options if score >= enough), key=count), crop)


def filling(view: View, segmenter: Segmenter) -> list[Region]:
    """The one thing in a picture that is cropped too closely to show its background."""
    height, width = view.rgb.shape[:2]
    if min(height, width) < 8 or view.rgb.std(axis=(0, 1)).max() < _FAINTEST_EDGE / 3:
        return []
    box = np.array([[0.03 * width, 0.03 * height, 0.97 * width, 0.97 * height]])
    options = [
        (score, mask)
        for mask, score in segmenter.masks(view.rgb, np.zeros((0, 2)), box)
        if score >= _TRUSTED and 0.15 < mask.mean() < 0.97 and sharpness(view.rgb, mask) > _FAINTEST_EDGE
    ]
    if not options:
        return []
    return [regions.tight(max(options, key=lambda option: option[0])[1], regions.whole(view.rgb.shape))]
