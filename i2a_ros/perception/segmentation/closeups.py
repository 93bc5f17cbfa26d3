"""Close-ups, which show too little background for anything to differ from it."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.frames import View
from i2a_ros.perception.models.segmenters import Segmenter
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.proposals import sharpness
from i2a_ros.perception.segmentation.regions import Region

_TRUSTED = 0.6  # SAM's score
_FAINTEST_EDGE = 22.0  # grey levels across an outline; less is the table's own grain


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
