"""`i2a bench instructions`."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from i2a_ros.cli import options, output
from i2a_ros.core.settings import load_settings


def command(
    file: Annotated[Path, typer.Argument(help="Instructions with their expected outcomes.")],
    replies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve these stored replies on loopback to the LLM planner.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every episode's record here.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Run a file of instructions in the simulator, and count those done right, refused and done wrong."""
    from i2a_ros.bench.replies import serving
    from i2a_ros.bench.tabletop.episodes import run_episode
    from i2a_ros.bench.tabletop.written import load_tasks

    scene, tasks = load_tasks(file)
    with serving(replies, load_settings(config)) if replies else nullcontext(load_settings(config)) as settings:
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
        return
    for verdict, one in zip(verdicts, episodes, strict=True):
        if verdict != "right":
            output.say(f"{verdict}, {one}")
    output.say(", ".join(f"{count} {verdict}" for verdict, count in counts.items()) + f" of {len(episodes)}", "bold")
