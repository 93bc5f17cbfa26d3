"""The physics, paced by the wall clock and shared between threads."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Generic, TypeVar

import numpy as np

from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.plant import Plant
from i2a_ros.sim.servo import STEP

_MOST_BEHIND = 0.25  # seconds; on a machine that is slower still, simulated time stretches
_DOZE_SECONDS, _STIR = 0.5, 1e-4  # nothing has moved this many metres or radians for this long: stop stepping
_MOVING = 0.01  # radians a second

Paced = TypeVar("Paced", bound=Plant)


class RealTime(Generic[Paced]):
    """Steps while anything moves, and costs nothing while all lies still."""

    def __init__(self, physics: Paced, always: bool) -> None:
        self.last_motion = 0.0  # the simulated time at which the arm last moved
        self._physics, self._always, self._lock = physics, always, RLock()
        self._clock = self._zero = time.monotonic()
        self._stirred = physics.snapshot()

    @contextmanager
    def now(self, wake: bool = False) -> Iterator[Paced]:
        """The physics, brought up to the present, for this thread alone. A command must `wake` it."""
        with self._lock:
            self._catch_up()
            if wake:
                self._stirred = self._physics.snapshot()
            yield self._physics

    def seconds(self) -> float:
        """Simulated time since the start, which also passes while all lies still."""
        with self.now():
            return self._clock - self._zero

    def snapshot(self) -> Snapshot:
        with self.now() as physics:
            return physics.snapshot()

    def _catch_up(self) -> None:
        physics, now = self._physics, time.monotonic()
        if not (self._always or physics.moving or physics.time - self._stirred.time < _DOZE_SECONDS):
            self._clock = now
            return
        lost = max(0.0, now - _MOST_BEHIND - self._clock)
        self._clock, self._zero = self._clock + lost, self._zero + lost
        steps = int((now - self._clock) / STEP)
        self._clock += steps * STEP
        physics.step(steps)
        state = physics.snapshot()
        changes = np.r_[state.joints - self._stirred.joints, (state.poses - self._stirred.poses).ravel()]
        if np.abs(changes).max() > _STIR:
            self._stirred = state
        if np.abs(physics.joint_state()[1][: len(physics.positions())]).max() > _MOVING:
            self.last_motion = physics.time
