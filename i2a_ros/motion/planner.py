"""What the skills ask of a motion planner. The built-in planner and MoveIt both fill it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.solids import EMPTY, Load, Solid

_ARCHES = (0.06, 0.15, 0.28)  # metres to rise by, tried in turn


class MotionPlanner(Protocol):
    """Plans from a given start and never moves the arm.

    Trajectories are in the profile's joint order, at the profile's full speed, and at rest at both
    ends; the arm's guards slow them down. A move that cannot be planned raises `Infeasible`.
    """

    @property
    def name(self) -> str:
        """What results call it: "builtin" or "moveit"."""

    def set_scene(self, obstacles: Sequence[Solid], load: Load = EMPTY) -> None:
        """Replace all that the next moves must avoid, the table and the profile's obstacles included.

        The skills leave out what a move is meant to touch. Links that never move may touch anything.
        """

    def free(self, start: Floats, goal: Floats) -> Trajectory:
        """Any clear way between two joint positions."""

    def straight(self, start: Floats, goal: Pose) -> Trajectory:
        """Move the tool's tip along a straight line. The goal is turned as the start is, unless either is eased."""


def arches(kinematics: Kinematics, start: Floats, goal: Floats) -> Iterator[Floats]:
    """Waypoints of the direct way with its middle lifted, ever higher. Most ways round lead over the top."""
    middle = np.linspace(start, goal, 6)[[1, 4]]
    for rise in _ARCHES:
        targets = kinematics.tips(middle)
        targets[:, 2, 3] += rise
        targets = np.array([kinematics.eased(Pose.of_matrix(target)).matrix for target in targets])
        if (lifted := kinematics.solve(targets, middle)) is not None:
            yield np.vstack([start, lifted, goal])
