"""The first argument of every skill: all the skills as methods, over a rehearsal or the live table."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import ValidationError

from i2a_ros.core.errors import Ambiguous, Cancelled, I2AError, NotFound, ProgramError, suggest
from i2a_ros.core.frames import Click
from i2a_ros.core.geometry import Vec2, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Cell
from i2a_ros.skills.conversation import Call, Conversation
from i2a_ros.skills.goals import Goal, Place, Tolerance
from i2a_ros.skills.references import References
from i2a_ros.skills.table import Table
from i2a_ros.skills.values import Obj

if TYPE_CHECKING:
    from i2a_ros.skills.declaring import Declaration


class Mover(Protocol):
    """Meets a program's goals, in prediction or with the arm."""

    table: Table
    cell: Cell
    tolerance: Tolerance
    asked: bool  # for any move, needed or not

    def achieve(self, goal: Goal) -> None: ...


class _Ended(BaseException):
    """Raised at a skill that goes on after the run has ended. `except Exception` does not catch it."""


class Robot:
    """One pass through a program. Only `NotFound` and `Ambiguous` can be caught: any other error ends the pass,
    whatever a skill does about it.
    """

    RESERVED = ("run", "main")

    def __init__(
        self,
        skills: Mapping[str, Declaration],
        mover: Mover,
        references: References,
        conversation: Conversation,
        cancel: Event,
    ) -> None:
        self._skills, self._cancel = skills, cancel
        self._calls: Counter[tuple[str, ...]] = Counter()
        self._ended: Exception | None = None
        self.run = Pass(mover, references, conversation)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self._skills:
            raise AttributeError(f"The robot has no skill {name!r}. {suggest(name, vars(self).get('_skills', ()))}")
        return partial(self._call, self._skills[name])

    def __dir__(self) -> list[str]:
        return list(self._skills)

    def _call(self, declared: Declaration, /, *args: Any, **kwargs: Any) -> Any:
        if self._ended:
            raise _Ended
        try:
            if self._cancel.is_set():
                raise Cancelled("Stopped on request.")
            value = self._answer(declared, args, kwargs)
        except _Ended:
            value = None
        except (NotFound, Ambiguous):
            if not self._ended:
                raise
        except I2AError as error:
            self._ended = self._ended or error
        except ValidationError as error:
            problem = error.errors()[0]
            said = f"{declared.name}() got a bad argument ({problem['loc'][0]}): {problem['msg']}."
            self._ended = self._ended or ProgramError(said)
        except Exception as error:
            logging.getLogger(__name__).exception("The skill %s crashed", declared.name)
            self._ended = self._ended or ProgramError(
                f"The skill {declared.name}() raised {type(error).__name__}: {error}"
            )
        if self._ended:
            raise self._ended
        return value

    def _answer(self, declared: Declaration, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """The skill's value, or the user's reply if this very call has asked "which one?" before."""
        words = (declared.name, *(value for value in (*args, *kwargs.values()) if isinstance(value, str)))
        self._calls[words] += 1
        self.run.called.add(declared.name)
        call = Call(words, self._calls[words] if declared.returns == "Obj" else 0)
        reply = self.run.conversation.replies.get(call)
        if reply and call.number:
            return self.run.table.snapshot(self.run.table.present(reply[0]))
        try:
            self.run.reply = reply
            return declared.function(self, *args, **kwargs)
        except Ambiguous as question:
            self.run.questions.setdefault(question, call)
            raise


class Pass:
    """What the built-in skills share during one pass."""

    def __init__(self, mover: Mover, references: References, conversation: Conversation) -> None:
        self.mover, self.references, self.conversation = mover, references, conversation
        self.start = mover.table
        self.called: set[str] = set()
        self.questions: dict[Ambiguous, Call] = {}  # each with the call that raised it
        self.reply: tuple[SceneObject, ...] | None = None  # the user's, to the running call's question
        self.answer: str | None = None
        self.about: tuple[SceneObject, ...] = ()  # the objects of the answer
        self.done = ""  # what to say of a success that took no move

    @property
    def table(self) -> Table:
        return self.mover.table

    def snapshots(self, objects: Sequence[SceneObject]) -> list[Obj]:
        return [self.table.snapshot(obj) for obj in objects]

    def pool(self, among: Sequence[Obj] | None) -> dict[int, Obj]:
        return {item.id: item for item in (self.snapshots(self.table.scene) if among is None else among)}

    def located(self, obj: SceneObject) -> SceneObject:
        """An object with a position on the table: its present one, or the one that a picture gives."""
        if not obj.metric:
            raise NotFound(
                f"The picture {{{obj.picture}}} does not tell where on the table things are. "
                "Take it with the robot's camera, or arrange relative to one of its objects."
            )
        return obj if obj.picture else self.table.present(obj)

    def position(self, where: Obj | Vec2 | Click | Place) -> Vec2:
        if isinstance(where, Obj):
            return where.obj.position
        if isinstance(where, Place):
            return where.at[:2]
        return self.references.on_table(where) if isinstance(where, Click) else where

    def angle(self, start: Obj, end: Obj) -> float:
        seen = 0.0 if start == end else self.references.angle(start.id, end.id)
        unseen = self.table.turn_since_seen(end) - self.table.turn_since_seen(start)
        return wrapped(seen + unseen, start.obj.symmetry or 1) if unseen else seen
