"""The interfaces of ros2_control. Only this module imports control_msgs, which the ROS wheels lack."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

from i2a_ros.core.errors import Fault


def has_control_msgs() -> bool:
    return find_spec("control_msgs") is not None


def control_action(name: str) -> Any:
    """An action's type, such as "FollowJointTrajectory" or "GripperCommand"."""
    if not has_control_msgs():
        raise Fault(f"{name} needs the ROS package control_msgs. Use stock ROS 2, installed as docs/install.md says.")
    from control_msgs import action

    return getattr(action, name)
