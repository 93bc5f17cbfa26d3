"""Which hosts a graph can be reached from. This must be settled before ROS starts."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from i2a_ros.core.errors import Fault
from i2a_ros.core.resources import share

PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")  # up to Jazzy, and after it
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
# Their ports lie above Linux's ephemeral range, and people's robots use the ids up to 101.
_PRIVATE_DOMAINS = range(215, 232)


def environment(loopback: bool) -> dict[str, str]:
    """The variables to set in each process of a graph."""
    if not loopback:
        return {} if os.environ.keys() & PROFILE_VARIABLES else _using("network.xml")
    alone = {"ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    if "fastrtps" not in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return alone | {_RANGE: "LOCALHOST"}
    # With LOCALHOST, Fast DDS would still listen on every address; the profile binds loopback alone.
    return alone | {_RANGE: "SYSTEM_DEFAULT"} | _using("loopback.xml")


def profiles() -> Path:
    return share() / "config" / "dds"


def _using(profile: str) -> dict[str, str]:
    return dict.fromkeys(PROFILE_VARIABLES, str(profiles() / profile))


@contextmanager
def private_domain() -> Iterator[int]:
    """A domain id that no other graph started this way holds. The kernel frees it however we end."""
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in _PRIVATE_DOMAINS:
            with suppress(OSError):
                claim.bind(f"\0i2a_ros_domain_{domain}")
                break
        else:
            raise Fault(f"{len(_PRIVATE_DOMAINS)} graphs are running already. Wait for one to end.")
        yield domain
