"""`i2a replay`: recorded runs again, with no arm and no language model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import track

from i2a_ros import assembly
from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput
from i2a_ros.core.protocols import Arm, Camera
from i2a_ros.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from i2a_ros.runtime.records.replay import Replay
    from i2a_ros.runtime.runner import Runner


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run's record, or a folder of those.")],
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Run perception and the program again on recorded frames. Exits 0 only if nothing differs."""
    from i2a_ros.runtime.records.replay import replay
    from i2a_ros.runtime.records.schema import INDEX, folder_of

    again, folder = partial(replay, runner_for=partial(_runner, load_settings(config))), folder_of(folder)
    if not (folder / INDEX).exists() and (records := sorted(path.parent for path in folder.rglob(INDEX))):
        raise typer.Exit(_sum_up(records, again, as_json))
    outcome = again(folder)
    if as_json:
        output.print_json(asdict(outcome))
    else:
        for line in outcome.differences or ["Nothing differs: the same objects, the same moves and the same status."]:
            output.say(line)
    raise typer.Exit(bool(outcome.differences))


def _runner(settings: Settings, camera: Camera, arm: Arm) -> Runner:
    from i2a_ros.bench.harness.perceivers import perceiver_of

    cell = arm.cell()
    return assembly.runner(perceiver_of(cell.motion)(camera, settings, cell.workspace), arm, settings)


def _sum_up(records: list[Path], again: Callable[[Path], Replay], as_json: bool) -> bool:
    """Returns whether anything differs, or nothing could be replayed."""
    replays, skipped = {}, {}
    for record in track(records, "Replaying", console=output.errors):
        try:
            replays[str(record)] = again(record)
        except BadInput as error:
            skipped[str(record)] = str(error)
    changed = {name: one for name, one in replays.items() if one.differences}
    statuses = Counter(
        f"{one.recorded.status} to {one.replayed.status}"
        for one in changed.values()
        if one.recorded and one.recorded.status != one.replayed.status
    )
    same = len(replays) - len(changed)
    if as_json:
        each = {name: asdict(one) for name, one in replays.items()}
        output.print_json(
            {"records": each, "same": same, "changed": len(changed), "statuses": statuses, "skipped": skipped}
        )
    else:
        for name, one in changed.items():
            output.say("\n  ".join([name, *one.differences]))
        for why in skipped.values():
            output.say(f"skipped: {why}", "yellow")
        turned = "".join(f" {count} went from {change}." for change, count in statuses.most_common())
        output.say(
            f"{len(records)} records: {same} the same, {len(changed)} changed, {len(skipped)} skipped.{turned}", "bold"
        )
    return bool(changed) or not replays
