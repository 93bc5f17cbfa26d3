"""`i2a bench console`."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from i2a_ros.cli import options, output


def command(
    ros: Annotated[bool, typer.Option("--ros", help="On a graph, started and stopped here.")] = False,
    stops: Annotated[int, typer.Option(min=1, help="Presses of Stop; as many again on a busy server.")] = 10,
    rounds: Annotated[int, typer.Option(min=1, help="Moves there and back; as many again without a console.")] = 4,
    browser: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, help="A Chromium to watch with, in place of a bare socket."),
    ] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """How soon Stop brings the arm to rest, and how much an open console slows a goal."""
    from i2a_ros.bench.console import measure

    with output.errors.status("Moving the arm in real time, which takes minutes"):
        measures = measure(ros, config, stops, rounds, browser)
    load = os.getloadavg()[1]
    if as_json:
        output.print_json(asdict(measures) | {"slowdown": measures.slowdown, "load": load})
        return
    for name, seconds in (("Stop", measures.stops), ("Stop, on a busy server", measures.busy_stops)):
        output.say(f"{name}: at rest after {median(seconds):.2f} s (median), {max(seconds):.2f} s (worst of {stops}).")
    opened, closed = median(measures.opened), median(measures.closed)
    output.say(f"There and back: {opened:.2f} s with a console, {closed:.2f} s without ({measures.slowdown:+.1%}).")
    output.say(f"The load average was {load:.1f} on {os.cpu_count()} cores.")
