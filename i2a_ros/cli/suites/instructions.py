"""`i2a bench instructions`."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput
from i2a_ros.core.runs import PlannerChoice
from i2a_ros.core.settings import Settings, load_settings


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Instructions with their expected outcomes.")],
    planner: options.Planner = None,
    replies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve these stored replies on loopback to the LLM planner.")
    ] = None,
    prompts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only write the LLM's prompts into this new folder.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every episode's record here.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Run a file of instructions in the simulator, and count those done right, refused and done wrong."""
    from i2a_ros.bench.tabletop.episodes import run_episode
    from i2a_ros.bench.tabletop.written import load_tasks

    scene, tasks = load_tasks(file)
    with _planning(load_settings(config), planner, replies, prompts) as settings:
        episodes = [
            run_episode("case", number, scene, task, settings, record)
            for number, task in enumerate(track(tasks, "Instructions", console=output.errors), 1)
        ]
    verdicts = [
        "right" if one.success else "refused" if one.status in ("refused", "ambiguous") else "wrong" for one in episodes
    ]
    counts = {verdict: verdicts.count(verdict) for verdict in ("right", "refused", "wrong")}
    if as_json:
        output.print_json({"episodes": [asdict(one) for one in episodes], **counts})
    elif prompts:
        output.say(f"The prompts are in {prompts}.")
    else:
        for verdict, one in zip(verdicts, episodes, strict=True):
            if verdict != "right":
                output.say(f"{verdict}, {one}")
        output.say(", ".join(f"{count} {name}" for name, count in counts.items()) + f" of {len(episodes)}", "bold")


def _planning(
    settings: Settings, planner: PlannerChoice | None, replies: Path | None, prompts: Path | None
) -> AbstractContextManager[Settings]:
    from i2a_ros.bench.harness.replies import keeping_prompts, replaying

    if sum(option is not None for option in (planner, replies, prompts)) > 1:
        raise BadInput("Give only one of --planner, --replies and --prompts.")
    if replies:
        return replaying(replies, settings)
    if prompts:
        return keeping_prompts(prompts, settings)
    planning = settings.planning.model_copy(update={"planner": planner or settings.planning.planner})
    return nullcontext(settings.model_copy(update={"planning": planning}))
