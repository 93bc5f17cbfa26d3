"""`i2a send`: a goal to a running graph."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from i2a_ros.cli import graph_options, options, output
from i2a_ros.core.runs import Progress
from i2a_ros.core.settings import load_settings


def command(
    text: options.Text = "",
    image: options.Images = None,
    point: options.Points = None,
    planner: options.Planner = None,
    program: options.Program = None,
    no_cache: options.NoCache = False,
    dry_run: options.DryRun = False,
    wait: Annotated[float, typer.Option(metavar="SECONDS", min=0, help="How long to wait for the graph.")] = 20.0,
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Send an instruction to a running graph. Ctrl-C cancels it. Exits 0 only if it succeeded."""
    from i2a_ros.ros.client import interruption
    from i2a_ros.ros.session import ConnectedSession

    request = options.make_request(text, image, point, planner, program, no_cache, dry_run)
    with interruption() as cancel, ConnectedSession(namespace, load_settings(config), wait, cancel) as robot:
        result = robot.submit(request, cancel, _show, output.ask_approval if sys.stdin.isatty() else None)
    if as_json:
        output.print_json(asdict(result))
    else:
        output.show_result(result)
    raise typer.Exit(result.status != "succeeded")


def _show(progress: Progress) -> None:
    output.show_progress(progress)
    if progress.stage == "approve" and not sys.stdin.isatty():
        output.say(f"{progress.program}\nWaiting for `i2a approve`.", "cyan", output.errors)
