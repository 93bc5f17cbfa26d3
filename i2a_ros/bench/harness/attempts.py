"""A fresh policy's one attempt in an outside benchmark's world."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from i2a_ros import assembly
from i2a_ros.bench.harness.benchmark import World
from i2a_ros.bench.harness.failures import record_failure
from i2a_ros.bench.harness.processes import cpu_seconds
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.protocols import Camera, Perceiver
from i2a_ros.core.runs import Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.journal import Journal
from i2a_ros.session import LocalSession

MakePerceiver = Callable[[Camera, Settings, Workspace], Perceiver]


@dataclass(frozen=True)
class Attempt:
    request: Request
    settings: Settings
    journal: Journal
    result: Result
    cpu_seconds: float  # of this process and the sandbox's

    def record(self, folder: Path, job: object) -> str:
        return record_failure(folder, job, self.request, self.settings, self.journal, self.result)


def attempt(world: World, settings: Settings, perceiver: MakePerceiver = assembly.perceiver) -> Attempt:
    began, request = cpu_seconds(), replace(world.request, use_cache=False)
    runner = assembly.runner(perceiver(world.camera, settings, world.arm.cell().workspace), world.arm, settings)
    with LocalSession(runner, record=False) as session:
        result = session.submit(request)
    return Attempt(request, settings, runner.journal, result, cpu_seconds() - began)
