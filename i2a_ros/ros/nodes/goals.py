"""An action server whose goals each have a cancel event, and are brought to an end before the node is."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from threading import Event, Lock
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle

from i2a_ros.ros.nodes.shell import Shell

_RESULT_SECONDS = 60  # that a result is kept for a client that has not asked for it yet
_ENDING_SECONDS, _DELIVERY_SECONDS = 6.0, 0.2  # at shutdown: for goals to end, and for their results to leave


class Goals:
    """`run` returns the result, and whether the goal succeeded."""

    def __init__(
        self, shell: Shell, kind: type, name: str, run: Callable[[ServerGoalHandle, Event], tuple[Any, bool]]
    ) -> None:
        self._shell, self._run, self._lock = shell, run, Lock()
        self._cancels: defaultdict[bytes, Event] = defaultdict(Event)  # a cancel may come before its goal starts
        ActionServer(
            shell.node,
            kind,
            name,
            self._execute,
            cancel_callback=self._cancel,
            callback_group=shell.anytime,
            result_timeout=_RESULT_SECONDS,
        )
        shell.cleanup.callback(self._end)

    def cancel_all(self) -> None:
        with self._lock:
            for cancel in self._cancels.values():
                cancel.set()

    def _execute(self, goal: ServerGoalHandle) -> Any:
        with self._lock:
            cancel = self._cancels[key := bytes(goal.goal_id.uuid)]
        if self._shell.closing.is_set():
            cancel.set()
        try:
            result, succeeded = self._run(goal, cancel)
            (goal.succeed if succeeded else goal.canceled if goal.is_cancel_requested else goal.abort)()
        finally:
            with self._lock:
                del self._cancels[key]
        return result

    def _cancel(self, goal: ServerGoalHandle) -> CancelResponse:
        with self._lock:
            if goal.is_active:
                self._cancels[bytes(goal.goal_id.uuid)].set()
        return CancelResponse.ACCEPT

    def _end(self) -> None:
        self.cancel_all()
        deadline = time.monotonic() + _ENDING_SECONDS
        while self._cancels and time.monotonic() < deadline:
            time.sleep(_DELIVERY_SECONDS)
            if not self._cancels:
                time.sleep(_DELIVERY_SECONDS)
