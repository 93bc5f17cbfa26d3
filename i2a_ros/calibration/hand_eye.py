"""The camera's pose, from pictures of the marker at known poses of the tool.

Either the camera stands still and the tool carries the marker, or the tool carries the camera and
the marker lies still. Both are one problem: marker in camera = inverse(camera) @ motion @ marker,
where `motion` is the tool's transform in the first case and its inverse in the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from i2a_ros.calibration.marker import board
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose

FEWEST_VIEWS = 8
_FEWEST_CORNERS = 8  # of 16; more than a row's 4, so never in one line
_LEAST_TURN = 0.05  # radians, RMS, by which the poses swing even the steadiest direction of the tool
_OUTLIER = 0.002  # metres of miss past which a corner counts less


@dataclass(frozen=True, eq=False)
class Corners:
    """The marker's corners in one picture."""

    on_marker: Floats  # (n, 3) metres
    rays: Floats  # (n, 2): x and y in the optical frame at z = 1
    in_camera: Floats  # (4, 4): the marker's transform by this picture alone


@dataclass(frozen=True, eq=False)
class Solution:
    camera: Floats  # (4, 4): in the base frame or, for a carried camera, in the tool's
    others: tuple[Floats, ...]  # the same, with each view left out in turn
    miss: float  # metres, RMS: how far off each view's corners are, as predicted by the other views
    print_scale: float  # the marker's measured size, as a share of its nominal one


def find_corners(view: View) -> Corners | None:
    assert view.intrinsics
    pattern = board()
    pixels, ids, _, _ = cv2.aruco.CharucoDetector(pattern).detectBoard(cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY))
    if ids is None or len(ids) < _FEWEST_CORNERS:
        return None
    points = np.asarray(pattern.getChessboardCorners(), float).reshape(-1, 3)[ids.ravel().astype(int)]
    rays = np.ascontiguousarray(view.intrinsics.rays(_refined(view, pixels))[:, :2])
    found, turn, shift = cv2.solvePnP(points, rays, np.eye(3), np.zeros(4))
    return Corners(points, rays, _matrix(np.r_[shift.ravel(), turn.ravel()])) if found else None


def _refined(view: View, pixels: np.ndarray) -> Floats:
    """With whole coordinates at the centres of pixels, as everywhere here, and in a window that keeps off the tags."""
    corners = pixels.reshape(-1, 1, 2).astype(np.float32)
    square = np.sort(np.linalg.norm(corners - corners[:, 0], axis=-1))[:, 1].min()
    reach = max(2, round(square / 10))  # the tags begin a ninth of a square from the corner
    criteria = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 50, 0.001)
    grey = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.cornerSubPix(grey, corners, (reach, reach), (-1, -1), criteria), float).reshape(-1, 2)


def solve(tools: Sequence[Floats], sightings: Sequence[Corners], carried: bool) -> Solution:
    """OpenCV's closed form, then least squares over every corner. The print's scale is fitted too."""
    motions = np.linalg.inv(np.array(tools)) if carried else np.array(tools)
    swings = motions[:, :3, :3] - motions[:, :3, :3].mean(axis=0)
    if np.linalg.norm(swings.reshape(-1, 3), -2) < _LEAST_TURN * np.sqrt(len(motions)):
        raise Fault(
            "The marker was found only in poses that turn about one axis, which leave the camera's place along it "
            "unknown. It must also be seen while it is tilted."
        )
    seen, undone = np.array([one.in_camera for one in sightings]), np.linalg.inv(motions)
    parts = [list(np.ascontiguousarray(part)) for both in (undone, seen) for part in (both[:, :3, :3], both[:, :3, 3])]
    turn, shift = cv2.calibrateHandEye(parts[0], parts[1], parts[2], parts[3], method=cv2.CALIB_HAND_EYE_PARK)
    if not np.isfinite(turn).all() or np.linalg.det(turn) < 0.5:
        raise Fault(
            "The marker's poses do not fit the tool's at all. Is it the camera that the arm carries, or the marker?"
        )
    camera = Pose.of(shift.ravel(), Rotation.from_matrix(turn)).matrix
    marker = undone[0] @ camera @ seen[0]

    views = np.concatenate([np.full(len(one.rays), index) for index, one in enumerate(sightings)])
    points, rays = np.vstack([one.on_marker for one in sightings]), np.vstack([one.rays for one in sightings])
    distances = np.linalg.norm(seen[views, :3, 3], axis=1, keepdims=True)

    def misses(unknowns: Floats, chosen: np.ndarray) -> Floats:
        """In metres, across the line of sight."""
        chain = (np.linalg.inv(_matrix(unknowns[:6])) @ motions @ _matrix(unknowns[6:12]))[views[chosen]]
        local = np.einsum("nab,nb->na", chain[:, :3, :3], points[chosen] * unknowns[12]) + chain[:, :3, 3]
        return ((local[:, :2] / local[:, 2:] - rays[chosen]) * distances[chosen]).ravel()

    def fitted(start: Floats, chosen: np.ndarray) -> Floats:
        return least_squares(misses, start, args=(chosen,), loss="soft_l1", f_scale=_OUTLIER, max_nfev=50).x

    best = fitted(np.r_[_vector(camera), _vector(marker), 1.0], views >= 0)
    others = [fitted(best, views != index) for index in range(len(sightings))]
    unseen = np.concatenate([misses(other, views == index) for index, other in enumerate(others)])
    miss = float(np.sqrt(2 * np.mean(unseen**2)))
    return Solution(_matrix(best[:6]), tuple(_matrix(other[:6]) for other in others), miss, float(best[12]))


def _matrix(vector: Floats) -> Floats:
    return Pose.of(vector[:3], Rotation.from_rotvec(vector[3:])).matrix


def _vector(matrix: Floats) -> Floats:
    return np.r_[matrix[:3, 3], Rotation.from_matrix(matrix[:3, :3]).as_rotvec()]
