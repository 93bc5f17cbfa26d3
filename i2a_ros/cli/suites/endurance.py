"""`i2a bench endurance`."""

from __future__ import annotations

from dataclasses import asdict
from itertools import islice
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from i2a_ros.cli import options, output
from i2a_ros.core.errors import Cancelled


def command(
    goals: Annotated[int, typer.Option(min=1, help="How many. Each takes about ten seconds.")] = 200,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Goals in a row on one ROS graph: does any hang, does memory grow, how fast does a cancel stop the arm?"""
    from i2a_ros.ros import client

    with client.interruption() as stop, client.private_graph(client.simulated(config=config), stop) as (cell, graph):
        from i2a_ros.bench.endurance import Summary, goals_in_a_row

        done = list(track(islice(goals_in_a_row(cell, graph, stop), goals), "Goals", goals, console=output.errors))
    if not done:
        raise Cancelled("Stopped before the first goal had ended.")
    total = Summary.of(done)
    if as_json:
        output.print_json({"goals": [asdict(goal) for goal in done], "total": asdict(total)})
        return
    table = Table("Measure", "Result")
    table.add_row("Goals that ended as they should", f"{total.successes}/{total.goals}")
    table.add_row("False successes", str(total.false_successes))
    table.add_row("Hangs", str(total.hangs))
    growth = total.late_megabytes / total.early_megabytes - 1
    table.add_row(
        "Memory, early and late", f"{total.early_megabytes:.0f}, {total.late_megabytes:.0f} MB ({growth:+.1%})"
    )
    table.add_row("Memory, peak", f"{total.peak_megabytes:.0f} MB")
    if total.longest_stop_seconds is not None:
        stops = f"{total.median_stop_seconds:.2f}, {total.longest_stop_seconds:.2f} s"
        table.add_row(f"From cancel to rest, median and longest of {total.cancels}", stops)
    output.console.print(table)
    for number, goal in enumerate(done, 1):
        if not goal.success:
            output.say(f"{number}. {goal.instruction} {goal.status}: {goal.message}")
