"""The two ways in which a program's goals are met: in prediction, and by the arm."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from threading import Event

from i2a_ros.core.errors import Cancelled, I2AError, Infeasible, NotFound, ProgramError
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.protocols import Arm, Perceiver
from i2a_ros.core.runs import Stage
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.core.skills import Cell, PickPlace, Skill
from i2a_ros.runtime.checking.verdicts import Attempt, Checker, Verdict
from i2a_ros.runtime.checking.wording import summary
from i2a_ros.runtime.journal import Journal
from i2a_ros.runtime.places import Piles, PlaceMemory
from i2a_ros.skills import piling, placing
from i2a_ros.skills.conversation import Moved
from i2a_ros.skills.goals import NO_MOVE, Goal, Tolerance, shortfall
from i2a_ros.skills.table import Table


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
            now = self.table.became.get(key, key)
            turn = self.table.turned.get(now, 0.0) - before.turned.get(key, 0.0)
            self.done.append(Moved(goal, replace(before.objects[key], id=now), turn))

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

    def holds(self, goal: Goal) -> bool:
        if (held := super().holds(goal)) and (step := goal.step()):
            raise Infeasible(
                f"A move of {step * 1000:g} mm is too small for the camera to confirm. "
                f"Ask for more than {NO_MOVE.distance * 1000:g} mm."
            )
        return held

    def _move(self, goal: Goal) -> None:
        skill = self._skill(goal)
        self.moves += (Move(goal, skill, self.table),)
        self.table = goal.reached(skill, self.table)


@dataclass(frozen=True)
class Rig:
    """What a live run acts through."""

    arm: Arm
    perceiver: Perceiver
    journal: Journal
    cancel: Event
    tell: Callable[[Stage, str], None]
    places: PlaceMemory

    def look(self, expected: Table) -> Observation:
        with self.journal.timing("perceive"):
            observation = self.perceiver.look(expected.scene)
        self.journal.saw(observation)
        return observation

    def remember(self, left_at: Piles) -> None:
        try:
            self.places.keep(left_at)
        except OSError as error:
            self.journal.notices.append(f"What lies at the places may be forgotten at a restart: {error.strerror}.")

    def clear_view(self, scene: Sequence[SceneObject]) -> None:
        self.journal.waited(self.arm.clear_view(scene, self.cancel))


class Performance(Mover):
    """Moves the arm, looks again after each skill, and repeats one that is not confirmed."""

    def __init__(self, rehearsal: Rehearsal, table: Table, settings: RuntimeSettings, rig: Rig) -> None:
        super().__init__(table, rehearsal.cell, rehearsal.tolerance, settings, rehearsal.moves)
        self._rig, self._checker = rig, Checker(rig.journal.looks[-1].observation, self.cell, self.tolerance)
        self._known = set(table.objects)
        self._confirmed: dict[int, tuple[Goal, SceneObject]] = {}
        self._successes: list[tuple[Attempt, Verdict]] = []

    def look(self) -> None:
        observation = self._rig.look(self.table)
        self._checker.saw(observation)
        self.table = self.table.seeing(observation)

    def review(self) -> None:
        """Raise if a later move, or somebody, has undone an earlier one."""
        for goal, then in self._confirmed.values():
            now = self.table.objects.get(self.table.became.get(then.id, then.id))
            shifted = now is None or planar_distance(now.position, then.position) > self.tolerance.distance
            if shifted and (problem := shortfall(replace(goal, source=now or then), self.table, self.tolerance)):
                raise Unconfirmed(f"An earlier move has come undone: {problem}.")

    def summary(self) -> str:
        """What was seen of the moves; empty if none was needed."""
        return summary(self._successes, len(self._rig.journal.motions) - len(self._successes))

    def _move(self, goal: Goal) -> None:
        tries = min(cap for cap in (self._settings.retries, self.cell.retries) if cap is not None) + 1
        asked, problem = goal, ""
        for attempt in range(tries):
            if self._rig.cancel.is_set():
                raise Cancelled("Stopped on request.")
            try:
                skill = self._skill(goal)
                skill = replace(skill, attempt=attempt) if isinstance(skill, PickPlace) else skill
                if attempt and isinstance(goal.target, SceneObject):
                    placing.check_heap(goal, skill, self.table)
                self._rig.tell("move", f"{problem}; trying again" if attempt else str(goal))
                verdict = self._attempt(goal, skill)
            except (NotFound, Infeasible) as error:
                if attempt:  # the program must not catch this, and go on as if nothing had moved
                    raise Unconfirmed(f"Could not {asked}: {problem}. {error}") from error
                raise
            if not (problem := verdict.problem):
                return
            if verdict.final:
                raise Unconfirmed(f"Stopped after trying to {asked}: {problem}.")
            goal = replace(goal, source=verdict.now or goal.source, turn=verdict.owed)
        raise Unconfirmed(f"Could not {asked} in {tries} {'try' if tries == 1 else 'tries'}: {problem}.")

    def _attempt(self, goal: Goal, skill: Skill) -> Verdict:
        """Do the skill once, and look at what it did."""
        rig, before = self._rig, self.table
        planned = goal.reached(skill, before)
        # Noted first, since a stop or a kill may come at any time after the object is let go.
        unsure = (
            {**planned.left_at, goal.place: piling.unsure(planned.left_at[goal.place])}
            if goal.place
            else before.left_at
        )
        rig.remember(unsure)
        try:
            with rig.journal.moving(str(goal), skill) as executed:
                execution = rig.arm.execute(skill, before.for_arm(skill), rig.cancel)
                executed(execution)
        except Infeasible:
            rig.remember(before.left_at)
            raise
        self.table = replace(before if execution.miss else planned, left_at=unsure)
        rig.clear_view((before if execution.miss else planned).for_arm(skill))
        rig.tell("check", "looking again")
        attempt = Attempt(placing.aimed(goal, skill, before), skill, execution, before, self.table)
        due = {move.goal.source.id for move in self._rehearsed[self._moved :]}
        verdict = self._checker.verdict(attempt, rig.look(self.table), self._known - due)
        rig.journal.judged(verdict.problem)
        rig.journal.notices += verdict.notices
        left_at = before.left_at if verdict.now else unsure if verdict.problem or verdict.peeled else planned.left_at
        rig.remember(left_at)
        self.table = replace(verdict.table, left_at=left_at)
        self._confirmed.pop(skill.source.id, None)
        if verdict.now:
            self._count_turn(attempt, verdict.now, verdict.owed)
        if not verdict.problem:
            self._successes.append((attempt, verdict))
            if verdict.now and self.table.objects.get(verdict.now.id) == verdict.now:
                self._confirmed[verdict.now.id] = (attempt.goal, verdict.now)
        return verdict

    def _count_turn(self, attempt: Attempt, now: SceneObject, owed: float) -> None:
        skill, made = attempt.skill, attempt.goal.turn - owed
        if isinstance(skill, PickPlace) and skill.turn != attempt.goal.turn:  # it was squared up to fit
            made = skill.turn - wrapped(skill.outcome.yaw - now.yaw, skill.source.symmetry)
        turned = {now.id: attempt.before.turned.get(skill.source.id, 0.0) + made}
        self.table = replace(
            self.table,
            turned={**self.table.turned, **turned},
            turned_when_seen={**self.table.turned_when_seen, **turned},
        )
