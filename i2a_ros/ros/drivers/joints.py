"""An arm's joint states, read on demand."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState

from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.ros.link import Link

_QUEUE = 4  # a gripper's driver may share the topic, and must not crowd the arm's messages out
_STILL = 0.01  # radians a second


@dataclass(frozen=True, eq=False)
class Sample:
    positions: Floats
    still: bool
    arrived: float  # on the monotonic clock


class Joints:
    def __init__(self, link: Link, topic: str, names: Sequence[str], seconds: float) -> None:
        self._link, self._names, self._seconds = link, names, seconds
        self._latest: Sample | None = None
        self._stamp = 0.0
        qos = QoSProfile(depth=_QUEUE, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._topic = link.node.create_subscription(JointState, topic, self._hear, qos).topic_name

    def fresh(self) -> Sample:
        """A state that arrived after this call began."""
        self._link.drain(_QUEUE + 1)
        return self.next()

    def next(self, interrupted: Callable[[], bool] = lambda: False) -> Sample:
        """The state after the last one; or, if the wait is interrupted, that one again."""
        before = self._latest
        if not self._link.wait(lambda: self._latest is not before or interrupted(), self._seconds) or not self._latest:
            raise Fault(
                f"No new state of the joints {self._names[0]} to {self._names[-1]} came on {self._topic} "
                f"for {self._seconds:g} s. Check the arm's driver, and the names in the robot's profile."
            )
        return self._latest

    def _hear(self, state: JointState) -> None:
        stamp = state.header.stamp.sec + state.header.stamp.nanosec * 1e-9
        if stamp == self._stamp or len(state.position) != len(state.name) or not set(self._names) <= set(state.name):
            return
        order = [state.name.index(name) for name in self._names]
        positions = np.asarray(state.position)[order]
        if not np.isfinite(positions).all():
            return
        if len(state.velocity) == len(state.name) and np.isfinite(np.asarray(state.velocity)[order]).all():
            speeds = np.asarray(state.velocity)[order]
        else:
            speeds = (positions - (self._latest.positions if self._latest else positions)) / (stamp - self._stamp)
        self._latest, self._stamp = Sample(positions, bool(np.abs(speeds).max() < _STILL), time.monotonic()), stamp
