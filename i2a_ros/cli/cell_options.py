"""What the commands that set up a cell share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from i2a_ros.core.yaml_files import validate

if TYPE_CHECKING:
    from i2a_ros.ros.commissioning.drivers import Drivers
    from i2a_ros.ros.graph import Options

Profile = Annotated[
    str, Option("--profile", metavar="NAME|FILE", help="The robot's profile, in place of the settings' own.")
]


def cell(profile: str, namespace: str, config: Path | None) -> Options:
    from i2a_ros.ros.graph import Options

    return validate(Options, {"profile": profile, "namespace": namespace, "config": config}, "The options")


def connect(options: Options) -> Drivers:
    from i2a_ros.ros import network
    from i2a_ros.ros.graph import require_ros

    require_ros()
    os.environ.update(network.environment(options.settings().ros.loopback))
    from i2a_ros.ros.commissioning.drivers import Drivers

    return Drivers(options)
