"""What the commands that talk to a running graph share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from i2a_ros.core.settings import load_settings

if TYPE_CHECKING:
    from i2a_ros.ros.proxies.cell import RemoteCell

Namespace = Annotated[str, Option("--namespace", metavar="NAME", help="The graph's ROS namespace.")]


def connect(namespace: str, config: Path | None) -> RemoteCell:
    from i2a_ros.ros import client

    return client.connect(namespace, load_settings(config))
