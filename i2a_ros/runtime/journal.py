"""What one run saw, chose and did, and how long it took."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from i2a_ros.core.errors import EpisodeOver, Infeasible
from i2a_ros.core.objects import Answer, Observation, SceneObject
from i2a_ros.core.runs import Rejection, Timings
from i2a_ros.core.skills import Cell, Execution, Skill, Trajectory
from i2a_ros.runtime.places import Piles


@dataclass(frozen=True)
class Motion:
    said: str
    skill: Skill
    execution: Execution | None = None  # None if it was cut short
    problem: str | None = None  # what the next look found wrong; None if there was no next look


@dataclass(frozen=True)
class Look:
    observation: Observation
    after: int  # motions


@dataclass
class Journal:
    changed: Callable[[Journal], None] = lambda journal: None
    cell: Cell | None = None
    left_at: Piles = field(default_factory=dict)  # when the run began
    planner: str = ""
    program: str = ""
    rejections: list[Rejection] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    choices: dict[tuple[str, int], SceneObject] = field(default_factory=dict)
    weighings: list[tuple[str, Answer]] = field(default_factory=list)  # each reference, and what fitted it
    motions: list[Motion] = field(default_factory=list)
    trajectories: list[tuple[int, Trajectory]] = field(default_factory=list)  # each after so many motions had begun
    follows_up: bool = False  # the program refers to an earlier goal
    notices: list[str] = field(default_factory=list)
    going_home: bool = False  # on the way to the rest pose, before the first look
    _seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _timed: float = 0.0

    @property
    def timings(self) -> Timings:
        return Timings(**{stage: round(seconds, 3) for stage, seconds in self._seconds.items()})

    def seconds(self, stage: str) -> float:
        return self._seconds[stage]

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        """Add the block's time to a stage, less what blocks inside it add to theirs."""
        start, before = time.monotonic(), self._timed
        try:
            yield
        finally:
            own = time.monotonic() - start - (self._timed - before)
            self._seconds[stage] += own
            self._timed += own

    def waited(self, execution: Execution) -> None:
        self._seconds["move"] += execution.seconds
        self.trajectories += [(len(self.motions), one) for one in execution.trajectories]

    def saw(self, observation: Observation) -> None:
        self.looks.append(Look(observation, len(self.motions)))
        self.changed(self)

    def chose(self, reference: str, obj: SceneObject) -> None:
        self.choices.setdefault((reference, obj.id), obj)

    def weighed(self, reference: str, answer: Answer) -> None:
        self.weighings.append((reference, answer))

    @contextmanager
    def moving(self, said: str, skill: Skill) -> Iterator[Callable[[Execution], None]]:
        """A skill counts from before it starts, so that one cut short by a crash is on record."""

        def executed(execution: Execution) -> None:
            self.motions[-1] = replace(self.motions[-1], execution=execution)
            self.waited(execution)

        self.motions.append(Motion(said, skill))
        self.changed(self)
        try:
            yield executed
        except (Infeasible, EpisodeOver):
            self.motions.pop()
            raise

    def judged(self, problem: str) -> None:
        self.motions[-1] = replace(self.motions[-1], problem=problem)
