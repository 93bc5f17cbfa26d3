"""The two ways in which a program's goals are met: in prediction, and by the arm."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from threading import Event

from i2a_ros.core.errors import Cancelled, I2AError, Infeasible, NotFound, ProgramError
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.protocols import Arm, Perceiver
from i2a_ros.core.runs import Stage
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.core.skills import Cell, PickPlace, Skill
from i2a_ros.runtime.journal import Journal
from i2a_ros.skills import placing
from i2a_ros.skills.conversation import Moved
from i2a_ros.skills.goals import NO_MOVE, Goal, Place, Tolerance, shortfall
from i2a_ros.skills.table import Table, is_deep


class Unconfirmed(I2AError):
    """The arm moved, and the camera does not show the goal."""


@dataclass(frozen=True)
class Move:
    """One rehearsed skill, with the table before it."""

    goal: Goal
    skill: Skill
    table: Table


class Mover(ABC):
    def __init__(
        self, table: Table, cell: Cell, tolerance: Tolerance, settings: RuntimeSettings, rehearsed: Sequence[Move]
    ) -> None:
        self.table, self.cell, self.tolerance = table, cell, tolerance
        self.asked = False  # for any move, needed or not
        self._settings, self._rehearsed, self._goals = settings, rehearsed, 0
        self._moved = 0
        self.done: list[Moved] = []

    def holds(self, goal: Goal) -> bool:
        self.asked = True
        return abs(goal.turn) <= NO_MOVE.angle and not shortfall(goal, self.table, NO_MOVE)

    def achieve(self, goal: Goal) -> None:
        self._goals += 1
        if self._goals > self._settings.max_moves:
            raise ProgramError(f"The program asks for more than {self._settings.max_moves} moves (runtime.max_moves).")
        if not self.holds(goal):
            self._moved += 1
            before, key = self.table, goal.source.id
            self._move(goal)
            turn = self.table.turned.get(key, 0.0) - before.turned.get(key, 0.0)
            self.done.append(Moved(goal, before.objects[key], turn))

    @abstractmethod
    def _move(self, goal: Goal) -> None: ...

    def _skill(self, goal: Goal) -> Skill:
        return placing.skill_for(goal, self.table, self.cell, company(goal, self._rehearsed[self._moved :]))


def company(goal: Goal, later: Sequence[Move]) -> list[SceneObject]:
    """The objects that will join this one at its target, for as long as it stays there."""
    guests = []
    for move in later if isinstance(goal.target, SceneObject) else ():
        if move.goal.source.id == goal.source.id:
            break
        if isinstance(goal.target, SceneObject) and getattr(move.goal.target, "id", 0) == goal.target.id:
            guests.append(move.skill.outcome)
    return guests


class Rehearsal(Mover):
    """Takes each skill to reach its target."""

    moves: tuple[Move, ...] = ()

    def _move(self, goal: Goal) -> None:
        skill = self._skill(goal)
        self.moves += (Move(goal, skill, self.table),)
        self.table = self.table.after(skill, goal.place)


@dataclass(frozen=True)
class Rig:
    """What a live run acts through."""

    arm: Arm
    perceiver: Perceiver
    journal: Journal
    cancel: Event
    tell: Callable[[Stage, str], None]

    def look(self, expected: Table) -> Observation:
        with self.journal.timing("perceive"):
            observation = self.perceiver.look(expected.scene)
        self.journal.saw(observation)
        return observation

    def clear_view(self, scene: Sequence[SceneObject]) -> None:
        self.journal.waited(self.arm.clear_view(scene, self.cancel).seconds)


class Performance(Mover):
    """Moves the arm, looks again after each skill, and repeats one that is not confirmed."""

    def __init__(self, rehearsal: Rehearsal, table: Table, settings: RuntimeSettings, rig: Rig) -> None:
        super().__init__(table, rehearsal.cell, rehearsal.tolerance, settings, rehearsal.moves)
        self._rig = rig
        self._confirmed: Mapping[int, tuple[Goal, SceneObject]] = {}

    def look(self) -> None:
        self.table = self.table.seeing(self._rig.look(self.table).objects)

    def review(self) -> None:
        """Raise if a later move, or somebody, has undone an earlier one."""
        for goal, then in self._confirmed.values():
            now = self.table.objects.get(then.id)
            shifted = now is None or planar_distance(now.position, then.position) > self.tolerance.distance
            if shifted and (problem := shortfall(goal, self.table, self.tolerance)):
                raise Unconfirmed(f"An earlier move has come undone: {problem}.")

    def _move(self, goal: Goal) -> None:
        caps = [cap for cap in (self._settings.retries, self.cell.retries) if cap is not None]
        problem = ""
        for attempt in range(min(caps) + 1):
            if self._rig.cancel.is_set():
                raise Cancelled("Stopped on request.")
            try:
                skill = self._skill(goal)
                self._rig.tell("move", f"{problem}; trying again" if attempt else str(goal))
                problem, goal = self._attempt(goal, skill)
            except (NotFound, Infeasible) as error:
                if attempt:  # the program must not catch this, and go on as if nothing had moved
                    raise Unconfirmed(f"Could not {goal}: {problem}. {error}") from error
                raise
            if not problem:
                return
        raise Unconfirmed(f"Could not {goal} in {min(caps) + 1} tries: {problem}.".replace("1 tries", "1 try"))

    def _attempt(self, goal: Goal, skill: Skill) -> tuple[str, Goal]:
        """Do the skill once. Returns what is wrong afterwards, and what is then left of the goal."""
        rig, before, source = self._rig, self.table, skill.source
        exact = placing.aimed(goal, skill, before)
        with rig.journal.moving(str(goal), skill) as executed:
            execution = rig.arm.execute(skill, before.scene, rig.cancel)
            executed(execution)
        self.table = before if execution.miss else before.after(skill, goal.place)
        rig.clear_view(self.table.scene)
        rig.tell("check", "looking again")
        seen = rig.look(self.table).objects
        self.table = self.table.seeing(seen, [] if execution.miss or not self._out_of_sight(skill) else [source.id])
        problem, turn = self._judge(exact, skill, execution.miss)
        rig.journal.judged(problem)
        if source.id in self.table.objects:
            made = goal.turn - turn
            if isinstance(skill, PickPlace) and skill.turn != goal.turn:  # it was squared up to fit
                made = skill.turn - wrapped(skill.outcome.yaw - self.table.objects[source.id].yaw, source.symmetry)
            turned = {source.id: before.turned.get(source.id, 0.0) + made}
            self.table = replace(
                self.table,
                turned={**self.table.turned, **turned},
                turned_when_seen={**self.table.turned_when_seen, **turned},
            )
        self._confirmed = {key: kept for key, kept in self._confirmed.items() if key != source.id}
        if not problem and source.id in self.table.objects and not isinstance(goal.target, Place):
            self._confirmed = {**self._confirmed, source.id: (exact, self.table.objects[source.id])}
        return problem, replace(goal, turn=turn)

    def _judge(self, goal: Goal, skill: Skill, miss: str) -> tuple[str, float]:
        """What is wrong with the outcome, and the turn that is still owed."""
        source = skill.source
        now = self.table.objects.get(source.id)
        if now is None or source.id in self.table.unseen:
            return miss.rstrip(".") or shortfall(goal, self.table, self.tolerance), 0.0
        if isinstance(goal.target, Place) and not miss and now.top < source.top - source.height / 2:
            return "", 0.0  # this is a look-alike that lay beneath it
        problem = shortfall(goal, self.table, self.tolerance)
        owed = wrapped(skill.outcome.yaw - now.yaw, source.symmetry) if goal.turn else 0.0
        stayed = planar_distance(now.position, source.position) < self.tolerance.distance
        if miss and stayed and abs(wrapped(now.yaw - source.yaw, source.symmetry)) < self.tolerance.angle:
            return miss.rstrip("."), goal.turn
        if problem:
            return problem, owed
        if abs(owed) > self.tolerance.angle:
            return f"the {source.label} is {abs(math.degrees(owed)):.0f} degrees from where it should be", owed
        stacked = isinstance(goal.target, SceneObject) and not goal.target.opening
        if stacked and now.top < skill.outcome.top - self.tolerance.height:
            return f"the {source.label} lies lower than it should", owed
        return "", owed

    def _out_of_sight(self, skill: Skill) -> bool:
        bearer = self.table.objects.get(skill.onto) if isinstance(skill, PickPlace) else None
        return bearer is not None and is_deep(bearer)
