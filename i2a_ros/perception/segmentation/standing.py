"""Which raised things stand on the table, and which are the arm or the room."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region, Window
from i2a_ros.perception.segmentation.table import Table, share_within

_JUMP = 0.05  # metres of depth between neighbouring pixels, past which they are not one body
_FOOT = 0.03  # metres above the table up to which a body is its own foot
_LEAN = 0.06  # metres by which the top of a standing thing may overhang its foot
_LOW = 0.12  # metres; an arm clears the table's things, and so comes into the image higher than this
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
        heights = height[piece.window][piece.mask]
        if not _stands(view, table, piece.placed(window), heights, settings):
            foreign[piece.window] |= piece.mask
        elif heights.min() > _LOW:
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


def _stands(view: View, table: Table, body: Region, heights: NDArray, settings: PerceptionSettings) -> bool:
    assert view.depth is not None
    pixels = np.argwhere(body.mask)[:, ::-1] + (body.window[1].start, body.window[0].start)
    depths = view.depth[body.window][body.mask]
    few = slice(None, None, 1 + len(pixels) // _SAMPLES)
    top = np.quantile(heights[few], 0.95)
    points = view.to_points(pixels[few], depths[few])
    beneath = view.to_pixels(points * (1, 1, 0))
    if top > settings.max_height or min(share_within(zone, beneath) for zone in (table.extent, table.reach)) < 0.6:
        return False
    cut = ((pixels == 0) | (pixels == np.array(view.depth.shape[::-1]) - 1)).any(axis=1)
    if not cut.any() or top < _LOW:
        return True
    # A tall thing may leave the image by its top, but then that is above its foot.
    foot = points[heights[few] < _FOOT, :2]
    if not len(foot) or heights[cut].min() < _FOOT:
        return False
    exits = view.to_points(pixels[cut], depths[cut])[:, :2]
    return bool(np.median(np.linalg.norm(exits[:, None] - foot, axis=-1).min(axis=1)) < _LEAN)
