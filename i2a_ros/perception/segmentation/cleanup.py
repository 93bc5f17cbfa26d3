"""The last steps: an opening, a size filter and non-maximum suppression."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.surfaces import STEP

_WHISKER = 0.0012  # metres, half the width of what the opening removes
_SCRAP = 0.022  # metres, the side of a square
_THINNEST = 0.004  # metres, half a width
_CLINGING = 0.35  # of a scrap's outline; a small cube beside a large one touches it with a quarter
_FEWEST_PIXELS = 6
_SWALLOWED = 0.6  # the share of a mask that lies in a larger one's outline when it is only a piece of that


def least_area(pixel: float, settings: PerceptionSettings) -> float:
    """Of an object, in pixels."""
    return max((settings.min_size / pixel) ** 2, _FEWEST_PIXELS) if settings.size_filter else 1


def tidy(masks: list[Mask], blob: Blob, metric: bool, settings: PerceptionSettings) -> list[Region]:
    kept = []
    least = least_area(blob.pixel, settings)
    masks = [mask for mask in masks if mask.any()]
    for mask in _without_scraps(masks, blob) if settings.size_filter else masks:
        if settings.opening:
            if radius := round(_WHISKER / blob.pixel):
                mask = mask & regions.grown(regions.opened(mask, radius), radius)  # corners grow back
            mask = regions.without_specks(mask, min(least / 4, count(mask) / 10))
        region = regions.tight(mask, blob.window)
        too_large = settings.size_filter and metric and max(region.mask.shape) * blob.pixel > settings.max_size
        if region.area >= least and not too_large:
            kept.append(region)
    return kept


def _without_scraps(masks: list[Mask], blob: Blob) -> list[Mask]:
    """A scrap that clings to a far larger mask, and does not rise above it, is a fringe, a logo or a knob of that."""
    hosts: dict[int, tuple[float, int]] = {}
    for a, b, near in regions.neighbours(masks, 2):
        small, large = sorted((a, b), key=lambda index: count(masks[index]))
        scrap, host = masks[small][near], masks[large][near]
        thin = regions.thickness(scrap).max() * blob.pixel < _THINNEST
        if count(scrap) > 0.15 * count(host) or not (thin or count(scrap) * blob.pixel**2 < _SCRAP**2):
            continue
        contact = regions.grown(host, 2)[scrap & ~regions.shrunk(scrap)].mean()
        if blob.surface is not None and not thin:
            height = blob.surface.height[near]
            if np.median(height[scrap]) > np.median(height[host & regions.grown(scrap, 5)]) + STEP:
                continue
        if contact > _CLINGING and (thin or blob.surface is not None):
            hosts[small] = max(hosts.get(small, (0.0, 0)), (contact, large))
    return regions.grouped(masks, [(small, large) for small, (_, large) in hosts.items()])


def disjoint(found: list[Region], nms: bool) -> list[Region]:
    """No pixel twice. With `nms`, a mask that mostly repeats a larger one goes; else it keeps what is left of it."""
    kept: list[Region] = []
    for region in sorted(found, key=lambda region: -region.area):
        taken = np.zeros_like(region.mask)
        for other in kept:
            if regions.overlap(region.window, other.window):
                taken |= other.within(region.window)
        own = region.mask & ~taken
        if not taken.any():
            kept.append(region)
        elif count(own) > (1 - _SWALLOWED) * region.area or not nms:
            kept.append(Region(region.window, own))
    return [region for region in kept if region.area]
