"""Thinking against motion, and memory, for household picks and places on a running graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml

from i2a_ros.bench.harness.trials import Job, Trial
from i2a_ros.bench.household.tasks import draw
from i2a_ros.bench.speed import Ratio
from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.runs import Request, Result
from i2a_ros.ros import client

_MOST_MEGABYTES = 3500.0
_WATCH_SECONDS = 0.25


def household_cycle(scans: Path, config: Path | None, seeds: Iterable[int]) -> Iterator[Ratio]:
    """Each goal is the first on its graph, so that no object has been seen before. Every model is loaded by then."""
    runs = [_on_a_graph(draw(Job("name", seed), scans), config, seed) for seed in seeds]
    if not (done := [result.timings for result, _ in runs if result.status == "succeeded"]):
        raise Fault(f"No household pick and place succeeded, so none could be timed: {runs[0][0].message}")
    thinking = median(one.perceive + one.plan + one.rehearse for one in done)
    what = f"On a graph: perceive, plan and rehearse, to the arm's motion ({len(done)} of {len(runs)} household goals)"
    yield Ratio(what, "s", thinking, median(one.move for one in done))
    yield Ratio("On a graph: peak memory, to its limit", "MB", max(peak for _, peak in runs), _MOST_MEGABYTES)


def _on_a_graph(trial: Trial, config: Path | None, seed: int) -> tuple[Result, float]:
    with TemporaryDirectory() as folder, client.interruption() as stop:
        scene = Path(folder, "scene.yaml")
        scene.write_text(yaml.safe_dump(trial.scene.model_dump(mode="json", exclude_unset=True, exclude_none=True)))
        options = client.simulated(scene=scene, config=config, seed=seed, profile=trial.arm, record=Path(folder, "run"))
        with client.private_graph(options, stop) as (cell, graph), ThreadPoolExecutor(1) as thread:
            from i2a_ros.bench.endurance import megabytes  # it needs ROS, which the graph has now found

            request, peak = Request(trial.goals[0].instruction, planner="grammar"), 0.0
            running = thread.submit(cell.send, request, stop, lambda _: None, lambda _: True)
            while not wait([running], _WATCH_SECONDS).done:
                peak = max(peak, sum(megabytes(graph).values()))
        if stop.is_set():
            raise Cancelled("Stopped before the goals had ended.")
    return running.result(), peak
