"""Where the parts meet. Each protocol has an implementation in one process and one over ROS.

Any method may raise `Fault`, and none blocks for ever. One that takes `cancel` brings the arm to
rest and raises `Cancelled` once that event is set, without letting go of what the tool holds.
"""

from __future__ import annotations

from collections.abc import Sequence
from threading import Event
from typing import Protocol

from i2a_ros.core.frames import Frame, Picture, Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import Answer, ModelUse, Observation, Query, SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Brief
from i2a_ros.core.skills import Cell, Execution, Skill, Trajectory


class Camera(Protocol):
    def capture(self) -> Frame:
        """A frame that was exposed after this call began."""


class Perceiver(Protocol):
    """Keeps the masks and embeddings behind the ids that it hands out.

    Objects on the table and in pictures share one range of ids. An id stays good for questions
    after its object is hidden or gone, and stands for the object as it was last seen.
    """

    def look(self, expected: Sequence[SceneObject] = ()) -> Observation:
        """The objects in a fresh frame, each with the id that it had before.

        `expected` is where the caller believes the known objects are, hidden ones included. It
        settles which look-alike is which, and the height of an underside that no view shows. It
        never adds an object, and never shifts a position or an angle that the frame shows.
        """

    def study(self, id_: int) -> None:
        """Judge an object by a fresh frame as well. The camera has been brought close to it, and nothing has moved."""

    def read(self, picture: Picture) -> tuple[SceneObject, ...]:
        """The objects that a picture shows, be it of a scene or of one object."""

    def find(self, query: Query, among: Sequence[int]) -> Answer:
        """Which of these objects fit. Raises `NotFound` for a word that it cannot judge.

        A name may make it search the frame again. What it then finds shows in the next look: see `Answer.news`.
        """

    def match(self, wanted: Sequence[int], among: Sequence[int]) -> tuple[int, ...]:
        """For each wanted object its own partner, or 0. Look-alikes pair up by nearness."""

    def angle(self, start: int, end: int) -> float:
        """The smallest turn that makes `start` look like `end`, by outline and by pattern."""

    def teach(self, word: str, example: Picture | int) -> None:
        """Make a word stand for what the picture shows, or for objects like this one."""

    def forget(self) -> None:
        """Drop the words of `teach`. Every run begins with this, so a word lasts for one run."""

    def use(self) -> ModelUse: ...


class Planner(Protocol):
    @property
    def name(self) -> str:
        """What results call it: "grammar" or "llm"."""

    @property
    def attempts(self) -> int:
        """How many programs it may offer for one instruction."""

    def write(self, brief: Brief) -> str:
        """A program. Raises `NotUnderstood`, or `ProgramError` if another attempt may do better."""

    def remember(self, brief: Brief, program: str) -> None:
        """Hear that a program ran to a confirmed end."""


class Arm(Protocol):
    """An arm at the level of skills. `scene` is every known object, the skill's source included."""

    def cell(self) -> Cell: ...

    def check(self, skill: Skill, scene: Sequence[SceneObject]) -> None:
        """Plan the skill from the rest pose and back, without moving. Raises `Infeasible`."""

    def execute(self, skill: Skill, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        """Do the skill and end above the objects. Raises `Infeasible` only before any motion."""

    def carry_camera(self, shift: Pose, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        """Go where this shift, in the base frame, takes the tool's rest pose. Raises `Infeasible` before any motion."""

    def at_rest(self) -> bool:
        """Whether the arm is out of the camera's way and holds nothing."""

    def clear_view(self, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        """Go to the rest pose, first putting back an object that a stopped run left in the tool."""


class Driver(Protocol):
    """An arm at the level of joints, with its tool."""

    def positions(self) -> Floats:
        """The present joint positions, in the order of the robot's profile."""

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        """Move along the trajectory and return the seconds that it took."""

    def grip(self) -> float:
        """Turn on the vacuum or close the fingers, and return the seconds that it took."""

    def release(self, opening: float = 0.0) -> float:
        """Turn off the vacuum or part the fingers by `opening` metres; return the seconds."""

    def holding(self) -> bool | None:
        """What the vacuum or width signal says; None if the tool has none."""


class Footage(Protocol):
    """Small pictures of the arm at work, for the report's animation."""

    def start(self) -> None: ...

    def finish(self) -> Sequence[Rgb]:
        """At most about 60 evenly spaced pictures, from `start` until now."""
