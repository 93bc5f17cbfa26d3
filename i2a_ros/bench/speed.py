"""What perception costs. Every figure is a ratio of two measurements that are made in one run."""

from __future__ import annotations

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from i2a_ros import assembly
from i2a_ros.bench.frames.photos import Photo
from i2a_ros.bench.masks_scenes import crowded_scene, moved_scene, rendered, sparse_scene
from i2a_ros.bench.speed_moves import with_move, with_noise
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame, View
from i2a_ros.core.profile import load_profile
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.perception.photos import Still
from i2a_ros.perception.segmentation import Segmentation
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.scene import demo_scene

REPEATS = 5  # of a short measurement, whose median counts
_COUNTED_MOTION = 8.0  # seconds; a slow arm is no excuse for slow thinking
_OBJECTS = 5
_FACTOR = 10

Value = TypeVar("Value")


@dataclass(frozen=True)
class Ratio:
    """What something costs, and what it is compared with."""

    what: str
    unit: str
    cost: float
    base: float

    @property
    def ratio(self) -> float:
        return self.cost / self.base


@dataclass(frozen=True)
class Seconds:
    wall: float
    cpu: float  # of all threads; other programs on the machine change it far less than the wall time

    @staticmethod
    def median(runs: list[Seconds]) -> Seconds:
        return Seconds(statistics.median(run.wall for run in runs), statistics.median(run.cpu for run in runs))


def timed(work: Callable[[], Value]) -> tuple[Value, Seconds]:
    wall, cpu = time.perf_counter(), time.process_time()
    value = work()
    return value, Seconds(time.perf_counter() - wall, time.process_time() - cpu)


def relook(settings: Settings, seeds: range) -> Iterable[Ratio]:
    """A look after one move against a first look, summed over crowded scenes, without the drawing of the frames."""
    first = second = 0.0
    for seed in seeds:
        scene = crowded_scene(seed)
        perceiver, camera = _watching(rendered(scene, settings, seed)[0], settings)
        first += timed(perceiver.look)[1].cpu
        camera.frame = Frame((rendered(moved_scene(scene, seed), settings, seed + 1)[0],))  # with new noise
        second += timed(perceiver.look)[1].cpu
    yield Ratio("A look after one move, to a first look (simulated)", "CPU s", second / len(seeds), first / len(seeds))


def relook_photo(photo: Photo, settings: Settings) -> Iterable[Ratio]:
    """The same on a real frame: each object in turn is moved to bare table, and then back."""
    segments, random = Segmentation(settings.perception).segment(photo.view), np.random.default_rng(0)
    if segments.view.depth is None or not segments.view.calibrated:
        return
    camera, firsts, seconds = Still(Frame((segments.view,))), [], []
    for _ in range(3):
        perceiver = assembly.perceiver(camera, settings)
        firsts.append(timed(perceiver.look)[1].cpu)
    for mask in segments.masks:
        moved = with_move(segments.view, mask, segments.masks, random)
        for view in (moved, segments.view) if moved else ():
            camera.frame = Frame((with_noise(view, random),))
            seconds.append(timed(perceiver.look)[1].cpu)
    if seconds:
        what = f"A look after one move, to a first look ({photo.name}, edited)"
        yield Ratio(what, "CPU s", statistics.mean(seconds), statistics.median(firsts))


def scaling(settings: Settings) -> Iterable[Ratio]:
    """A first look at ten times the pixels, and at ten times the objects."""
    sizes = {name: round(getattr(settings.sim, name) * _FACTOR**0.5) for name in ("camera_width", "camera_height")}
    larger = settings.model_copy(update={"sim": settings.sim.model_copy(update=sizes)})
    cases = {
        "pixels": [(crowded_scene(0), larger), (crowded_scene(0), settings)],
        "objects": [(sparse_scene(0, _OBJECTS * _FACTOR), settings), (sparse_scene(0, _OBJECTS), settings)],
    }
    for name, pair in cases.items():
        seconds, megabytes = zip(*(_cost(rendered(*case, 0)[0], settings) for case in pair), strict=True)
        yield Ratio(f"Ten times the {name}: time", "CPU s", *seconds)
        yield Ratio(f"Ten times the {name}: peak memory of arrays", "MB", *megabytes)


def cycle(settings: Settings) -> Iterable[Ratio]:
    """Perceiving, planning and rehearsing one pick and place, the drawing of the frames included, to the arm's time."""
    request = Request("Put the red block into the green bowl.", planner="grammar")
    for sam in dict.fromkeys([settings.perception.sam, "never" if settings.perception.sam == "never" else "always"]):
        chosen = settings.model_copy(update={"perception": settings.perception.model_copy(update={"sam": sam})})
        thinking, moving = [], []
        for seed in range(REPEATS):
            with SimulatedSession(demo_scene(seed), chosen, seed, record=False) as session:
                result = session.submit(request)
            if result.status != "succeeded":
                raise Fault(f"The pick and place that was to be timed ended as {result.status}: {result.message}")
            thinking.append(result.timings.perceive + result.timings.plan + result.timings.rehearse)
            moving.append(min(result.timings.move, _COUNTED_MOTION))
        what = f"Perceive, plan and rehearse, to the arm's motion (sam: {sam})"
        yield Ratio(what, "s", statistics.median(thinking), statistics.median(moving))


def warm_up(settings: Settings) -> None:
    """Load the model and run everything once, so that no measurement pays for a start."""
    Segmentation(settings.perception).warm_up()
    _watching(rendered(crowded_scene(0), settings, 0)[0], settings)[0].look()


def _watching(view: View, settings: Settings) -> tuple[TablePerceiver, Still]:
    camera = Still(Frame((view,)))
    return assembly.perceiver(camera, settings, load_profile(settings.robot).workspace), camera


def _cost(view: View, settings: Settings) -> tuple[float, float]:
    seconds = Seconds.median([timed(_watching(view, settings)[0].look)[1] for _ in range(REPEATS)])
    tracemalloc.start()
    try:
        _watching(view, settings)[0].look()
        return seconds.cpu, tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
