"""Limits that hold whatever a program or a planner asks for."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

import numpy as np

from i2a_ros.core.errors import Fault, Infeasible
from i2a_ros.core.geometry import Floats, Vec2, Vec3, planar_distance
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import PickPlace, Skill, Trajectory
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.timing import slowed

_EDGE = 0.005  # metres past the workspace's edge that are put down to measurement
_PLACE_RADIUS = 0.12  # metres round a named place in which things may be set down
_SWING = 0.2  # metres that the tool may swing out past the workspace, the places and the rest pose
_SUNK = 0.01  # metres that a target's underside may lie below the table before it counts as a mistake
_PLAN_ANGLE, _PLAN_DISTANCE = 0.02, 0.003  # radians, and metres at the tool, by which a plan may miss its ends
_END_PATIENCE = 0.5  # seconds for the joint states to catch up with the controller's word
_FAR_DEGREES = 20  # from its rest angle, for a joint to be worth naming
_ROUNDING = 1e-4  # metres


def tool_bounds(profile: Profile, kinematics: Kinematics) -> tuple[Floats, Floats]:
    """The lowest and the highest corner of the box that the tool's tip never leaves."""
    corners = zip(profile.workspace.x, profile.workspace.y, strict=True)
    points = np.array([*corners, kinematics.home.position[:2], *(place[:2] for place in profile.places.values())])
    return np.r_[points.min(axis=0) - _SWING, profile.lowest_height], np.r_[points.max(axis=0) + _SWING, math.inf]


class Guards:
    def __init__(self, profile: Profile, kinematics: Kinematics, speed_scale: float) -> None:
        self._profile, self._kinematics, self._speed_scale = profile, kinematics, speed_scale
        self._bounds = tool_bounds(profile, kinematics)

    def admit_skill(self, skill: Skill) -> None:
        """Raises `Infeasible` for a skill that starts or ends where the arm may not work."""
        source, workspace = skill.source, self._profile.workspace
        lifted = isinstance(skill, PickPlace)
        turn = skill.turn if isinstance(skill, PickPlace) else 0.0
        if not np.isfinite([*skill.to, turn, *source.center, *source.grasp, source.height]).all():
            raise Infeasible("Its position or its target is not a finite number.")
        if source.picture or not source.metric:
            raise Infeasible("It is in a picture, not on the table.")
        for what, point in (("It lies", source.center), ("The target is", skill.to)):
            if not workspace.contains(point, -_EDGE) and not (lifted and self._at_a_place(point)):
                raise Infeasible(f"{what} at ({point[0]:.3f}, {point[1]:.3f}), outside the workspace: {workspace}.")
        if skill.outcome.bottom < min(0.0, source.bottom, *(z for _, _, z in self._profile.places.values())) - _SUNK:
            raise Infeasible("The target is below the table.")

    def admit(self, trajectory: Trajectory, start: Floats, arrived: Callable[[Floats], bool]) -> Trajectory:
        """A planner's trajectory, slowed to the speed scale. Raises `Infeasible` if it breaks a limit."""
        times, positions, kinematics = trajectory.times, trajectory.positions, self._kinematics
        if trajectory.joints != self._profile.joints or not np.isfinite([positions, trajectory.velocities]).all():
            raise Infeasible("The planner's trajectory does not give a position for each of the arm's joints.")
        if len(times) < 2 or not (np.diff(times) > 0).all():
            raise Infeasible("The planner's trajectory is not timed.")
        if np.abs(positions[0] - start).max() > _PLAN_ANGLE or not arrived(positions[-1]):
            raise Infeasible("The planner's trajectory does not lead from the arm's pose to the goal.")
        for name, low, high, column in zip(
            trajectory.joints, kinematics.lower, kinematics.upper, positions.T, strict=True
        ):
            if column.min() < low or column.max() > high:
                raise Infeasible(f"The move would take {name} past its limit.")
        # An arm that somebody left outside the bounds may come back in, but go no further out.
        tips = kinematics.tips(np.vstack([positions, (positions[1:] + positions[:-1]) / 2]))[:, :3, 3]
        low, high = np.minimum(self._bounds[0], tips[0]) - _ROUNDING, np.maximum(self._bounds[1], tips[0]) + _ROUNDING
        if tips[:, 2].min() < low[2]:
            raise Infeasible(f"The tool would go below its lowest height, {self._profile.lowest_height:g} m.")
        if (tips < low).any() or (tips > high).any():
            raise Infeasible("The tool would swing out of the cell.")
        speeds = np.vstack([np.diff(positions, axis=0) / np.diff(times)[:, None], trajectory.velocities])
        return slowed(trajectory, max(1.0, (np.abs(speeds) / kinematics.speeds).max()) / self._speed_scale)

    def same_pose(self, positions: Floats, goal: Floats) -> bool:
        """Whether a plan ends at its goal."""
        return self._within(positions, goal, _PLAN_ANGLE, _PLAN_DISTANCE)

    def at_end(self, positions: Floats, goal: Floats) -> bool:
        """Whether the arm is as near its goal as its controller brings it."""
        controller = self._profile.controller
        return self._within(positions, goal, controller.joint_tolerance, controller.end_tolerance)

    def way_to_rest(self, positions: Floats) -> str:
        """Advice for an arm that no plan brings to its rest pose, as when its elbow or wrist is mirrored."""
        angles = zip(self._profile.joints, np.degrees(positions), np.degrees(self._kinematics.rest), strict=True)
        turns = [f"{name} from {at:.0f} to {rest:.0f}" for name, at, rest in angles if abs(at - rest) > _FAR_DEGREES]
        return f"Jog it nearer by hand{', in degrees: ' if turns else ''}{', '.join(turns)}."

    def check_start(self, trajectory: Trajectory, positions: Floats) -> None:
        gaps = np.abs(positions - trajectory.positions[0])
        if not gaps.max() <= self._profile.controller.joint_tolerance:
            raise Fault(
                f"The arm is not where its move begins: {trajectory.joints[gaps.argmax()]} is "
                f"{math.degrees(gaps.max()):.1f} degrees off. Is something else moving it?"
            )

    def check_end(self, trajectory: Trajectory, positions: Callable[[], Floats], short: float = 0.0) -> None:
        """The tip may have stopped up to `short` metres from the end."""
        goal, deadline = trajectory.positions[-1], time.monotonic() + _END_PATIENCE
        while not self.at_end(reached := positions(), goal):
            if time.monotonic() > deadline:
                gap = math.dist(self._kinematics.tool_pose(reached).position, self._kinematics.tool_pose(goal).position)
                if gap < short:
                    return
                raise Fault(f"The arm stopped {gap * 1000:.0f} mm from the end of its move. Is something in its way?")
            time.sleep(0.02)

    def _within(self, positions: Floats, goal: Floats, angle: float, distance: float) -> bool:
        tips = self._kinematics.tips(np.array([positions, goal]))[:, :3, 3]
        return bool(np.abs(positions - goal).max() <= angle and math.dist(*tips) <= distance)

    def _at_a_place(self, point: Vec2 | Vec3) -> bool:
        return any(planar_distance(point, place) <= _PLACE_RADIUS for place in self._profile.places.values())
