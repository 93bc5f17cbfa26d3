"""One episode: a fresh environment, a fresh policy, one attempt, and the benchmark's own verdict."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

from i2a_ros import assembly
from i2a_ros.bench.harness.failures import record_afterwards
from i2a_ros.bench.vima.adapter.world import VimaWorld
from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver
from i2a_ros.bench.vima.prompts import Form, request_in
from i2a_ros.core.errors import BadInput
from i2a_ros.core.protocols import Arm, Camera
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.runner import Runner


@dataclass(frozen=True)
class Job:
    task: str
    level: int
    seed: int

    def __str__(self) -> str:
        return f"L{self.level}-{self.task}-{self.seed}"


@dataclass(frozen=True)
class Episode(Job):
    success: bool
    status: str  # the policy's own; "crashed" if the simulator or the worker did
    message: str
    instruction: str = ""
    planner: str = ""
    steps: int = 0
    timed_out: bool = False  # the benchmark gave up on a joint move after 5 s of wall time
    sam_calls: int = 0
    clip_calls: int = 0
    policy_seconds: float = 0.0  # of CPU time, the sandbox's process included
    simulator_seconds: float = 0.0
    report: str = ""  # of a failure, within the run's folder

    @property
    def job(self) -> Job:
        return Job(self.task, self.level, self.seed)


def crashed(job: Job, message: str) -> Episode:
    return Episode(job.task, job.level, job.seed, False, "crashed", message)


def policy(camera: Camera, arm: Arm, settings: Settings) -> Runner:
    """All that the policy is given, beside the request."""
    perceiver = TwoViewPerceiver(camera, settings, arm.cell().workspace)
    return assembly.runner(perceiver, arm, settings)


def run_episode(job: Job, settings: Settings, form: Form = "pictures", folder: Path | None = None) -> Episode:
    """A failure leaves its record in `folder`."""
    try:
        world = VimaWorld(settings.vima.path, job.task, job.level, job.seed)
    except BadInput:
        raise
    except Exception as error:  # the benchmark can fail to lay out a scene
        return crashed(job, f"The benchmark could not start the episode: {type(error).__name__}: {error}")
    with world:
        request = replace(request_in(form, world), use_cache=False)
        start = _cpu_seconds() - world.cpu_seconds
        runner = policy(world.camera, world.arm, settings)
        result = runner.run(request, record=False)
        seconds, verdict = _cpu_seconds() - world.cpu_seconds - start, world.verdict
    report = (
        record_afterwards(folder / "failures" / str(job), request, settings, runner, result)
        if (folder and not verdict.success)
        else ""
    )
    return Episode(
        job.task,
        job.level,
        job.seed,
        success=verdict.success,
        status=result.status,
        message=result.message,
        instruction=request.instruction,
        planner=result.planner,
        steps=verdict.steps,
        timed_out=verdict.timed_out,
        sam_calls=result.used.sam_calls,
        clip_calls=result.used.clip_calls,
        policy_seconds=round(seconds, 3),
        simulator_seconds=round(world.cpu_seconds, 3),
        report=report and os.path.relpath(report, folder),
    )


def _cpu_seconds() -> float:
    return sum(os.times()[:4])
