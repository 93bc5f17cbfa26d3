"""Running one task and scoring it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from pathlib import Path

from i2a_ros.bench.harness.benchmark import Outcome
from i2a_ros.bench.harness.failures import record_failure
from i2a_ros.bench.harness.trials import click_on
from i2a_ros.bench.tabletop import scoring
from i2a_ros.bench.tabletop.tasks import Task
from i2a_ros.core.frames import Click, Picture, View
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.runs import Request, Result, Timings
from i2a_ros.core.settings import Settings
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop


@dataclass(frozen=True)
class Job:
    task: str
    seed: int

    def __str__(self) -> str:
        return f"{self.task}-{self.seed}"


@dataclass(frozen=True)
class Episode(Outcome, Job):
    false_success: bool = False  # the run said `succeeded`, and the truth says otherwise
    problems: tuple[str, ...] = ()
    disturbed: tuple[str, ...] = ()  # bystanders
    motions: int = 0
    sam_calls: int = 0
    timings: Timings = Timings()
    errors_mm: tuple[float, ...] = ()
    errors_degrees: tuple[float, ...] = ()

    @property
    def job(self) -> Job:
        return Job(self.task, self.seed)

    @property
    def facts(self) -> tuple[str, ...]:
        return self.problems


def run_episode(
    family: str,
    seed: int,
    scene: Scene,
    task: Task,
    settings: Settings,
    records: Path | None = None,
    folder: Path | None = None,
) -> Episode:
    """Its record goes to `records`. Without those, a failure's goes to the run's `folder`."""
    robot = settings.robot.model_copy(update={"places": {**settings.robot.places, **task.places}})
    settings = settings.model_copy(update={"robot": robot})
    record = records / f"{family}-{seed}" if records else False
    with SimulatedSession(scene, settings, seed, record=record) as session:
        request = request_for(task, scene, session.tabletop, settings)
        result = session.submit(request)
        episode = scored(family, seed, scene, task, result, session.tabletop.truth())
    if episode.success or records or not folder:
        return episode
    report = record_failure(folder, episode.job, request, settings, session.runner.journal, result, scene)
    return replace(episode, report=report)


def scored(family: str, seed: int, scene: Scene, task: Task, result: Result, truth: scoring.Truth) -> Episode:
    checks = scoring.checks(scene, task.expected, truth)
    problems = [check.problem for check in checks if check.problem]
    if task.must_name:
        if result.motions or task.must_name not in result.message:
            problems.append(f"it should have moved nothing, and named the {task.must_name}")
    elif result.motions < task.moves:
        problems.append("it made too few moves")
    success = not problems and result.status == ("refused" if task.must_name else "succeeded")
    placed = checks if result.status == "succeeded" else []
    return Episode(
        task=family,
        seed=seed,
        success=success,
        false_success=result.status == "succeeded" and not success,
        status=result.status,
        instruction=task.instruction,
        message=result.message,
        problems=tuple(problems),
        disturbed=tuple(scoring.disturbed(scene, task.expected, truth)),
        motions=result.motions,
        sam_calls=result.used.sam_calls,
        timings=result.timings,
        errors_mm=tuple(round(check.distance * 1000, 2) for check in placed if check.distance is not None),
        errors_degrees=tuple(round(math.degrees(check.angle), 2) for check in placed if check.angle is not None),
        report=result.report,
    )


def request_for(task: Task, scene: Scene, tabletop: Tabletop, settings: Settings) -> Request:
    """Pictures are bare colour images, as they would come from a user's files."""
    images = {name: photograph(item, table="white") for name, item in task.photos.items()}
    for name, goal in task.goals.items():
        with Tabletop(goal, settings) as other:
            images[name] = other.camera.capture().main.rgb
    return Request(
        task.instruction,
        pictures={name: Picture(name, (View("picture", rgb),)) for name, rgb in images.items()},
        points={name: _click(target, scene, tabletop) for name, target in task.clicks.items()},
        use_cache=False,
    )


def _click(target: SceneItem | Vec2, scene: Scene, tabletop: Tabletop) -> Click:
    if not isinstance(target, SceneItem):
        return Click(*tabletop.camera.capture().main.to_pixels((*target, 0.0)).round().tolist())
    return click_on(target.name, tabletop)
