"""`i2a bench masks`."""

from __future__ import annotations

from collections import defaultdict
from typing import Annotated

import typer
from rich.progress import track

from i2a_ros.cli import options, output, tallies
from i2a_ros.core.settings import load_settings


def command(
    seeds: Annotated[str, typer.Option(metavar="FIRST:END", help="One scene for each seed.")] = "0:200",
    piles: Annotated[bool, typer.Option("--piles", help="Scenes in which objects lie across others.")] = False,
    ablation: tallies.Ablation = False,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Masks of touching, nested and stacked objects against the simulator's own, with depth and without."""
    from i2a_ros.bench.masks import Tally, score_scene, variants
    from i2a_ros.bench.masks_scenes import crowded_scene, piled_scene

    settings, draw = load_settings(config), piled_scene if piles else crowded_scene
    segmentations = variants(settings.perception, ablation)
    totals: dict[tuple[str, bool], Tally] = defaultdict(Tally)
    for seed in track(options.seed_range(seeds), "Scenes", console=output.errors):
        for case, tally in score_scene(draw(seed), seed, settings, segmentations).items():
            totals[case] += tally
    if as_json:
        output.print_json({"totals": tallies.rows(totals)})
    else:
        tallies.show(totals)
