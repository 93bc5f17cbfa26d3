"""Holding a calibration against depth, by the two things whose place is known: the table and the arm's foot."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.description import description_of
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.profile import Profile
from i2a_ros.motion.kinematics import Kinematics

ASKEW = 0.025  # metres between a surface and where it should be, that no camera's noise explains
SAMPLES = 40  # along each side of the workspace
_STRAY, _BARE = 0.1, 0.02  # of the readings: the most that may be reflections; the least that show the table
_FOOT = 0.015  # metres round the first joint's origin: within any arm, and within the error of a good calibration


def table_samples(view: View, workspace: Workspace) -> tuple[Floats, Floats, Floats]:
    """Of the workspace's points that are in view: their pixels, their depths (0: none) and the table's there."""
    x, y = np.meshgrid(np.linspace(*workspace.x, SAMPLES), np.linspace(*workspace.y, SAMPLES))
    return _in_view(view, np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)]))


def require_table(view: View, workspace: Workspace) -> None:
    """Things may stand on the table, but none lies beneath it, and some of it shows."""
    pixels, readings, _ = table_samples(view, workspace)
    if (heard := readings > 0).sum() <= SAMPLES:
        return
    lowest, low = np.quantile(view.to_points(pixels[heard], readings[heard])[:, 2], [_BARE, _STRAY])
    if lowest > ASKEW or low < -ASKEW:
        where = f"{lowest * 1000:.0f} mm above" if lowest > ASKEW else f"{-low * 1000:.0f} mm below"
        raise Fault(
            f"The camera sees the table {where} z = 0. If it was moved, run `i2a calibrate`. If not, check that the "
            "URDF's root link is on the table top, and that the workspace lies wholly on the table."
        )


def require_foot(view: View, profile: Profile) -> None:
    """A level table looks the same under any focal length. But no camera sees through the arm's first joint."""
    kinematics, ticks = Kinematics(profile), np.linspace(-_FOOT, _FOOT, 5)
    foot = kinematics.links(kinematics.rest[None])[description_of(profile).joints[profile.joints[0]].child][0, :3, 3]
    points = foot + np.stack(np.meshgrid(ticks, ticks, [0.0]), axis=-1).reshape(-1, 3)
    _, readings, expected = _in_view(view, points)
    if len(readings) == len(points) and (readings > expected + ASKEW).all():
        raise Fault(
            "By its calibration the camera should see the arm's base, and it sees what lies behind. Check the focal "
            "length in its CameraInfo, and then run `i2a calibrate`."
        )


def _in_view(view: View, points: Floats) -> tuple[Floats, Floats, Floats]:
    assert view.pose
    expected = (points - view.pose.translation) @ view.pose.rotation[:, 2]
    points, expected = points[expected > 0], expected[expected > 0]
    pixels = view.to_pixels(points).round()
    inside = ((pixels >= 0) & (pixels < view.rgb.shape[1::-1])).all(axis=1)
    u, v = pixels[inside].astype(int).T
    return pixels[inside], np.zeros(len(u)) if view.depth is None else view.depth[v, u].astype(float), expected[inside]
