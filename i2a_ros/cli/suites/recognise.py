"""`i2a bench recognise`."""

from __future__ import annotations

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from i2a_ros.cli import options, output
from i2a_ros.core.settings import load_settings


def command(
    seeds: Annotated[str, typer.Option(metavar="FIRST:END", help="One simulated scene for each seed.")] = "0:24",
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Match crops between the real frames here instead.")
    ] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Words, pictures and goal scenes to objects, and identity across frames."""
    from i2a_ros.bench.recognise import summary, trials
    from i2a_ros.bench.recognise_photos import FRAMES, crop_trials

    settings = load_settings(config)
    if photos:
        batches = [crop_trials(photos, source, settings) for source in FRAMES]
    else:
        batches = [trials(seed, settings) for seed in options.seed_range(seeds)]
    done = [trial for batch in track(batches, "Scenes", console=output.errors) for trial in batch]
    rows, misses = summary(done), [trial for trial in done if not trial.right]
    if as_json:
        output.print_json({"rows": [asdict(row) for row in rows], "misses": [asdict(trial) for trial in misses]})
        return
    table = Table("Measure", "Trials", "Right", "Wrong guesses", "Median", "95th percentile")
    for row in rows:
        table.add_row(*("" if cell is None else str(cell) for cell in astuple(row)))
    output.console.print(table)
    for trial in misses:
        output.say(f"{trial.measure}{' (a wrong guess)' if trial.wrong_guess else ''}: {trial.about}")
