"""The one reader of a robot's description. All that needs the arm's joints or shapes gets them here."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Floats
from i2a_ros.core.packages import HOW_TO_FIND, find_file, package_folders, search_paths
from i2a_ros.core.profile import Profile

_XACRO = Lock()  # it keeps its state in its module


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    kind: str
    parent: str
    child: str
    origin: Floats  # (4, 4)
    axis: Floats
    limits: tuple[float, float, float]  # lowest, highest, speed
    mimic: tuple[str, float, float] | None  # the joint that it follows, by a multiplier and an offset

    def transform(self, position: float) -> Floats:
        """The child's frame in the parent's."""
        moved = np.eye(4)
        if self.kind == "prismatic":
            moved[:3, 3] = self.axis * position
        elif self.kind in ("revolute", "continuous"):
            moved[:3, :3] = Rotation.from_rotvec(self.axis * position).as_matrix()
        return self.origin @ moved


@dataclass(frozen=True, eq=False)
class Description:
    """An arm with its tool, in which only the arm's joints and the fingers move."""

    source: Path
    urdf: str  # plain, with each mesh that was found as a `file://` address
    joints: Mapping[str, Joint]  # each after its parent's
    arm: tuple[str, ...]
    fingers: tuple[str, ...]  # those of the profile, and then all that mimic them
    tip: str

    @property
    def root(self) -> str:
        return next(iter(self.joints.values())).parent

    def tree(self) -> Element:
        """A copy, to edit."""
        return ElementTree.fromstring(self.urdf)

    def chain(self, link: str) -> list[Joint]:
        """The joints from the root to a link."""
        joint = self._above.get(link)
        return [] if joint is None else [*self.chain(joint.parent), joint]

    def depth(self, link: str) -> int:
        """How many of the arm's joints lie between the root and a link."""
        return sum(joint.name in self.arm for joint in self.chain(link))

    def in_tip(self, fingers: Mapping[str, float]) -> dict[str, Floats]:
        """The frame, in the tip's, of each link that the last joint turns, for these positions of the fingers."""
        frames = {self.joints[self.arm[-1]].child: np.eye(4)}
        for joint in self.joints.values():
            if joint.parent in frames:
                frames[joint.child] = frames[joint.parent] @ joint.transform(fingers.get(joint.name, 0.0))
        back = np.linalg.inv(frames[self.tip])
        return {link: back @ frame for link, frame in frames.items()}

    @cached_property
    def _above(self) -> dict[str, Joint]:
        return {joint.child: joint for joint in self.joints.values()}


def description_of(profile: Profile) -> Description:
    """Raises `BadInput` for a description that cannot be read, or that the profile does not fit."""
    try:
        content = profile.urdf.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {profile.urdf}: {error.strerror}.") from error
    names = (profile.joints, profile.tool.fingers, profile.tool.link, tuple(profile.locked.items()))
    return _describe(profile.urdf, content, tuple(profile.xacro_args.items()), search_paths(), *names)


def origin_of(element: Element) -> Floats:
    """The transform (4, 4) of a joint's or a shape's <origin>."""
    origin = np.eye(4)
    origin[:3, :3] = Rotation.from_euler("xyz", numbers(element.find("origin"), "rpy", "0 0 0")).as_matrix()
    origin[:3, 3] = numbers(element.find("origin"), "xyz", "0 0 0")
    return origin


def numbers(element: Element | None, attribute: str, default: str) -> Floats:
    return np.array((default if element is None else element.get(attribute, default)).split(), dtype=float)


@lru_cache(maxsize=8)
def _describe(
    path: Path,
    content: bytes,
    arguments: tuple[tuple[str, str], ...],
    _search_paths: tuple[str, str],
    arm: tuple[str, ...],
    fingers: tuple[str, ...],
    tip: str,
    locked: tuple[tuple[str, float], ...],
) -> Description:
    is_xacro = path.suffix == ".xacro" or b"<xacro:" in content
    text, folders = _expand(path, dict(arguments)) if is_xacro else (content, [path.parent])
    try:
        robot = ElementTree.fromstring(text)
        whole = Description(path, "", _joints(robot, path), arm, fingers, tip)
    except (ElementTree.ParseError, ValueError, IndexError) as error:
        raise BadInput(f"Cannot read {path}: {error}. It must be plain URDF, or xacro.") from error
    _require_fit(whole, dict(locked))
    moving = list(fingers)
    while more := [j.name for j in whole.joints.values() if j.mimic and j.mimic[0] in moving and j.name not in moving]:
        moving += more
    for element in robot.findall("joint"):
        if (joint := whole.joints[element.get("name", "")]).kind != "fixed" and joint.name not in (*arm, *moving):
            _fix(element, joint.transform(dict(locked).get(joint.name, 0.0)))
    _resolve_meshes(robot, path, folders)
    return Description(path, ElementTree.tostring(robot, "unicode"), _joints(robot, path), arm, tuple(moving), tip)


def _expand(path: Path, arguments: dict[str, str]) -> tuple[bytes, list[Path]]:
    """The URDF, and the folders of the files that it was made from."""
    from unittest.mock import patch

    import xacro
    from xacro import substitution_args

    def find(package: str) -> str:
        for folder in package_folders(package, [path.parent]):
            return str(folder)
        raise BadInput(f"{path} needs the package {package}. {HOW_TO_FIND}")

    # Its own `$(find)` needs a ROS installation, and has no hook.
    with _XACRO, patch.object(substitution_args, "_eval_find", find):
        try:
            text = xacro.process_file(str(path), mappings=arguments).toxml().encode()
        except Exception as error:  # a description's expressions are Python, and raise what they like
            cause: BaseException | None = error
            while cause is not None and not isinstance(cause, BadInput):
                cause = cause.__context__
            reason = " ".join(str(error).split())
            raise cause or BadInput(f"Cannot expand {path}: {reason}. Does it need `xacro_args`?") from error
        return text, list(dict.fromkeys(Path(file).parent for file in (path, *xacro.all_includes)))


def _joints(robot: Element, path: Path) -> dict[str, Joint]:
    waiting = [_joint(element) for element in robot.findall("joint")]
    known = {joint.parent for joint in waiting} - {joint.child for joint in waiting}
    roots, ordered = len(known), list[Joint]()
    while ready := [joint for joint in waiting if joint.parent in known and joint.child not in known]:
        ordered += ready
        known |= {joint.child for joint in ready}
    if roots != 1 or len(known) != len(waiting) + 1:
        raise BadInput(f"The links of {path} are not one tree. It must be plain URDF, or xacro that calls its macros.")
    return {joint.name: joint for joint in ordered}


def _joint(element: Element) -> Joint:
    kind, limit, mimic = element.get("type", ""), element.find("limit"), element.find("mimic")
    axis = numbers(element.find("axis"), "xyz", "1 0 0")
    low, high, speed = (float(numbers(limit, key, "0")[0]) for key in ("lower", "upper", "velocity"))
    ratio, offset = float(numbers(mimic, "multiplier", "1")[0]), float(numbers(mimic, "offset", "0")[0])
    return Joint(
        element.get("name", ""),
        kind,
        element.findall("parent")[0].get("link", ""),
        element.findall("child")[0].get("link", ""),
        origin_of(element),
        axis / (np.linalg.norm(axis) or 1.0),
        (*((-math.tau, math.tau) if kind == "continuous" else (low, high)), speed or math.inf),
        None if mimic is None or kind == "fixed" else (mimic.get("joint", ""), ratio, offset),
    )


def _require_fit(whole: Description, locked: dict[str, float]) -> None:
    path, chain = whole.source, whole.chain(whole.tip)
    if not chain:
        links = [joint.child for joint in whole.joints.values()]
        raise BadInput(f"The profile's tool link {whole.tip!r} is not in {path}. {suggest(whole.tip, links)}")
    if tuple(joint.name for joint in chain if joint.name in whole.arm) != whole.arm:
        names = ", ".join(joint.name for joint in chain)
        raise BadInput(f"The profile's joints must lead from the base to the tool, in order. The URDF has: {names}.")
    movable = [joint.name for joint in whole.joints.values() if joint.kind != "fixed" and joint.name not in whole.arm]
    for name in (*whole.fingers, *locked):
        if name not in movable:
            raise BadInput(f"The profile names {name!r}, which is no free joint of {path}. {suggest(name, movable)}")
    for joint in chain:
        if joint.name in whole.arm and joint.kind not in ("revolute", "continuous"):
            raise BadInput(f"The arm's joints must be revolute, but {joint.name!r} in {path} is {joint.kind}.")
        if joint.name in whole.fingers or (joint.mimic and joint.mimic[0] in (*whole.arm, *whole.fingers)):
            raise BadInput(f"Only the arm's own joints may move the tool's link, but {joint.name!r} in {path} does.")
    for name in whole.fingers:
        if whole.depth(whole.joints[name].child) < len(whole.arm):
            raise BadInput(f"The finger joint {name!r} of {path} is not beyond the arm's last joint.")


def _fix(joint: Element, transform: Floats) -> None:
    joint.set("type", "fixed")
    for part in [part for part in joint if part.tag not in ("parent", "child")]:
        joint.remove(part)
    angles = Rotation.from_matrix(transform[:3, :3]).as_euler("xyz")
    xyz, rpy = (" ".join(map(repr, values.tolist())) for values in (transform[:3, 3], angles))
    ElementTree.SubElement(joint, "origin", xyz=xyz, rpy=rpy)


def _resolve_meshes(robot: Element, path: Path, folders: list[Path]) -> None:
    solid = robot.findall("link/collision/geometry/mesh")
    for mesh in robot.iter("mesh"):
        name = mesh.get("filename", "")
        if file := find_file(name, folders):
            mesh.set("filename", f"file://{file}")
        elif mesh in solid:  # MoveIt would only log it, and plan as if the link were not there
            raise BadInput(f"Cannot find {name}, a collision mesh of {path}. {HOW_TO_FIND}")
