"""The planning process: answers requests on the socket that it was handed, until that closes."""

from __future__ import annotations

import ctypes
import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from i2a_ros.core.errors import I2AError
from i2a_ros.motion.moveit.session import Session

_PR_SET_DUMPABLE = 4


def main() -> None:
    connection = Connection(int(sys.argv[1]))
    session = Session(connection.recv())
    with suppress(EOFError, ConnectionError):
        connection.send(None)
        while True:
            try:
                connection.send(session.answer(connection.recv()))
            except I2AError as error:
                connection.send(error)
    # Destroying MoveItPy gives back the middleware's shared memory, but it is known to crash.
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0))  # no core file, and no crash reporter's window
    del session
    os._exit(0)


if __name__ == "__main__":
    main()
