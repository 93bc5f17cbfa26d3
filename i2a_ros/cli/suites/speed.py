"""`i2a bench speed`."""

from __future__ import annotations

import os
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from i2a_ros.cli import options, output
from i2a_ros.core.settings import load_settings

if TYPE_CHECKING:
    from i2a_ros.bench.speed_stock import Race

_CLUTTERED = 2  # frames, those with the most objects, on which a look after a move is timed
_GRAPHS = 3  # of the seeds


def command(
    path: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Labelled real frames, on which to time stock SAM too. It takes minutes."),
    ] = None,
    scans: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Scanned objects, for picks and places on a running graph.")
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="FIRST:END", help="The scenes for the look after a move.")] = "0:40",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """What perception costs: against stock SAM, after one move, with more pixels and objects, and against the arm."""
    from i2a_ros.bench import speed
    from i2a_ros.bench.frames.photos import read_photos

    settings, scenes = load_settings(config), options.seed_range(seeds)
    photos = sorted(read_photos(path) if path else [], key=lambda photo: -len(photo.points))
    ratios: list[speed.Ratio] = []
    if scans:  # first, while this process holds no model
        from i2a_ros.bench.speed_graph import household_cycle

        with output.errors.status("Timing household goals on a graph"):
            ratios += household_cycle(scans, config, scenes[:_GRAPHS])
    speed.warm_up(settings)
    with output.errors.status("Timing looks and moves"):
        real = (speed.relook_photo(photo, settings) for photo in photos[:_CLUTTERED])
        ratios += chain(*real, speed.relook(settings, scenes), speed.scaling(settings), speed.cycle(settings))
    result = None
    if photos:
        from i2a_ros.bench.speed_stock import race

        with output.errors.status("Timing SamAutomaticMaskGenerator, which takes minutes on a CPU"):
            result = race(photos, settings)
        ratios += filter(None, [result.with_a_phrase])
    load = os.getloadavg()[1]
    if as_json:
        rows = [asdict(row) | {"ratio": row.ratio} for row in ratios]
        output.print_json({"ratios": rows, "race": result and asdict(result), "load": load})
        return
    table = Table("Comparison", "Cost", "Against", "Ratio")
    for row in ratios:
        table.add_row(row.what, f"{row.cost:.3g} {row.unit}", f"{row.base:.3g} {row.unit}", f"{row.ratio:.2g}")
    output.console.print(table)
    if result:
        _show_race(result)
    else:
        output.say("To time stock SAM too, name a folder of labelled frames with --path.")
    output.say(f"The load average was {load:.1f} on {os.cpu_count()} cores.")


def _show_race(race: Race) -> None:
    table = Table("Method", "Frame", "Found", "Extra", "SAM calls", "Wall s", "CPU s", "Times faster, wall (CPU)")
    base = race.stock.seconds
    for one in (race.stock, *race.ours):
        tally, seconds = one.tally, one.seconds
        counts = (f"{tally.found}/{tally.objects}", str(tally.extra), "" if one is race.stock else str(tally.sam_calls))
        gain = f"{base.wall / seconds.wall:.0f} ({base.cpu / seconds.cpu:.0f})"
        table.add_row(one.method, one.photo, *counts, f"{seconds.wall:.2f}", f"{seconds.cpu:.2f}", gain)
    table.caption = f"torch threads: {race.threads}"
    output.console.print(table)
