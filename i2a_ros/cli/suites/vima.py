"""`i2a bench vima`."""

from __future__ import annotations

import hashlib
import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from rich.progress import track
from rich.table import Table
from typer import Exit, Option

from i2a_ros.bench.vima import catalog
from i2a_ros.bench.vima.adapter.checkout import find_checkout
from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput
from i2a_ros.core.resources import data_folder
from i2a_ros.core.runs import PlannerChoice
from i2a_ros.core.settings import Settings, load_settings
from i2a_ros.core.yaml_files import read_small_file

if TYPE_CHECKING:
    from i2a_ros.bench.vima.episodes import Episode, Job

Form = Literal["pictures", "words", "clicks"]


def command(
    path: Annotated[Path | None, Option(metavar="CHECKOUT", help="A checkout of VIMABench.")] = None,
    level: Annotated[list[str] | None, Option(metavar="N", help="Such as 2, 1,4 or 1..4. Default: all.")] = None,
    task: Annotated[list[str] | None, Option(metavar="NAME", help="Only this task. Can be repeated.")] = None,
    seeds: Annotated[str, Option(metavar="FIRST:END", help="One episode a seed, for each task and level.")] = "0:5",
    form: Annotated[Form, Option(case_sensitive=False, help="How the prompt names an object.")] = "pictures",
    planner: options.Planner = None,
    config: options.Config = None,
    against: Annotated[Path | None, Option(metavar="FILE", help="Other settings, to compare seed by seed.")] = None,
    replies: Annotated[Path | None, Option(metavar="FILE", help="Take the LLM path, with stored replies.")] = None,
    prompts: Annotated[Path | None, Option(metavar="DIR", help="Write the LLM's prompts here; answer none.")] = None,
    workers: Annotated[int, Option(min=1, max=256, help="Episodes at a time, each in a process.")] = 1,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run's folder. Name it again to resume.")] = None,
    as_json: options.Json = False,
) -> None:
    """VIMABench from pixels, scored by its own verdict."""
    from i2a_ros.bench.vima.report import write_report
    from i2a_ros.bench.vima.summary import compared, costs_of, rows_of

    if sum(map(bool, (replies, prompts, planner == "grammar"))) > 1:
        raise BadInput("Give only one of --replies, --prompts and --planner grammar.")
    jobs = _jobs(level or [], task or [], options.seed_range(seeds))
    first, *second = (_chosen(file, path, planner) for file in (config, *[against] * bool(against)))
    folder = (out or data_folder() / "vimabench" / f"{datetime.now():%Y%m%d-%H%M%S-%f}").absolute()
    run = _Run(jobs, form, workers, replies, prompts)
    try:
        episodes = run.episodes(first, folder)
        others = run.episodes(second[0], folder / "against") if second else []
    except KeyboardInterrupt:
        output.refuse(f"Stopped on request. To resume, run the same command with --out {folder}", as_json)
        raise Exit(130) from None
    if prompts:
        written = {"prompts": str(prompts), "count": len(episodes)}
        return output.print_json(written) if as_json else output.say(f"The {len(episodes)} prompts are in {prompts}.")
    comparison = compared(episodes, others) if others else None
    planners = " and ".join(sorted({one.planner for one in episodes} - {""})) or "no"
    title = f"Seeds {seeds}, prompts as {form}, {planners} planner" + " with stored replies" * bool(replies)
    if others:
        write_report(folder / "against", f"The settings of {against}", others)
    report, rows, costs = write_report(folder, title, episodes, comparison), rows_of(episodes), costs_of(episodes)
    if as_json:
        document = {"episodes": list(map(asdict, episodes)), "rows": list(map(asdict, rows)), "costs": asdict(costs)}
        versus = comparison and {"episodes": list(map(asdict, others)), **asdict(comparison)}
        output.print_json({**document, "against": versus, "report": str(report)})
        return
    table = Table("Level", "Task", "Solved", "Percent (95%)", *["Against"] * bool(others), "Published", title=title)
    for row, other in zip(rows, rows_of(others) or rows, strict=True):
        published = ", ".join(f"{name} {percent}" for name, percent in row.published.items())
        solved = f"{row.successes}/{row.episodes}"
        table.add_row(str(row.level), row.task, solved, str(row), *[str(other)] * bool(others), published)
    output.console.print(table)
    for line in filter(None, (costs, comparison, f"Report, with the record of each failure: {report}")):
        output.say(str(line))


@dataclass(frozen=True)
class _Run:
    jobs: list[Job]
    form: Form
    workers: int
    replies: Path | None
    prompts: Path | None

    def episodes(self, settings: Settings, path: Path) -> list[Episode]:
        from i2a_ros.bench.harness.run_folder import RunFolder
        from i2a_ros.bench.harness.workers import run_jobs
        from i2a_ros.bench.vima.episodes import Episode, crashed, run_episode
        from i2a_ros.planning.llm.client import configured

        setup = {
            "settings": settings.model_dump(mode="json", exclude_defaults=True, exclude={"vima"}),
            "form": self.form,
            "llm": settings.planning.planner != "grammar" and bool(self.prompts or configured(settings.planning)),
            "replies": self.replies and hashlib.sha256(read_small_file(self.replies)).hexdigest(),
        }
        with self._served(settings) as served:
            folder = RunFolder(path, setup, Episode)
            left = [job for job in self.jobs if job not in folder.episodes]
            run = partial(run_episode, settings=served, form=self.form, folder=path)
            ended = run_jobs(left, run, crashed, self.workers, path / "workers.log")
            done = len(self.jobs) - len(left)
            for episode in track(ended, "Episodes", len(self.jobs), done, console=output.errors):
                folder.add(episode)
        return [folder.episodes[job] for job in self.jobs]

    def _served(self, settings: Settings) -> AbstractContextManager[Settings]:
        from i2a_ros.bench.instructions.replies import keeping_prompts, replaying

        if self.replies:
            return replaying(self.replies, settings)
        return keeping_prompts(self.prompts, settings) if self.prompts else nullcontext(settings)


def _chosen(config: Path | None, checkout: Path | None, planner: PlannerChoice | None) -> Settings:
    settings = load_settings(config)
    vima = settings.vima.model_copy(update={"path": find_checkout(checkout or settings.vima.path)})
    planning = settings.planning.model_copy(update={"planner": planner} if planner else {})
    return settings.model_copy(update={"vima": vima, "planning": planning})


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
