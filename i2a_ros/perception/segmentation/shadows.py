"""Where colour alone does not tell a shadow from a thing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.backdrop import Backdrop, Shares
from i2a_ros.perception.segmentation.regions import Region, count, grown, shrunk

_SMALLEST = 0.014  # metres, the side of a square
_FAINT_TINT = 0.36  # of the backdrop's tolerance; averaging over a patch takes the noise well below this
_CRISP = 0.72  # the share of a step in brightness that falls within three pixels; a penumbra spreads it wider
_CRISP_SHARE = 0.35  # of the outline; the rest may border on the thing's own shadow
_DIMMED = 0.75  # the most of its floor's light that a wall's shadow keeps
_CRESCENT = 0.6  # the most of its hull that a crescent or an angle fills


def grey_things(rgb: Rgb, backdrop: Backdrop, patch: Region, tinted: Mask, ratio: Shares, pixel: float) -> Mask:
    """The parts of a patch that are darker than the table, and no shadow of its `tinted` parts."""
    things, least = np.zeros_like(tinted), max((_SMALLEST / pixel) ** 2, 12)
    dark = patch.mask & ~tinted
    uncast = count(tinted) < patch.area / 5  # a shadow needs something to cast it
    inner = dark & ~grown(regions.opened(tinted), 2)
    if count(inner) < least:
        return dark if uncast else things
    faint = regions.opened(inner & (backdrop.mean_tint(rgb, patch.window, inner) > _FAINT_TINT))
    if uncast and count(faint) < 0.3 * count(inner):
        return dark
    crisp = grown(crisp_steps(ratio) > 0)
    free = patch.mask & ~shrunk(patch.mask) & ~grown(regions.opened(tinted), 3)  # where it meets the lit table
    for piece in regions.pieces(faint, least):
        thing = piece.within(regions.whole(dark.shape))
        outline = grown(thing, 2) & free
        if outline.any() and count(outline) > np.sqrt(piece.area):
            real = crisp[outline].mean() > _CRISP_SHARE
        else:  # the table would be lit somewhere in so wide a hole
            real = count(thing & regions.holes(tinted)) > piece.area / 2
        if real or uncast:
            things |= dark & (thing | grown(thing, 3) & grown(tinted, 2) | grown(thing) & grown(free) & crisp)
    return things


def crisp_steps(ratio: Shares) -> Shares:
    """The size of each step in brightness that is too crisp for a penumbra; 0 elsewhere."""
    near, far = (cv2.morphologyEx(ratio, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (3, 7))
    return np.where(near > _CRISP * far, near, 0)


def inner_shadows(parts: Sequence[Mask], rgb: Rgb) -> Iterator[tuple[int, int]]:
    """A dark crescent along the inside of the largest part, with that part. A palette or a lamp can shift its hue."""
    host = max(range(len(parts)), key=lambda index: count(parts[index]))
    inset, lit = regions.thickness(regions.hull(parts[host])), np.median(rgb[parts[host]], axis=0)
    for index, part in enumerate(parts):
        depths, color = inset[part], np.median(rgb[part], axis=0)
        dimmed = (
            color.max() < _DIMMED * lit.max() and color.argmax() == lit.argmax() and np.ptp(color) > np.ptp(lit) / 5
        )
        if index == host or not dimmed or depths.min() <= 0 or np.quantile(depths, 0.9) > inset.max() / 2:
            continue
        long = np.hypot(*regions.shape_of(regions.bounds(part))) > 1.5 * inset.max()
        if long and regions.solidity(part) < _CRESCENT and not regions.holes(part).sum() > count(part):
            yield index, host
