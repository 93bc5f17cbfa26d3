"""`i2a-node NAME [--ros-args ...]`: one node of the graph, until it is told to stop or its parent ends."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import signal
import sys
import time
import traceback
from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

from i2a_ros.core.errors import I2AError
from i2a_ros.ros.graph import NODES, require_ros
from i2a_ros.ros.supervisor import ERROR_MARK, READY_MARK

if TYPE_CHECKING:
    from i2a_ros.ros.nodes.shell import Shell

_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 8  # after which the process ends, whatever still blocks


def main() -> None:
    parser = argparse.ArgumentParser(prog="i2a-node", description="Run one node of the graph.")
    parser.add_argument("name", choices=NODES)
    parser.add_argument("--parent", type=int, metavar="PID", help="end when this process, our parent, does")
    arguments = parser.parse_args(sys.argv[1 : [*sys.argv, "--ros-args"].index("--ros-args")])
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))

    # The node lives in a thread, so that this one hears a signal even while models load.
    shells: list[Shell] = []
    life: Future[None] = Future()
    Thread(target=_live, args=(arguments.name, shells, life), daemon=True).start()
    while not signals and not life.done() and arguments.parent in (None, os.getppid()):
        time.sleep(_POLL_SECONDS)
    error = life.exception() if life.done() else None

    signal.alarm(_CLOSING_SECONDS)
    try:
        if isinstance(error, I2AError):
            print(f"{ERROR_MARK}{error}", flush=True)
        elif error:
            traceback.print_exception(error)
        for shell in shells:
            shell.close()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1 if error else 0)  # a thread may still be inside a model or a download


def _live(name: str, shells: list[Shell], life: Future[None]) -> None:
    try:
        require_ros()
        from i2a_ros.ros.nodes.shell import Shell, give_memory_back

        shells.append(shell := Shell(name, life))
        importlib.import_module(f"i2a_ros.ros.nodes.{name}").start(shell)
        give_memory_back()
        gc.freeze()  # going through the libraries' objects would hold up the heartbeat, and a stop
        print(READY_MARK, flush=True)
        shell.spin()
    except BaseException as error:
        life.set_exception(error)


if __name__ == "__main__":
    main()
