"""Which raised things stand on the table, and which are the arm or the room."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region, Window, count
from i2a_ros.perception.segmentation.surfaces import Surface
from i2a_ros.perception.segmentation.table import Table, pixel_size, share_within

_JUMP = 0.05  # metres of depth between neighbouring pixels, past which they are not one body
_FOOT = 0.03  # metres above the table up to which a body is its own foot
_LEAN = 0.06  # metres by which the top of a standing thing may overhang its foot
_LOW = 0.12  # metres; an arm clears the table's things, and so comes into the image higher than this
_SMALLEST_BODY = 0.025  # metres, the side of a square; a smaller patch of a wall or the arm is a detail of it
_WALL = 0.3  # metres; what runs along the table's edge for longer is part of the room
_SAMPLES = 400
_SPECK = 4  # pixels


def standing(
    view: View, table: Table, window: Window, height: NDArray[np.float32], settings: PerceptionSettings
) -> tuple[Mask, Mask]:
    """The raised pixels of things on the table, and those of everything else."""
    assert view.depth is not None
    depth = view.depth[window]
    raised = height > table.level
    # Only the far side of a jump is cut, so that a thin rim stays whole.
    nearest = cv2.erode(np.where(raised, depth, np.float32(np.inf)), np.ones((3, 3), np.uint8))
    behind = raised & (depth - nearest > _JUMP)
    kept, foreign = np.zeros_like(raised), np.zeros_like(raised)
    hovering = []
    for piece in regions.pieces(raised & ~behind, _SPECK):
        heights = height[piece.window]
        if not _stands(view, table, piece.placed(window), heights, settings):
            things = _things_against(view, table, piece.placed(window), heights, settings)
            kept[piece.window] |= things
            foreign[piece.window] |= piece.mask & ~things
        elif heights[piece.mask].min() > _LOW:
            hovering.append(piece.padded(12, raised.shape))
        else:
            kept[piece.window] |= piece.mask
    # From above, a tall object shows no foot either. What is high and next to the arm is its tool or its load.
    while joined := [p for p in hovering if (regions.grown(p.mask, 12) & foreign[p.window]).any()]:
        for piece in joined:
            foreign[piece.window] |= piece.mask
            hovering.remove(piece)
    for piece in hovering:
        kept[piece.window] |= piece.mask
    foreign = regions.grown(foreign, 2) & ~kept
    return kept | (behind & regions.grown(kept) & ~foreign), foreign


def _things_against(view: View, table: Table, heap: Region, height: NDArray, settings: PerceptionSettings) -> Mask:
    """What stands on the table in a heap that also holds a wall, the arm's foot or something half out of view."""
    assert view.depth is not None and table.relief is not None
    things, pixel = np.zeros_like(heap.mask), pixel_size(view, heap.window)
    least = (_SMALLEST_BODY / pixel) ** 2
    if count(heap.mask & (height < _LOW) & table.extent[heap.window] & table.reach[heap.window]) < least:
        return things
    bodies = Surface(heap.mask, view.depth[heap.window], height, pixel, table.relief.noise).bodies(least)
    known = np.zeros_like(things)
    for body in bodies:
        known[body.window] |= body.mask
        heights = height[body.window]
        if heights[body.mask].min() < _LOW and _stands(view, table, body.placed(heap.window), heights, settings):
            things[body.window] |= body.mask
    if not things.any():
        return things
    distance, nearest = regions.nearest_in(known)
    return heap.mask & things[nearest] & (distance * pixel < _SMALLEST_BODY)


def _stands(view: View, table: Table, body: Region, height: NDArray, settings: PerceptionSettings) -> bool:
    assert view.depth is not None
    pixels = np.argwhere(body.mask)[:, ::-1] + (body.window[1].start, body.window[0].start)
    depths, heights = view.depth[body.window][body.mask], height[body.mask]
    few = slice(None, None, 1 + len(pixels) // _SAMPLES)
    top = np.quantile(heights[few], 0.95)
    points = view.to_points(pixels[few], depths[few])
    beneath = view.to_pixels(points * (1, 1, 0))
    if top > settings.max_height or min(share_within(zone, beneath) for zone in (table.extent, table.reach)) < 0.6:
        return False
    if share_within(table.rim, beneath) > 0.8 and np.ptp(points[:, :2], axis=0).max() > _WALL:
        return False
    cut = ((pixels == 0) | (pixels == np.array(view.depth.shape[::-1]) - 1)).any(axis=1)
    if not cut.any() or min(top, heights[cut].max()) < _LOW:
        return True
    # A tall thing may leave the image by its top, but then that is above its foot.
    foot = points[heights[few] < _FOOT, :2]
    if not len(foot) or heights[cut].min() < _FOOT:
        return False
    exits = view.to_points(pixels[cut], depths[cut])[:, :2]
    return bool(np.median(np.linalg.norm(exits[:, None] - foot, axis=-1).min(axis=1)) < _LEAN)
