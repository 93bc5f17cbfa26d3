"""Episodes in worker processes, so that a crash or a hang in the simulator costs one episode and no more."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Generic, TypeVar

import cv2

from i2a_ros.bench.harness.run_folder import Ended
from i2a_ros.core.errors import BadInput

_LIFE = 200  # episodes, after which a worker is replaced: PyBullet does not free all that it loads
_EPISODE_SECONDS = 1800  # of wall time; the first may have to download the models


Job = TypeVar("Job")
Episode = TypeVar("Episode", bound=Ended)


def run_jobs(
    jobs: Iterable[Job], run: Callable[[Job], Episode], crashed: Callable[[Job, str], Episode], count: int, log: Path
) -> Iterator[Episode]:
    """The episodes as they end. What the workers print goes to `log`."""
    waiting = deque(jobs)
    busy: list[_Worker[Job, Episode]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                busy.append(_Worker(run, log, max(1, (os.cpu_count() or 1) // count)))
                busy[-1].give(waiting.popleft())
            ready = wait([worker.pipe for worker in busy])
            worker = next(worker for worker in busy if worker.pipe in ready)
            episode = worker.take(crashed)
            # After a crash the simulator's state cannot be trusted.
            if waiting and episode.status != "crashed" and worker.given < _LIFE:
                worker.give(waiting.popleft())
            else:
                busy.remove(worker)
                worker.end()
            yield episode
    finally:
        for worker in busy:
            worker.end()


class _Worker(Generic[Job, Episode]):
    def __init__(self, run: Callable[[Job], Episode], log: Path, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.given = 0
        self._process = context.Process(target=_serve, args=(theirs, run, log, threads), daemon=True)
        self._process.start()
        theirs.close()

    def give(self, job: Job) -> None:
        self._job, self.given = job, self.given + 1
        self.pipe.send(job)

    def take(self, crashed: Callable[[Job, str], Episode]) -> Episode:
        try:
            answer: Episode | BadInput = self.pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            return crashed(self._job, f"The worker process ended with code {self._process.exitcode}. See workers.log.")
        if isinstance(answer, BadInput):
            raise answer
        return answer

    def end(self) -> None:
        self._process.terminate()
        self._process.join()
        self.pipe.close()


def _serve(pipe: Connection, run: Callable[[Job], Episode], log: Path, threads: int) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))  # torch reads it when a model is first loaded
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    cv2.setNumThreads(1)
    with log.open("ab") as file:  # PyBullet writes from C
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    while True:
        job = pipe.recv()
        signal.alarm(_EPISODE_SECONDS)
        try:
            pipe.send(run(job))
        except BadInput as error:
            pipe.send(error)
        signal.alarm(0)
