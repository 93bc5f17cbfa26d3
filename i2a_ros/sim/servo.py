"""The set points that a joint trajectory controller gives its motors."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.skills import Trajectory

STEP = 1 / 240  # seconds of one physics step
_BRAKING = 0.15  # seconds from any speed to rest
_SETTLING = 0.025  # seconds that the last point is held before the trajectory counts as done
_SAG = 0.012  # radians at the shoulder: about what half a kilogram does to a Franka
_START_TOLERANCE = 0.05  # radians between the arm and a first point at time 0


class Servo:
    """`position` and `velocity` go to the motors. They are those of `setpoint`, unless the arm sags or is blocked."""

    def __init__(self, position: Floats) -> None:
        self.pace = 1.0  # of the controller's clock, as a pendant's speed slider sets it
        self._sag, self._blocked = np.zeros_like(position), False
        self.hold(position)

    def hold(self, position: Floats) -> None:
        """Give up the trajectory, and stay here."""
        self.position = self.setpoint = self._ahead = position
        self.velocity, self.active = np.zeros_like(position), False
        self._times, self._positions = np.zeros(1), position[None]
        self._velocities: Floats | None = None
        self._clock, self._rate, self._braking = 0.0, 1.0, False

    def stop(self) -> None:
        """Stop dead."""
        self.hold(self.position - self._sag)
        self.active = True

    def hinder(self, sagging: bool, blocked: bool) -> None:
        """As a torque controller lets it, the arm hangs off its set point, or stands while that goes on."""
        self._sag = _SAG * sagging * np.eye(len(self.position))[1]
        self._blocked, self.active = blocked, True

    def start(self, trajectory: Trajectory, joints: tuple[str, ...]) -> None:
        """`follow`, for an arm with these joints."""
        if sorted(trajectory.joints) != sorted(joints):
            raise Fault(f"The trajectory's joints are not the arm's, which are {', '.join(joints)}.")
        self.follow(trajectory, [trajectory.joints.index(name) for name in joints])

    def follow(self, trajectory: Trajectory, order: list[int]) -> None:
        """`order` gives, for each of the arm's joints, its column in the trajectory."""
        times, positions = np.asarray(trajectory.times, dtype=float), trajectory.positions
        if not len(times) or positions.shape != (len(times), len(order)):
            raise Fault("The trajectory needs a position for every joint at every point.")
        if not np.isfinite([*times, *positions.flat, *trajectory.velocities.flat]).all():
            raise Fault("The trajectory holds numbers that are not finite.")
        if times[0] < 0 or (np.diff(times) <= 0).any():
            raise Fault("The trajectory's times do not increase.")
        positions = positions[:, order]
        velocities = trajectory.velocities[:, order] if trajectory.velocities.shape == positions.shape else None
        if times[0] > 0:
            times, positions = np.r_[0, times], np.vstack([self.position - self._sag, positions])
            velocities = None if velocities is None else np.vstack([self.velocity, velocities])
        elif np.abs(positions[0] - self.position).max() > _START_TOLERANCE:
            raise Fault("The trajectory does not start where the arm is.")
        self._times, self._positions, self._velocities = times, positions, velocities
        self._clock, self._rate, self._braking, self.active = 0.0, 1.0, False, True

    def brake(self) -> None:
        self._braking = True

    def advance(self) -> None:
        """Move the set points on by one step."""
        if self._braking:
            self._rate = max(0.0, self._rate - STEP / _BRAKING)
        # The motors aim at `position` now and add `velocity` for the step, so the latter looks one step ahead.
        self.setpoint = self._at(self._clock) if self._clock == 0 else self._ahead
        self._clock += STEP * self._rate * self.pace
        self._ahead = self._at(self._clock)
        if self._blocked:
            self.velocity = np.zeros_like(self.velocity)
        else:
            self.position, self.velocity = self.setpoint + self._sag, (self._ahead - self.setpoint) / STEP
        self.active = self._rate > 0 and self._clock < self._times[-1] + _SETTLING * self.pace

    def _at(self, time: float) -> Floats:
        if time >= self._times[-1]:
            return self._positions[-1]
        index = int(self._times.searchsorted(time, side="right")) - 1
        span = float(self._times[index + 1] - self._times[index])
        s = (time - float(self._times[index])) / span
        if self._velocities is None:
            return np.dot((1 - s, s), self._positions[index : index + 2])
        ease = s * s * (3 - 2 * s)
        slopes = (span * s * (1 - s) ** 2, span * s * s * (s - 1))
        return np.dot((1 - ease, ease), self._positions[index : index + 2]) + np.dot(
            slopes, self._velocities[index : index + 2]
        )
