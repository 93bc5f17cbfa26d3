"""A simulated arm, as its drivers see it: ours in PyBullet, or a benchmark's."""

from __future__ import annotations

from typing import Protocol

from i2a_ros.core.geometry import Floats
from i2a_ros.core.skills import Trajectory
from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.servo import Servo


class Plant(Protocol):
    """Each member means what it does in `Physics`."""

    joint_names: tuple[str, ...]
    servo: Servo
    fault: str

    @property
    def time(self) -> float: ...

    @property
    def moving(self) -> bool: ...

    def step(self, count: int = 1) -> None: ...

    def start(self, trajectory: Trajectory) -> None: ...

    def abort(self) -> None: ...

    def positions(self) -> Floats: ...

    def joint_state(self) -> tuple[Floats, Floats]: ...

    def grip(self) -> None: ...

    def release(self, opening: float = 0.0) -> None: ...

    def holding(self) -> bool | None: ...

    def snapshot(self) -> Snapshot: ...
