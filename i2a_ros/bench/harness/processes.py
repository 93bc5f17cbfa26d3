"""A process to talk to. Unlike one of multiprocessing's, it may be another Python's, or the child of a daemon."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from multiprocessing import Pipe
from typing import IO, Any


class Child:
    """The command gets one more argument: the file descriptor of its end of `pipe`. Ctrl-C does not reach it."""

    def __init__(self, command: Sequence[str], environment: dict[str, str], output: IO[Any]) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno())],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def wait(self) -> int:
        return self._process.wait()

    def kill(self) -> None:
        """From any thread. Whoever waits on `pipe` then finds it ended."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self.pipe.close()


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])
