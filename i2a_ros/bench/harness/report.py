"""A run as a page: the table, the plot, and a link to the record of each failure."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from i2a_ros.bench.harness.benchmark import Benchmark, Episode, Line
from i2a_ros.bench.harness.summary import Comparison, Totals, by_cause

_PAGES = Environment(loader=PackageLoader("i2a_ros.bench.harness", "."), autoescape=True)


def write_report(
    folder: Path,
    title: str,
    benchmark: Benchmark[Episode],
    episodes: Sequence[Episode],
    comparison: Comparison | None = None,
) -> Path:
    lines = benchmark.lines(episodes)
    compared = [line for line in lines if line.mean and line.published]
    _plot(compared if len(compared) > 1 else lines).savefig(folder / "plot.png", dpi=110)
    page = _PAGES.get_template("report.html.j2").render(
        title=title,
        table=table_of(lines),
        lines=lines,
        remarks=[*benchmark.remarks(episodes), Totals.of(episodes)],
        causes=by_cause(episodes),
        comparison=comparison,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"


def table_of(lines: Sequence[Line], against: Sequence[Line] = ()) -> list[list[str]]:
    """The headings, and a row for each line. A column with nothing in it is left out."""
    columns = {
        "": [line.name for line in lines],
        "Right (95% interval)": [str(line.rate) for line in lines],
        "Against": [str(line.rate) for line in against],
        **{heading: [str(line.columns[heading]) for line in lines] for heading in lines[0].columns},
        "Published": [", ".join(f"{name} {percent}" for name, percent in line.published.items()) for line in lines],
    }
    return list(map(list, zip(*([heading, *cells] for heading, cells in columns.items() if any(cells)), strict=True)))


def _plot(lines: Sequence[Line]) -> Figure:
    figure = Figure(figsize=(8, 1.3 + 0.42 * len(lines)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(lines))
    percents, lows, highs = np.array([(line.rate.percent, line.rate.low, line.rate.high) for line in lines]).T
    axes.errorbar(percents, places, xerr=[percents - lows, highs - percents], fmt="o", label="i2a_ros, 95% interval")
    names = dict.fromkeys(name for line in lines for name in line.published)
    for name, marker in zip(names, "s^Dv", strict=False):
        axes.plot([line.published.get(name, np.nan) for line in lines], places + 0.15, marker, label=name)
    axes.set_yticks(places, [line.name for line in lines])
    axes.set(xlabel="Success (%)", xlim=(None, 101), ylim=(len(lines) - 0.4, -0.6))
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False, fontsize="small")
    return figure
