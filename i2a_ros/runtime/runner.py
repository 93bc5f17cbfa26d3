"""Runs requests one after another, and ends each with a true status and a record."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from i2a_ros.core.errors import Ambiguous, Cancelled, Fault, I2AError
from i2a_ros.core.objects import ModelUse, Observation, SceneObject
from i2a_ros.core.protocols import Arm, Footage, Perceiver, Planner
from i2a_ros.core.runs import Candidate, Progress, Request, Result, Status, Turn, Used
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.journal import Journal, Look
from i2a_ros.runtime.places import PlaceMemory
from i2a_ros.runtime.records.recorder import UNKNOWN, Origin, Recorder
from i2a_ros.runtime.requests import completed
from i2a_ros.runtime.run import Run
from i2a_ros.skills.api import BUILT_IN
from i2a_ros.skills.conversation import Conversation
from i2a_ros.skills.declaring import Declaration
from i2a_ros.skills.table import Table

_log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        perceiver: Perceiver,
        arm: Arm,
        planners: Callable[[Request], Planner],
        settings: Settings,
        footage: Footage | None = None,
        skills: Mapping[str, Declaration] = BUILT_IN,
        places: PlaceMemory | None = None,
        origin: Origin = UNKNOWN,
    ) -> None:
        self.places, self._origin = places or PlaceMemory(), origin
        self._skills, self._conversation, self._last_turn = skills, Conversation(), 0.0
        self.perceiver, self.arm, self._planners = perceiver, arm, planners
        self.settings, self._footage = settings, footage if settings.runtime.animation else None
        self._table = Table()  # kept between runs: only memory knows what lies under a stack
        self._obstacles: tuple[SceneObject, ...] = ()  # the same, but it outlives a fault
        self.journal = Journal()  # of the latest run
        self._seen: Observation | None = None
        self._looks: Sequence[Look] = ()  # of the latest run, until there is a later look

    def emptied(self, place: str | None = None) -> str:
        """Hear, between runs, that a named place has been cleared, or all of them. Raises for an unknown name."""
        return self.places.emptied(place, self.arm.cell().places)

    def look(self) -> Observation:
        """A look between runs, which keeps the objects' ids."""
        seen = self.perceiver.look(self._table.scene)
        self._seen, self._looks = seen, ()
        return seen

    def glance(self) -> None:
        """The same, unless the arm is in the view."""
        if self.arm.at_rest():
            self.look()

    @property
    def seen(self) -> Observation | None:
        """The last look, in a run or between two. Any thread may ask."""
        return looks[-1].observation if (looks := self._looks) else self._seen

    def run(
        self,
        request: Request,
        cancel: Event | None = None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        approve: Callable[[Progress], bool] | None = None,
        record: Path | bool = True,
    ) -> Result:
        """Never raises. `record` is a folder for the record, or whether to keep one in the usual place."""
        settings = self.settings.runtime
        journal = self.journal = Journal()
        self._seen, self._looks = self.seen, journal.looks
        recorder = Recorder(record, request, self.settings, self._footage, self._origin)
        cancel = cancel or Event()
        if time.monotonic() - self._last_turn >= settings.conversation_seconds:
            self._conversation = Conversation()
        run = Run(
            self.perceiver,
            self.arm,
            settings,
            journal,
            cancel,
            on_progress,
            approve,
            self._table,
            self._obstacles,
            self._skills,
            self._conversation,
            self.places,
        )
        before = after = ModelUse()
        error: Exception | None = None
        try:
            recorder.open(journal)
            request = completed(request, self.settings.pictures)
            recorder.keep(request)
            planner = None if request.program is not None else self._planners(request)
            before = after = self.perceiver.use()
            message = run.execute(request, planner)
        except I2AError as raised:
            error, message = raised, str(raised)
        except Exception as raised:  # a bug here must still end in a true status
            _log.exception("The run crashed")
            error, message = raised, f"Internal error: {type(raised).__name__}: {raised}"

        if journal.looks and not isinstance(error, Fault):
            with suppress(Fault):
                after = self.perceiver.use()
        if journal.looks:
            self._obstacles = (*run.table.scene, *run.table.things)
        # After a fault perception may have restarted, and then its old ids mean nothing.
        self._table = Table() if isinstance(error, Fault) else Table(run.table.objects, run.table.unseen)
        status = _status(error, journal)
        if status in ("failed", "cancelled"):
            message = f"{message} {_where_things_stand(journal)}"
        answered = run.last_pass if error is None else None
        if isinstance(error, Fault):
            self._conversation = Conversation()
        elif not request.dry_run:  # a dry run is no turn: it changes nothing, not even what "it" means
            turn = Turn(request.instruction, journal.program, status, message)
            about, asked = (answered.about, answered.mover.asked) if answered else ((), False)
            self._conversation = self._conversation.after(turn, run.done, about, run.table, asked)
            self._conversation, self._last_turn = replace(self._conversation, question=run.question), time.monotonic()
        shown = [run.table.objects.get(key) for key in error.candidates] if isinstance(error, Ambiguous) else []
        used = Used(
            journal.cell.motion if journal.cell else "",
            max(after.sam_calls - before.sam_calls, 0),
            max(after.clip_calls - before.clip_calls, 0),
        )
        return recorder.close(
            journal,
            Result(
                status,
                message,
                journal.planner,
                journal.program,
                len(journal.motions),
                used,
                journal.timings,
                tuple(Candidate(obj.id, obj.label, obj.pixel, obj.center) for obj in shown if obj),
                tuple(dict.fromkeys([*after.notices, *journal.notices])),
                answer=(answered and answered.answer) or "",
            ),
        )


def _status(error: Exception | None, journal: Journal) -> Status:
    if error is None:
        return "succeeded"
    if isinstance(error, Cancelled):
        return "cancelled"
    if journal.motions or journal.going_home:
        return "failed"
    return "ambiguous" if isinstance(error, Ambiguous) else "refused"


def _where_things_stand(journal: Journal) -> str:
    if journal.going_home:
        return "The arm did not reach its rest pose, so the instruction was not begun."
    if not journal.motions:
        return "No object was moved."
    done, last = sum(motion.problem == "" for motion in journal.motions), journal.motions[-1]
    counted = f"{done} {'move was' if done == 1 else 'moves were'} confirmed before that."
    if last.execution is None:
        return f"{counted} The arm stopped on its way to {last.said}; the next goal first puts back what it holds."
    if last.problem is None:
        return f"{counted} The arm went on to {last.said}, and the camera has not confirmed that."
    return counted
