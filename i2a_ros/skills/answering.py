"""The skills that speak."""

from __future__ import annotations

from typing import NoReturn

from i2a_ros.core.errors import NotUnderstood
from i2a_ros.core.geometry import Vec2
from i2a_ros.skills.declaring import skill
from i2a_ros.skills.references import counted
from i2a_ros.skills.robot import Robot
from i2a_ros.skills.values import Obj, Position, Text


@skill
def answer(
    robot: Robot, value: bool | int | float | Text | Obj | list[Obj] | Position, about: Obj | list[Obj] | None = None
) -> None:
    """Reply to a question. `about` is what "it" or "them" will mean next, if value is no object."""
    subjects = value if about is None and isinstance(value, Obj | list) else about or []
    robot.run.answer = _as_text(value)
    robot.run.about = tuple(item.obj for item in (subjects if isinstance(subjects, list) else [subjects]))


@skill
def refuse(robot: Robot, reason: Text) -> NoReturn:
    """End the run because the instruction cannot or should not be done."""
    raise NotUnderstood(reason)


def _as_text(value: bool | float | str | Obj | list[Obj] | Vec2) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{round(value, 4):g}"
        case Obj():
            return value.obj.label
        case list():
            return counted([item.obj for item in value]) or "nothing"
        case (x, y):
            return f"({x:.3f}, {y:.3f})"
    return str(value)
