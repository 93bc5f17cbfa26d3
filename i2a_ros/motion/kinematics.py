"""Forward and inverse kinematics of the profile's URDF, for many configurations at once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from i2a_ros.core.description import Joint, description_of
from i2a_ros.core.errors import BadInput, Infeasible
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.core.linkage import Linkage, linkage_of
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile

_TOLERANCE = 1e-5  # metres and radians between the asked and the reached pose
_ITERATIONS = 40
_LARGEST_STEP = 0.4  # radians in one iteration; more would hop to another elbow or wrist branch
_DAMPING = 1e-5
_LIMIT_MARGIN = 0.02  # radians kept from each joint limit
_UPRIGHT = 0.02  # radians of tilt up to which the tool counts as pointing down
_LINE_STEP = 0.005  # metres between the poses of a straight line
_JUMP = 0.15  # radians between two of those poses that betray a singularity
# Five joints cannot turn the tool every way. They put its tip in place, and turn it as nearly as they can.
_TURN_WEIGHT = 0.01  # metres that a radian counts for
_NEAR_ENOUGH = 1e-4  # metres
_LEANS = np.radians([10, 20, 30, 40])  # away from the base, where the wrist cannot keep the tool upright


class Kinematics:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._description = profile, description_of(profile)
        self._chain = self._description.chain(profile.tool.link)
        self._driven = [self._description.joints[name] for name in profile.joints]
        self._terms = [_terms(joint) for joint in self._driven]
        self.five_axes = len(self._driven) < 6
        self.lower, self.upper, speeds = np.array([joint.limits for joint in self._driven]).T
        self.speeds = np.minimum(speeds, profile.joint_speed)
        self.rest = np.array(profile.rest)
        if (self.rest < self.lower).any() or (self.rest > self.upper).any():
            raise BadInput(f"The rest pose of the profile {profile.name!r} is past a joint limit of its URDF.")
        self.home = self.tool_pose(self.rest)
        self._axis = self._frames(self._chain, self.rest[None], {})[self._driven[0].child][0, :2, 3]  # of the base
        # Which way the first and the last joint turn the tool, seen from above.
        self._turns = np.sign(self._jacobian(self.rest[None])[1][0, 5, [0, -1]])

    @cached_property
    def linkage(self) -> Linkage:
        return linkage_of(self._profile)

    def links(self, positions: Floats, opening: float = 0.0) -> dict[str, Floats]:
        """Each link's transforms (n, 4, 4) for joint positions (n, joints)."""
        fingers = dict(zip(self.linkage.joints, self.linkage.positions(opening), strict=True))
        return self._frames(self._description.joints.values(), positions, fingers)

    def tips(self, positions: Floats) -> Floats:
        """The tool's transforms (n, 4, 4)."""
        return self._frames(self._chain, positions, {})[self._profile.tool.link]

    def tool_pose(self, positions: Floats) -> Pose:
        return Pose.of_matrix(self.tips(np.asarray(positions)[None])[0])

    def points_down(self, positions: Floats) -> bool:
        return self.tool_pose(positions).tilt > math.pi - _UPRIGHT

    def easy_yaw(self, position: Vec3, wrist: float | None = None) -> float:
        """The tool's yaw over a point when the wrist is at this angle, or else turned as it is at rest."""
        twist = 0.0 if wrist is None else float(self._turns[1] * (wrist - self.rest[-1]))
        return self.home.yaw + self._swing(position) + twist

    def reach(self, pose: Pose, wrist: float | None = None) -> Floats:
        """Joint positions for a pose, in the posture of the rest pose.

        Of the wrist's angles that are whole turns apart, it takes the one nearest to `wrist`.
        """
        positions = self._converge(pose.matrix[None], self._seed(pose), free_wrist=True)
        if positions is not None:
            angles = positions[0, -1] + math.tau * np.arange(-2, 3)
            angles = angles[(angles > self.lower[-1] + _LIMIT_MARGIN) & (angles < self.upper[-1] - _LIMIT_MARGIN)]
            if not len(angles):
                raise Infeasible(f"The wrist cannot turn that far at {pose}.")
            positions[0, -1] = angles[np.abs(angles - (self.rest[-1] if wrist is None else wrist)).argmin()]
            return positions[0]
        if self.five_axes and pose.tilt < math.pi - _UPRIGHT:
            raise Infeasible(f"The arm's five joints cannot lean the tool that way at {pose}.")
        raise Infeasible(f"The point {pose} is out of the arm's reach.")

    def eased(self, pose: Pose) -> Pose:
        """A pose in mid-air, leant outwards if five joints reach it no other way. Their wrist soon meets its limit."""
        if self.five_axes:
            x, y = pose.translation[:2] - self._axis
            across = np.array([y, -x, 0]) / (math.hypot(x, y) or 1.0)
            for lean in (0.0, *_LEANS):
                leant = Pose(Rotation.from_rotvec(lean * across).as_matrix() @ pose.rotation, pose.translation)
                found = self._converge(leant.matrix[None], self._seed(pose), True, _UPRIGHT + lean / 4)
                if found is not None:
                    return self.tool_pose(found[0]).at(pose.position) if lean else pose
        return pose

    def line(self, start: Floats, goal: Pose) -> Floats:
        """Closely spaced joint positions (n, joints) that take the tip straight to a pose."""
        origin = self.tips(start[None])[0]
        count = math.ceil(math.dist(origin[:3, 3], goal.position) / _LINE_STEP) + 2
        targets = np.tile(goal.matrix, (count, 1, 1))
        targets[:, :3, 3] = np.linspace(origin[:3, 3], goal.position, count)
        if self.five_axes:  # one end may be eased
            turning = Slerp([0, 1], Rotation.from_matrix([origin[:3, :3], goal.rotation]))
            targets[:, :3, :3] = turning(np.linspace(0, 1, count)).as_matrix()
        end = self.solve(targets[-1:], start[None])
        path = None if end is None else self.solve(targets, np.linspace(start, end[0], count))
        if path is None or np.abs(np.diff(path, axis=0, prepend=start[None])).max() > _JUMP:
            raise Infeasible(f"The straight line to {goal} leaves the arm's reach.")
        path[0] = start
        return path

    def solve(self, targets: Floats, seeds: Floats) -> Floats | None:
        """The joint positions (n, joints) near each seed that put the tool at transforms (n, 4, 4), if all exist."""
        return self._converge(targets, seeds, free_wrist=False)

    def _seed(self, pose: Pose) -> Floats:
        seed = self.rest.copy()
        seed[0] += self._turns[0] * self._swing(pose.position)
        seed[-1] += self._turns[1] * math.remainder(pose.yaw - self.easy_yaw(pose.position), math.tau)
        return seed[None]

    def _converge(self, targets: Floats, seeds: Floats, free_wrist: bool, askew: float = _UPRIGHT) -> Floats | None:
        """Damped least squares. A result has been checked by forward kinematics. Five joints may end `askew`."""
        lower, upper = self.lower + _LIMIT_MARGIN, self.upper - _LIMIT_MARGIN
        if free_wrist:
            lower[-1], upper[-1] = -math.inf, math.inf
        positions = np.clip(seeds, self.lower, self.upper)
        for _ in range(_ITERATIONS):
            tips, jacobian = self._jacobian(positions)
            turn = Rotation.from_matrix(targets[:, :3, :3] @ tips[:, :3, :3].transpose(0, 2, 1)).as_rotvec()
            error = np.concatenate([targets[:, :3, 3] - tips[:, :3, 3], turn], axis=1)[..., None]
            if np.abs(error).max() < _TOLERANCE:
                return positions.copy()
            transposed = jacobian.transpose(0, 2, 1)
            if self.five_axes:
                weighted = transposed * np.repeat([1, _TURN_WEIGHT**2], 3)
                damping = _DAMPING * _TURN_WEIGHT * np.eye(5)
                step = np.linalg.solve(weighted @ jacobian + damping, weighted @ error)[..., 0]
                if np.abs(step).max() < _TOLERANCE:
                    near = np.abs(error[:, :3]).max() < _NEAR_ENOUGH and np.linalg.norm(turn, axis=1).max() < askew
                    return positions.copy() if near else None
            else:
                step = (transposed @ np.linalg.solve(jacobian @ transposed + _DAMPING * np.eye(6), error))[..., 0]
            step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LARGEST_STEP)
            positions = np.clip(positions + step, lower, upper)
        return None

    def _swing(self, position: Vec3) -> float:
        # Measured by way of straight ahead, so that the arm never swings round behind its base.
        (x, y), (home_x, home_y) = position[:2] - self._axis, self.home.translation[:2] - self._axis
        return math.atan2(y, x) - math.atan2(home_y, home_x)

    def _jacobian(self, positions: Floats) -> tuple[Floats, Floats]:
        frames = self._frames(self._chain, positions, {})
        tips = frames[self._profile.tool.link]
        driven = np.stack([frames[joint.child] for joint in self._driven], axis=1)
        axes = np.einsum("njab,jb->nja", driven[..., :3, :3], [joint.axis for joint in self._driven])
        linear = np.cross(axes, tips[:, None, :3, 3] - driven[..., :3, 3])
        return tips, np.concatenate([linear, axes], axis=2).transpose(0, 2, 1)

    def _frames(self, joints: Iterable[Joint], positions: Floats, fingers: dict[str, float]) -> dict[str, Floats]:
        weights = np.stack([np.ones_like(positions), np.sin(positions), 1 - np.cos(positions)], axis=-1)
        frames = {self._description.root: np.tile(np.eye(4), (len(positions), 1, 1))}
        for joint in joints:
            local = joint.origin
            if joint.name in self._profile.joints:
                index = self._profile.joints.index(joint.name)
                local = (weights[:, index] @ self._terms[index]).reshape(-1, 4, 4)
            elif joint.name in fingers:
                local = joint.transform(fingers[joint.name])
            frames[joint.child] = frames[joint.parent] @ local
        return frames


def _terms(joint: Joint) -> Floats:
    """(3, 16): a revolute joint's transform is these, weighted by 1, sin and 1 - cos of the angle."""
    skew = np.pad(np.cross(np.eye(3), joint.axis), (0, 1))
    return (joint.origin @ np.array([np.eye(4), skew, skew @ skew])).reshape(3, 16)
