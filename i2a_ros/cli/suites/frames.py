"""`i2a bench frames`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from i2a_ros import assembly
from i2a_ros.cli import options, output
from i2a_ros.core.settings import load_settings


def command(
    path: Annotated[Path, typer.Option(metavar="DIR", help="A folder with one folder for each frame.")],
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Masks and phrases on real RGB-D frames."""
    from i2a_ros.bench.frames import mask_scores, phrases
    from i2a_ros.bench.frames.folders import frame_folders, read_labelled
    from i2a_ros.perception.photos import Still

    settings, masks = load_settings(config), []
    asked: list[phrases.Asked] = []
    for folder in track(frame_folders(path), "Frames", console=output.errors):
        given = read_labelled(folder)
        perceiver = assembly.perceiver(Still(given.frame), settings)  # a new one, so that each is a first look
        seen = perceiver.look()
        if given.labels is not None:
            masks.append(mask_scores.score_masks(given.name, seen.labels, given.labels, given.frame.main.depth))
        asked += phrases.ask(given, perceiver, seen)
    totals, words = mask_scores.summary(masks), phrases.summary(asked)
    if as_json:
        output.print_json(
            {
                "masks": {
                    "frames": [asdict(one) for one in masks],
                    **{key: asdict(one) for key, one in totals.items()},
                },
                "phrases": {"asked": [asdict(one) for one in asked], **words},
            }
        )
        return
    table = Table("Frames", "Objects found", "Masks made")
    for key, score in [*((score.name, score) for score in masks), *totals.items()]:
        found = f"{score.found}/{score.objects} ({score.found / max(score.objects, 1):.0%})"
        table.add_row(key if key == score.name else f"{key}: {score.name}", found, str(score.masks))
    output.console.print(table)
    table = Table("Phrases for", *map(str.capitalize, phrases.OUTCOMES))
    for key, counts in words.items():
        total = max(sum(counts.values()), 1)
        table.add_row(f"{key} objects", *(f"{count} ({count / total:.0%})" for count in counts.values()))
    output.console.print(table)
