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
from i2a_ros.core.yaml_files import load


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Instructions with their expected outcomes.")],
    path: Annotated[Path | None, typer.Option(metavar="DIR", help="The scans that its tables name.")] = None,
    only: Annotated[str | None, typer.Option(metavar="FIRST:END", help="These cases alone, counted from 1.")] = None,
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
    from i2a_ros.bench.instructions.cases import Cases
    from i2a_ros.bench.instructions.running import run_case

    cases = load(Cases, file)
    chosen = [pair for pair in enumerate(cases.cases, 1) if only is None or pair[0] in options.seed_range(only)]
    for _, case in chosen:
        cases.setting(case, path)  # a fault in the file shows before the first case is run
    with _planning(load_settings(config), planner, replies, prompts) as settings:
        turns = [
            turn
            for number, case in track(chosen, "Instructions", console=output.errors)
            for turn in run_case(number, cases, case, settings, path, record)
        ]
    counts = {verdict: sum(turn.verdict == verdict for turn in turns) for verdict in ("right", "refused", "wrong")}
    strays = sum(turn.wrong_thing for turn in turns)
    if as_json:
        output.print_json({"episodes": [asdict(turn.episode) for turn in turns], **counts, "wrong_thing": strays})
    elif prompts:
        output.say(f"The prompts are in {prompts}.")
    else:
        for turn in turns:
            if turn.verdict != "right":
                output.say(f"{turn.verdict}, {turn.episode}")
        scores = ", ".join(f"{count} {name}" for name, count in counts.items())
        output.say(f"{scores} of {len(turns)}; {strays} moved the wrong thing", "bold")


def _planning(
    settings: Settings, planner: PlannerChoice | None, replies: Path | None, prompts: Path | None
) -> AbstractContextManager[Settings]:
    from i2a_ros.bench.instructions.replies import keeping_prompts, replaying

    if sum(option is not None for option in (planner, replies, prompts)) > 1:
        raise BadInput("Give only one of --planner, --replies and --prompts.")
    if replies:
        return replaying(replies, settings)
    if prompts:
        return keeping_prompts(prompts, settings)
    planning = settings.planning.model_copy(update={"planner": planner or settings.planning.planner})
    return nullcontext(settings.model_copy(update={"planning": planning}))
