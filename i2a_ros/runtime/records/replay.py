"""Running perception and the program again on a record's frames, and saying what differs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from threading import Event

from i2a_ros.core.errors import BadInput, EpisodeOver, Infeasible
from i2a_ros.core.frames import Frame
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.protocols import Arm, Camera
from i2a_ros.core.runs import Result
from i2a_ros.core.skills import Cell, Execution, PickPlace, Skill
from i2a_ros.runtime.journal import Journal
from i2a_ros.runtime.places import restored
from i2a_ros.runtime.records.schema import Record, load_record
from i2a_ros.runtime.runner import Runner

_SAME_PLACE = 0.003  # metres
_SAME_OBJECT = 0.02  # metres
_SAME_TURN = math.radians(2)
_UNKNOWN = re.compile(r"Name `(\w+)` used when not defined")  # the type check's words


@dataclass(frozen=True)
class Replay:
    recorded: Result | None
    replayed: Result
    differences: tuple[str, ...]


class _Playback:
    """The camera and the arm of a replay: each skill only turns to the next recorded frame."""

    def __init__(self, record: Record, folder: Path, cell: Cell) -> None:
        self._record, self._folder, self._cell, self._motions = record, folder, cell, 0

    def capture(self) -> Frame:
        for look in self._record.looks:
            if look.after == self._motions:
                return look.frame(self._folder)
        raise EpisodeOver("The record has no frame of what came next.")

    def cell(self) -> Cell:
        return self._cell

    def check(self, skill: Skill, scene: Sequence[SceneObject]) -> None:
        """A replay has no arm, so it does not check reach."""

    def execute(self, skill: Skill, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        self._motions += 1
        recorded = self._record.motions[self._motions - 1 : self._motions]
        return recorded[0].execution.read() if recorded and recorded[0].execution else Execution(0.0)

    def carry_camera(self, shift: Pose, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        raise Infeasible("A record has no closer looks.")

    def at_rest(self) -> bool:
        return True

    def clear_view(self, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        return Execution(0.0)


def replay(folder: Path, runner_for: Callable[[Camera, Arm], Runner]) -> Replay:
    record = load_record(folder)
    if record.cell is None or not record.looks:
        raise BadInput(f"The run in {folder} ended before its first look, so there is nothing to replay.")
    if record.follows_up:
        raise BadInput(f"The run in {folder} refers to an earlier goal, which its record does not hold.")
    playback = _Playback(record, folder, record.cell.read())
    runner = runner_for(playback, playback)
    runner.places.keep(restored(record.left_at))
    result = runner.run(record.request(folder), record=False)
    if record.result and record.result.message != result.message and (unknown := _UNKNOWN.search(result.message)):
        raise BadInput(f"The run in {folder} uses the skill {unknown[1]!r}. Add its module to the setting `skills`.")
    differences = [*_seen_differently(record, runner.journal), *_moved_differently(record, runner.journal)]
    if record.result and record.result.status != result.status:
        differences.append(f"The run ended {record.result.status}, and now ends {result.status}: {result.message}")
    if record.result and record.result.status == result.status and record.result.answer != result.answer:
        differences.append(f"The answer was {record.result.answer!r}, and is now {result.answer!r}.")
    return Replay(record.result.read() if record.result else None, result, tuple(differences))


def _seen_differently(record: Record, journal: Journal) -> Iterator[str]:
    recorded = {look.after: [one.read() for one in look.objects] for look in reversed(record.looks)}
    for after, objects in {look.after: look.observation.objects for look in journal.looks}.items():
        when, fresh = f"After move {after}" if after else "At the start", list(objects)
        for old in recorded[after]:
            new = min(fresh, key=lambda obj, old=old: math.dist(obj.center, old.center), default=None)  # type: ignore[misc]
            if new is None or planar_distance(new.center, old.center) > _SAME_OBJECT:
                yield f"{when}, the {old.label} is no longer found."
                continue
            fresh.remove(new)
            if new.label != old.label:
                yield f"{when}, the {old.label} is now seen as: {new.label}."
            if (shift := planar_distance(new.center, old.center)) > _SAME_PLACE:
                yield f"{when}, the {old.label} is seen {shift * 1000:.0f} mm from where it was."
        yield from (f"{when}, one more object is found: {new.label}." for new in fresh)


def _moved_differently(record: Record, journal: Journal) -> Iterator[str]:
    for number, (old, new) in enumerate(zip_longest(record.motions, journal.motions), 1):
        if old is None or new is None:
            yield f"Move {number} is {f'new: {new.said}' if new else f'no longer made: {old.said}'}."
            continue
        skill = new.skill
        shift = max(planar_distance(skill.source.center, old.start), planar_distance(skill.outcome.center, old.end))
        turn = abs(wrapped((skill.turn if isinstance(skill, PickPlace) else 0.0) - old.turn))
        if shift > _SAME_PLACE or turn > _SAME_TURN:
            yield f"Move {number} ({old.said}) differs by {shift * 1000:.0f} mm and {math.degrees(turn):.0f} degrees."
