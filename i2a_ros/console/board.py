"""All that the page shows. Every tab gets the same, so a reload or a second tab has nothing to catch up on."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

from pydantic import BaseModel

from i2a_ros import Finding, Seen
from i2a_ros.console.goals import Entry, Goal, Job
from i2a_ros.session.seen import Pixels

_ENTRIES = 50  # older ones are in the history


class Thing(BaseModel):
    id: int
    label: str
    pixel: tuple[int, int]
    outline: list[Pixels]


class State(BaseModel):
    scenes: list[str] = []  # none on a graph
    scene: str = ""
    stopped: bool = False
    alarm: str = ""  # why the last stop or reset may not have worked
    chore: str = ""  # what the robot is doing between goals
    look: float | None = None  # the stamp of the one that `things` are from
    things: list[Thing] = []
    blind: str = ""  # why the last look failed
    entries: list[Entry] = []
    running: str = ""  # the id of an entry
    queue: list[Goal] = []
    paused: bool = False
    jobs: list[Job] = []
    unreadable_jobs: list[str] = []
    places: list[str] = []
    words: list[str] = []
    health: list[Finding] = []

    def add(self, entry: Entry) -> None:
        self.entries = [*self.entries[1 - _ENTRIES :], entry]


class Board:
    def __init__(self) -> None:
        self.state, self.changed = State(), Condition()
        self.text = self.state.model_dump_json()  # can be read without waiting for anybody
        self.seen: Seen | None = None

    @contextmanager
    def changing(self) -> Iterator[State]:
        with self.changed:
            try:
                yield self.state
            finally:
                self.text = self.state.model_dump_json()
                self.changed.notify_all()

    def note(self, message: str, failed: bool = False) -> None:
        with self.changing() as state:
            state.add(Entry(id=secrets.token_hex(16), status="failed" if failed else "succeeded", message=message))

    def show(self, seen: Seen | None) -> None:
        things = [
            Thing(id=obj.id, label=obj.obj.label, pixel=obj.pixel, outline=outline)
            for obj in (seen.objects if seen else ())
            if seen and (outline := seen.outline(obj))
        ]
        with self.changing() as state:
            self.seen, state.things, state.look, state.blind = seen, things, seen.stamp if seen else None, ""
