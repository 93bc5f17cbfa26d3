"""A calibration from the first move to the error report, over any driver and camera. It imports no ROS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from i2a_ros.calibration.files import Calibration
from i2a_ros.calibration.hand_eye import FEWEST_VIEWS, find_corners, solve
from i2a_ros.calibration.poses import CalibrationPoses
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Camera, Driver

_GOOD, _USELESS = 0.003, 0.01  # metres of error: what a grasp absorbs, and what misses a small object
_MISPRINT = 0.25  # of the marker's size; no printer's "fit to page" is further off
_DOUBTS = "Check that the marker is flat and firmly fixed, the camera's own calibration, and the arm's URDF."


@dataclass(frozen=True)
class Report:
    calibration: Calibration
    views: int  # in which the marker was found
    poses: int
    miss: float  # metres, RMS, of each view's corners as the other views predict them
    table_error: float  # metres: the standard error of a position, at the worst corner of the workspace
    print_scale: float
    view: View  # after the last move, placed by the new calibration

    @property
    def warning(self) -> str:
        return (
            f"The error is large for picking small objects. {_DOUBTS}"
            if max(self.miss, self.table_error) > _GOOD
            else ""
        )

    def __str__(self) -> str:
        return (
            f"The marker was found in {self.views} of {self.poses} poses, at {self.print_scale:.1%} of its size.\n"
            f"Error at the marker, each pose predicted by the others: {self.miss * 1000:.1f} mm (RMS).\n"
            f"Standard error on the table, at the workspace's worst corner: {self.table_error * 1000:.1f} mm."
        )


class Calibrator:
    """Making one plans every move, and moves nothing."""

    def __init__(self, profile: Profile, driver: Driver, camera: Camera, speed_scale: float, wrist: bool) -> None:
        self._profile, self._camera, self._wrist = profile, camera, wrist
        self.poses = CalibrationPoses(profile, driver, speed_scale, wrist, FEWEST_VIEWS)

    def run(self, cancel: Event, on_pose: Callable[[int, bool], None] = lambda number, found: None) -> Report:
        tools, sightings = [], []
        for number in self.poses.stops(cancel):
            view = self._camera.capture().main
            if corners := find_corners(view):
                tools.append(self.poses.tool())  # read after the exposure, when the arm has settled
                sightings.append(corners)
            on_pose(number, corners is not None)
        if len(sightings) < FEWEST_VIEWS:
            raise Fault(
                f"The marker was found in {len(sightings)} of {len(self.poses)} poses, and {FEWEST_VIEWS} are needed. "
                "It must face the camera, well lit, in focus and not hidden by the arm. "
                "For a camera on the arm, lay it on the table and give --wrist."
            )
        solution = solve(tools, sightings, self._wrist)
        kinematics = self.poses.kinematics
        holder = kinematics.tips(kinematics.rest[None])[0] if self._wrist else np.eye(4)
        error = _table_error(
            view, holder @ solution.camera, holder @ np.array(solution.others), self._profile.workspace
        )
        if not (max(solution.miss, error) < _USELESS and abs(solution.print_scale - 1) < _MISPRINT):
            raise Fault(
                f"The poses do not agree on where the camera is (they miss by {solution.miss * 1000:.0f} mm), so "
                f"nothing was saved. {_DOUBTS} --wrist is for a camera on the arm, and only for that."
            )
        calibration = Calibration.of(
            self._profile.tool.link if self._wrist else self._profile.base_link, solution.camera
        )
        placed = (self.poses.tool() if self._wrist else np.eye(4)) @ calibration.matrix
        view = replace(self._camera.capture().main, pose=Pose(placed[:3, :3], placed[:3, 3]))
        return Report(calibration, len(sightings), len(self.poses), solution.miss, error, solution.print_scale, view)


def _table_error(view: View, camera: Floats, others: Floats, workspace: Workspace) -> float:
    """The jackknife's estimate: from how far the workspace's corners move as each view is left out."""

    def placed(matrix: Floats) -> View:
        return View(view.name, view.rgb, None, view.intrinsics, Pose(matrix[:3, :3], matrix[:3, 3]))

    pixels = placed(camera).to_pixels([(x, y, 0) for x in workspace.x for y in workspace.y])
    points = np.array([placed(other).to_plane(pixels) for other in others])
    return float(np.sqrt((len(others) - 1) * points.var(axis=0).sum(axis=-1)).max())
