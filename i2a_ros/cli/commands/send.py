"""`i2a send`: a goal to a running graph."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from i2a_ros.cli import graph_options, options, output
from i2a_ros.core.errors import Fault
from i2a_ros.core.runs import Progress, Result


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

    request = options.make_request(text, image, point, planner, program, no_cache, dry_run)
    with interruption() as cancel, graph_options.connect(namespace, config) as cell:
        if not cell.link.wait(lambda: cell.planner.ready() or cancel.is_set(), wait):
            raise Fault(
                f"No graph offered {cell.link.node.resolve_service_name('instruct')} within {wait:g} s. Start one "
                "with `i2a up`, or check ROS_DOMAIN_ID and --namespace. For another host, set ros.loopback to false."
            )
        if cancel.is_set():
            result = Result("cancelled", "Stopped before the goal was sent.")
        else:
            result = cell.send(request, cancel, _show, output.ask_approval if sys.stdin.isatty() else None)
    if as_json:
        output.print_json(asdict(result))
    else:
        output.show_result(result)
    raise typer.Exit(result.status != "succeeded")


def _show(progress: Progress) -> None:
    output.show_progress(progress)
    if progress.stage == "approve" and not sys.stdin.isatty():
        output.say(f"{progress.program}\nWaiting for `i2a approve`.", "cyan", output.errors)
