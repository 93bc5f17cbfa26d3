"""Small descriptions with the habits of the makers' own."""

import shutil
from pathlib import Path

import trimesh
import yaml
from support.cameras import profile_file

from i2a_ros.core.profile import shipped_profiles


def box(low, high):
    return trimesh.creation.box(bounds=(low, high))


def desk_arm(folder, hand="jaw", tool=(), **changes):
    """The profile of fixtures/desk_arm. Its meshes are in millimetres, and its palm and fixed jaw are one L."""
    package = shutil.copytree(Path(__file__).parents[1] / "fixtures/desk_arm", folder / "desk_arm", dirs_exist_ok=True)
    (box((-15, -20, 0), (15, 30, 25)) + box((-7, -20, 25), (7, -10, 100))).export(package / "palm.stl")
    base = box((-30, -40, 0), (70, 40, 55)).export(file_type="dae").decode()
    (package / "base.dae").write_text(base.replace("</asset>", '<unit name="mm" meter="0.001"/></asset>', 1))
    driver = {"interface": "parallel_gripper_command", "name": "hand/gripper_cmd", "signal": "joint_states"}
    fingers = {"fingers": ["knuckle"], "max_opening": 0.06, "finger_width": 0.014, "finger_length": 0.04}
    data = yaml.safe_load(shipped_profiles()["ur5e"].read_text()) | {
        "urdf": "package://desk_arm/arm.urdf.xacro",
        "xacro_args": {"hand": hand},
        "joints": ["pan", "shoulder", "elbow", "wrist", "roll"],
        "rest": [1.75, 0, 0, 1.5708, 0],
        "tool": {"kind": "gripper", "link": "tip", "force": 10, "seconds": 0.4, "driver": driver}
        | fingers
        | dict(tool),
        "workspace": {"x": [0.12, 0.29], "y": [-0.16, 0.16]},
        "places": {},
    }
    (path := folder / "desk.yaml").write_text(yaml.safe_dump(data | changes))
    return path


def edited(folder, robot, *replacements, **changes):
    """The profile of a shipped arm, with pairs of old and new text in its URDF."""
    text = (shipped_profiles()[robot].parents[2] / f"urdf/{robot}.urdf").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (folder / "arm.urdf").write_text(text)
    return profile_file(folder, robot, urdf="arm.urdf", **changes)
