"""How far a controller has got with a trajectory, on its own clock. Nothing here reads a clock or imports ROS.

A pendant's speed slider, or a slow simulator, stretches the controller's time by an unknown and changing
factor. Its set points, where it reports them, show that its clock runs. Else the clock is read off the arm's
place on the path.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.skills import Trajectory

BRAKING_SECONDS = 0.2
_SLOWEST = 0.018  # of the planned pace: a little under the 2% at which a UR's slider ends
_STIRRED = 0.001  # radians that are no noise: under a millimetre at the tool
_SETTLED = 0.3  # seconds at rest, after which an arm that sags or presses on something will come no nearer
_RECENT = 0.25  # seconds over which the present pace is measured
_POINTS = 2000  # at which the arm is looked for on its path
_OFF_PATH = 0.05  # radians along the path that the arm may seem to have gone without moving
_IN_THE_WAY = "Clear what is in its way, and check that its controller is running."


@dataclass(frozen=True, eq=False)
class Sample:
    positions: Floats
    still: bool
    arrived: float  # seconds on the monotonic clock, as are all moments here
    stamp: float = 0.0  # seconds on the driver's clock


class Progress:
    def __init__(self, trajectory: Trajectory, first: Sample, stall: float) -> None:
        self._joints, self._stall, self._began = trajectory.joints, stall, first.arrived
        self._times = np.linspace(0, trajectory.times[-1], _POINTS)
        self._path = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)(self._times)
        self._along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(self._path, axis=0), axis=1))]
        self.last = self._stirred = first
        self._index = 0  # of the point at which the arm last stirred
        self._readings = deque([(first.arrived, 0.0)])  # moments, with the controller's clock at each
        self._setpoint: tuple[Floats, float] | None = None  # the controller's, and when it last changed

    def see(self, sample: Sample) -> None:
        self.last, step = sample, sample.positions - self._stirred.positions
        if np.abs(step).max() <= _STIRRED:
            return
        # Only the stretch just ahead is searched, since a path may come back on itself.
        end = self._along.searchsorted(self._along[self._index] + 2 * np.linalg.norm(step) + _OFF_PATH) + 1
        self._index += int(np.linalg.norm(self._path[self._index : end] - sample.positions, axis=1).argmin())
        self._stirred = sample
        self._readings.append((sample.arrived, self._clock))
        while self._readings[1][0] < sample.arrived - _RECENT:
            self._readings.popleft()

    def hear(self, setpoint: Floats, now: float) -> None:
        """Where the controller says that the arm should be."""
        if self._setpoint is None or not np.array_equal(setpoint, self._setpoint[0]):
            self._setpoint = (setpoint, now)

    def arrived(self, near_enough: Callable[[Floats, Floats], bool]) -> bool:
        """For a controller that does not say when it is done."""
        last, duration = self.last, self._times[-1]
        if not last.still or last.arrived - self._began < duration:
            return False
        if np.abs(last.positions - self._path[-1]).max() < _STIRRED:
            return True
        pace = self._clock / (self._stirred.arrived - self._began) if self._index else 1.0
        due = min(self._stirred.arrived + (duration - self._clock) / pace + _SETTLED, self._deadline())
        return last.arrived >= due and near_enough(last.positions, self._path[-1])

    def require(self) -> None:
        """Raise `Fault` if not even the slowest clock explains how little has happened."""
        elapsed, duration = self.last.arrived - self._began, self._times[-1]
        if self.last.arrived > self._deadline():
            raise Fault(f"The arm stopped short of its goal, as in a protective stop. {_IN_THE_WAY}")
        if elapsed > duration / _SLOWEST + self._stall:
            raise Fault(f"The arm did not finish a move of {duration:.1f} s in {elapsed:.0f} s. {_IN_THE_WAY}")

    def halt(self, now: float, blocked: bool = False) -> Trajectory:
        """What stops the arm in `BRAKING_SECONDS`: one point a little further on its path. An empty one is ignored.

        An arm that stands, or is `blocked`, is held where it is, and never sent on into what stopped it.
        """
        (since, clock), silence = self._readings[0], now - self.last.arrived
        pace = (self._clock - clock) / (self._stirred.arrived - since) if self._stirred.arrived > since else 1.0
        pace = float(np.clip(pace, _SLOWEST, 1.0))
        if blocked or (self.last.still and silence < BRAKING_SECONDS):
            point = self.last.positions
        else:  # if the joint states have stopped, the arm has not: its last known place would pull it back
            ahead = self._clock + pace * (now - self._stirred.arrived + BRAKING_SECONDS / 2)
            point = np.array([np.interp(ahead, self._times, joint) for joint in self._path.T])
        return Trajectory(self._joints, np.array([BRAKING_SECONDS * pace]), point[None], np.zeros((1, len(point))))

    @property
    def _clock(self) -> float:
        return float(self._times[self._index])

    def _deadline(self) -> float:
        if self._setpoint:
            return max(self._setpoint[1], self._stirred.arrived) + self._stall
        # A move begins and ends so gently that, at the slowest pace, nothing is to be seen for a long time.
        visible = np.abs(self._path[self._index :] - self._path[self._index]).max(axis=1) > 2 * _STIRRED
        unseen = self._times[self._index + visible.argmax() if visible.any() else -1] - self._clock
        return float(self._stirred.arrived + unseen / _SLOWEST + self._stall)
