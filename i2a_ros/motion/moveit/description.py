"""A robot's profile as MoveIt wants it: URDF, SRDF and limits."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import jinja2
import yaml

from i2a_ros.core.description import description_of
from i2a_ros.core.link_shapes import with_pieces, without_meshes
from i2a_ros.core.profile import Profile
from i2a_ros.core.resources import share
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.moveit.requests import GROUP, Setup


def write_setup(profile: Profile, kinematics: Kinematics, namespace: str, folder: Path) -> Setup:
    """Writes the parameters and the shapes of the robot into the folder."""
    description = description_of(profile)
    (robot, files), config = with_pieces(description, f"file://{folder}/"), share() / "config" / "moveit"
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for link in robot.findall("link"):
        without_meshes(link, "visual")
    joints = {joint.attrib["name"]: joint for joint in robot.findall("joint")}
    for name, low, high, speed in zip(
        profile.joints, kinematics.lower, kinematics.upper, kinematics.speeds, strict=True
    ):
        # MoveIt would wrap a continuous joint's angle, and the controller would then spin it a full turn.
        joints[name].set("type", "revolute")
        for limit in joints[name].findall("limit"):
            joints[name].remove(limit)
        ElementTree.SubElement(joints[name], "limit", lower=str(low), upper=str(high), velocity=str(speed), effort="1")

    links = tuple(link.attrib["name"] for link in robot.findall("link[collision]"))
    depths = {link: description.depth(link) for link in links}
    srdf = jinja2.Template((config / "arm.srdf.j2").read_text("utf-8"), autoescape=True).render(
        robot=robot.get("name"),
        group=GROUP,
        base=description.joints[profile.joints[0]].parent,  # links before it never move, and may touch anything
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
        fingers=description.fingers,
        rest=kinematics.rest,
        tip=profile.tool.link,
        links=links,
        wrist_links=tuple(link for link in links if depths[link] >= len(profile.joints) - 1),
    )
