"""A benchmark as the world of a graph. The nodes know it only by this protocol."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from i2a_ros.core.geometry import Workspace
    from i2a_ros.core.profile import Profile
    from i2a_ros.core.protocols import Camera
    from i2a_ros.core.settings import Settings
    from i2a_ros.perception.perceiver import TablePerceiver
    from i2a_ros.ros.nodes.shell import Shell


class ServedWorld(Protocol):
    """The module `graph` of a benchmark's folder. The benchmark plans its own moves, behind the bridge."""

    def serve(self, shell: Shell) -> None:
        """Be the bridge node."""

    def profile(self, given: Profile) -> Profile:
        """The profile with the benchmark's workspace and camera."""

    def camera(self, shell: Shell) -> Camera: ...

    def perceiver(self, camera: Camera, settings: Settings, workspace: Workspace) -> TablePerceiver: ...


def served(world: str) -> ServedWorld:
    return cast(ServedWorld, import_module(f"i2a_ros.bench.{world}.graph"))
