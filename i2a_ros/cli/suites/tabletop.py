"""`i2a bench tabletop`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import load_settings


def command(
    seeds: Annotated[
        str, typer.Option(metavar="FIRST:END", help="One episode for each seed; the families take turns.")
    ] = "0:100",
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this family. Can be repeated.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every episode's record here.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Seeded random scenes and instructions, scored by the simulator's truth."""
    from i2a_ros.bench.tabletop.episodes import run_episode
    from i2a_ros.bench.tabletop.summary import Summary
    from i2a_ros.bench.tabletop.tasks import FAMILIES, draw

    settings, families = load_settings(config), list(dict.fromkeys(name.lower() for name in task or FAMILIES))
    for name in families:
        if name not in FAMILIES:
            raise BadInput(f"There is no task {name!r}. {suggest(name, FAMILIES)}")
    episodes, profile = [], load_profile(settings.robot)
    for seed in track(options.seed_range(seeds), "Episodes", console=output.errors):
        family = families[seed % len(families)]
        episodes.append(run_episode(family, seed, *draw(family, seed, profile), settings, record))
    rows = {name: Summary.of([episode for episode in episodes if episode.task == name]) for name in families}
    total = Summary.of(episodes)
    if as_json:
        tasks = {name: asdict(row) for name, row in rows.items()}
        output.print_json({"episodes": [asdict(one) for one in episodes], "tasks": tasks, "total": asdict(total)})
        return
    table = Table("Task", "Success", "False successes", "Disturbed", "Median mm", "Median degrees", "SAM calls")
    for name, row in (*rows.items(), ("all", total)):
        if row.episodes:
            rate = f"{row.successes}/{row.episodes} ({row.successes / row.episodes:.0%})"
            errors = (
                "" if value is None else f"{value:.1f}" for value in (row.median_error_mm, row.median_error_degrees)
            )
            table.add_row(name, rate, str(row.false_successes), str(row.disturbed), *errors, str(row.sam_calls))
    output.console.print(table)
    for one in episodes:
        if not one.success:
            output.say(str(one))
