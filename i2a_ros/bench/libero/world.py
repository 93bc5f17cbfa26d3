"""One episode of LIBERO, in a process of its own."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from i2a_ros import assembly
from i2a_ros.bench.libero import catalog
from i2a_ros.bench.libero.cell import in_room, room_named
from i2a_ros.bench.libero.panda import CONTROLLER, HERTZ, Panda
from i2a_ros.bench.libero.remote import HOW, Remote
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.protocols import Arm
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.sim.tabletop import SimDriver


@dataclass(frozen=True)
class Verdict:
    holds: bool  # the goal, now
    reached: bool  # it held after some step
    cpu_seconds: float  # the benchmark's


class LiberoWorld(ExitStack):
    """A context manager. A policy gets `camera`, `arm`, `request` and `settings`; the rest is for the harness."""

    def __init__(self, python: Path, suite: str, task: int, state: int, settings: Settings) -> None:
        super().__init__()
        with ExitStack() as opened:
            self._remote = remote = opened.enter_context(Remote(python))
            room = room_named(catalog.rooms_of(remote, suite, [task], state)[task])
            self.settings = in_room(settings, room)
            self.profile = load_profile(self.settings.robot)
            try:
                remote.ask("load")
            except Fault as fault:
                raise BadInput(f"{python} has LIBERO, but cannot simulate it. {fault} {HOW}") from fault
            self.request = Request(remote.ask("start", suite, task, state, CONTROLLER, HERTZ))
            self.camera = self.panda = Panda(remote, self.profile, room.stand)
            self.push(opened.pop_all())

    @cached_property
    def arm(self) -> Arm:
        return assembly.arm(self.profile, SimDriver(self.panda, self.profile.tool.seconds), self.settings)

    def verdict(self) -> Verdict:
        return Verdict(*self._remote.ask("verdict"))
