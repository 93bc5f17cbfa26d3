"""`i2a bench vima`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from i2a_ros.bench.vima import catalog
from i2a_ros.cli import episodes, options, output
from i2a_ros.core.errors import BadInput

if TYPE_CHECKING:
    from i2a_ros.bench.vima.episodes import Job

Form = Annotated[catalog.Form, Option(case_sensitive=False, help="How the prompt names an object.")]
Perceiver = Annotated[
    catalog.PerceiverChoice, Option(case_sensitive=False, help="This benchmark's own, or the one that a robot gets.")
]


def command(
    path: Annotated[Path | None, Option(metavar="CHECKOUT", help="A checkout of VIMABench.")] = None,
    level: Annotated[list[str] | None, Option(metavar="N", help="Such as 2, 1,4 or 1..4. Default: all.")] = None,
    task: Annotated[list[str] | None, Option(metavar="NAME", help="Only this task. Can be repeated.")] = None,
    seeds: Annotated[str, Option(metavar="FIRST:END", help="One episode a seed, for each task and level.")] = "0:5",
    form: Form = "pictures",
    perceiver: Perceiver = "specialised",
    planner: options.Planner = None,
    config: options.Config = None,
    replies: Annotated[Path | None, Option(metavar="FILE", help="Take the LLM path, with stored replies.")] = None,
    prompts: Annotated[Path | None, Option(metavar="DIR", help="Write the LLM's prompts here; answer none.")] = None,
    against: episodes.Against = None,
    workers: episodes.Workers = 1,
    scheduler: episodes.Scheduler = None,
    out: episodes.Out = None,
    as_json: options.Json = False,
) -> None:
    """VIMABench from pixels, scored by its own verdict."""
    from i2a_ros.bench.vima.suite import VimaBench

    if sum(map(bool, (replies, prompts, planner == "grammar"))) > 1:
        raise BadInput("Give only one of --replies, --prompts and --planner grammar.")
    if scheduler is not None and (replies or prompts):
        raise BadInput("--replies and --prompts are served on this machine alone. Leave out --scheduler.")
    jobs = _jobs(level or [], task or [], options.seed_range(seeds))
    checkout, replies, prompts = (one and one.expanduser().absolute() for one in (path, replies, prompts))
    benchmark = VimaBench(checkout, form, perceiver, replies, prompts)
    harness = episodes.Harness(config, against, workers, scheduler, out, as_json, planner)
    if not prompts:
        title = f"VIMABench, seeds {seeds}, prompts as {form}, {perceiver} perceiver"
        return harness.run_and_show(title, benchmark, jobs)
    harness.run(benchmark, jobs)
    written = {"prompts": str(prompts), "count": len(jobs)}
    return output.print_json(written) if as_json else output.say(f"The {len(jobs)} prompts are in {prompts}.")


def _jobs(levels: list[str], tasks: list[str], seeds: range) -> list[Job]:
    """Seed by seed, so that a run that is stopped early is a fair sample."""
    from i2a_ros.bench.vima.episodes import Job

    wanted = set()
    for part in ",".join(levels or ["1..4"]).split(","):
        span = re.fullmatch(r"([1-4])(?:\.\.([1-4]))?", part.strip())
        if not span or span[1] > (last := span[2] or span[1]):
            raise BadInput(f"--level takes 1 to 4, a list such as 1,4 or a range such as 1..3, not {part!r}.")
        wanted |= set(range(int(span[1]), int(last) + 1))
    named = [catalog.task_named(task) for task in tasks]
    for task in named:
        if wanted.isdisjoint(own := catalog.levels_of(task)):
            raise BadInput(f"The task {task} is only at level {', '.join(map(str, own))}.")
    pairs = [(task, n) for n in sorted(wanted) for task in catalog.tasks_of(n) if task in named or not named]
    return [Job(task, level, seed) for seed in seeds for task, level in pairs]
