"""The points of a surface, without those that a depth camera makes up."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from i2a_ros.core.frames import Depth, Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import NO_POINTS, Cloud

SPACING = 0.003  # metres between an object's points
_MOST_POINTS = 3000
_GRAZING = 4.0  # the tangent of the angle, 76 degrees, past which a camera measures no surface, and blends two
_QUIET = 0.0003  # metres: less noise than this changes nothing
_USUAL = 0.001  # metres of noise
_GAP = 0.008  # metres: points that lie further apart are of two patches
_SAME_SURFACE = 0.0015  # metres between two looks at one surface, beyond the spacing of their points
_FEW = 0.15  # of the points: as many may be wrong, or newly in sight
_STRAY = 0.03  # of the points: a smaller patch shows what is behind the object, through the fringe of its mask


def noise_of(depth: Depth) -> float:
    """One standard deviation in metres, from second differences, in which slopes cancel and edges are few."""
    left, middle, right = depth[::2, :-2], depth[::2, 1:-1], depth[::2, 2:]
    bends = np.abs(left + right - 2 * middle)[(left > 0) & (middle > 0) & (right > 0)]
    return max(float(np.median(bends)) * 1.48 / 6**0.5, _QUIET) if len(bends) else _QUIET


def denoised(depth: Depth, noise: float) -> Depth:
    """Each pixel averaged with those of its neighbours that may be of one surface with it."""
    side = 5 if noise < 2 * _USUAL else 7
    smooth = cv2.bilateralFilter(np.ascontiguousarray(depth, np.float32), side, 2.5 * noise, side / 2.5)
    return np.where(depth > 0, smooth, np.float32(0))


def flying(depth: Depth, focal: float, noise: float) -> Mask:
    """The pixels that hang between an edge and what lies behind it: a steep step leads to them, and another on."""
    padded = np.pad(np.where(depth > 0, depth, np.nan), 1, mode="edge")
    steep, found = _GRAZING * depth / focal + 3 * noise, np.zeros(depth.shape, bool)
    for before, after in ((padded[:-2, 1:-1], padded[2:, 1:-1]), (padded[1:-1, :-2], padded[1:-1, 2:])):
        found |= (depth - np.fmin(before, after) > steep) & (np.fmax(before, after) - depth > steep)
    return found


def attached(points: Floats, gap: float) -> Mask:
    """Which points are in a patch of some size."""
    cells = ((points - points.min(axis=0)) / max(gap, _GAP, float(np.ptp(points, axis=0).max()) / 60)).astype(int)
    occupied = np.zeros(cells.max(axis=0) + 1, bool)
    occupied[tuple(cells.T)] = True
    patches = ndimage.label(occupied, np.ones((3, 3, 3)))[0][tuple(cells.T)]
    sizes = np.bincount(patches)
    return sizes[patches] >= min(_STRAY * len(points), sizes.max())


def lies_on_surface(points: Cloud, surface: Cloud) -> bool:
    """Whether nearly all points are where those of an earlier look were."""
    if not len(points) or len(surface) < 2:
        return False
    tree = KDTree(surface)
    spacing = np.median(tree.query(surface[::20], 2)[0][:, 1])
    return bool((tree.query(points[:: 1 + len(points) // 300])[0] > spacing + _SAME_SURFACE).mean() < _FEW)


def is_seen_through(points: Cloud, view: View) -> bool:
    """Whether the camera sees past a surface, which therefore is not there."""
    if view.depth is None or view.pose is None or not len(points):
        return False
    u, v = np.clip(view.to_pixels(points).round(), 0, np.subtract(view.depth.shape[::-1], 1)).astype(int).T
    nearest = cv2.erode(view.depth, np.ones((3, 3), np.uint8))[v, u]  # at an edge, a pixel's error is a long way
    return bool((nearest - (points - view.pose.translation) @ view.pose.rotation[:, 2] > _GAP).mean() > _FEW)


def thinned(points: Floats, spacing: float = SPACING) -> Cloud:
    """The mean of the points in each small cube. The cubes grow until they are few enough."""
    if not len(points):
        return NO_POINTS
    while True:
        # Centred, so that a level face does not fall between two layers of cubes.
        cells = np.round((points - np.median(points, axis=0)) / spacing).astype(np.int64)
        cells -= cells.min(axis=0)
        _, cube, counts = np.unique(
            np.ravel_multi_index(tuple(cells.T), cells.max(axis=0) + 1), return_inverse=True, return_counts=True
        )
        if len(counts) <= _MOST_POINTS:
            return np.column_stack([np.bincount(cube, axis) / counts for axis in points.T]).astype(np.float32)
        spacing *= 1.05 * (len(counts) / _MOST_POINTS) ** 0.5
