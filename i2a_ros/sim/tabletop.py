"""The simulator in one process, behind the camera, driver and footage protocols."""

from __future__ import annotations

import time
from collections.abc import Callable
from threading import Event
from typing import Self

from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.frames import Frame, Labels
from i2a_ros.core.geometry import Floats, Vec2
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Trajectory
from i2a_ros.sim.footage import SimFootage
from i2a_ros.sim.physics import Physics
from i2a_ros.sim.plant import Plant
from i2a_ros.sim.rendering import Renderer
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.servo import STEP

_BATCH = 4  # steps between looks at the cancel event
_MOST_BEHIND = 0.05  # seconds that a paced arm makes up for; after a longer delay it goes on from where it is


class SimCamera:
    def __init__(self, physics: Physics, renderer: Renderer) -> None:
        self._physics, self._renderer = physics, renderer

    def capture(self) -> Frame:
        self._physics.settle(STEP)  # time passes while a real camera exposes, and stamps must differ
        return Frame((self._renderer.view(self._physics.snapshot()),), self._physics.time)


class SimDriver:
    def __init__(self, physics: Plant, tool_seconds: float, stepped: Callable[[], None] = lambda: None) -> None:
        self._physics, self._tool_seconds, self._stepped = physics, tool_seconds, stepped

    def positions(self) -> Floats:
        return self._physics.positions()

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        began = self._physics.time
        if not cancel.is_set():
            self._physics.start(trajectory)
        while self._physics.moving:
            if cancel.is_set():
                self._physics.abort()
            self._step()
        if cancel.is_set():
            raise Cancelled("The arm was stopped on request.")
        if self._physics.fault:
            raise Fault(self._physics.fault)
        return self._physics.time - began

    def grip(self) -> float:
        self._physics.grip()
        return self._wait_for_tool()

    def release(self, opening: float = 0.0) -> float:
        self._physics.release(opening)
        return self._wait_for_tool()

    def holding(self) -> bool | None:
        return self._physics.holding()

    def _wait_for_tool(self) -> float:
        began = self._physics.time
        while self._physics.time - began < self._tool_seconds:
            self._step()
        return self._physics.time - began

    def _step(self) -> None:
        self._physics.step(_BATCH)
        self._stepped()


class Tabletop:
    """It steps only while it is asked to do something, and as fast as it can unless it is `paced` by the clock."""

    def __init__(self, scene: Scene, settings: Settings, seed: int = 0, gui: bool = False) -> None:
        self.scene, self.profile = scene, load_profile(settings.robot)
        self.physics = Physics(scene, self.profile, settings.sim, seed, gui)
        self.renderer = Renderer(scene, self.profile, settings.sim, seed)
        self.camera = SimCamera(self.physics, self.renderer)
        self.footage = SimFootage(self.renderer, self.physics.snapshot)
        self.driver = SimDriver(self.physics, self.profile.tool.seconds, self._stepped)
        self.paced, self._due = gui, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def truth(self) -> dict[str, Pose]:
        """Where the objects really are, by name. For scoring only."""
        return self.physics.truth()

    def true_labels(self) -> Labels:
        """For each pixel of the camera, k for the scene's k-th object and 0 for all else. For scoring only."""
        return self.renderer.labels(self.physics.snapshot())

    def shove(self, name: str, to: Vec2) -> None:
        """Somebody slides an object to another place."""
        self.physics.shove(name, to)

    def close(self) -> None:
        self.physics.close()
        self.renderer.close()

    def _stepped(self) -> None:
        self.footage.offer(self.physics.time)
        if self.paced:
            now = time.monotonic()
            self._due = max(self._due + _BATCH * STEP, now - _MOST_BEHIND)
            time.sleep(max(self._due - now, 0))
