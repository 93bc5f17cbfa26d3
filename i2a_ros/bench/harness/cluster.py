"""Episodes on a Dask cluster. Each of its threads drives a worker process, as on one machine.

The records come back with the episodes, so the machines need share no disk.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any, cast
from uuid import uuid4

from i2a_ros.bench.harness.benchmark import Episode, asks_llm
from i2a_ros.bench.harness.workers import LOG, Order, Worker
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.settings import Settings

try:
    from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
    from distributed.client import FutureCancelledError
except ImportError as missing:
    raise BadInput("--scheduler needs Dask. Run `pip install -e '.[dask]'` in the folder of i2a_ros.") from missing

_CONNECT_SECONDS = 10


def run_on_cluster(orders: Sequence[Order[Episode]], address: str) -> Generator[Episode]:
    """The episodes as they end."""
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {address!r}, which is tcp://HOST:PORT. {error}") from error
    crew = f"i2a-{uuid4().hex}"
    with client:
        client.register_plugin(_Crew(), name=crew)
        futures = {
            client.submit(_carry_out, order, crew, _installation(order.settings), pure=False, priority=-number): order
            for number, order in enumerate(orders)
        }
        try:
            for future in as_completed(futures, loop=client.loop):
                order = futures.pop(future)
                try:
                    episode, files = future.result()
                except KilledWorker:
                    episode, files = order.benchmark.kind.crashed(order.job, "It kept ending the Dask worker."), {}
                except FutureCancelledError as error:
                    raise Fault(f"The scheduler was lost. To resume, add --out {order.folder}") from error
                for name, content in files.items():
                    (order.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with (order.folder / name).open("ab" if name == LOG else "wb") as file:
                        file.write(content)
                yield episode
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.cancel(list(futures))
                    client.unregister_worker_plugin(crew)


def _installation(settings: Settings) -> str:
    return f"i2a_ros {version('i2a_ros')} {'with' if asks_llm(settings) else 'without'} an LLM"


def _carry_out(order: Order[Episode], crew: str, installation: str) -> tuple[Episode, dict[str, bytes]]:
    if (own := _installation(order.settings)) != installation:
        raise BadInput(f"A Dask worker has {own}, and this machine {installation}. Set them up alike.")
    return cast(_Crew, get_worker().plugins[crew]).carry_out(order)


class _Crew(WorkerPlugin):
    """One run's worker processes on one Dask worker. They keep their models loaded until the run ends."""

    def setup(self, worker: Any) -> None:
        self._scratch, self._lock = Path(tempfile.mkdtemp(prefix="i2a-", dir=worker.local_directory)), Lock()
        self._folders: dict[Worker[Any], Path] = {}
        self._idle: list[Worker[Any]] = []

    def teardown(self, worker: Any) -> None:
        with self._lock:
            for one in self._folders:
                one.kill()
            shutil.rmtree(self._scratch)

    def carry_out(self, order: Order[Episode]) -> tuple[Episode, dict[str, bytes]]:
        """With the files that the episode left, by their paths in the run's folder."""
        with self._lock:
            if not self._idle:
                folder = Path(tempfile.mkdtemp(dir=self._scratch))
                self._idle.append(Worker(folder / LOG, threads=1))
                self._folders[self._idle[-1]] = folder
            worker = self._idle.pop()
        folder = self._folders[worker]
        worker.give(replace(order, folder=folder))
        episode = worker.take()
        files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        for name in files.keys() - {LOG}:
            (folder / name).unlink()
        (folder / LOG).write_bytes(b"")
        if worker.fit:
            self._idle.append(worker)
        else:
            worker.close()
        return episode, files
