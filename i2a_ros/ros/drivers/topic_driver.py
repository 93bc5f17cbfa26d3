"""An arm under joint_trajectory_controller, as a `Driver`.

The controller's topic gives no feedback, so the end of a move is read from the joint states.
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
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.ros.convert.trajectories import trajectory_to_ros
from i2a_ros.ros.drivers.joints import Joints
from i2a_ros.ros.drivers.progress import BRAKING_SECONDS, Progress
from i2a_ros.ros.drivers.tools import Tool
from i2a_ros.ros.link import Link

STOPPED_ON_REQUEST = "The arm was stopped on request."
_JOGGED = 1.0  # radians from where a move left the arm; no braking goes this far


class TopicDriver:
    def __init__(self, link: Link, profile: Profile, tool: Tool, timeouts: Timeouts) -> None:
        self._link, self._profile, self._tool, self._timeouts = link, profile, tool, timeouts
        self._guards = Guards(profile, Kinematics(profile), 1.0)
        self._joints = Joints(link, profile, timeouts.joint_states)
        self._commands = link.node.create_publisher(JointTrajectory, profile.controller.topic, 1)
        self._progress: Progress | None = None  # of the last move

    def __str__(self) -> str:
        return f"the JointTrajectory topic {self._commands.topic_name}"

    def require(self) -> None:
        """Raise `Fault` unless the controller listens, the joints report and the tool can be reached."""
        self._require_controller()
        self._tool.require()
        self._joints.fresh()
        self._joints.require_first_hand()

    def positions(self) -> Floats:
        positions = self._joints.fresh().positions
        if not self._progress or np.abs(positions - self._progress.last.positions).max() > _JOGGED:
            self._joints.turns.require_unwound(positions)  # what a move of ours has wound, the next may unwind
        return positions

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        self.require()
        sample = self._joints.next()
        self._guards.check_start(trajectory, sample.positions)
        if cancel.is_set():
            raise Cancelled(STOPPED_ON_REQUEST)
        # The controller drops a trajectory that ends with any speed at all.
        ending = np.vstack([trajectory.velocities[:-1], np.zeros(len(trajectory.joints))])
        trajectory = replace(trajectory, velocities=ending)
        self._progress = Progress(trajectory, sample, self._timeouts.stall)
        self._drive(trajectory, self._progress, cancel)
        return time.monotonic() - sample.arrived

    def grip(self) -> float:
        return self._operate(None)

    def release(self, opening: float = 0.0) -> float:
        return self._operate(opening)

    def holding(self) -> bool | None:
        return self._tool.holding()

    def _require_controller(self) -> None:
        if not self._link.wait(self._commands.get_subscription_count, self._timeouts.joint_states):
            raise Fault(f"No controller listens on {self._commands.topic_name}. Start the arm's driver.")

    def _drive(self, trajectory: Trajectory, progress: Progress, cancel: Event) -> None:
        self._commands.publish(self._message(trajectory))
        try:
            while not cancel.is_set():
                progress.see(self._joints.next(cancel.is_set))
                if progress.arrived(self._guards.at_end):
                    return
                progress.require()
        except BaseException:
            self._halt(progress)
            raise
        self._halt(progress)
        self._come_to_rest(progress)
        raise Cancelled(STOPPED_ON_REQUEST)

    def _message(self, trajectory: Trajectory) -> JointTrajectory:
        return trajectory_to_ros(replace(trajectory, positions=self._joints.turns.to_driver(trajectory.positions)))

    def _halt(self, progress: Progress, blocked: bool = False) -> None:
        self._commands.publish(self._message(progress.halt(time.monotonic(), blocked)))

    def _come_to_rest(self, progress: Progress) -> None:
        began = time.monotonic()
        while not (progress.last.still and progress.last.arrived - began > BRAKING_SECONDS):
            if progress.last.arrived - began > self._timeouts.stall:
                raise Fault("The arm was told to stop and is STILL MOVING. Use the emergency stop.")
            progress.see(self._joints.next())

    def _operate(self, opening: float | None) -> float:
        """The tool's seconds pass on the driver's clock, which in a simulator may be slow."""
        began = time.monotonic()
        self._tool.command(opening)
        commanded = self._joints.fresh().stamp
        while abs(self._joints.next().stamp - commanded) < self._profile.tool.seconds:
            pass
        return time.monotonic() - began
