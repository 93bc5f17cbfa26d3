"""A cup and its saucer, or a bowl and the plate under it. SAM takes the two for one, and so may colour."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.bodies import hull_under
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.surfaces import STEP

_BROAD = 0.1  # of the mouth's area: less is a handle


def off_saucers(masks: Sequence[Mask], blob: Blob, view: View) -> list[Mask]:
    """The masks, with each vessel parted from what faces up beyond its rim. A foot lies within the rim."""
    if blob.surface is None or not view.calibrated:
        return list(masks)
    return [part for mask in masks for part in _parted(mask, blob, view)]


def _parted(mask: Mask, blob: Blob, view: View) -> Iterator[Mask]:
    surface = blob.surface
    assert surface is not None
    mouth, height = surface.mouth(mask), surface.height

    def ground(pixels: Mask) -> Floats:
        corner = blob.window[1].start, blob.window[0].start
        return view.to_points(np.argwhere(pixels)[:, ::-1] + corner, surface.depth[pixels])[:, :2]

    if (inside := mouth & mask & ~surface.missing).any():
        floor, rim = np.quantile(height[inside], (0.02, 0.98))
        rise = cv2.morphologyEx(height, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        low = mask & ~mouth & (height < (floor + rim) / 2)
        ledge = regions.opened(low & ~surface.missing & (height > STEP) & (rise < 2 * surface.pixel))
        if regions.count(ledge) > _BROAD * regions.count(mouth):
            edge = hull_under(ground(inside & (height > rim - 2 * STEP)))
            ledge[ledge] = ~shapely.contains_xy(edge, *ground(ledge).T)
        if regions.count(ledge) > _BROAD * regions.count(mouth):
            saucer = regions.touching(low & (height < height[ledge].max() + STEP / 2), ledge)
            yield saucer
            mask = mask & ~saucer
    yield mask
