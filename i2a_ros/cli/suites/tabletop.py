"""`i2a bench tabletop`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from i2a_ros.cli import episodes, options
from i2a_ros.core.errors import BadInput, suggest


def command(
    seeds: Annotated[
        str, typer.Option(metavar="FIRST:END", help="One episode for each seed; the families take turns.")
    ] = "0:100",
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this family. Can be repeated.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every episode's record here.")] = None,
    config: options.Config = None,
    against: episodes.Against = None,
    workers: episodes.Workers = 1,
    scheduler: episodes.Scheduler = None,
    out: episodes.Out = None,
    as_json: options.Json = False,
) -> None:
    """Seeded random scenes and instructions, scored by the simulator's truth."""
    from i2a_ros.bench.tabletop.episodes import Job
    from i2a_ros.bench.tabletop.suite import Families
    from i2a_ros.bench.tabletop.tasks import FAMILIES

    families = list(dict.fromkeys(name.lower() for name in task or FAMILIES))
    for name in families:
        if name not in FAMILIES:
            raise BadInput(f"There is no task {name!r}. {suggest(name, FAMILIES)}")
    if scheduler is not None and record:
        raise BadInput(
            "--record would leave the records on the cluster's machines. Those of failures come back anyway."
        )
    jobs = [Job(families[seed % len(families)], seed) for seed in options.seed_range(seeds)]
    harness = episodes.Harness(config, against, workers, scheduler, out, as_json)
    harness.run_and_show(f"Tabletop, seeds {seeds}", Families(families, record and record.absolute()), jobs)
