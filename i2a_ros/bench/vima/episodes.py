"""One episode: a fresh environment, a fresh policy, one attempt, and the benchmark's own verdict."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from i2a_ros.bench.harness.attempts import attempt
from i2a_ros.bench.harness.benchmark import Outcome
from i2a_ros.bench.vima.adapter.world import VimaWorld
from i2a_ros.bench.vima.catalog import Form, PerceiverChoice
from i2a_ros.bench.vima.perceiver import PERCEIVERS
from i2a_ros.bench.vima.prompts import request_in
from i2a_ros.bench.vima.settings import checkout_in
from i2a_ros.core.settings import Settings


@dataclass(frozen=True)
class Job:
    task: str
    level: int
    seed: int

    def __str__(self) -> str:
        return f"L{self.level}-{self.task}-{self.seed}"


@dataclass(frozen=True)
class Episode(Outcome, Job):
    planner: str = ""
    steps: int = 0
    timed_out: bool = False  # the benchmark gave up on a joint move after 5 s of wall time
    sam_calls: int = 0
    clip_calls: int = 0
    policy_seconds: float = 0.0  # of CPU time, the sandbox's process included
    simulator_seconds: float = 0.0

    @property
    def job(self) -> Job:
        return Job(self.task, self.level, self.seed)

    @property
    def facts(self) -> tuple[str, ...]:
        return ("the benchmark gave up on a joint move",) if self.timed_out else ()


def run_episode(
    job: Job,
    settings: Settings,
    form: Form = "pictures",
    folder: Path | None = None,
    perceiver: PerceiverChoice = "specialised",
) -> Episode:
    """A failure leaves its record in `folder`."""
    with VimaWorld(checkout_in(settings), job.task, job.level, job.seed, perceiver) as world:
        world.request, laying_out = request_in(form, world), world.cpu_seconds
        tried = attempt(world, settings, PERCEIVERS[world.arm.cell().motion])
    result, verdict = tried.result, world.verdict
    return Episode(
        job.task,
        job.level,
        job.seed,
        success=verdict.success,
        status=result.status,
        message=result.message,
        instruction=tried.request.instruction,
        planner=result.planner,
        steps=verdict.steps,
        timed_out=verdict.timed_out,
        sam_calls=result.used.sam_calls,
        clip_calls=result.used.clip_calls,
        policy_seconds=round(tried.cpu_seconds - world.cpu_seconds + laying_out, 3),
        simulator_seconds=round(world.cpu_seconds, 3),
        report=tried.record(folder, job) if folder and not verdict.success else "",
    )
