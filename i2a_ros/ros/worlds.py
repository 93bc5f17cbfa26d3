"""A benchmark as the world of a graph. The nodes know it only by this protocol."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from i2a_ros.core.geometry import Workspace
    from i2a_ros.core.profile import Profile
    from i2a_ros.core.protocols import Camera
    from i2a_ros.core.settings import Settings
    from i2a_ros.perception.perceiver import TablePerceiver
    from i2a_ros.ros.graph import Options
    from i2a_ros.ros.nodes.shell import Shell

BENCHMARKS = tuple(sorted(path.parent.name for path in Path(__file__).parents[1].glob("bench/*/graph.py")))


class ServedWorld(Protocol):
    """The module `graph` of a benchmark's folder."""

    PLANS_MOVES: bool  # the bridge takes whole skills; else it poses as an arm's drivers

    def serve(self, shell: Shell) -> None:
        """Be the bridge node."""

    def settings(self, options: Options, given: Settings) -> Settings:
        """The settings with the benchmark's robot, if it has one of its own."""

    def profile(self, given: Profile) -> Profile:
        """The profile with the benchmark's workspace and camera."""

    def camera(self, shell: Shell) -> Camera: ...

    def perceiver(self, camera: Camera, settings: Settings, workspace: Workspace) -> TablePerceiver: ...


def served(world: str) -> ServedWorld:
    return cast(ServedWorld, import_module(f"i2a_ros.bench.{world}.graph"))
