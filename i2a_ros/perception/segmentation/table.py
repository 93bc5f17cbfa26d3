"""What is learned about the table once for a view: its plane, its colours, its extent and its scale."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.backdrop import Backdrop, fit_backdrop
from i2a_ros.perception.segmentation.plane import Relief, fit_relief, sample_grid
from i2a_ros.perception.segmentation.regions import Window
from i2a_ros.perception.segmentation.walls import Wall, find_walls

_WORKSPACE_MARGIN = 0.08  # metres; an object just out of reach is seen, so that a refusal can say why
_USUAL_SPAN = 0.8  # metres that the long side of a photo is taken to show
_NOISE_DEVIATIONS = 4.0  # of height, past which a pixel is not the table
_FRAMED = 0.6  # the share of a photo's edge that one colour must hold to be its background
_EVEN = 0.2  # the most by which a background's brightness varies, one standard deviation
_COARSE = 160  # pixels along the long side at which the table's extent is traced
# Clutter cuts the table into patches. These are the smallest that count, as shares of the largest.
_LEVEL_PATCH = 0.01
_COLORED_PATCH = 0.25  # colour is weaker evidence than height
_FEWEST_SAMPLES = 20


@dataclass(frozen=True, eq=False)
class Table:
    backdrop: Backdrop
    relief: Relief | None  # None without depth
    level: float  # metres above or below the plane within which a point is the table itself
    extent: Mask  # where the table is in the image, hidden parts included
    rim: Mask  # along the table's edge and the image's, and beyond; depth and colour disagree there
    reach: Mask  # where the workspace is, with its margin
    walls: tuple[Wall, ...]
    top: (
        Mask  # the extent; to the pixel where a calibrated view has no depth to tell the room from what is on the table
    )


def survey(view: View, workspace: Workspace | None, min_height: float, may_be_blank: bool = False) -> Table:
    """`may_be_blank` is for a picture that may be a cut-out. A live camera's white table has shadows."""
    shape = view.rgb.shape
    reach = _workspace_mask(view, workspace)
    rows, columns = sample_grid(shape)
    wanted = reach[rows, columns]
    relief, level = fit_relief(view, reach), min_height
    zoom = min(1.0, _COARSE / max(shape))
    coarse = (max(round(shape[0] * zoom), 1), max(round(shape[1] * zoom), 1))
    if relief is not None and view.depth is not None:
        level = max(min_height, _NOISE_DEVIATIONS * relief.noise)
        flat = (view.depth > 0) & (np.abs(relief.heights(view.depth, regions.whole(shape))) < level)
        wanted &= flat[rows, columns]
    elif workspace is None or not view.calibrated:
        rows, columns = _photo_samples(view, rows, columns)
        wanted = np.ones(len(rows), bool)
    if wanted.sum() >= _FEWEST_SAMPLES:
        rows, columns = rows[wanted], columns[wanted]
    backdrop = fit_backdrop(view.rgb, rows, columns, may_be_blank)
    if relief is not None:
        bare = regions.resized(regions.as_bytes(flat), coarse, cv2.INTER_NEAREST).view(bool)
        traced, walls = _traced(bare, _LEVEL_PATCH), find_walls(view, relief, level)
    else:
        traced, walls = _traced(backdrop.bare(view.rgb, coarse), _COLORED_PATCH), ()
    extent, rim = (
        regions.resized(regions.as_bytes(mask), shape, cv2.INTER_NEAREST).view(bool)
        for mask in (traced, regions.grown(~traced | regions.rim(coarse), 2))
    )
    top = extent
    if relief is None and view.calibrated:
        # A thing at a corner cuts off a patch, which within the workspace is table however small it is.
        bare = backdrop.bare(view.rgb, shape[:2]) & (extent if workspace is None else extent | reach)
        bare = regions.opened(bare)
        top = regions.hull(bare) if bare.any() else extent
    return Table(backdrop, relief, level, extent, rim, reach, walls, top)


def _photo_samples(view: View, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> tuple[NDArray, NDArray]:
    """An object may fill a photo, but not its edge. Where the edge is mixed, the table is what most pixels show."""
    height, width = view.rgb.shape[:2]
    inset = np.minimum(np.minimum(rows, height - 1 - rows), np.minimum(columns, width - 1 - columns))
    edge = inset <= max(inset.min(), 0.03 * min(height, width))
    framing = fit_backdrop(view.rgb, rows[edge], columns[edge])
    like_edge = framing.fits(view.rgb, rows, columns)
    if like_edge[edge].mean() < _FRAMED or framing.spread > _EVEN:
        return rows, columns
    return rows[edge | like_edge], columns[edge | like_edge]


def _traced(bare: Mask, least: float) -> Mask:
    """Tables are convex, near enough: the hull of the bare patches also covers what stands on it."""
    labels, areas = regions.label(regions.opened(bare) if min(bare.shape) > 60 else bare)
    if not areas.any():
        return np.ones_like(bare)
    return regions.grown(regions.hull((areas >= least * areas.max())[labels]))


def _workspace_mask(view: View, workspace: Workspace | None) -> Mask:
    shape = view.rgb.shape[:2]
    if workspace is None or view.pose is None or not view.calibrated:
        return np.ones(shape, bool)
    (x0, x1), (y0, y1) = (
        (low - _WORKSPACE_MARGIN, high + _WORKSPACE_MARGIN) for low, high in (workspace.x, workspace.y)
    )
    points = np.stack(np.meshgrid(np.linspace(x0, x1, 12), np.linspace(y0, y1, 12), [0.0]), axis=-1).reshape(-1, 3)
    points = points[(points - view.pose.translation) @ view.pose.rotation[:, 2] > 0.05]  # before the camera
    mask = np.zeros(shape, np.uint8)
    if len(points):
        cv2.fillConvexPoly(mask, cv2.convexHull(view.to_pixels(points).round().astype(np.int32)), (1,))
    return mask.view(bool)


def pixel_size(view: View, window: Window) -> float:
    """Metres across a pixel, on the table at the window's middle."""
    if view.intrinsics is not None and view.pose is not None:
        middle = [(side.start + side.stop) / 2 for side in window[::-1]]
        fall = -float(view.intrinsics.rays(middle) @ view.pose.rotation[2])
        if view.pose.translation[2] > 0.01:
            return float(view.pose.translation[2]) / max(fall, 0.2) / view.intrinsics.fx
    return _USUAL_SPAN / max(view.rgb.shape)


def share_within(mask: Mask, pixels: NDArray) -> float:
    """The share of pixels (n, 2) that lie in a mask. Those beyond the image go by its edge."""
    u, v = np.clip(np.nan_to_num(pixels), 0, np.array(mask.shape[::-1]) - 1).round().astype(int).T
    return float(mask[v, u].mean())
