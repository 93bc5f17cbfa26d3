"""An episode on the simulated table: a scene, an arm and some goals, judged by the truth and the contacts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import shapely

from i2a_ros.bench.harness.benchmark import Outcome
from i2a_ros.bench.harness.failures import record_failure
from i2a_ros.bench.harness.judging import Judge, Verdict, Want
from i2a_ros.core.frames import Click
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.profile import Profile, load_profile
from i2a_ros.core.runs import Progress, Request, Result, Timings
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

ARMS = ("ur5e", "fr3")


@dataclass(frozen=True)
class Goal:
    instruction: str
    wants: tuple[Want, ...]  # none if nothing may move
    clicks: Mapping[str, str] = field(default_factory=dict)  # the object under each
    shoves: tuple[tuple[str, Vec2], ...] = ()  # done by somebody else, between the look and the first move
    doubt: str = ""  # words of a notice. With it, a success that leaves something undone is not right, nor untrue


@dataclass(frozen=True)
class Trial:
    scene: Scene
    arm: str
    goals: tuple[Goal, ...]
    sim: Mapping[str, object] = field(default_factory=dict)  # settings under `sim`
    possible: bool = True  # if not, to decline and disturb nothing is right too


@dataclass(frozen=True)
class Job:
    kind: str
    seed: int

    def __str__(self) -> str:
        return f"{self.kind}-{self.seed}"


@dataclass(frozen=True)
class Episode(Outcome, Job):
    """It ends at the first goal that goes wrong, of which the instruction, status and message are."""

    arm: str = ""
    possible: bool = True
    false_success: bool = False  # the run said `succeeded`, and the truth says otherwise
    wrong_object: bool = False
    unmet: tuple[str, ...] = ()
    disturbed: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()  # of the arm, with anything but its object
    timings: Timings = Timings()

    @property
    def job(self) -> Job:
        return Job(self.kind, self.seed)

    @property
    def facts(self) -> tuple[str, ...]:
        moved, touched = (f"{name} moved" for name in self.disturbed), (f"touched {name}" for name in self.contacts)
        return tuple(filter(None, (self.arm, *self.unmet, *moved, *touched)))


class Draw(Protocol):
    def __call__(self, job: Job, *, arms: Sequence[str]) -> Trial: ...


def arms_of(settings: Settings) -> tuple[str, ...]:
    """The profile that the settings name, or else both shipped arms."""
    return (settings.robot.profile,) if "profile" in settings.robot.model_fields_set else ARMS


@cache
def profile_of(arm: str) -> Profile:
    return load_profile(RobotSettings(profile=arm))


def click_on(name: str, tabletop: Tabletop) -> Click:
    """The pixel that lies deepest within what the camera shows of the object."""
    mask = tabletop.true_labels() == [item.name for item in tabletop.scene.objects].index(name) + 1
    depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3)
    v, u = np.unravel_index(depth.argmax(), depth.shape)
    return Click(float(u), float(v))


def run_trial(job: Job, draw: Draw, settings: Settings, folder: Path | None = None) -> Episode:
    """A failure leaves its record in `folder`, with the scene and settings files that repeat it."""
    trial = draw(job, arms=arms_of(settings))
    robot = settings.robot.model_copy(update={"profile": trial.arm})
    settings = settings.model_copy(update={"robot": robot, "sim": settings.sim.model_copy(update=trial.sim)})
    with SimulatedSession(trial.scene, settings, job.seed, record=False) as simulation:
        for goal in trial.goals:
            episode = _attempt(job, trial, goal, simulation, settings, folder)
            if episode.cause or episode.status != "succeeded":
                break
    return episode


def _attempt(
    job: Job, trial: Trial, goal: Goal, simulation: SimulatedSession, settings: Settings, folder: Path | None
) -> Episode:
    tabletop, shoves = simulation.tabletop, list(goal.shoves)
    judge = Judge(tabletop)

    def meddle(progress: Progress) -> None:
        while shoves and progress.stage == "move":
            name, to = shoves.pop(0)
            tabletop.shove(name, to)
            judge.excuse()

    points = {name: click_on(target, tabletop) for name, target in goal.clicks.items()}
    request = Request(goal.instruction, points=points, use_cache=False)
    result = simulation.submit(request, on_progress=meddle)
    claimed = result.status == "succeeded"  # the arm cannot help taking what was slid under it, but must not claim it
    verdict = judge.verdict(goal.wants, () if claimed else (name for name, _ in goal.shoves))
    done = not verdict.unmet and not verdict.disturbed and bool(goal.wants)
    declined = not claimed and not verdict.disturbed and (not trial.possible if goal.wants else not result.motions)
    success = (claimed and done) or declined
    said_so = bool(goal.doubt) and not verdict.disturbed and any(goal.doubt in text for text in result.notices)
    wrong = bool(verdict.taken) or (not goal.wants and result.motions > 0)
    cause = "the arm touched something else" if verdict.contacts else ""
    if not success:
        cause = (
            "wrong object"
            if wrong
            else "left in doubt"
            if said_so
            else _cause(goal, result, verdict, judge, simulation)
        )
    report = ""
    if cause and folder:
        report = record_failure(folder, job, request, settings, simulation.runner.journal, result, trial.scene)
    return Episode(
        job.kind,
        job.seed,
        success,
        result.status,
        result.message,
        cause=cause,
        arm=Path(trial.arm).stem,
        instruction=goal.instruction,
        possible=trial.possible,
        false_success=claimed and not done and not said_so,
        wrong_object=wrong,
        unmet=verdict.unmet,
        disturbed=verdict.disturbed,
        contacts=verdict.contacts,
        timings=result.timings,
        report=report,
    )


def _cause(goal: Goal, result: Result, verdict: Verdict, judge: Judge, simulation: SimulatedSession) -> str:
    if result.status == "succeeded":
        return "untrue success"
    if verdict.disturbed:
        return "a bystander was disturbed"
    if result.motions:
        return (
            "done, but not confirmed" if not verdict.unmet else "not delivered" if verdict.lifted else "not picked up"
        )
    if not result.program:
        return "not understood"
    looks = simulation.runner.journal.looks
    spots = (
        shapely.multipoints([obj.position[:2] for obj in looks[0].observation.objects])
        if looks
        else shapely.MultiPoint()
    )
    named = [
        name for want in goal.wants for name in (*want.names, str(want.into)) if name in simulation.tabletop.truth()
    ]
    if any(not judge.outline(name).intersects(spots) for name in named):
        return "no mask"
    return "asked which" if result.status == "ambiguous" else result.status
