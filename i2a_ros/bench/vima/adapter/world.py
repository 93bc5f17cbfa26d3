"""One episode of VIMABench. This is the only module that touches the benchmark's environment."""

from __future__ import annotations

import io
import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from i2a_ros.bench.vima import catalog
from i2a_ros.bench.vima.adapter.arm import Action, VimaArm
from i2a_ros.bench.vima.adapter.cameras import views_of
from i2a_ros.bench.vima.adapter.checkout import find_checkout, import_benchmark
from i2a_ros.core.errors import BadInput, EpisodeOver, Fault
from i2a_ros.core.frames import Frame, Picture
from i2a_ros.core.runs import PLACEHOLDER, Request

_SPARE_STEPS = 2  # beyond the oracle's most, as Instruct2Act allowed
_PHYSICS_HERTZ = 240


@dataclass(frozen=True)
class Verdict:
    success: bool
    ended: bool  # by the benchmark, or by the limit on steps
    steps: int
    most_steps: int
    timed_out: bool  # the benchmark gave up on a joint move after 5 s of wall time


class VimaCamera:
    """Holds the latest images, and nothing else of an observation."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame

    def capture(self) -> Frame:
        return self.frame


class VimaWorld(ExitStack):
    """A context manager. A policy gets `camera`, `arm` and `request`; the rest is for the harness.

    The benchmark's suction talks to PyBullet's first connection, so a process holds one world at a time.
    """

    def __init__(
        self,
        checkout: Path | None,
        task: str,
        level: int,
        seed: int,
        perceiver: catalog.PerceiverChoice = "specialised",
    ) -> None:
        super().__init__()
        task = self.task = catalog.task_named(task)
        if task not in catalog.tasks_of(level):
            levels = ", ".join(map(str, catalog.levels_of(task)))
            raise BadInput(f"Level {level} has no task {task}. It is at level {levels}.")
        benchmark = import_benchmark(find_checkout(checkout))
        self.cpu_seconds = 0.0  # the simulator's own
        self._scratch = self.enter_context(tempfile.TemporaryDirectory(prefix="i2a-vima-"))
        try:
            with self._simulating():
                options = benchmark.PARTITION_TO_SPECS["test"][catalog.PARTITIONS[level]][task]
                self.env = benchmark.make(task, task_kwargs=options, seed=seed)
                self.callback(self.env.close)
                if self.env.client_id:
                    raise Fault("VIMABench needs PyBullet to itself, and this process has another simulation open.")
                self.first = self.env.reset()
        except BaseException:
            self.close()
            raise
        self.camera = VimaCamera(Frame(views_of(self.first["rgb"])))
        self.arm = VimaArm("spatula" if self.first["ee"] else "suction", self._step, catalog.MOTIONS[perceiver])
        # The benchmark's own names, such as dragged_obj, would tell what to do with each picture.
        used = dict.fromkeys(PLACEHOLDER.findall(self.env.prompt))
        self.names = {theirs: f"picture{number}" for number, theirs in enumerate(used, 1)}
        self.request = Request(
            PLACEHOLDER.sub(lambda found: f"{{{self.names[found[1]]}}}", self.env.prompt),
            {
                ours: Picture(ours, views_of(self.env.prompt_assets[theirs]["rgb"]))
                for theirs, ours in self.names.items()
            },
        )
        self.verdict = Verdict(False, False, 0, self.env.task.oracle_max_steps + _SPARE_STEPS, False)

    def _step(self, action: Action) -> float:
        if self.verdict.ended:
            raise EpisodeOver("The episode is over, and the benchmark takes no more steps.")
        before, steps = self.env.step_counter, self.verdict.steps + 1
        with self._simulating() as printed:
            observation, _, done, info = self.env.step(_encoded(action))
        self.camera.frame = Frame(views_of(observation["rgb"]), float(steps))
        most, late = self.verdict.most_steps, "movej exceeded" in printed.getvalue()
        self.verdict = Verdict(bool(info["success"]), bool(done) or steps >= most, steps, most, late)
        return (self.env.step_counter - before) / 2 / _PHYSICS_HERTZ  # it counts each step of a move twice

    @contextmanager
    def _simulating(self) -> Iterator[io.StringIO]:
        """Times the benchmark, silences it, and gathers the temporary files that it leaves behind."""
        start, usual, tempfile.tempdir = time.process_time(), tempfile.tempdir, self._scratch
        try:
            with redirect_stdout(io.StringIO()) as printed:
                yield printed
        finally:
            tempfile.tempdir = usual
            self.cpu_seconds += time.process_time() - start


def _encoded(action: Action) -> dict[str, Any]:
    # Half of the turn is made before the pick, which keeps the wrist from wrapping round.
    poses = ((action.start, -action.turn / 2), (action.end, action.turn / 2))
    encoded = {}
    for index, (position, yaw) in enumerate(poses):
        encoded[f"pose{index}_position"] = np.array(position, np.float32)
        encoded[f"pose{index}_rotation"] = np.array([0, 0, math.sin(yaw / 2), math.cos(yaw / 2)], np.float32)
    return encoded
