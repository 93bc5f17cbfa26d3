"""A robot's profile as MoveIt and robot_state_publisher want it: URDF, SRDF and limits."""

from __future__ import annotations

import os
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import jinja2
import yaml

from i2a_ros.core.errors import BadInput
from i2a_ros.core.profile import Profile
from i2a_ros.core.resources import share
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moveit.requests import GROUP, Setup


def robot_description(profile: Profile) -> str:
    """The profile's URDF, for a reader that does not know which folder it came from."""
    return ElementTree.tostring(_urdf(profile), encoding="unicode")


def write_setup(profile: Profile, kinematics: Kinematics, namespace: str, folder: Path) -> Setup:
    """Writes the parameters that depend on the robot into the folder."""
    robot, config = _urdf(profile), share() / "config" / "moveit"
    joints = {joint.attrib["name"]: joint for joint in robot.findall("joint")}
    for name, low, high, speed in zip(
        profile.joints, kinematics.lower, kinematics.upper, kinematics.speeds, strict=True
    ):
        # MoveIt would wrap a continuous joint's angle, and the controller would then spin it a full turn.
        joints[name].set("type", "revolute")
        for limit in joints[name].findall("limit"):
            joints[name].remove(limit)
        ElementTree.SubElement(joints[name], "limit", lower=str(low), upper=str(high), velocity=str(speed), effort="1")

    depths = _depths(robot, profile)
    links = tuple(link.attrib["name"] for link in robot.findall("link[collision]"))
    srdf = jinja2.Template((config / "arm.srdf.j2").read_text("utf-8"), autoescape=True).render(
        robot=robot.get("name"),
        group=GROUP,
        base=_end(joints[profile.joints[0]], "parent"),  # links before it never move, and may touch anything
        tip=profile.tool.link,
        neighbours=[pair for pair in combinations(links, 2) if abs(depths[pair[0]] - depths[pair[1]]) < 2],
    )
    limits = {"has_acceleration_limits": True, "max_acceleration": float(profile.joint_acceleration)}
    parameters = {
        "robot_description": ElementTree.tostring(robot, encoding="unicode"),
        "robot_description_semantic": srdf,
        # Copies, since ROS cannot read the YAML alias that a shared value would become.
        "robot_description_planning": {"joint_limits": {name: dict(limits) for name in profile.joints}},
    }
    (own := folder / "robot.yaml").write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}), "utf-8")
    return Setup(
        parameter_files=tuple(map(str, [*sorted(config.glob("*.yaml")), own])),
        namespace=namespace,
        joints=profile.joints,
        fingers=profile.tool.fingers,
        rest=kinematics.rest,
        tip=profile.tool.link,
        links=links,
        wrist_links=tuple(link for link in links if depths[link] >= len(profile.joints) - 1),
    )


def _urdf(profile: Profile) -> ElementTree.Element:
    try:
        robot = ElementTree.parse(profile.urdf).getroot()
    except ElementTree.ParseError as error:
        raise BadInput(f"Cannot read {profile.urdf}: {error}. It must be plain URDF; expand a xacro first.") from error
    solid = robot.findall("link/collision/geometry/mesh")
    for mesh in robot.iter("mesh"):
        name = mesh.get("filename", "")
        if path := _mesh_file(name, profile.urdf):
            mesh.set("filename", f"file://{path}")
        elif mesh in solid:  # MoveIt would only log it, and plan as if the link were not there
            raise BadInput(
                f"Cannot find {name}, a collision mesh of {profile.urdf}. Mend its path, or source its package."
            )
    return robot


def _mesh_file(name: str, urdf: Path) -> Path | None:
    """As PyBullet does, look beside the URDF and in the folders above it. Then in the sourced ROS packages."""
    relative = name.removeprefix("package://").removeprefix("file://")
    places = [folder / relative for folder in urdf.parents]
    places += [Path(prefix, "share", relative) for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)]
    return next((place.resolve() for place in places if place.is_file()), None)


def _depths(robot: ElementTree.Element, profile: Profile) -> dict[str, int]:
    """For each link, how many of the arm's joints lie between it and the base."""
    above = {_end(joint, "child"): joint for joint in robot.findall("joint")}

    def depth(link: str) -> int:
        joint = above.get(link)
        return 0 if joint is None else depth(_end(joint, "parent")) + (joint.get("name") in profile.joints)

    return {link.attrib["name"]: depth(link.attrib["name"]) for link in robot.findall("link")}


def _end(joint: ElementTree.Element, tag: str) -> str:
    return joint.findall(tag)[0].attrib["link"]
