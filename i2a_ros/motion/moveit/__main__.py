"""The planning process: answers requests on the socket that it was handed, until that closes."""

from __future__ import annotations

import os
import resource
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from i2a_ros.core.errors import I2AError
from i2a_ros.motion.moveit.session import Session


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
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    del session
    os._exit(0)


if __name__ == "__main__":
    main()
