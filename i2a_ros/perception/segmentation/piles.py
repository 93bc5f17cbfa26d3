"""Objects that lie under others. What shows of one may be several pieces, on all sides of its rider."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import Palette, color_gap
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Window, count, grown
from i2a_ros.perception.segmentation.surfaces import STEP, is_level

_CUT = 0.22  # the share of a piece's outline along which its rider cuts it off, at least
_BESIDE = 0.1  # the same for the largest piece
_SMALLEST_WHOLE = 0.026  # metres across
_SLIVER = 0.005  # metres, half a width
_COVERED = 0.8  # the share of the space between two large pieces that the rider must hide
_SPAN = 1.5  # the widest gap between two pieces, in widths of the rider


def hidden_part(part: Mask, parts: list[Mask], blob: Blob) -> Mask:
    """Where the part may go on beneath something else."""
    if len(parts) == 1:
        return np.zeros_like(part)
    hull, top = regions.hull(part), _top(part, blob)
    if blob.surface is None:
        return hull & blob.mask & ~part
    over = [other for other in parts if other is not part and (other & hull).any()]
    return np.any([np.zeros_like(part), *(other for other in over if _top(other, blob) > top + STEP)], axis=0)


def reunited(masks: list[Mask], blob: Blob, colors: Palette) -> list[Mask]:
    """Pieces of one colour and height are one object when one rider cuts them all off."""
    if len(masks) < 3:
        return masks
    tops = [_top(mask, blob) for mask in masks]
    under: dict[int, dict[int, float]] = defaultdict(dict)  # by rider: the cut share of each piece's outline
    for a, b, near in regions.neighbours(masks, 2):
        for rider, piece in ((a, b), (b, a)):
            lower = blob.surface is None or tops[piece] < tops[rider] - STEP
            if lower and (cut := _cut_share(masks[piece], masks[rider], near)) > _BESIDE:
                under[rider][piece] = cut
    links = list(_through_rings(masks, colors)) if blob.surface is None else []
    for rider, cuts in under.items():
        for piece in (piece for piece, cut in cuts.items() if cut > _CUT):
            thin = regions.thickness(masks[piece]).max() * blob.pixel < _SLIVER
            side = thin or (
                blob.surface is not None and not is_level(blob.surface.height[masks[piece]])
            )  # no top shows
            others = [
                other
                for other in cuts
                if (count(masks[other]), other) > (count(masks[piece]), piece)
                and (side or abs(tops[piece] - tops[other]) < STEP)
                and color_gap(masks[piece], masks[other], colors) < 0.3
                and (thin or color_gap(masks[other], masks[piece], colors) < 0.3)
            ]
            fits = {other: _fit(masks[piece], masks[other], masks[rider], blob) for other in others}
            if fits and max(fits.values()) > 0:
                links.append((piece, max(fits, key=fits.__getitem__)))
    return regions.grouped(masks, links)


def _through_rings(masks: list[Mask], colors: Palette) -> Iterator[tuple[int, int]]:
    """What fills the hole of a ring, with the thing of the same colour on which the ring lies."""
    holes = [regions.holes(mask) for mask in masks]
    for ring, inner in permutations(range(len(masks)), 2):
        if holes[ring].any() and count(masks[inner] & holes[ring]) > 0.7 * max(count(holes[ring]), count(masks[inner])):
            for outer, mask in enumerate(masks):
                around = outer != ring and count(masks[ring] & holes[outer]) > 0.7 * count(masks[ring])
                if around and color_gap(masks[inner], mask, colors) < 0.3:
                    yield inner, outer


def _fit(piece: Mask, other: Mask, rider: Mask, blob: Blob) -> float:
    """Above 0 if the two may be one: all between them is covered, or the piece is too small to be a thing."""
    near = regions.bounds(piece | other | rider)
    piece, other, rider = piece[near], other[near], rider[near]
    gap = regions.nearest_in(other)[0][piece].min() / (2 * regions.thickness(rider).max())
    if gap > _SPAN or (_looks_whole(piece, blob.pixel) and _looks_whole(other, blob.pixel)):
        return 0.0
    between = regions.hull(piece | other) & ~regions.hull(piece) & ~regions.hull(other)
    covered = count(between & grown(rider, 2)) / max(count(between), 1)
    return covered - _COVERED if count(piece) > 0.5 * count(rider) else 1 + covered


def _top(mask: Mask, blob: Blob) -> float:
    inner = regions.shrunk(mask)  # the outline may have the height of what is beside it
    return 0.0 if blob.surface is None else float(np.quantile(blob.surface.height[inner if inner.any() else mask], 0.7))


def _cut_share(piece: Mask, rider: Mask, near: Window) -> float:
    piece, rider = piece[near], rider[near]
    if count(piece & regions.hull(regions.opened(rider))) > 0.5 * count(
        piece
    ):  # a load is beside its container's wall, not under it
        return 0.0
    outline = piece & ~regions.shrunk(piece)
    return count(outline & grown(rider, 2)) / max(count(outline), 1)


def _looks_whole(mask: Mask, pixel: float) -> bool:
    """A cube or a disc, as in a row of them, or beneath the top of a pyramid."""
    short, long = sorted(cv2.minAreaRect(np.argwhere(mask).astype(np.int32))[1])
    return short * pixel > _SMALLEST_WHOLE and long < 1.25 * short and regions.solidity(mask) > 0.9
