"""The options, the run and the output that every suite of episodes shares."""

from __future__ import annotations

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.progress import track
from rich.table import Table
from typer import Exit, Option

from i2a_ros.cli import output
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.resources import data_folder
from i2a_ros.core.runs import PlannerChoice
from i2a_ros.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from i2a_ros.bench.harness.benchmark import Benchmark, Episode
    from i2a_ros.bench.harness.workers import Order

Kinds = Annotated[list[str] | None, Option("--kind", metavar="NAME", help="Only this kind. Can be repeated.")]
Against = Annotated[Path | None, Option("--against", metavar="FILE", help="Other settings, to compare seed by seed.")]
Workers = Annotated[int, Option("--workers", min=1, max=256, help="Episodes at a time, each in a process.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, and not on --workers.")
]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The run's folder. Name it again to resume.")]


def chosen_kinds(asked: list[str] | None, known: Collection[str]) -> list[str]:
    kinds = list(dict.fromkeys(name.strip().lower() for name in ",".join(asked or known).split(",")))
    for name in kinds:
        if name not in known:
            raise BadInput(f"There is no kind {name!r}. {suggest(name, known)}")
    return kinds


@dataclass(frozen=True)
class Harness:
    """The shared options, as they were given."""

    config: Path | None
    against: Path | None
    workers: int
    scheduler: str | None
    out: Path | None
    as_json: bool
    planner: PlannerChoice | None = None

    def run_and_show(self, title: str, benchmark: Benchmark[Episode], jobs: Sequence[object]) -> None:
        from i2a_ros.bench.harness.report import table_of, write_report
        from i2a_ros.bench.harness.summary import Comparison, Totals, by_cause

        folder, episodes, others = self.run(benchmark, jobs)
        comparison = Comparison.of(episodes, others) if others else None
        if others:
            write_report(folder / "against", f"{title}, with the settings of {self.against}", benchmark, others)
        report, causes = write_report(folder, title, benchmark, episodes, comparison), by_cause(episodes)
        if self.as_json:
            return output.print_json(
                {
                    "episodes": [asdict(one) for one in episodes],
                    **benchmark.document(episodes),
                    **asdict(Totals.of(episodes)),
                    "causes": {cause: [str(one.job) for one in own] for cause, own in causes.items()},
                    "against": comparison and {"episodes": [asdict(one) for one in others], **asdict(comparison)},
                    "folder": str(folder),
                    "report": str(report),
                }
            )
        for cause, own in causes.items():
            output.say(f"{cause.capitalize()}: {len(own)}", "bold")
            for one in own:
                output.say(f"  {one}")
        headings, *rows = table_of(benchmark.lines(episodes), benchmark.lines(others) if others else ())
        table = Table(*headings, title=title, box=None)
        for row in rows:
            table.add_row(*row)
        output.console.print(table)
        for remark in filter(None, (*benchmark.remarks(episodes), Totals.of(episodes), comparison)):
            output.say(str(remark))
        output.say(f"Report, with the record of each failure: {report}")

    def run(self, benchmark: Benchmark[Episode], jobs: Sequence[object]) -> tuple[Path, list[Episode], list[Episode]]:
        """The run's folder, its episodes, and those of the settings that it is held against."""
        first, second = self._settings(self.config), self._settings(self.against) if self.against else None
        folder = (self.out or data_folder() / benchmark.name / f"{datetime.now():%Y%m%d-%H%M%S-%f}").absolute()
        with self._resumable(folder):
            episodes = self._episodes(benchmark, jobs, first, folder)
            return folder, episodes, self._episodes(benchmark, jobs, second, folder / "against") if second else []

    def _settings(self, file: Path | None) -> Settings:
        settings = load_settings(file)
        planning = settings.planning.model_copy(update={"planner": self.planner} if self.planner else {})
        return settings.model_copy(update={"planning": planning})

    def _episodes(
        self, benchmark: Benchmark[Episode], jobs: Sequence[object], settings: Settings, path: Path
    ) -> list[Episode]:
        from i2a_ros.bench.harness.run_folder import RunFolder
        from i2a_ros.bench.harness.workers import Order

        setup = benchmark.setup(settings)
        with benchmark.serving(settings) as served:
            folder = RunFolder(path, setup, benchmark.kind)
            orders = [Order(benchmark, job, served, path) for job in jobs if job not in folder.episodes]
            with closing(self._started(orders)) as ended:
                for episode in track(ended, "Episodes", len(jobs), len(jobs) - len(orders), console=output.errors):
                    folder.add(episode)
        return [folder.episodes[job] for job in jobs]

    def _started(self, orders: list[Order[Episode]]) -> Generator[Episode]:
        if self.scheduler is None or not orders:
            from i2a_ros.bench.harness.workers import run_here

            return run_here(orders, self.workers)
        from i2a_ros.bench.harness.cluster import run_on_cluster

        return run_on_cluster(orders, self.scheduler)

    @contextmanager
    def _resumable(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            output.refuse(f"Stopped on request. To resume, run the same command with --out {folder}", self.as_json)
            raise Exit(130) from None
