"""`i2a replay`: a recorded run again, with no arm and no language model."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from i2a_ros import assembly
from i2a_ros.cli import options, output
from i2a_ros.core.settings import load_settings


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run's record.")],
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Run perception and the program again on a record's frames. Exits 0 only if nothing differs."""
    from i2a_ros.runtime.records.replay import replay

    settings = load_settings(config)
    folder = folder.parent if folder.is_file() else folder  # the path that a run prints is its report's
    outcome = replay(folder, settings, lambda camera, workspace: assembly.perceiver(camera, settings, workspace))
    if as_json:
        output.print_json(asdict(outcome))
    else:
        for line in outcome.differences or ["Nothing differs: the same objects, the same moves and the same status."]:
            output.say(line)
    raise typer.Exit(bool(outcome.differences))
