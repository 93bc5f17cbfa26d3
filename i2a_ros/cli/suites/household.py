"""`i2a bench household`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from i2a_ros.cli import episodes, options


def command(
    path: Annotated[Path, Option(metavar="DIR", help="A folder of scans.")],
    kind: episodes.Kinds = None,
    seeds: Annotated[str, Option(metavar="FIRST:END", help="One episode a seed, for each kind.")] = "0:12",
    config: options.Config = None,
    against: episodes.Against = None,
    workers: episodes.Workers = 2,
    scheduler: episodes.Scheduler = None,
    out: episodes.Out = None,
    as_json: options.Json = False,
) -> None:
    """Everyday objects, asked for by name, click, absent name or group, on both arms or the settings' own."""
    from i2a_ros.bench.harness.trial_suite import Trials
    from i2a_ros.bench.harness.trials import Job
    from i2a_ros.bench.household.scans import read_scans
    from i2a_ros.bench.household.tasks import KINDS, draw

    folder = path.expanduser().resolve()
    scans, kinds = read_scans(folder), episodes.chosen_kinds(kind, KINDS)
    groups = [group for scan in scans.values() for group in scan.groups]
    if not kind and len(set(groups)) == len(groups):
        kinds.remove("group")
    jobs = [Job(name, seed) for seed in options.seed_range(seeds) for name in kinds]
    source = {"path": str(folder), "scans": {key: [scan.name, scan.groups, scan.mass] for key, scan in scans.items()}}
    harness = episodes.Harness(config, against, workers, scheduler, out, as_json)
    harness.run_and_show(f"Household, seeds {seeds}", Trials("household", partial(draw, folder=folder), source), jobs)
