"""The wait for a person's yes or no."""

from __future__ import annotations

import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Event

from i2a_msgs.srv import Approve
from i2a_ros.core.errors import BadInput, Cancelled
from i2a_ros.ros.nodes.shell import Shell

_POLL_SECONDS = 0.05


class Approval:
    def __init__(self, shell: Shell) -> None:
        self._seconds = shell.timeouts.approval
        self._waiting: tuple[bytes, SimpleQueue[bool]] | None = None
        shell.serve(Approve, "approve", self._answer)

    def ask(self, goal: bytes, show: Callable[[], None], cancel: Event) -> bool:
        """`show` tells the client, once an answer can be heard."""
        answers: SimpleQueue[bool] = SimpleQueue()
        self._waiting, deadline = (goal, answers), time.monotonic() + self._seconds
        try:
            show()
            while not cancel.is_set():
                try:
                    return answers.get(timeout=_POLL_SECONDS)
                except Empty:
                    if time.monotonic() > deadline:
                        raise Cancelled(f"Nobody approved the moves within {self._seconds:g} s.") from None
            return False
        finally:
            self._waiting = None

    def _answer(self, request: Approve.Request) -> None:
        waiting = self._waiting
        if waiting is None or (any(request.goal) and bytes(request.goal) != waiting[0]):
            raise BadInput(f"{'That goal is not' if any(request.goal) else 'No goal is'} waiting for approval.")
        waiting[1].put(request.approved)
