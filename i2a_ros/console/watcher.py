"""The live picture, the latch and the robot's health. They are asked for only while a page is open."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

import cv2
import numpy as np

from i2a_ros import I2AError, Seen
from i2a_ros.console.desk import Desk
from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.pictures import jpeg

_FILM_SECONDS, _STILL_SECONDS, _HEALTH_SECONDS = 0.125, 1.0, 5.0  # between pictures in motion, at rest; between checks
_TICK_SECONDS = 0.05
_WIDTH = 160  # pixels at which two pictures are compared; the mean of so many leaves no noise
_DIFFERENT = 30  # levels of 255
_CHANGED = 0.0004  # of the picture: a sixth of a 4 cm block
_COVERED = 0.4  # of an object's pixels; if more differ from the look's, its outline no longer fits


@dataclass(frozen=True)
class Shot:
    caption: str  # JSON: the picture's size and the objects that it no longer shows, or why there is none
    jpeg: bytes = b""
    taken: float = 0.0  # on the monotonic clock


class Watcher:
    def __init__(self, desk: Desk) -> None:
        self.shot: Shot | None = None
        self._desk, self._closed = desk, Event()
        self._wanted = self._filmed = self._checked = -np.inf  # when
        self._stirring = False
        self._last: Rgb | None = None  # small, as is the next
        self._looked_at: Rgb | None = None
        for step in (self._film, self._read_latch, self._check_up):
            Thread(target=self._repeat, args=(step,), daemon=True).start()

    def want(self) -> None:
        """A page waits for a picture."""
        self._wanted = time.monotonic()

    def close(self) -> None:
        self._closed.set()

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            if time.monotonic() - self._wanted < _STILL_SECONDS:
                with suppress(I2AError):
                    step()

    def _read_latch(self) -> None:
        """Somebody else may stop the arm, or reset it."""
        desk = self._desk
        if desk.robot.stopped != desk.board.state.stopped:
            with desk.board.changing() as state:
                state.stopped = desk.robot.stopped
        self._closed.wait(4 * _TICK_SECONDS)

    def _check_up(self) -> None:
        if time.monotonic() - self._checked > _HEALTH_SECONDS and not self._desk.board.state.running:
            self._checked = time.monotonic()
            self._desk.check_up()

    def _film(self) -> None:
        board, began = self._desk.board, time.monotonic()
        moving = self._stirring or any(one.stage == "move" and not one.status for one in board.state.entries[-1:])
        if began - self._filmed < (_FILM_SECONDS if moving else _STILL_SECONDS):
            return
        self._filmed, robot = began, self._desk.robot
        try:
            rgb = robot.camera()
        except I2AError as error:
            self._stirring = False
            if robot is self._desk.robot:
                self.shot = Shot(json.dumps({"fault": str(error)}), taken=time.monotonic())
            return
        small, seen = _small(rgb), board.seen
        self._stirring, self._last = _differs(small, self._last), small
        caption = {"size": rgb.shape[1::-1], "hidden": _hidden(small, seen) if seen else []}
        self.shot = Shot(json.dumps(caption), jpeg(rgb, 1280), time.monotonic())
        # Somebody has changed the table. Once is enough: with the arm in the view, the robot does not look.
        outdated = _differs(small, _small(seen.view.rgb) if seen else None) and _differs(small, self._looked_at)
        if outdated and not (self._stirring or board.state.running or board.state.chore):
            self._looked_at = small
            self._desk.look()


def _small(rgb: Rgb) -> Rgb:
    return cv2.resize(rgb, (_WIDTH, round(_WIDTH * rgb.shape[0] / rgb.shape[1])), interpolation=cv2.INTER_AREA)


def _changes(one: Rgb, other: Rgb | None) -> Mask:
    if other is None or one.shape != other.shape:
        return np.ones(one.shape[:2], bool)
    return cv2.absdiff(one, other).max(axis=2) > _DIFFERENT


def _differs(one: Rgb, other: Rgb | None) -> bool:
    return bool(_changes(one, other).mean() > _CHANGED)


def _hidden(small: Rgb, seen: Seen) -> list[int]:
    changes = _changes(small, _small(seen.view.rgb))
    labels = cv2.resize(seen.labels, small.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return [obj.id for obj in seen.objects if (own := changes[labels == obj.id]).sum() > _COVERED * len(own)]
