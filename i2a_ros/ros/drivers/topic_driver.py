"""An arm under joint_trajectory_controller, as a `Driver`.

The controller's topic gives no feedback, and a UR stretches moves by its speed slider, so the end of
a move is read from the joint states and never from the clock.
"""

from __future__ import annotations

import time
from dataclasses import replace
from threading import Event

import numpy as np
from trajectory_msgs.msg import JointTrajectory

from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.convert.trajectories import trajectory_to_ros
from i2a_ros.ros.drivers.joints import Joints, Sample
from i2a_ros.ros.drivers.tools import Tool
from i2a_ros.ros.link import Link

_START = 0.02  # radians from the first point; from further off, the controller would jump to it
_ARRIVED = 0.001  # radians: under a millimetre at the tool
_NEAR, _NEAR_SECONDS = 0.01, 0.3  # an arm that presses on something ends this close, and stays there this long
_BRAKING_SECONDS = 0.2
_SLOWEST = 0.02  # the least share of the planned speed that a pendant's slider is taken to allow
_PATH_STEP = 0.005  # seconds between the points at which the arm is looked for on its path


class TopicDriver:
    def __init__(self, link: Link, profile: Profile, tool: Tool, timeouts: Timeouts) -> None:
        self._link, self._profile, self._tool, self._timeouts = link, profile, tool, timeouts
        self._joints = Joints(link, profile.controller.joint_states, profile.joints, timeouts.joint_states)
        self._commands = link.node.create_publisher(JointTrajectory, profile.controller.topic, 1)

    def require(self) -> None:
        """Raise `Fault` unless the controller listens, the joints report and the tool can be reached."""
        if not self._link.wait(self._commands.get_subscription_count, self._timeouts.joint_states):
            raise Fault(f"No controller listens on {self._commands.topic_name}. Start the arm's driver.")
        self._tool.require()
        self._joints.fresh()

    def positions(self) -> Floats:
        return self._joints.fresh().positions

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        self.require()
        sample = self._joints.next()
        if np.abs(sample.positions - trajectory.positions[0]).max() > _START:
            raise Fault("The arm is not where its move was planned from. Is something else moving it?")
        if cancel.is_set():
            raise Cancelled("The arm was stopped on request.")
        # The controller silently drops a trajectory that ends with any speed at all.
        ending = np.vstack([trajectory.velocities[:-1], np.zeros(len(trajectory.joints))])
        self._commands.publish(trajectory_to_ros(replace(trajectory, velocities=ending)))
        began, moved, duration = time.monotonic(), sample, float(trajectory.times[-1])
        try:
            while not cancel.is_set():
                sample = self._joints.next(cancel.is_set)
                if np.abs(sample.positions - moved.positions).max() > _ARRIVED:
                    moved = sample
                elapsed, resting = sample.arrived - began, sample.arrived - moved.arrived
                error = np.abs(sample.positions - trajectory.positions[-1]).max()
                if elapsed >= duration and sample.still and error < (_NEAR if resting > _NEAR_SECONDS else _ARRIVED):
                    return elapsed
                if error >= _NEAR and resting > self._timeouts.stall:
                    raise Fault(
                        "The arm stopped short of its goal, as in a protective stop. "
                        "Clear what is in its way, and check that its controller is running."
                    )
                if elapsed > duration / _SLOWEST + self._timeouts.stall:
                    raise Fault(f"The arm did not finish a move of {duration:.1f} s in {elapsed:.0f} s.")
        except BaseException:
            self._brake(trajectory, began, sample)
            raise
        self._brake(trajectory, began, sample)
        self._come_to_rest()
        raise Cancelled("The arm was stopped on request.")

    def grip(self) -> float:
        return self._operate(None)

    def release(self, opening: float = 0.0) -> float:
        return self._operate(opening)

    def holding(self) -> bool | None:
        return self._tool.holding()

    def _operate(self, opening: float | None) -> float:
        began = time.monotonic()
        self._tool.command(opening)
        time.sleep(self._profile.tool.seconds)
        return time.monotonic() - began

    def _brake(self, trajectory: Trajectory, began: float, last: Sample) -> None:
        """Replace the trajectory with one point a little further along it. An empty one would be ignored."""
        times = np.arange(0, min(last.arrived - began, trajectory.times[-1]) + 2 * _PATH_STEP, _PATH_STEP)
        path = _along(trajectory, times if len(times) else np.zeros(1))
        reached = _PATH_STEP * np.argmin(np.linalg.norm(path - last.positions, axis=1))
        # If the joint states have stopped, the arm has not: going to the last known place would pull it back.
        pace = min(1.0, reached / max(last.arrived - began, _PATH_STEP))
        ahead = reached + pace * (time.monotonic() - last.arrived + _BRAKING_SECONDS / 2)
        if last.still and time.monotonic() - last.arrived < _BRAKING_SECONDS:
            halt = last.positions[None]  # and never on into what may have stopped it
        else:
            halt = _along(trajectory, np.array([ahead]))
        stop = Trajectory(trajectory.joints, np.array([_BRAKING_SECONDS]), halt, np.zeros_like(halt))
        self._commands.publish(trajectory_to_ros(stop))

    def _come_to_rest(self) -> None:
        began = time.monotonic()
        while not ((sample := self._joints.next()).still and sample.arrived - began > _BRAKING_SECONDS):
            if sample.arrived - began > self._timeouts.stall:
                raise Fault("The arm was told to stop and is STILL MOVING. Use the emergency stop.")


def _along(trajectory: Trajectory, times: Floats) -> Floats:
    return np.column_stack([np.interp(times, trajectory.times, joint) for joint in trajectory.positions.T])
