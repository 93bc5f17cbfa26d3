"""What an arm is asked to do, and what it reports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from i2a_ros.core.geometry import Floats, Vec2, Vec3, Workspace
from i2a_ros.core.objects import SceneObject

Tool = Literal["suction", "gripper", "spatula"]


@dataclass(frozen=True)
class PickPlace:
    """Lift an object and set it down with its centre at `to`, turned about that centre."""

    source: SceneObject
    to: Vec3
    turn: float = 0.0
    onto: int = 0  # the id of the object that receives it; 0 for the table or a named place
    attempt: int = 0  # how often this move has failed; a retry takes another grasp

    @property
    def outcome(self) -> SceneObject:
        return self.source.moved(self.to, self.turn)


@dataclass(frozen=True)
class Push:
    """Slide an object along a straight line until its centre is at `to`."""

    source: SceneObject
    to: Vec2

    @property
    def outcome(self) -> SceneObject:
        return self.source.moved((*self.to, self.source.center[2]))


Skill = PickPlace | Push


@dataclass(frozen=True)
class Execution:
    """How a motion went, as far as the arm itself can tell."""

    seconds: float  # arm time
    miss: str = ""  # set if the tool's own signal says that the grasp missed or was lost
    held: bool = False  # that signal said that the tool held something until the release; False if there is none
    trajectories: tuple[Trajectory, ...] = field(default=(), compare=False, repr=False)  # as they were commanded


@dataclass(frozen=True)
class Cell:
    """What a world declares about itself."""

    workspace: Workspace
    tool: Tool
    motion: str  # who plans the moves: "builtin", "moveit", or a benchmark's name
    retries: int | None = None  # the world's own cap on repeats of one skill
    places: Mapping[str, Vec3] = field(default_factory=dict)  # surfaces to set objects on, by name
    avoids_objects: bool = True  # False for a benchmark whose own primitives take no heed of what else is there
    looks_closer: bool = False  # the arm carries the main camera, and may bring it close to an object


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Timed joint positions. The first point is where the arm is, at time 0."""

    joints: tuple[str, ...]
    times: Floats  # (n,) seconds
    positions: Floats  # (n, joints) radians
    velocities: Floats  # (n, joints) radians a second
