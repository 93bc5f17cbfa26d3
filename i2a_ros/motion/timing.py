"""Turning a path into a smooth, timed trajectory, and changing a trajectory's pace or direction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline

from i2a_ros.core.geometry import Floats
from i2a_ros.core.skills import Trajectory

PEAK_SPEED = 1.875  # of a minimum-jerk move, over its mean speed
_SHORTEST = 0.1  # seconds
_POINTS_PER_LEG, _MOST_POINTS = 24, 60


def curve(waypoints: Floats) -> CubicSpline:
    """A smooth path through joint positions (n, joints), over the range 0 to 1."""
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(waypoints, axis=0), axis=1) + 1e-9)]
    return CubicSpline(along / along[-1], waypoints, bc_type="natural")


def timed(
    joints: tuple[str, ...], path: CubicSpline, speeds: Floats, acceleration: float, least: float = 0.0
) -> Trajectory:
    """The quickest minimum-jerk run along the path that keeps to the limits and takes `least` seconds or more."""
    t = np.linspace(0, 1, min(_POINTS_PER_LEG * (len(path.x) - 1), _MOST_POINTS) + 1)
    s = t**3 * (10 - 15 * t + 6 * t**2)
    rate, gain = (30 * t**2 * (1 - t) ** 2)[:, None], (60 * t * (1 - t) * (1 - 2 * t))[:, None]
    velocities, accelerations = path(s, 1) * rate, path(s, 2) * rate**2 + path(s, 1) * gain
    seconds = max(
        _SHORTEST, least, (np.abs(velocities) / speeds).max(), np.sqrt(np.abs(accelerations).max() / acceleration)
    )
    return Trajectory(joints, t * seconds, path(s), velocities / seconds)


def slowed(trajectory: Trajectory, factor: float) -> Trajectory:
    return replace(trajectory, times=trajectory.times * factor, velocities=trajectory.velocities / factor)


def backwards(trajectory: Trajectory) -> Trajectory:
    times = trajectory.times[-1] - trajectory.times[::-1]
    return Trajectory(trajectory.joints, times, trajectory.positions[::-1], -trajectory.velocities[::-1])


def joined(parts: Sequence[Trajectory]) -> Trajectory:
    """One after another; each must start where the last one ends."""
    whole = parts[0]
    for part in parts[1:]:
        whole = Trajectory(
            whole.joints,
            np.r_[whole.times, whole.times[-1] + part.times[1:]],
            np.vstack([whole.positions, part.positions[1:]]),
            np.vstack([whole.velocities, part.velocities[1:]]),
        )
    return whole
