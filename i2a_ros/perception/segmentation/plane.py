"""The table as depth shows it: where its plane is, and how noisy the heights above it are."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from i2a_ros.core.frames import Depth, Intrinsics, Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.perception.segmentation.regions import Window, resized

_SAMPLES = 5000  # pixels that a fit looks at
_FEWEST_SAMPLES = 30
_TRIALS = 100  # of RANSAC: enough for a table that has a twentieth of the points
_BENEATH = 2.0  # votes that a plane loses for a point beneath it
PLANE_TOLERANCE = 0.006  # metres for each metre of range; consumer depth cameras do better
_CALIBRATION_SLACK = 0.02  # metres by which a calibrated table may miss z = 0
_USUAL_FIELD = math.radians(65)  # across the long side, for depth cameras and phones alike
_LOWEST_CAMERA = 0.03  # metres; a plane that passes closer is seen edge-on, and is no table
_DROP = 0.15  # metres; a plane this far below another is the floor under a table


@dataclass(frozen=True, eq=False)
class Relief:
    """Turns depth into height above the table, pixel by pixel."""

    slope: NDArray[np.float32]  # metres of height for each metre of depth
    offset: NDArray[np.float32]  # metres: the camera's height, less the sensor's slow warp
    noise: float  # metres, one standard deviation

    def heights(self, depth: Depth, window: Window) -> NDArray[np.float32]:
        """Zero where the depth is missing."""
        return (self.offset[window] + depth * self.slope[window]) * (depth > 0)


def usual_lens(shape: tuple[int, ...]) -> Intrinsics:
    focal = max(shape[:2]) / 2 / math.tan(_USUAL_FIELD / 2)
    return Intrinsics(focal, focal, (shape[1] - 1) / 2, (shape[0] - 1) / 2)


def sample_grid(shape: tuple[int, ...]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of a few thousand evenly spread pixels."""
    step = max(1, round(math.sqrt(shape[0] * shape[1] / _SAMPLES)))
    rows, columns = np.meshgrid(*(np.arange(min(step, side) // 2, side, step) for side in shape[:2]), indexing="ij")
    return rows.ravel(), columns.ravel()


def quadratic_terms(rows: NDArray, columns: NDArray, shape: tuple[int, ...]) -> Floats:
    x, y = (columns + 0.5) / shape[1] - 0.5, (rows + 0.5) / shape[0] - 0.5
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)


def fit_quadratic(terms: NDArray, values: NDArray) -> NDArray:
    """Least squares, damped so that the surface stays level where there are no samples."""
    damping = np.diag([1e-9, *[1e-5 * len(terms)] * 5])
    return np.linalg.solve(terms.T @ terms + damping, terms.T @ values)


def quadratic_image(weights: Floats, shape: tuple[int, ...]) -> NDArray[np.float32]:
    coarse = (48, 64)
    rows, columns = np.indices(coarse)
    return resized((quadratic_terms(rows, columns, coarse) @ weights).astype(np.float32), shape)


def fit_pose(depth: Depth, lens: Intrinsics) -> Pose | None:
    """A camera pose in which the table is z = 0, or None if no table shows.

    The origin is under the camera, and the image's right is +y, as in the top view.
    """
    rows, columns = sample_grid(depth.shape)
    seen = depth[rows, columns] > 0
    rows, columns = rows[seen], columns[seen]
    if len(rows) < _FEWEST_SAMPLES:
        return None
    points = lens.rays(np.c_[columns, rows]) * depth[rows, columns, None]
    # People aim a camera at the table, so the middle of the image counts for more than its edges.
    _, x, y = quadratic_terms(rows, columns, depth.shape)[:, :3].T
    votes = np.exp(-(x * x + y * y) / 0.1)
    plane = _strongest_plane(points, votes)
    if plane is None:
        return None
    above = points @ plane[0] + plane[1] > _DROP
    upper = _strongest_plane(points[above], votes[above])
    if upper is not None and upper[0] @ plane[0] > 0.98 and upper[2] > 0.4 * plane[2]:
        plane = upper
    up, height, _ = plane
    if height < _LOWEST_CAMERA:
        return None
    right = np.array([1.0, 0.0, 0.0]) - up[0] * up
    if np.linalg.norm(right) < 0.1:  # a camera on its side, looking along the table
        right = np.cross(up, (0.0, 0.0, 1.0))
    right /= np.linalg.norm(right)
    return Pose(np.array([np.cross(right, up), right, up]), np.array([0.0, 0.0, height]))


def _strongest_plane(points: Floats, votes: Floats) -> tuple[Floats, float, float] | None:
    """Its normal, which faces the camera, the camera's distance from it, and its votes.

    Nothing shows just beneath a table, so what does counts against a plane. Else one through a heap would win.
    """
    if len(points) < _FEWEST_SAMPLES:
        return None
    normals, distances = trial_planes(points)
    heights, tolerance = normals @ points.T + distances[:, None], PLANE_TOLERANCE * points[:, 2]
    near, beneath = np.abs(heights) < tolerance, (heights < -2 * tolerance) & (heights > -_DROP)
    best = np.argmax((near - _BENEATH * beneath) @ votes)
    return normals[best], float(distances[best]), float(near[best] @ votes)


def trial_planes(points: Floats) -> tuple[Floats, Floats]:
    """Planes through points in the camera's frame: their normals, which face it, and its distance from each.

    Little of a crowded table shows, so each trial begins with one patch, and grows from that.
    """
    seeds = points[np.random.default_rng(0).choice(len(points), _TRIALS)]
    near = np.zeros((_TRIALS, len(points)), bool)
    np.put_along_axis(near, KDTree(points).query(seeds, min(_FEWEST_SAMPLES, len(points)))[1], True, axis=1)
    products = (points[:, :, None] * points[:, None]).reshape(-1, 9)
    for _ in range(4):
        weights = near / np.maximum(near.sum(axis=1, keepdims=True), 1)
        centers = weights @ points
        scatter = (weights @ products).reshape(-1, 3, 3) - centers[:, :, None] * centers[:, None]
        normals = np.linalg.eigh(scatter)[1][:, :, 0]
        normals *= np.where((normals * centers).sum(axis=1, keepdims=True) > 0, -1, 1)
        distances = -(normals * centers).sum(axis=1)
        near = np.abs(normals @ points.T + distances[:, None]) < PLANE_TOLERANCE * points[:, 2]
    return normals, distances


def upward_slope(lens: Intrinsics, pose: Pose, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """How far each pixel's ray rises for each metre of depth."""
    up = pose.rotation[2]
    across = ((np.arange(shape[1]) - lens.cx) / lens.fx * up[0] + up[2]).astype(np.float32)
    down = ((np.arange(shape[0]) - lens.cy) / lens.fy * up[1]).astype(np.float32)
    return down[:, None] + across


def fit_relief(view: View, where: Mask) -> Relief | None:
    """The table near z = 0, from the pixels `where` it may be. None if depth does not show it there."""
    if view.depth is None or view.intrinsics is None or view.pose is None:
        return None
    shape = view.depth.shape
    slope = upward_slope(view.intrinsics, view.pose, shape)
    rows, columns = sample_grid(shape)
    depths = view.depth[rows, columns]
    heights = view.pose.translation[2] + depths * slope[rows, columns]
    near = (depths > 0) & where[rows, columns] & (np.abs(heights) < _CALIBRATION_SLACK)
    if near.sum() < _FEWEST_SAMPLES:
        return None
    terms, heights = quadratic_terms(rows[near], columns[near], shape), heights[near]
    misses = heights - np.median(heights)
    for _ in range(4):
        noise = max(1.48 * float(np.median(np.abs(misses))), 1e-4)
        level = np.abs(misses) < 2.5 * noise
        warp = fit_quadratic(terms[level], heights[level])
        misses = heights - terms @ warp
    return Relief(slope, np.float32(view.pose.translation[2]) - quadratic_image(warp, shape), noise)
