"""LIBERO, as the harness runs it: a fresh process, a fresh policy, one attempt, and the benchmark's own verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from i2a_ros.bench.harness.attempts import Attempt, attempt
from i2a_ros.bench.harness.benchmark import Benchmark, Line, Outcome
from i2a_ros.bench.harness.rates import Rate
from i2a_ros.bench.libero import catalog
from i2a_ros.bench.libero.cell import room_named
from i2a_ros.bench.libero.remote import Remote
from i2a_ros.bench.libero.world import LiberoWorld
from i2a_ros.core.settings import Settings


@dataclass(frozen=True)
class Job:
    suite: str
    task: int
    state: int

    def __str__(self) -> str:
        return f"{self.suite}-{self.task}-{self.state}"


@dataclass(frozen=True)
class Episode(Outcome, Job):
    reached: bool = False  # the goal held after some step, which is where the published protocols stop
    notices: tuple[str, ...] = ()
    planner: str = ""
    motions: int = 0
    steps: int = 0
    sam_calls: int = 0
    policy_seconds: float = 0.0  # of CPU time
    simulator_seconds: float = 0.0

    @property
    def job(self) -> Job:
        return Job(self.suite, self.task, self.state)

    @property
    def facts(self) -> tuple[str, ...]:
        return ("the goal held after some step",) if self.reached else ()


@dataclass
class Libero(Benchmark[Episode]):
    python: Path
    name = "libero"
    kind = Episode

    def jobs(self, suites: Sequence[str], tasks: Sequence[int], states: range) -> list[Job]:
        """State by state and task by task, so that a run that is stopped early is a fair sample."""
        with Remote(self.python) as remote:
            names = dict.fromkeys(map(catalog.suite_named, suites or catalog.SUITES))
            rooms = {suite: catalog.rooms_of(remote, suite, list(tasks), states[-1]) for suite in names}
        for room in {room for own in rooms.values() for room in own.values()}:
            room_named(room)
        pairs = sorted(((suite, task) for suite, own in rooms.items() for task in own), key=lambda pair: pair[1])
        return [Job(suite, task, state) for state in states for suite, task in pairs]

    def run(self, job: Job, settings: Settings, folder: Path) -> Episode:
        with LiberoWorld(self.python, job.suite, job.task, job.state, settings) as world:
            tried = attempt(world, world.settings)
            result, verdict = tried.result, world.verdict()
        success = verdict.holds and result.status not in ("refused", "ambiguous")
        return Episode(
            job.suite,
            job.task,
            job.state,
            success,
            result.status,
            result.message,
            instruction=tried.request.instruction,
            cause="" if success else _cause(tried),
            report="" if success else tried.record(folder, job),
            reached=verdict.reached,
            notices=result.notices,
            planner=result.planner,
            motions=result.motions,
            steps=world.panda.steps,
            sam_calls=result.used.sam_calls,
            policy_seconds=round(tried.cpu_seconds, 2),
            simulator_seconds=round(verdict.cpu_seconds, 2),
        )

    def setup(self, settings: Settings) -> dict[str, object]:
        return {**super().setup(settings), "suite": self.name}

    def lines(self, episodes: Sequence[Episode]) -> list[Line]:
        return [
            Line(
                name,
                Rate.of([one.success for one in own]),
                {
                    "Ever held": sum(one.reached for one in own),
                    "Untrue": sum(one.untrue for one in own),
                    "Policy s": f"{fmean(one.policy_seconds for one in own):.1f}",
                    "Simulator s": f"{fmean(one.simulator_seconds for one in own):.1f}",
                },
                mean=own is episodes,
            )
            for name, own in {**_by_suite(episodes), "all": episodes}.items()
        ]

    def document(self, episodes: Sequence[Episode]) -> dict[str, object]:
        return {"scores": {line.name: asdict(line.rate) for line in self.lines(episodes)}}


def _by_suite(episodes: Sequence[Episode]) -> dict[str, list[Episode]]:
    return {name: [one for one in episodes if one.suite == name] for name in (one.suite for one in episodes)}


def _cause(tried: Attempt) -> str:
    """How far the run came. The harness has no truth to tell more by."""
    result = tried.result
    if result.status in ("succeeded", "ambiguous"):
        return "untrue success" if result.status == "succeeded" else "asked which"
    if result.motions:
        return "failed on the way"
    if result.program:
        return "refused in rehearsal"
    return "not understood" if tried.journal.looks else "failed before the first look"
