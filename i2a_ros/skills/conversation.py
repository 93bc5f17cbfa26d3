"""What a session remembers of its last goals, so that the next one can refer to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from i2a_ros.core.errors import I2AError
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.runs import Request, Turn
from i2a_ros.skills.goals import Goal
from i2a_ros.skills.table import Table

_TURNS = 4  # that a planner is told of


@dataclass(frozen=True)
class Call:
    """One call of a skill in a program, as the next pass through that program knows it again."""

    words: tuple[str, ...]  # the skill's name, and those arguments that are text
    number: int  # among the calls with these words, from 1; 0 for a skill that gives several objects


Replies = Mapping[Call, tuple[SceneObject, ...]]


@dataclass(frozen=True)
class Question:
    """A goal that ended with "which one?"."""

    request: Request
    program: str
    call: Call
    candidates: tuple[int, ...]
    earlier: Conversation  # as that goal heard it, with the replies that it has had


@dataclass(frozen=True)
class Moved:
    goal: Goal
    before: SceneObject
    turn: float  # radians, counter-clockwise


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    subjects: tuple[SceneObject, ...] = ()  # what "it" and "them" mean, as the last goal left them
    moves: tuple[Moved, ...] = ()  # of the last goal that was no question
    left: Mapping[int, SceneObject] = field(default_factory=dict)  # the table as that goal left it
    origins: Mapping[int, Moved] = field(default_factory=dict)  # for each object, the last goal's whole move of it
    question: Question | None = None
    replies: Replies = field(default_factory=dict)  # to the questions of the goal that is running

    def after(
        self, turn: Turn, moves: Sequence[Moved], about: Sequence[SceneObject], table: Table, asked: bool
    ) -> Conversation:
        """What is remembered of a goal that has ended with the table like this, and that `asked` for moves or not.

        Only a success leaves a subject: after a refusal, "it" may well mean the thing that was not found.
        """
        turns, succeeded = (*self.turns, turn)[-_TURNS:], turn.status == "succeeded"
        whole: dict[int, Moved] = {}
        for move in moves:
            first = whole.get(move.before.id, replace(move, turn=0.0))
            whole[move.before.id] = replace(first, turn=first.turn + move.turn)
        named = [obj for obj in about if not obj.picture] or [move.before for move in whole.values()]
        subjects = tuple(table.objects.get(obj.id, obj) for obj in named) if succeeded else ()
        if succeeded and not (moves or asked):
            return Conversation(turns, subjects, self.moves, self.left, self.origins)
        return Conversation(turns, subjects, tuple(moves), table.objects, {**self.origins, **whole})


class Chosen(I2AError):
    """Ends the program of a reply, so that the goal that asked can be run again with it."""

    def __init__(self, question: Question, objects: tuple[SceneObject, ...]) -> None:
        super().__init__("An object was chosen in the middle of a run.")
        self.question, self.objects = question, objects
