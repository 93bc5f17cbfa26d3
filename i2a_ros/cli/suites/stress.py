"""`i2a bench stress`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from i2a_ros.cli import episodes, options
from i2a_ros.core.errors import BadInput


def command(
    path: Annotated[Path | None, Option(metavar="DIR", help="A folder of scans, for the kind `scans`.")] = None,
    kind: episodes.Kinds = None,
    seeds: Annotated[str, Option(metavar="FIRST:END", help="One episode a seed; the kinds take turns.")] = "0:48",
    config: options.Config = None,
    against: episodes.Against = None,
    workers: episodes.Workers = 2,
    scheduler: episodes.Scheduler = None,
    out: episodes.Out = None,
    as_json: options.Json = False,
) -> None:
    """Hard scenes on both arms or the settings' own, judged by the simulator's truth and its contacts."""
    from i2a_ros.bench.harness.trial_suite import Trials
    from i2a_ros.bench.harness.trials import Job
    from i2a_ros.bench.household.scans import read_scans
    from i2a_ros.bench.stress.hazards import KINDS, draw

    folder = path.expanduser().resolve() if path else None
    kinds = [name for name in episodes.chosen_kinds(kind, KINDS) if kind or folder or name != "scans"]
    if "scans" in kinds and not (folder and read_scans(folder)):
        raise BadInput("The kind `scans` needs --path, a folder of scans.")
    jobs = [Job(kinds[seed // 2 % len(kinds)], seed) for seed in options.seed_range(seeds)]  # once for each arm
    source = {"path": folder and str(folder)}
    harness = episodes.Harness(config, against, workers, scheduler, out, as_json)
    harness.run_and_show(f"Stress, seeds {seeds}", Trials("stress", partial(draw, scans=folder), source), jobs)
