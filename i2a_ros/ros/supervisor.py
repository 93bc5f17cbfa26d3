"""Starts the graph's processes without ROS's launch system, and leaves none behind."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from i2a_ros.core.errors import Fault
from i2a_ros.ros.graph import MOST_RESTARTS, Options, Process, processes

# What a node says on its standard output: that it has started, and its last words.
READY_MARK, ERROR_MARK = "ready.", "error: "
_SEGMENT_LOCK = re.compile(r"(/dev/shm/fastrtps_[0-9a-f]{16})_el")
_GRACE_SECONDS = 10.0  # for a node to stop the arm, keep the record and end


class Supervisor:
    def __init__(self, options: Options, environment: Mapping[str, str]) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self._processes = {process.name: process for process in processes(options)}
        self._environment = {**os.environ, **environment}
        self._segments: dict[str, tuple[Path, Path]] = {}
        self._restarts: Counter[str] = Counter()
        self._outputs: dict[str, int] = {}  # files in memory, which no full disk stops and no kill leaves behind

    def __enter__(self) -> Self:
        for process in self._processes.values():
            self._start(process)
        return self

    def __exit__(self, *_: object) -> None:
        # The planner and the executor go first, while there is still a controller to stop the arm.
        for names in (self.children.keys() & {"planner", "executor"}, set(self.children)):
            running = [self.children[name] for name in names]
            for child in running:
                child.terminate()
            deadline = time.monotonic() + _GRACE_SECONDS
            for child in running:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(max(0.0, deadline - time.monotonic()))
                child.kill()
                child.wait()
        for name in self.children:
            self._clear_up(name)

    def tend(self) -> list[str]:
        """Restart the nodes that were killed, and name them. Raises `Fault` for one that ended on an error."""
        ended = {name: child.returncode for name, child in self.children.items() if child.poll() is not None}
        for name, code in ended.items():
            if code > 0:
                _, mark, words = self._output(name).rpartition(ERROR_MARK)
                raise Fault(words.strip() if mark else f"The {name} node crashed. Its traceback is above.")
            self._restarts[name] += 1
            if self._restarts[name] > MOST_RESTARTS:
                cause = signal.strsignal(-code) if code else "it was told to stop"
                raise Fault(f"The {name} node keeps ending ({cause}). Is the machine short of memory?")
            self._clear_up(name)
            self._start(self._processes[name])
        for name in self.children.keys() - self._segments.keys():
            self._note_memory(name)
        return list(ended)

    def has_started(self) -> bool:
        """Whether each of our own nodes has said that it is ready."""
        return all(READY_MARK in self._output(name) for name in self.children)

    def _note_memory(self, name: str) -> None:
        """Fast DDS's shared memory outlives a process that is killed, until the machine restarts."""
        with suppress(OSError):
            for descriptor in Path(f"/proc/{self.children[name].pid}/fd").iterdir():
                if segment := _SEGMENT_LOCK.fullmatch(str(descriptor.readlink())):
                    self._segments[name] = (Path(segment[0]), Path(segment[1]))

    def _clear_up(self, name: str) -> None:
        os.close(self._outputs.pop(name))
        for path in self._segments.pop(name, ()):
            path.unlink(missing_ok=True)

    def _output(self, name: str) -> str:
        file = self._outputs[name]
        return os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")

    def _start(self, process: Process) -> None:
        output = self._outputs[process.name] = os.memfd_create(process.name)
        self.children[process.name] = subprocess.Popen(
            [sys.executable, "-P", "-m", "i2a_ros.ros.nodes", *process.arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,  # ROS logs and progress bars go to standard error, which the user sees
            env=self._environment,
            start_new_session=True,  # Ctrl-C reaches us alone, so that the goal is cancelled first
        )
