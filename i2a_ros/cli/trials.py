"""The options, the run and the output that `bench household` and `bench stress` share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.progress import track
from rich.table import Table
from typer import Exit, Option

from i2a_ros.cli import output
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.resources import data_folder
from i2a_ros.core.settings import Settings

if TYPE_CHECKING:
    from i2a_ros.bench.harness.trials import Episode, Job, Trial

Kinds = Annotated[list[str] | None, Option("--kind", metavar="NAME", help="Only this kind. Can be repeated.")]
Workers = Annotated[int, Option("--workers", min=1, max=256, help="Episodes at a time, each in a process.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The run's folder. Name it again to resume.")]


def chosen_kinds(asked: list[str] | None, known: Collection[str]) -> list[str]:
    kinds = list(dict.fromkeys(name.strip().lower() for name in ",".join(asked or known).split(",")))
    for name in kinds:
        if name not in known:
            raise BadInput(f"There is no kind {name!r}. {suggest(name, known)}")
    return kinds


def run_and_show(
    suite: str,
    jobs: list[Job],
    draw: Callable[[Job], Trial],
    settings: Settings,
    setup: Mapping[str, object],
    workers: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """`setup` is what decides the episodes, beside the settings."""
    from i2a_ros.bench.harness.run_folder import RunFolder
    from i2a_ros.bench.harness.trials import Episode, crashed, run_trial
    from i2a_ros.bench.harness.workers import run_jobs
    from i2a_ros.planning.llm.client import configured

    path = (out or data_folder() / suite / f"{datetime.now():%Y%m%d-%H%M%S-%f}").absolute()
    llm = settings.planning.planner != "grammar" and bool(configured(settings.planning))
    chosen = settings.model_dump(mode="json", exclude_defaults=True)
    folder = RunFolder(path, {"suite": suite, "settings": chosen, "llm": llm, **setup}, Episode)
    left = [job for job in jobs if job not in folder.episodes]
    ended = run_jobs(
        left, partial(run_trial, draw=draw, settings=settings, folder=path), crashed, workers, path / "workers.log"
    )
    try:
        for episode in track(ended, "Episodes", len(jobs), len(jobs) - len(left), console=output.errors):
            folder.add(episode)
    except KeyboardInterrupt:
        output.refuse(f"Stopped on request. To resume, run the same command with --out {path}", as_json)
        raise Exit(130) from None
    _show([folder.episodes[job] for job in jobs], path, as_json)


def _show(episodes: list[Episode], path: Path, as_json: bool) -> None:
    from i2a_ros.bench.harness.scores import by_cause, scores_of

    scores, causes = scores_of(episodes), by_cause(episodes)
    if as_json:
        return output.print_json(
            {
                "episodes": [asdict(one) for one in episodes],
                "scores": {name: asdict(score) for name, score in scores.items()},
                "causes": {cause: [str(one.job) for one in own] for cause, own in causes.items()},
                "folder": str(path),
            }
        )
    table = Table("", "Runs", "Right (95%)", "Asked", "Wrong", "Untrue", "Shoved", "Touched", box=None)
    for name, score in scores.items():
        counts = (score.asked, score.wrong_object, score.false_successes, score.disturbed, score.contacts)
        table.add_row(name, str(score.episodes), str(score.done), *map(str, counts))
    output.console.print(table)
    for cause, own in causes.items():
        output.say(f"{cause.capitalize()}: {len(own)}", "bold")
        for one in own:
            output.say(f"  {one}")
    output.say(f"The episodes, and the record of each failure: {path}")
