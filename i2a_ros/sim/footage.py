"""An oblique view of the arm at work, drawn only when somebody asks for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from i2a_ros.core.frames import Rgb
from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.rendering import Lens, Renderer

OBLIQUE = Lens.aimed((1.27, -0.22, 0.58), (0.33, 0.02, 0.2), 455, 560, 420, (0.24, 0.94, 0))
_INTERVAL = 0.1  # seconds of simulated time between snapshots, at first
_MOST_KEPT = 600  # past this, every other snapshot is dropped
_PICTURES = 40


class SimFootage:
    """Keeps the snapshots that it is offered between `start` and `finish`."""

    def __init__(self, renderer: Renderer, snapshot: Callable[[], Snapshot]) -> None:
        self._renderer, self._snapshot = renderer, snapshot
        self._kept: list[Snapshot] = []
        self._interval = _INTERVAL

    def start(self) -> None:
        self._kept, self._interval = [self._snapshot()], _INTERVAL

    def offer(self, time: float) -> None:
        """Hear that the simulation has reached this time."""
        if self._kept and time >= self._kept[-1].time + self._interval - 1e-9:
            self._kept.append(self._snapshot())
            if len(self._kept) > _MOST_KEPT:
                self._kept, self._interval = self._kept[::2], 2 * self._interval

    def finish(self) -> Sequence[Rgb]:
        kept, self._kept = [*self._kept, self._snapshot()], []
        chosen = np.unique(np.linspace(0, len(kept) - 1, _PICTURES).round().astype(int))
        return [self._renderer.draw(kept[index], OBLIQUE, shadow_pixels=240)[0] for index in chosen]
