"""What the skills ask of a motion planner. The built-in planner and MoveIt both fill it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from i2a_ros.core.geometry import Floats
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.kinematics import ToolPose
from i2a_ros.motion.solids import Solid


class MotionPlanner(Protocol):
    """Plans from a given start and never moves the arm.

    Trajectories are in the profile's joint order, at the profile's full speed, and at rest at both
    ends; the arm's guards slow them down. A move that cannot be planned raises `Infeasible`.
    """

    @property
    def name(self) -> str:
        """What results call it: "builtin" or "moveit"."""

    def set_scene(self, obstacles: Sequence[Solid], held: Sequence[Solid] = (), opening: float = 0.0) -> None:
        """Replace all that the next moves must avoid, the table and the profile's obstacles included.

        The skills leave out what a move is meant to touch. `held` moves with the tool, and is given
        as `solids.in_tool` gives it: half a turn about x from the tool link's frame. `opening` is
        the gap between the fingers, in metres. Links that never move may touch anything.
        """

    def free(self, start: Floats, goal: Floats) -> Trajectory:
        """Any clear way between two joint positions."""

    def straight(self, start: Floats, goal: ToolPose) -> Trajectory:
        """Move the tool's tip along a straight line. The goal's yaw is the start's."""
