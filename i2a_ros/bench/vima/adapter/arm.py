"""The benchmark's two action primitives, as an `Arm`. One skill is one step."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np

from i2a_ros.core.errors import Cancelled, Infeasible
from i2a_ros.core.geometry import Floats, Vec2, Workspace
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.skills import Cell, Execution, PickPlace, Push, Skill, Tool

WORKSPACE = Workspace((0.25, 0.75), (-0.5, 0.5))
_RUN_UP, _SHORT_OF = 0.02, 0.05  # metres: the blade goes down before the first position, and stops before the second
_BLADE = 0.0025  # metres, half its thickness
_GAP = 0.012  # metres between the blade and the object as the blade comes down
_EDGE = 1e-4  # metres inside the bounds, which the benchmark checks in single precision


@dataclass(frozen=True)
class Action:
    start: Vec2
    end: Vec2
    turn: float = 0.0


class VimaArm:
    def __init__(self, tool: Tool, step: Callable[[Action], float], motion: str) -> None:
        """`step` does an action and returns its simulated seconds."""
        self._tool, self._step, self._motion = tool, step, motion

    def cell(self) -> Cell:
        return Cell(WORKSPACE, self._tool, self._motion, retries=1, avoids_objects=False)

    def check(self, skill: Skill, scene: Sequence[SceneObject]) -> None:
        self._action(skill)

    def execute(self, skill: Skill, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        action = self._action(skill)
        if cancel.is_set():
            raise Cancelled("Stopped on request.")
        return Execution(self._step(action))

    def carry_camera(self, shift: Pose, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        raise Infeasible("The arm carries no camera.")

    def at_rest(self) -> bool:
        return True  # the cameras do not show the arm

    def clear_view(self, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        return Execution(0.0)

    def _action(self, skill: Skill) -> Action:
        if isinstance(skill, Push) != (self._tool == "spatula"):
            raise Infeasible(
                f"The {self._tool} tool can only {'push' if self._tool == 'spatula' else 'pick and place'}."
            )
        if not WORKSPACE.contains(skill.to):
            raise Infeasible(f"({skill.to[0]:.2f}, {skill.to[1]:.2f}) is outside the workspace, {WORKSPACE}.")
        if isinstance(skill, PickPlace):
            return Action(_bounded(skill.source.grasp[:2]), _bounded(skill.outcome.grasp[:2]), skill.turn)
        center = np.array(skill.source.position)
        ahead = (skill.to - center) / max(math.dist(skill.to, center), 1e-9)
        rear = float(np.max((center - skill.source.outline) @ ahead)) + _BLADE
        # A flat blade turns what it pushes until a side lies against it.
        settled = min(rear, skill.source.width / 2 + _BLADE)
        start = _on_line(center - ahead * (rear + _GAP - _RUN_UP), ahead)
        return Action(start, _on_line(skill.to + ahead * (_SHORT_OF - settled), -ahead))


def _bounded(point: Vec2 | Floats) -> Vec2:
    low, high = np.transpose([WORKSPACE.x, WORKSPACE.y])
    x, y = np.clip(point, low + _EDGE, high - _EDGE).tolist()
    return (x, y)


def _on_line(point: Floats, inward: Floats) -> Vec2:
    """The point, or the first one from it along a line that the benchmark accepts: clipping would turn the push."""
    onward = (point + inward * step for step in np.arange(0, 0.1, 0.001))
    return _bounded(next((near for near in onward if WORKSPACE.contains(tuple(near), _EDGE)), point))
