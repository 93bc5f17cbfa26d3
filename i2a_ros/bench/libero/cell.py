"""The robot's profile and URDF for each of the benchmark's rooms: what an integrator would measure once."""

from __future__ import annotations

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import yaml

from i2a_ros.core.errors import BadInput
from i2a_ros.core.resources import cache_folder, share
from i2a_ros.core.settings import Settings


@dataclass(frozen=True)
class Room:
    stand: float  # metres from the surface that the camera shows up to the foot of the arm
    lowest_height: float = 0.003  # for the tool's tip; more where the table is felt above where it is seen


_ROOMS = {
    "libero_floor_manipulation": Room(0.0),
    "libero_tabletop_manipulation": Room(0.012),
    "libero_kitchen_tabletop_manipulation": Room(0.012),
    "libero_living_room_tabletop_manipulation": Room(-0.005, 0.015),
    "libero_study_tabletop_manipulation": Room(0.0316, 0.008),
}
# A Panda has the links of an FR3. These are its joints' limits, and where robosuite's hand differs, in metres along z.
_LIMITS = {
    1: (-2.8973, 2.8973),
    2: (-1.7628, 1.7628),
    3: (-2.8973, 2.8973),
    4: (-3.0718, -0.0698),
    5: (-2.8973, 2.8973),
    6: (-0.0175, 3.7525),
    7: (-2.8973, 2.8973),
}
_WRIST_SPEED = 0.7  # rad/s: at 1, while others turn too, the last joint runs out of torque and falls behind
_OFFSETS = {
    "panda_joint8": 0.1065,
    "panda_finger_joint1": 0.0524,
    "panda_finger_joint2": 0.0524,
    "panda_hand-tool_tip": 0.106,
}


def room_named(name: str) -> Room:
    if name not in _ROOMS:
        raise BadInput(f"There is no robot profile for the room {name}, only for: {', '.join(_ROOMS)}.")
    return _ROOMS[name]


def in_room(settings: Settings, room: Room) -> Settings:
    """The settings, with the room's profile in place of their own."""
    profile = yaml.safe_load(Path(__file__).with_name("panda.yaml").read_bytes())
    files = {"panda.urdf": _urdf(room), "panda.yaml": yaml.safe_dump({**profile, "lowest_height": room.lowest_height})}
    folder = cache_folder() / "libero" / hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        for name, text in files.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        with suppress(OSError):  # it is there already
            Path(scratch).rename(folder)
    robot = settings.robot.model_copy(update={"profile": str(folder / "panda.yaml")})
    return settings.model_copy(update={"robot": robot})


def _urdf(room: Room) -> str:
    robot = ElementTree.fromstring((share() / "urdf" / "fr3.urdf").read_text("utf-8").replace("fr3", "panda"))
    for number, (lower, upper) in _LIMITS.items():
        [limit] = robot.findall(f"joint[@name='panda_joint{number}']/limit")
        limit.attrib.update(lower=str(lower), upper=str(upper))
    [wrist] = robot.findall("joint[@name='panda_joint7']/limit")
    wrist.set("velocity", str(_WRIST_SPEED))
    for name, z in _OFFSETS.items():
        [origin] = robot.findall(f"joint[@name='{name}']/origin")
        origin.set("xyz", f"0 0 {z}")
    stand = (
        '<robot><link name="table"><inertial><mass value="1"/>'
        '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>'
        '<joint name="stand" type="fixed"><parent link="table"/><child link="panda_link0"/>'
        f'<origin xyz="0 0 {room.stand}"/></joint></robot>'
    )
    robot.extend(ElementTree.fromstring(stand))
    return ElementTree.tostring(robot, encoding="unicode")
