"""Masks that are stored with their place in the image, so that work on one costs only its own area."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import combinations, compress
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from i2a_ros.core.frames import Labels, Mask

Window = tuple[slice, slice]  # rows, columns
Image = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Region:
    window: Window
    mask: Mask  # as large as the window

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    def within(self, window: Window) -> Mask:
        """The mask as another window shows it."""
        shown = np.zeros(shape_of(window), bool)
        if shared := overlap(self.window, window):
            shown[relative(shared, window)] = self.mask[relative(shared, self.window)]
        return shown

    def placed(self, outer: Window) -> Region:
        """A region that was found in a cut-out, at its place in the image."""
        rows, columns = (slice(p.start + q.start, p.stop + q.start) for p, q in zip(self.window, outer, strict=True))
        return Region((rows, columns), self.mask)

    def padded(self, margin: int, shape: tuple[int, ...]) -> Region:
        window = padded(self.window, margin, shape)
        return Region(window, self.within(window))


def bounds(mask: Mask) -> Window:
    u, v, width, height = cv2.boundingRect(as_bytes(mask))
    return (slice(v, v + height), slice(u, u + width))


def tight(mask: Mask, window: Window) -> Region:
    """The region of a mask that fills `window`, cut down to its bounding box."""
    return Region(bounds(mask), mask[bounds(mask)]).placed(window)


def painted(found: Iterable[Region], shape: tuple[int, ...]) -> Mask:
    """All of them, in one mask of the whole image."""
    mask = np.zeros(shape[:2], bool)
    for region in found:
        mask[region.window] |= region.mask
    return mask


def whole(shape: tuple[int, ...]) -> Window:
    return (slice(0, shape[0]), slice(0, shape[1]))


def shape_of(window: Window) -> tuple[int, int]:
    return (window[0].stop - window[0].start, window[1].stop - window[1].start)


def padded(window: Window, margin: int, shape: tuple[int, ...]) -> Window:
    rows, columns = window
    return (
        slice(max(rows.start - margin, 0), min(rows.stop + margin, shape[0])),
        slice(max(columns.start - margin, 0), min(columns.stop + margin, shape[1])),
    )


def overlap(a: Window, b: Window) -> Window | None:
    rows, columns = (slice(max(p.start, q.start), min(p.stop, q.stop)) for p, q in zip(a, b, strict=True))
    return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None


def relative(inner: Window, outer: Window) -> Window:
    rows, columns = (slice(p.start - q.start, p.stop - q.start) for p, q in zip(inner, outer, strict=True))
    return (rows, columns)


def as_bytes(mask: Mask) -> NDArray[np.uint8]:
    return np.ascontiguousarray(mask).view(np.uint8)


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def iou(a: Mask, b: Mask) -> float:
    return count(a & b) / max(count(a | b), 1)


@cache
def _disc(radius: int) -> Image:
    offsets = np.arange(-radius, radius + 1)
    return (np.hypot(offsets, offsets[:, None]) <= radius + 0.5).astype(np.uint8)


def grown(mask: Mask, radius: int = 1) -> Mask:
    return cv2.dilate(as_bytes(mask), _disc(radius)).view(bool)


def shrunk(mask: Mask, radius: int = 1) -> Mask:
    return cv2.erode(as_bytes(mask), _disc(radius)).view(bool)


def opened(mask: Mask, radius: int = 1) -> Mask:
    return grown(shrunk(mask, radius), radius)


def closed(mask: Mask, radius: int = 1) -> Mask:
    return shrunk(grown(mask, radius), radius)


def label(mask: Mask, connectivity: int = 8) -> tuple[Labels, NDArray[np.intp]]:
    """The connected pieces, numbered from 1, and the area of each number. That of 0 is given as 0."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask), connectivity=connectivity)
    areas = stats[:, cv2.CC_STAT_AREA].astype(np.intp)
    areas[0] = 0
    return np.asarray(labels, np.int32), areas


def pieces(mask: Mask, least: float = 1, connectivity: int = 8) -> list[Region]:
    """The connected pieces with at least `least` pixels."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask), connectivity=connectivity)
    found = []
    for index in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= least) + 1:
        u, v, width, height = stats[index, :4].tolist()
        window = (slice(v, v + height), slice(u, u + width))
        found.append(Region(window, labels[window] == index))
    return found


def without_specks(mask: Mask, least: float) -> Mask:
    kept, window = np.zeros_like(mask), bounds(mask)
    if mask[window].size:
        labels, areas = label(mask[window])
        kept[window] = (areas >= max(least, 1))[labels]
    return kept


def touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of a mask that hold a seed."""
    labels, areas = label(mask)
    seeded = np.zeros(len(areas), bool)
    seeded[labels[seeds & mask]] = True
    return seeded[labels]


def _framed(mask: Mask) -> Image:
    return cv2.copyMakeBorder(as_bytes(mask), 1, 1, 1, 1, cv2.BORDER_CONSTANT)


def holes(mask: Mask) -> Mask:
    outside = _framed(mask)
    cv2.floodFill(outside, None, (0, 0), (1,))
    return outside[1:-1, 1:-1] == 0


def hull(mask: Mask) -> Mask:
    filled = np.zeros(mask.shape, np.uint8)
    outlines, _ = cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if outlines:
        cv2.fillConvexPoly(filled, cv2.convexHull(np.vstack(outlines)), (1,))
    return filled.view(bool)


def thickness(mask: Mask) -> NDArray[np.float32]:
    """Each pixel's distance from the outside."""
    distance, window = np.zeros(mask.shape, np.float32), bounds(mask)
    if mask[window].size:
        distance[window] = cv2.distanceTransform(_framed(mask[window]), cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]
    return distance


def nearest_in(mask: Mask) -> tuple[NDArray, tuple[NDArray, ...]]:
    """Each pixel's distance from the mask, and the rows and columns of its nearest pixel there."""
    distance, indices = ndimage.distance_transform_edt(~mask, return_indices=True)
    return distance, tuple(indices)


def solidity(mask: Mask) -> float:
    """The share of its convex hull that it fills."""
    return count(mask) / max(count(hull(mask)), 1)


def neighbours(masks: Sequence[Mask], reach: int) -> list[tuple[int, int, Window]]:
    """The pairs that come within `reach` pixels of each other, each with a window that holds both."""
    windows = [padded(bounds(mask), reach, mask.shape) for mask in masks]
    return [
        (a, b, padded(bounds(masks[a] | masks[b]), 2 * reach, masks[a].shape))
        for a, b in combinations(range(len(masks)), 2)
        if (shared := overlap(windows[a], windows[b])) and (grown(masks[a][shared], reach) & masks[b][shared]).any()
    ]


def grouped(masks: Sequence[Mask], links: Iterable[tuple[int, int]]) -> list[Mask]:
    """One mask for each set of linked masks."""
    group = list(range(len(masks)))
    for a, b in links:
        group = [group[b] if member == group[a] else member for member in group]
    return [reduce(np.logical_or, compress(masks, np.equal(group, name))) for name in sorted(set(group))]


def innermost(mask: Mask) -> tuple[int, int]:
    """The pixel (u, v) that is farthest from the outside."""
    v, u = np.unravel_index(np.argmax(thickness(mask)), mask.shape)
    return int(u), int(v)


def rim(shape: tuple[int, ...], width: int = 1) -> Mask:
    """The pixels along the edge of an image."""
    edge = np.ones(shape[:2], bool)
    edge[width:-width, width:-width] = False
    return edge


def resized(image: Image, shape: tuple[int, ...], interpolation: int = cv2.INTER_LINEAR) -> Image:
    return cv2.resize(image, (shape[1], shape[0]), interpolation=interpolation)
