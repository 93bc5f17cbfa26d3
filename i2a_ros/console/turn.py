"""One goal, from the page's sentence to its entry in the conversation and its line in the history."""

from __future__ import annotations

import json
import logging
import time
from contextlib import suppress
from dataclasses import replace

from i2a_ros import Fault, I2AError, Progress, Result, Seen, Session
from i2a_ros.console.board import Board
from i2a_ros.console.goals import Entry, Goal, Route, Run
from i2a_ros.console.store import Store
from i2a_ros.core.pictures import jpeg

_PHOTO_SIDE = 640  # pixels


class Turn:
    def __init__(self, robot: Session, board: Board, store: Store, entry: Entry, goal: Goal) -> None:
        self._robot, self._board, self._store, self._entry, self._goal = robot, board, store, entry, goal
        self._before: Seen | None = None

    def take(self) -> None:
        entry, goal, began = self._entry, self._goal, time.monotonic()
        run = Run(id=goal.id, started=entry.started, instruction=goal.instruction, rehearsal=goal.rehearse)
        with suppress(OSError):
            self._store.log(run)
        try:
            result = self._result()
        except I2AError as error:
            result = Result("refused", str(error))
        except Exception as error:  # the queue must pause, and the page must hear of it
            logging.getLogger(__name__).exception("The goal crashed")
            result = Result("failed", f"Internal error: {type(error).__name__}: {error}")
        result = replace(result, message=_whole(result.message), notices=tuple(map(_whole, result.notices)))
        outcome = {name: getattr(result, name) for name in ("status", "message", "motions", "report")}
        try:
            self._store.log(run.model_copy(update={**outcome, "seconds": round(time.monotonic() - began, 1)}))
        except OSError as error:
            result = replace(result, notices=(*result.notices, f"The history was not written: {error.strerror}."))
        before, after = self._before, self._last_look()
        if before and after and after.stamp != before.stamp:
            entry.jpegs = {"before": jpeg(before.view.rgb, _PHOTO_SIDE), "after": jpeg(after.view.rgb, _PHOTO_SIDE)}
        with self._board.changing() as state:
            entry.status, entry.message, entry.notices = result.status, result.message, result.notices
            entry.program, entry.line, entry.candidates = _whole(result.program), 0, result.candidates
            entry.photos, entry.has_report = list(entry.jpegs), bool(result.report)
            entry.routes = entry.routes if goal.rehearse else []
            state.running, state.paused = "", bool(state.queue) and (state.paused or result.status != "succeeded")

    def _result(self) -> Result:
        goal = self._goal
        self._check_marks()
        if self._entry.called_off:
            return Result("cancelled", "Stopped before it began. No object was moved.")
        reply = f"choose(find(point({json.dumps(min(goal.points), ensure_ascii=False)})))" if goal.answers else None
        return self._robot.run(
            goal.instruction,
            images=self._store.pictures_of(goal),
            points={name: (mark.u, mark.v) for name, mark in goal.points.items()},
            program=reply,
            dry_run=goal.rehearse,
            on_progress=self._hear,
            ask_approval=goal.ask or bool(self._robot.settings.runtime.approval),
        )

    def _check_marks(self) -> None:
        """A click is a pixel, and a goal may run long after it: something else may lie there by then."""
        marks = [mark for mark in self._goal.points.values() if mark.label]
        if marks and (seen := self._robot.seen(again=True)):
            self._board.show(seen)
            for mark in marks:
                mark.object_in(seen)

    def _hear(self, progress: Progress) -> None:
        entry = self._entry
        if entry.called_off:
            self._robot.cancel()
        routes = entry.routes
        if progress.planned and progress.stage != "check" and (seen := self._last_look()):
            self._before = self._before or seen
            routes = [Route(way=way, outline=outline) for way, outline in map(self._before.route, progress.planned)]
        with self._board.changing():
            entry.stage, entry.message, entry.program = (
                progress.stage,
                _whole(progress.message),
                _whole(progress.program),
            )
            entry.line, entry.step, entry.routes = progress.line, progress.step, routes
            entry.question += progress.stage == "approve"

    def _last_look(self) -> Seen | None:
        with suppress(Fault):
            self._board.show(seen := self._robot.seen())
            return seen
        return None


def _whole(text: str) -> str:
    """A model may write half of a surrogate pair, which JSON in UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
