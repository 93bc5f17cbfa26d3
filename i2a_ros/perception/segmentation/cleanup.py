"""The last steps: an opening, a size filter and non-maximum suppression."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import Palette, color_gap
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.surfaces import STEP, is_level

_WHISKER = 0.0012  # metres, half the width of what the opening removes
_SCRAP = 0.022  # metres, the side of a square
_THINNEST = 0.004  # metres, half a width
_CLINGING = 0.35  # of a scrap's outline; a small cube beside a large one touches it with a quarter
_CORD = 0.4  # of `min_size`: what is narrower than this all along is a cord, a crack or a seam
_FEWEST_PIXELS = 6
_SWALLOWED = 0.6  # the share of a mask that lies in a larger one's outline when it is only a piece of that


def least_area(pixel: float, settings: PerceptionSettings) -> float:
    """Of an object, in pixels."""
    return max((settings.min_size / pixel) ** 2, _FEWEST_PIXELS) if settings.size_filter else 1


def tidy(masks: list[Mask], blob: Blob, colors: Palette, metric: bool, settings: PerceptionSettings) -> list[Region]:
    kept = []
    least = least_area(blob.pixel, settings)
    masks = [mask for mask in masks if mask.any()]
    for mask in _without_scraps(masks, blob, colors) if settings.size_filter else masks:
        if settings.opening:
            if radius := round(_WHISKER / blob.pixel):
                mask = mask & regions.grown(regions.opened(mask, radius), radius)  # corners grow back
            mask = regions.without_specks(mask, min(least / 4, count(mask) / 10))
        if settings.closing:  # where a crumb was cut out of it, and is too small to be a thing
            gaps = regions.holes(mask) & blob.mask
            mask = mask | (gaps & ~regions.without_specks(gaps, least))
        region = regions.tight(mask, blob.window)
        too_large = settings.size_filter and metric and max(region.mask.shape) * blob.pixel > settings.max_size
        cord = settings.size_filter and _mean_width(region.mask) * blob.pixel < _CORD * settings.min_size
        if region.area >= least and not too_large and not cord:
            kept.append(region)
    return kept


def _mean_width(mask: Mask) -> float:
    """In pixels. Of a strip, that is its area over half of its outline."""
    mask = np.pad(mask, 1)
    outline = count(mask[1:] != mask[:-1]) + count(mask[:, 1:] != mask[:, :-1])
    return 2 * count(mask) / max(outline * np.pi / 4, 1)


def _without_scraps(masks: list[Mask], blob: Blob, colors: Palette) -> list[Mask]:
    """A scrap that clings to a far larger mask, and is neither on nor under it, is its fringe, logo or knob."""
    hosts: dict[int, tuple[float, int]] = {}
    for a, b, near in regions.neighbours(masks, 2):
        small, large = sorted((a, b), key=lambda index: count(masks[index]))
        scrap, host = masks[small][near], masks[large][near]
        thin = regions.thickness(scrap).max() * blob.pixel < _THINNEST
        if count(scrap) > 0.15 * count(host) or not (thin or count(scrap) * blob.pixel**2 < _SCRAP**2):
            continue
        contact = regions.grown(host, 2)[scrap & ~regions.shrunk(scrap)].mean()
        if blob.surface is not None:
            height = blob.surface.height[near]
            own = np.median(height[scrap])
            if not thin and own > np.median(height[host & regions.grown(scrap, 5)]) + STEP:
                continue
            beneath = STEP < own < np.quantile(height[host], 0.7) - 2 * STEP and is_level(height[host])
            if beneath and not colors.busy and color_gap(masks[small], masks[large], colors) > 0.5:
                continue
        if contact > _CLINGING and (thin or colors.busy or blob.surface is not None):
            hosts[small] = max(hosts.get(small, (0.0, 0)), (contact, large))
    masks = regions.grouped(masks, [(small, large) for small, (_, large) in hosts.items()])
    return [mask for mask in masks if len(masks) == 1 or not _is_ghost(mask, blob)]


def _is_ghost(mask: Mask, blob: Blob) -> bool:
    """Whether a small piece of a blob is there for want of depth: what shows in the depth shadow of its neighbour."""
    return bool(
        blob.surface and count(mask) * blob.pixel**2 < (1.5 * _SCRAP) ** 2 and blob.surface.missing[mask].mean() > 0.5
    )


def disjoint(found: list[Region], nms: bool) -> list[Region]:
    """No pixel twice. With `nms`, a mask that mostly repeats a larger one goes; else it keeps what is left of it."""
    kept: list[Region] = []
    for region in sorted(found, key=lambda region: -region.area):
        taken = np.zeros_like(region.mask)
        for other in kept:
            if regions.overlap(region.window, other.window):
                taken |= other.within(region.window)
        own = region.mask & ~taken
        if not (taken & region.mask).any():
            kept.append(region)
        elif count(own) > (1 - _SWALLOWED) * region.area or not nms:
            kept.append(Region(region.window, own))
    return [region for region in kept if region.area]
