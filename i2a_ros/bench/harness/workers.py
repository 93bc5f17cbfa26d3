"""Episodes in worker processes, so that a crash or a hang in the simulator costs one episode and no more."""

from __future__ import annotations

import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Generic

import cv2

from i2a_ros.bench.harness.benchmark import Benchmark, Episode
from i2a_ros.bench.harness.processes import Child, cpu_seconds
from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import Settings

LOG = "workers.log"  # in the run's folder: what the workers print
_LIFE = 200  # episodes, after which a worker is replaced: PyBullet does not free all that it loads
_EPISODE_SECONDS = 1800  # of wall time; the first may have to download the models


@dataclass(frozen=True)
class Order(Generic[Episode]):
    """All that a worker needs for an episode."""

    benchmark: Benchmark[Episode]
    job: object
    settings: Settings
    folder: Path

    def carry_out(self) -> Episode:
        began = cpu_seconds()
        try:
            episode = self.benchmark.run(self.job, self.settings, self.folder)
        except BadInput:
            raise
        except Exception as error:  # one episode's fault must not end the run
            traceback.print_exc()
            episode = self.benchmark.kind.crashed(self.job, f"{type(error).__name__}: {error}")
        return replace(episode, cpu_seconds=round(cpu_seconds() - began, 2))


def run_here(orders: Iterable[Order[Episode]], count: int) -> Generator[Episode]:
    """The episodes as they end, `count` at a time."""
    waiting = deque(orders)
    busy: list[Worker[Episode]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                busy.append(Worker(waiting[0].folder / LOG, max(1, (os.cpu_count() or 1) // count)))
                busy[-1].give(waiting.popleft())
            ready = wait([worker.pipe for worker in busy])
            worker = next(worker for worker in busy if worker.pipe in ready)
            episode = worker.take()
            if waiting and worker.fit:
                worker.give(waiting.popleft())
            else:
                busy.remove(worker)
                worker.close()
            yield episode
    finally:
        for worker in busy:
            worker.close()


class Worker(Child, Generic[Episode]):
    def __init__(self, log: Path, threads: int) -> None:
        environment = {"OMP_NUM_THREADS": str(threads), **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        with log.open("ab") as file:
            super().__init__([sys.executable, "-P", "-u", "-m", __name__], environment, file)
        self.fit, self._given = True, 0  # for another episode

    def give(self, order: Order[Episode]) -> None:
        self._order, self._given = order, self._given + 1
        with suppress(ConnectionError):  # `take` tells of a worker that has ended
            self.pipe.send(order)

    def take(self) -> Episode:
        try:
            answer: Episode | BadInput = self.pipe.recv()
        except (EOFError, ConnectionError):
            message = f"The worker process ended with code {self.wait()}. See {LOG}."
            answer = self._order.benchmark.kind.crashed(self._order.job, message)
        if isinstance(answer, BadInput):
            raise answer
        self.fit = answer.status != "crashed" and self._given < _LIFE  # a crashed simulator cannot be trusted
        return answer


def _serve(pipe: Connection) -> None:
    """Until the pipe ends, as it does with the parent."""
    os.set_inheritable(pipe.fileno(), False)  # a child that outlived a crash would keep it open
    cv2.setNumThreads(1)
    while True:
        order = pipe.recv()
        signal.alarm(_EPISODE_SECONDS)
        try:
            pipe.send(order.carry_out())
        except BadInput as error:
            pipe.send(error)
        signal.alarm(0)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
