"""An arm's joint states, read on demand."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import Profile
from i2a_ros.ros.drivers.progress import Sample
from i2a_ros.ros.drivers.turns import Turns
from i2a_ros.ros.link import Link

REPUBLISHER = "joint_state_publisher"
_QUEUE = 4  # a gripper's driver may share the topic, and must not crowd the arm's messages out
_STILL = 0.01  # radians a second


class Joints:
    def __init__(self, link: Link, profile: Profile, seconds: float) -> None:
        self._link, self._names, self._seconds = link, profile.joints, seconds
        self.turns = Turns(profile)
        self._latest: Sample | None = None
        self._stamp = 0.0
        qos, topic = (
            QoSProfile(depth=_QUEUE, reliability=ReliabilityPolicy.BEST_EFFORT),
            profile.controller.joint_states,
        )
        self._topic = link.node.create_subscription(JointState, topic, self._hear, qos).topic_name

    def require_first_hand(self) -> None:
        """Raise `Fault` if the states come from a node that goes on stamping the last, or zeros, as new."""
        publishers = self._link.node.get_publishers_info_by_topic(self._topic)
        if any(publisher.node_name == REPUBLISHER for publisher in publishers):
            raise Fault(
                f"{self._topic} comes from {REPUBLISHER}, which repeats old values when the arm falls silent. Set "
                "controller.joint_states in the profile to the arm's own topic: under franka_ros2, franka/joint_states."
            )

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
        positions = self.turns.from_driver(positions)
        if len(state.velocity) == len(state.name) and np.isfinite(np.asarray(state.velocity)[order]).all():
            speeds = np.asarray(state.velocity)[order]
        else:
            speeds = (positions - (self._latest.positions if self._latest else positions)) / (stamp - self._stamp)
        self._latest = Sample(positions, bool(np.abs(speeds).max() < _STILL), time.monotonic(), stamp)
        self._stamp = stamp
