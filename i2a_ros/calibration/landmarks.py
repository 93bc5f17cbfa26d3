"""Noticing that a camera has moved since its calibration: all that it shows has then moved alike."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from zipfile import BadZipFile

import cv2
import numpy as np

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose

_SLIP = 0.005  # metres on the table: what a grasp absorbs
_WIDTH = 640  # pixels, at which a picture is searched
_MOST, _FEWEST = 2000, 12  # landmarks: that are kept; that do not agree by chance
_CONTRAST = 0.02  # SIFT's threshold: half its usual, for the grain of a table
_DISTINCT = 0.75  # a match's distance, as a share of the second best's
_ALIKE = 1.5  # pixels by which a landmark may miss the motion of the others
_WIDELY = 0.2  # of the picture: what spreads over less may be one thing that was moved
_NEAR = 0.01  # metres, radians and pixels between calibrations whose views are compared, as of a wrist camera at rest


@dataclass(frozen=True, eq=False)
class _Marks:
    calibration: Floats  # under which they were seen: the pose's matrix, then the intrinsics
    pixels: Floats  # (n, 2)
    looks: Floats  # (n, 128)

    @property
    def pose(self) -> Pose:
        return Pose.of_matrix(self.calibration[:16].reshape(4, 4))


class Landmarks:
    """Keeps in a file what the camera showed when its calibration was new. It needs no depth."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def keep(self, view: View) -> None:
        self._save(_marks_of(view))

    def watch(self, view: View) -> None:
        """Raises `Fault` if the camera has moved. A view that has little in common with the last takes its place."""
        if not self._recognises(view, now := _marks_of(view)) and _spread(now.pixels, view) >= _WIDELY:
            self._save(now)

    def suffice(self, view: View) -> bool:
        """Whether a move from here would show. Raises `Fault` if there has been one, and keeps nothing."""
        return self._recognises(view, now := _marks_of(view)) or _spread(now.pixels, view) >= _WIDELY

    def _recognises(self, view: View, now: _Marks) -> bool:
        assert view.pose and view.intrinsics
        kept = self._kept()
        if not kept or not np.allclose(kept.calibration, now.calibration, rtol=0, atol=_NEAR):
            return False
        before, after = _matched(kept, now)
        # To the table, along the optical axis; and so the metres that a pixel covers there.
        scale = view.pose.translation[2] / abs(view.pose.rotation[2, 2]) / view.intrinsics.fx
        expected = view.to_pixels(replace(view, pose=kept.pose).to_plane(before))
        # If the picture is as it was, it is the calibration that has been bettered.
        shifts = scale * np.linalg.norm(after - np.array([expected, before]), axis=2).min(axis=0)
        still = shifts < _SLIP
        moved = np.flatnonzero(~still)
        if len(moved) >= _FEWEST:
            _, alike = cv2.findHomography(before[moved], after[moved], cv2.RANSAC, _ALIKE * _zoom(view))
            moved = moved[alike.ravel() > 0]
        if _spread(after[moved], view) > max(_WIDELY, 2 * _spread(after[still], view)):
            raise Fault(
                f"The camera has moved since its calibration: all that it shows has shifted by about "
                f"{np.median(shifts[moved]) * 1000:.0f} mm. Put it back, or run `i2a calibrate`. If it was the table "
                f"or its cover that moved, delete {self._path}."
            )
        return _spread(after[[*np.flatnonzero(still), *moved]], view) >= _WIDELY

    def _kept(self) -> _Marks | None:
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self._path) as file:
            return _Marks(file["calibration"], file["pixels"], file["looks"].astype(np.float32))
        return None

    def _save(self, marks: _Marks) -> None:
        """A full disk must not end a goal: the old landmarks stay, and the next look tries again."""
        draft = self._path.with_suffix(".new.npz")
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            np.savez(draft, calibration=marks.calibration, pixels=marks.pixels, looks=marks.looks.astype(np.uint8))
            draft.replace(self._path)


def _zoom(view: View) -> float:
    return max(1.0, view.rgb.shape[1] / _WIDTH)


def _marks_of(view: View) -> _Marks:
    assert view.pose and view.intrinsics
    grey, zoom = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY), _zoom(view)
    grey = cv2.resize(grey, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
    points, looks = cv2.SIFT.create(_MOST, contrastThreshold=_CONTRAST).detectAndCompute(grey, np.ones_like(grey))
    return _Marks(
        np.r_[view.pose.matrix.ravel(), astuple(view.intrinsics)],
        zoom * np.reshape([point.pt for point in points], (-1, 2)),
        np.asarray(looks) if points else np.empty((0, 128)),
    )


def _matched(kept: _Marks, now: _Marks) -> tuple[Floats, Floats]:
    """The pixels, then and now, of the landmarks that cannot be taken for another."""
    pairs = cv2.BFMatcher().knnMatch(kept.looks, now.looks, k=2) if min(len(kept.looks), len(now.looks)) > 1 else ()
    sure = [best for best, second in pairs if best.distance < _DISTINCT * second.distance]
    return kept.pixels[[one.queryIdx for one in sure]], now.pixels[[one.trainIdx for one in sure]]


def _spread(pixels: Floats, view: View) -> float:
    """The share of the picture that they span."""
    if len(pixels) < _FEWEST:
        return 0.0
    return cv2.contourArea(cv2.convexHull(pixels.astype(np.float32))) / (view.rgb.shape[0] * view.rgb.shape[1])
