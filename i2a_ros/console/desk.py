"""What an operator can do. One thread gives the robot its goals; a stop goes straight to the robot."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from threading import Thread

from i2a_ros import BadInput, Fault, I2AError, Session
from i2a_ros.console.board import Board, State
from i2a_ros.console.goals import Entry, Goal, Job, Mark
from i2a_ros.console.store import Store
from i2a_ros.console.turn import Turn

Scenes = Mapping[str, Callable[[], Session]]  # each sets a simulated table

_LONGEST_QUEUE = 200
_LOOKING = "Looking at the table"
_POLL_SECONDS = 0.05


class Desk:
    """It closes its robot. With `scenes`, that is the first one's."""

    def __init__(self, robot: Session, store: Store, scenes: Scenes | None = None) -> None:
        self.robot, self.store, self.board, self._scenes = robot, store, Board(), scenes or {}
        self._heard = set(store.runs)  # the ids of all goals
        self._chores: deque[tuple[str, Callable[[], None]]] = deque()
        self._entry: Entry | None = None  # of the latest goal
        self._closing, self._answered = False, ("", 0)
        with self.board.changing() as state:
            state.scenes, state.scene = list(self._scenes), next(iter(self._scenes), "")
            state.jobs, state.unreadable_jobs = store.jobs()
        self.look()
        self._worker = Thread(target=self._work, daemon=True)
        self._worker.start()

    def finish(self) -> None:
        """End the goal that runs, and begin no other."""
        with self.board.changing():
            self._closing = True
        while self._worker.is_alive() and self.board.state.running and not self.board.state.chore:
            self._call_off()
            self._worker.join(_POLL_SECONDS)

    def close(self) -> None:
        self.finish()
        self._worker.join()
        self.robot.close()

    def stop(self) -> None:
        """It takes no lock until the robot has been told."""
        self.board.state.paused = True
        self._call_off()
        self._latch(lambda robot: robot.stop())

    def reset(self) -> None:
        self._latch(lambda robot: robot.reset())

    def send(self, goal: Goal) -> None:
        """It starts at once if no goal runs, ahead of a paused queue; else it joins the queue."""
        self.store.pictures_of(goal)
        with self.board.changing() as state:
            if goal.id in self._heard:
                return
            if goal.answers and (goal.answers != _open_question(state) or len(goal.points) != 1):
                raise BadInput("That question is no longer open.")
            if state.running or goal.queued:
                if len(state.queue) >= _LONGEST_QUEUE:
                    raise BadInput(f"The queue is full: it takes {_LONGEST_QUEUE} goals.")
                state.paused = state.paused or not (state.running or state.queue) or state.stopped
                state.queue.append(goal)
            elif state.stopped and not goal.rehearse:
                raise BadInput("The arm is stopped. Press Reset first.")
            elif state.queue and not state.paused:
                state.queue.append(goal)
            else:
                self._begin(state, goal)
            self._heard.add(goal.id)

    def approve(self, goal: str, question: int, approved: bool) -> None:
        """A goal may ask twice, and a late second press must not answer the second question."""
        with self.board.changing() as state:
            entry = self._entry
            waits = entry and (state.running, entry.stage, entry.question) == (goal, "approve", question)
            if not waits or self._answered == (goal, question):
                raise BadInput("That has been answered already.")
            self._answered = goal, question
        try:
            self.robot.approve(approved)
        except Fault:
            self._answered = ("", 0)
            raise

    def pause(self, paused: bool) -> None:
        with self.board.changing() as state:
            if state.stopped and not paused:
                raise BadInput("The arm is stopped. Press Reset first.")
            state.paused = paused and bool(state.queue)

    def unqueue(self, goals: list[str]) -> None:
        with self.board.changing() as state:
            state.queue = [goal for goal in state.queue if goal.id not in goals]
            state.paused = state.paused and bool(state.queue)

    def save(self, job: Job) -> None:
        with self.board.changing() as state:
            self.store.save(job)
            state.jobs, state.unreadable_jobs = self.store.jobs()

    def delete(self, name: str) -> None:
        with self.board.changing() as state:
            self.store.delete(name)
            state.jobs, state.unreadable_jobs = self.store.jobs()

    def teach(self, word: str, like: Mark | None) -> None:
        """Without a clicked object, the word is forgotten."""
        if (seen := self.board.seen) is None and like:
            raise BadInput("The robot has not seen the table yet.")
        self.robot.teach(word, seen.portrait(like.object_in(seen)) if seen and like else None)
        words = self.robot.words()
        with self.board.changing() as state:
            state.words = words
        self.board.note(f"“{word}” now means what looks like the {like.label}." if like else f"“{word}” is forgotten.")

    def emptied(self, place: str | None) -> None:
        self._between_goals("Noting that", lambda: self.board.note(self.robot.emptied(place)))

    def set_table(self, scene: str) -> None:
        if scene not in self._scenes:
            raise BadInput(f"There is no scene named {scene!r}.")
        self._between_goals("Setting the table", partial(self._set_table, scene))

    def look(self) -> None:
        """A goal that runs looks for itself."""
        with self.board.changing() as state:
            if not state.running and _LOOKING not in (name for name, _ in self._chores):
                self._chores.append((_LOOKING, self._look))

    def check_up(self, ask_llm: bool = False) -> None:
        robot = self.robot
        health, places, words = robot.health(ask_llm), self.board.state.places, self.board.state.words
        with suppress(Fault):
            places, words = robot.places(), robot.words()
        with self.board.changing() as state:
            tried = [old for old in state.health if old.check == "llm" and not ask_llm]  # it stands until the next try
            state.health = [new for new in health if not (tried and new.check == "llm")] + tried
            state.places, state.words = places, words

    def _call_off(self) -> None:
        if entry := self._entry:
            entry.called_off = True
        self.robot.cancel()

    def _latch(self, switch: Callable[[Session], None]) -> None:
        robot, alarm = None, ""
        try:
            while robot is not self.robot:  # the table may be set again meanwhile
                switch(robot := self.robot)
        except Fault as fault:
            alarm = str(fault)
            raise
        finally:
            with self.board.changing() as state:
                state.stopped, state.alarm = self.robot.stopped, alarm
                state.paused = state.paused and bool(state.queue)

    def _begin(self, state: State, goal: Goal) -> None:
        self._entry = Entry(id=goal.id, goal=goal)
        state.add(self._entry)
        state.running = goal.id

    def _between_goals(self, name: str, chore: Callable[[], None]) -> None:
        with self.board.changing() as state:
            if state.running:
                raise BadInput("A goal is running. Do that when it has ended.")
            self._chores.append((name, chore))

    def _work(self) -> None:
        state = self.board.state

        def due() -> object:
            return self._closing or self._chores or state.running or (state.queue and not state.paused)

        while True:
            with self.board.changing():
                self.board.changed.wait_for(due)
                if self._closing:
                    return
                state.chore, chore = self._chores.popleft() if self._chores else ("", None)
                if not (chore or state.running):
                    if state.stopped:
                        state.paused = True
                        continue
                    self._begin(state, state.queue.pop(0))
            if chore:
                self._do_chore(chore)
            elif (entry := self._entry) and entry.goal:
                Turn(self.robot, self.board, self.store, entry, entry.goal).take()

    def _do_chore(self, chore: Callable[[], None]) -> None:
        try:
            chore()
        except Exception as error:
            if not isinstance(error, I2AError):
                logging.getLogger(__name__).exception("A chore crashed")
            self.board.note(str(error), failed=True)
        with self.board.changing() as state:
            state.chore = ""

    def _look(self) -> None:
        try:
            self.board.show(self.robot.seen(again=True))
        except I2AError as error:
            self.board.show(None)
            with self.board.changing() as state:
                state.blind = str(error)

    def _set_table(self, scene: str) -> None:
        old, self.robot = self.robot, self._scenes[scene]()
        if old.stopped:
            self.robot.stop()
        old.close()
        self.board.show(None)
        with self.board.changing() as state:
            state.scene = scene
        self.board.note(f"The table is set: {scene}.")
        self._look()


def _open_question(state: State) -> str:
    last = state.entries[-1] if state.entries else None
    return last.id if last and last.goal and last.status == "ambiguous" and not last.goal.rehearse else ""
