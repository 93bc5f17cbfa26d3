"""A second source of masks, for a phrase that fits no object: SAM, on whatever the table shows beside the objects.

That finds glass, what is flat or shiny, and what the image's edge cuts. It also finds stains and glare, so these masks
are only candidates.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from i2a_ros.core.frames import View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models.segmenters import Segmenter
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.cleanup import disjoint, least_area
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.table import Table, pixel_size
from i2a_ros.perception.segmentation.walls import walled_off

_MOST = 4  # patches that are asked about; each costs SAM a crop and CLIP another
_TRUSTED = 0.8  # SAM's score
_CONTEXT = 0.04  # metres round a patch that SAM is shown: only a part of the thing may differ from the table
_FRINGE = 0.008  # metres round an object in which a mark is its own blur or shadow


def leftovers(
    view: View, table: Table, known: Sequence[Region], segmenter: Segmenter, settings: PerceptionSettings
) -> list[Region]:
    """Disjoint regions, none of which overlaps a known one."""
    shape, everywhere = view.rgb.shape, regions.whole(view.rgb.shape)
    pixel, taken = pixel_size(view, everywhere), regions.painted(known, shape)
    odd = table.backdrop.classify(*table.backdrop.compare(view.rgb, everywhere))[0]
    free = table.extent & table.reach & ~regions.grown(taken, round(_FRINGE / pixel))
    if view.depth is not None and table.relief is not None:
        heights = table.relief.heights(view.depth, everywhere)
        odd |= (view.depth <= 0) | (heights > table.level)
        free &= ~walled_off(view, table.walls, everywhere) & (heights > -table.level) & (heights < settings.max_height)
    least = 2 * least_area(pixel, settings)
    patches = regions.pieces(regions.opened(regions.closed(odd, 2) & free, 2), least)
    patches = [patch for patch in patches if table.rim[patch.window][patch.mask].mean() < 0.5]
    found = []
    for patch in sorted(patches, key=lambda patch: -patch.area)[:_MOST]:
        patch = patch.padded(round(_CONTEXT / pixel), shape)
        rows, columns = regions.bounds(patch.mask)
        point = np.array([regions.innermost(patch.mask)], float)
        box = np.array([[columns.start, rows.start, columns.stop, rows.stop]], float)
        options = [
            own
            for mask, score in segmenter.masks(view.rgb[patch.window], point, box)
            if score >= _TRUSTED
            and count(own := mask & ~taken[patch.window]) > max(least, 0.7 * count(mask))
            and count(own & patch.mask) > 0.3 * max(patch.area, count(own))
        ]
        if options:
            found.append(regions.tight(max(options, key=lambda mask: regions.iou(mask, patch.mask)), patch.window))
    return disjoint(found, nms=True)
