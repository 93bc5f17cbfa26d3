"""The process in which MoveIt plans, seen from outside.

moveit_py holds the GIL while it plans, takes over Ctrl-C, and can crash when it ends. In a process
of its own none of that keeps the executor from hearing a stop.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Pipe
from threading import Event
from typing import Any

from i2a_ros.core.errors import Cancelled, Fault, I2AError
from i2a_ros.motion.moveit.requests import Check, Plan, Scene, Setup

_POLL_SECONDS = 0.02
_ENDING_SECONDS = 2.0
_LAST_LINES = 4  # of its output, in the message about a crash


class PlanningProcess:
    """Starts when it is first asked, and again after it has ended."""

    def __init__(self, setup: Setup, patience: float) -> None:
        self._setup, self.patience = setup, patience
        self.cancel = Event()
        self.child: subprocess.Popen[bytes] | None = None
        self._scene: Scene | None = None  # the one that MoveIt has
        self._owed = False  # whether an answer is still to come

    def ask(self, scene: Scene, request: Check | Plan) -> Any:
        if self.child is None or self.child.poll() is not None:
            self._start()
        if self._owed:  # to an interrupted request, and it must not pass for the answer to this one
            self._receive()
        if scene is not self._scene:
            self._scene = None
            self._exchange(scene)
            self._scene = scene
        return self._exchange(request)

    def close(self) -> None:
        if self.child is None:
            return
        self._connection.close()
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(_ENDING_SECONDS)
        self.child.kill()
        self.child.wait()
        self._output.close()
        self.child, self._scene, self._owed = None, None, False

    def _start(self) -> None:
        self.close()
        self._connection, theirs = Pipe()
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-m", __package__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._exchange(self._setup)

    def _exchange(self, request: Setup | Scene | Check | Plan) -> Any:
        with suppress(ConnectionError):  # waiting for the answer will tell
            self._connection.send(request)
        self._owed = True
        if isinstance(answer := self._receive(), I2AError):
            raise answer
        return answer

    def _receive(self) -> Any:
        deadline = time.monotonic() + self.patience
        try:
            while not self.cancel.is_set():
                if self._connection.poll(_POLL_SECONDS):
                    self._owed = False
                    return self._connection.recv()
                if time.monotonic() > deadline:
                    self.close()
                    raise Fault(f"MoveIt gave no answer within {self.patience:g} s, and was ended. Try again.")
        except (EOFError, ConnectionError) as error:
            self._output.seek(0)
            words = "\n".join(self._output.read().decode("utf-8", "replace").splitlines()[-_LAST_LINES:])
            self.close()
            raise Fault(f"MoveIt ended unexpectedly. Its last words:\n{words}") from error
        raise Cancelled("Stopped on request while MoveIt was planning.")
