"""`i2a bench photos`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from i2a_ros.cli import options, output, tallies
from i2a_ros.core.settings import load_settings


def command(
    path: Annotated[Path, typer.Option(metavar="DIR", help="A folder of frames with a labels.json.")],
    ablation: tallies.Ablation = False,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Objects found and extra masks on real frames that have a labelled pixel on each object."""
    from i2a_ros.bench.frames.photos import read_photos, score_photo
    from i2a_ros.bench.masks import Tally, variants

    segmentations = variants(load_settings(config).perception, ablation)
    totals: dict[tuple[str, bool], Tally] = defaultdict(Tally)
    frames, notes = [], []
    for photo in track(read_photos(path), "Frames", console=output.errors):
        for depth in (False,) if photo.view.depth is None else (True, False):
            for name, segmentation in segmentations.items():
                tally, missed = score_photo(photo, segmentation, depth)
                totals[name, depth] += tally
                frames.append({"photo": photo.name, "variant": name, "depth": depth, **asdict(tally), "missed": missed})
                if missed and not ablation:
                    notes.append(f"{photo.name}, {'with' if depth else 'without'} depth: missed {', '.join(missed)}")
    if as_json:
        output.print_json({"frames": frames, "totals": tallies.rows(totals)})
        return
    tallies.show(totals)
    for note in notes:
        output.say(note)
