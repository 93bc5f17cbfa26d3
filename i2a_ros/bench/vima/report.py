"""A run as a page: the table, the plot, and a link to the record of each failure."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from i2a_ros.bench.vima.episodes import Episode
from i2a_ros.bench.vima.summary import ALL, SIX, Comparison, Row, costs_of, rows_of

_PAGES = Environment(loader=PackageLoader("i2a_ros.bench.vima", "."), autoescape=True)


def write_report(folder: Path, title: str, episodes: Sequence[Episode], comparison: Comparison | None = None) -> Path:
    rows = rows_of(episodes)
    _plot([row for row in rows if row.task in (ALL, SIX)] or rows).savefig(folder / "plot.png", dpi=110)
    failures = [one for one in episodes if not one.success]
    page = _PAGES.get_template("report.html.j2").render(
        title=title, rows=rows, costs=costs_of(episodes), failures=failures, comparison=comparison, means=(ALL, SIX)
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"


def _plot(rows: Sequence[Row]) -> Figure:
    rows = sorted(rows, key=lambda row: row.task == SIX)
    figure = Figure(figsize=(8, 1.3 + 0.42 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    percents, lows, highs = np.array([(row.percent, row.low, row.high) for row in rows]).T
    axes.errorbar(percents, places, xerr=[percents - lows, highs - percents], fmt="o", label="i2a_ros, 95% interval")
    names = dict.fromkeys(name for row in rows for name in row.published)
    for name, marker in zip(names, "s^Dv", strict=False):
        axes.plot([row.published.get(name, np.nan) for row in rows], places + 0.15, marker, label=name)
    axes.set_yticks(places, [f"Level {row.level}, {row.task}" for row in rows])
    axes.set(xlabel="Success (%)", xlim=(None, 101), ylim=(len(rows) - 0.4, -0.6))
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False, fontsize="small")
    return figure
