"""What the simulated tools share: their switch and their seeded faults."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np

from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.profile import ToolProfile
from i2a_ros.core.settings.sim import SimSettings

GRAVITY = 9.81
_DROP_DISTANCE = (0.02, 0.12)  # metres that a doomed object is carried


class Tool(ABC):
    def __init__(
        self, world: World, robot: Robot, objects: list[int], profile: ToolProfile, settings: SimSettings, seed: int
    ) -> None:
        self._world, self._robot, self._objects = world, robot, objects
        self._profile, self._settings = profile, settings
        self._random = np.random.default_rng([seed, 2])
        self._on = False
        self._drop_after = math.inf
        self._gripped_at = (0.0, 0.0, 0.0)
        self._set_up()

    def grip(self) -> None:
        if self._on:
            return
        fails, drops, distance = self._random.random(3)
        self._on, self._gripped_at = True, self._tip()[0]
        self._drop_after = (
            float(np.interp(distance, (0, 1), _DROP_DISTANCE)) if drops < self._settings.drops else math.inf
        )
        self._close(works=fails >= self._settings.grasp_failure)

    def release(self, opening: float) -> None:
        self._on = False
        self._open(opening)

    def update(self) -> None:
        """Called every few steps."""
        if self._on and math.dist(self._tip()[0], self._gripped_at) > self._drop_after:
            self._drop_after = math.inf
            self._lose()

    def _tip(self) -> tuple[tuple[float, float, float], tuple[float, float, float, float]]:
        return self._world.getLinkState(self._robot.body, self._robot.tip, computeForwardKinematics=True)[4:6]

    @abstractmethod
    def holding(self) -> bool: ...

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _close(self, works: bool) -> None: ...

    @abstractmethod
    def _open(self, opening: float) -> None: ...

    @abstractmethod
    def _lose(self) -> None: ...
