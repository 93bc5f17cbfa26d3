"""Forward and inverse kinematics of the profile's URDF, for many configurations at once."""

from __future__ import annotations

import math
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import BadInput, Infeasible, suggest
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile

_TOLERANCE = 1e-5  # metres and radians between the asked and the reached pose
_ITERATIONS = 40
_LARGEST_STEP = 0.4  # radians in one iteration; more would hop to another elbow or wrist branch
_DAMPING = 1e-5
_LIMIT_MARGIN = 0.02  # radians kept from each joint limit
_UPRIGHT = 0.02  # radians of tilt up to which the tool counts as pointing down


@dataclass(frozen=True, eq=False)
class _Joint:
    name: str
    parent: str
    child: str
    origin: Floats  # (4, 4)
    axis: Floats
    limits: tuple[float, float, float]  # lowest, highest, speed
    terms: Floats  # (3, 16): its transform is these, weighted by 1, sin and 1 - cos of the angle


class Kinematics:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._joints = _read(profile)
        chain: list[_Joint] = []
        link = profile.tool.link
        by_child = {joint.child: joint for joint in self._joints}
        if link not in by_child:
            raise BadInput(f"The profile's tool link {link!r} is not in {profile.urdf}. {suggest(link, by_child)}")
        while link in by_child:
            chain.insert(0, by_child[link])
            link = by_child[link].parent
        self._root, self._chain = link, chain
        self._driven = [joint for joint in chain if joint.name in profile.joints]
        if tuple(joint.name for joint in self._driven) != profile.joints:
            names = ", ".join(joint.name for joint in chain)
            raise BadInput(
                f"The profile's joints must lead from the base to the tool, in order. The URDF has: {names}."
            )
        self.lower, self.upper, speeds = np.array([joint.limits for joint in self._driven]).T
        self.speeds = np.minimum(speeds, profile.joint_speed)
        self.rest = np.array(profile.rest)
        if (self.rest < self.lower).any() or (self.rest > self.upper).any():
            raise BadInput(f"The rest pose of the profile {profile.name!r} is past a joint limit of its URDF.")
        self.home = self.tool_pose(self.rest)
        # Which way the first and the last joint turn the tool, seen from above.
        self._turns = np.sign(self._jacobian(self.rest[None])[1][0, 5, [0, -1]])

    def links(self, positions: Floats, opening: float = 0.0) -> dict[str, Floats]:
        """Each link's transforms (n, 4, 4) for joint positions (n, joints)."""
        return self._frames(self._joints, positions, opening)

    def tips(self, positions: Floats) -> Floats:
        """The tool's transforms (n, 4, 4)."""
        return self._frames(self._chain, positions)[self._profile.tool.link]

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
        seed = self.rest.copy()
        seed[0] += self._turns[0] * self._swing(pose.position)
        seed[-1] += self._turns[1] * math.remainder(pose.yaw - self.easy_yaw(pose.position), math.tau)
        positions = self._converge(pose.matrix[None], seed[None], free_wrist=True)
        if positions is not None:
            angles = positions[0, -1] + math.tau * np.arange(-2, 3)
            angles = angles[(angles > self.lower[-1] + _LIMIT_MARGIN) & (angles < self.upper[-1] - _LIMIT_MARGIN)]
            if not len(angles):
                raise Infeasible(f"The wrist cannot turn that far at {pose}.")
            positions[0, -1] = angles[np.abs(angles - (self.rest[-1] if wrist is None else wrist)).argmin()]
            return positions[0]
        raise Infeasible(f"The point {pose} is out of the arm's reach.")

    def solve(self, targets: Floats, seeds: Floats) -> Floats | None:
        """The joint positions (n, joints) near each seed that put the tool at transforms (n, 4, 4), if all exist."""
        return self._converge(targets, seeds, free_wrist=False)

    def _converge(self, targets: Floats, seeds: Floats, free_wrist: bool) -> Floats | None:
        """Damped least squares. A result has been checked by forward kinematics."""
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
            step = (transposed @ np.linalg.solve(jacobian @ transposed + _DAMPING * np.eye(6), error))[..., 0]
            step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LARGEST_STEP)
            positions = np.clip(positions + step, lower, upper)
        return None

    def _swing(self, position: Vec3) -> float:
        # Measured by way of straight ahead, so that the arm never swings round behind its base.
        return math.atan2(position[1], position[0]) - math.atan2(self.home.position[1], self.home.position[0])

    def _jacobian(self, positions: Floats) -> tuple[Floats, Floats]:
        frames = self._frames(self._chain, positions)
        tips = frames[self._profile.tool.link]
        driven = np.stack([frames[joint.child] for joint in self._driven], axis=1)
        axes = np.einsum("njab,jb->nja", driven[..., :3, :3], [joint.axis for joint in self._driven])
        linear = np.cross(axes, tips[:, None, :3, 3] - driven[..., :3, 3])
        return tips, np.concatenate([linear, axes], axis=2).transpose(0, 2, 1)

    def _frames(self, joints: list[_Joint], positions: Floats, opening: float = 0.0) -> dict[str, Floats]:
        weights = np.stack([np.ones_like(positions), np.sin(positions), 1 - np.cos(positions)], axis=-1)
        frames = {self._root: np.tile(np.eye(4), (len(positions), 1, 1))}
        for joint in joints:
            local = joint.origin
            if joint.name in self._profile.joints:
                local = (weights[:, self._profile.joints.index(joint.name)] @ joint.terms).reshape(-1, 4, 4)
            elif joint.name in self._profile.tool.fingers:
                local = local.copy()
                local[:3, 3] += local[:3, :3] @ joint.axis * opening / 2
            frames[joint.child] = frames[joint.parent] @ local
        return frames


def _read(profile: Profile) -> list[_Joint]:
    """The URDF's joints, each after its parent's."""
    try:
        waiting = [_joint(element, profile) for element in ElementTree.parse(profile.urdf).findall("joint")]
    except (ElementTree.ParseError, OSError, ValueError) as error:
        raise BadInput(f"Cannot read {profile.urdf}: {error}. It must be plain URDF; expand a xacro first.") from error
    known = {joint.parent for joint in waiting} - {joint.child for joint in waiting}
    if len(known) != 1:
        raise BadInput(f"The links of {profile.urdf} are not one tree. It must be plain URDF; expand a xacro first.")
    ordered: list[_Joint] = []
    while ready := [joint for joint in waiting if joint.parent in known and joint.child not in known]:
        ordered += ready
        known |= {joint.child for joint in ready}
    return ordered


def _joint(element: ElementTree.Element, profile: Profile) -> _Joint:
    def text(tag: str, attribute: str, default: str = "") -> str:
        child = element.find(tag)
        return default if child is None else child.get(attribute, default)

    def numbers(tag: str, attribute: str, default: str) -> ArrayLike:
        return [float(word) for word in text(tag, attribute, default).split()]

    name, kind = element.get("name", ""), element.get("type")
    if name in profile.joints and kind not in ("revolute", "continuous"):
        raise BadInput(f"The arm's joints must be revolute, but {name!r} in {profile.urdf} is {kind}.")
    origin = np.eye(4)
    origin[:3, :3] = Rotation.from_euler("xyz", numbers("origin", "rpy", "0 0 0")).as_matrix()
    origin[:3, 3] = numbers("origin", "xyz", "0 0 0")
    axis = np.array(numbers("axis", "xyz", "1 0 0"))
    axis /= np.linalg.norm(axis) or 1.0
    skew = np.pad(np.cross(np.eye(3), axis), (0, 1))
    low, high = (float(text("limit", end, "0")) for end in ("lower", "upper"))
    if kind == "continuous":
        low, high = -math.tau, math.tau
    limits = (low, high, float(text("limit", "velocity", "inf")) or math.inf)
    terms = (origin @ np.array([np.eye(4), skew, skew @ skew])).reshape(3, 16)
    return _Joint(name, text("parent", "link"), text("child", "link"), origin, axis, limits, terms)
