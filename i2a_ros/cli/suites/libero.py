"""`i2a bench libero`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from i2a_ros.cli import episodes, options


def command(
    python: Annotated[Path | None, Option(metavar="PATH", help="The Python that has LIBERO-PRO.")] = None,
    suite: Annotated[list[str] | None, Option(metavar="NAME", help="This suite, not the six. Can be repeated.")] = None,
    task: Annotated[list[int] | None, Option(metavar="N", min=0, help="Only this task. Can be repeated.")] = None,
    states: Annotated[str, Option(metavar="FIRST:END", help="One episode a start state, for each task.")] = "0:1",
    planner: options.Planner = None,
    config: options.Config = None,
    against: episodes.Against = None,
    workers: episodes.Workers = 1,
    scheduler: episodes.Scheduler = None,
    out: episodes.Out = None,
    as_json: options.Json = False,
) -> None:
    """LIBERO-PRO through a robot's cameras and joints, scored by its own verdict."""
    from i2a_ros.bench.libero.remote import find_python
    from i2a_ros.bench.libero.suite import Libero

    chosen, benchmark = options.seed_range(states, "--states"), Libero(find_python(python))
    jobs = benchmark.jobs(suite or (), task or (), chosen)
    harness = episodes.Harness(config, against, workers, scheduler, out, as_json, planner)
    harness.run_and_show(f"LIBERO, start states {states}", benchmark, jobs)
