"""Keeps a process off the shared-memory ports of those that were killed.

Fast DDS gives a new process the lowest free port, and notices that a listener has died only if it was waiting for a
message or reading one. After a kill between the two, every sender goes on writing to the dead one's memory for as long
as it runs, and whoever inherits the port hears nothing.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from i2a_ros.ros.network import PROFILE_VARIABLES, profiles

# RTPS gives each domain a block of ports. Those for data have odd offsets in it.
_FIRST_PORT, _BLOCK, _HIGHEST_PORT = 7400, 250, 65535
_USUAL, _LOWEST = 11, 51  # the ports between are left to other programs, which must not inherit ours either
_ROOM = 40  # Fast DDS adds 2 to the offset for each process that is ahead of ours
_OFFSET = "<offsetd3>{}</offsetd3>"


@contextmanager
def unused_port() -> Iterator[None]:
    """For a process's first node, when Fast DDS reads its profile. A user's own profile is left alone."""
    given = {name: path for name in PROFILE_VARIABLES if Path(path := os.environ.get(name, "")).parent == profiles()}
    with ExitStack() as undo:
        for name, path in given.items():
            copy = undo.enter_context(NamedTemporaryFile("w", dir="/dev/shm"))  # which a full disk does not stop
            copy.write(Path(path).read_text().replace(_OFFSET.format(_USUAL), _OFFSET.format(_unused_offset())))
            copy.flush()
            undo.callback(os.environ.update, {name: path})
            os.environ[name] = copy.name
        yield


@cache
def _unused_offset() -> int:
    """Above all that are taken, where there is room, since processes that start together move up from there."""
    first = _FIRST_PORT + _BLOCK * int(os.environ.get("ROS_DOMAIN_ID") or 0)
    block = range(min(_BLOCK, _HIGHEST_PORT - first))
    taken = {port - first for port in _mapped_ports()}.intersection(block)
    free = [offset for offset in block[_LOWEST:-_ROOM:2] if offset not in taken]
    return min(free, key=lambda offset: offset < max(taken, default=0), default=_USUAL)


def _mapped_ports() -> Iterator[int]:
    """Those that a process of this machine listens on or writes to, whether or not their files still exist."""
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):  # it has ended, or is another user's
            yield from map(int, re.findall(rb"/dev/shm/fast(?:rtps|dds)_port(\d+)", maps.read_bytes()))
