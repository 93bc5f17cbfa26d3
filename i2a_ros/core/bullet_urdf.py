"""A description as PyBullet can load it, and simulate it."""

from __future__ import annotations

from copy import deepcopy
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from i2a_ros.core.description import Description, numbers
from i2a_ros.core.link_shapes import with_pieces, without_meshes

URDF = "robot.urdf"
# The least mass and inertia. To a link without any, Bullet gives a kilogram.
_OF_A_FRAME = (1e-4, 1e-8)
_OF_A_MOVING_LINK = (0.1, 4e-4)  # lighter ones shake in the solver
_OF_A_KNUCKLE = (0.1, 4e-3)  # with its geared motor; lighter ones give way in their gears
_NO_LIMIT = "1000"  # newton metres, for a joint whose effort is not given
_GREY = "0.75 0.76 0.78 1"


@lru_cache(maxsize=8)
def bullet_files(description: Description) -> dict[str, bytes]:
    """By name. A link that is drawn from meshes is drawn as its collision shapes, which have far fewer faces."""
    robot, files = with_pieces(description, "")
    least = {}
    for driven in (description.joints[name] for name in (*description.arm, *description.fingers)):
        swings = driven.name in description.fingers and driven.kind != "prismatic"
        least[driven.child] = _OF_A_KNUCKLE if swings else _OF_A_MOVING_LINK
    for link in robot.findall("link"):
        name = link.attrib["name"]
        _give_mass(link, *least.get(name, _OF_A_FRAME))
        drawn = without_meshes(link, "visual")
        for collision in link.findall("collision") if drawn else ():
            link.append(visual := deepcopy(collision))
            visual.tag = "visual"
            SubElement(SubElement(visual, "material", name="i2a_grey"), "color", rgba=_GREY)
    for joint in robot.findall("joint"):
        limit = joint.find("limit")
        if (name := joint.attrib["name"]) in description.arm and not numbers(limit, "effort", "0")[0] > 0:
            (SubElement(joint, "limit") if limit is None else limit).set("effort", _NO_LIMIT)
        if name in description.fingers and joint.get("type") == "revolute" and joint.find("mimic") is not None:
            joint.set("type", "continuous")  # its leader's limits hold, and its own may contradict them
            for limit in joint.findall("limit"):
                joint.remove(limit)
    ElementTree.indent(robot)  # Bullet breaks a long line anywhere
    return files | {URDF: ElementTree.tostring(robot)}


def _give_mass(link: Element, mass: float, inertia: float) -> None:
    def part(parent: Element, tag: str) -> Element:
        return (parent.findall(tag) or [SubElement(parent, tag)])[0]

    inertial = part(link, "inertial")
    least = {"ixx": inertia, "iyy": inertia, "izz": inertia, "ixy": -np.inf, "ixz": -np.inf, "iyz": -np.inf}
    for tag, keys in (("mass", {"value": mass}), ("inertia", least)):
        element = part(inertial, tag)
        for key, value in keys.items():
            element.set(key, repr(max(float(numbers(element, key, "0")[0]), value)))
