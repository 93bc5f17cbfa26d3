"""The table that the benchmarks of the segmentation share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from rich.table import Table
from typer import Option

from i2a_ros.cli import output

if TYPE_CHECKING:
    from i2a_ros.bench.masks import Tally

Ablation = Annotated[bool, Option("--ablation", help="Also leave out SAM, the pre-processing and the post-processing.")]


def rows(totals: Mapping[tuple[str, bool], Tally]) -> list[dict[str, object]]:
    return [{"variant": name, "depth": depth, **asdict(tally)} for (name, depth), tally in totals.items()]


def show(totals: Mapping[tuple[str, bool], Tally]) -> None:
    table = Table("Variant", "Depth", "Objects found", "Extra masks", "SAM calls")
    for (name, depth), tally in totals.items():
        found = f"{tally.found}/{tally.objects} ({tally.found / max(tally.objects, 1):.1%})"
        table.add_row(name, "yes" if depth else "no", found, str(tally.extra), str(tally.sam_calls))
    output.console.print(table)
