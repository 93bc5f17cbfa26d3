"""Which perceiver made a record."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from i2a_ros import assembly
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.protocols import Camera, Perceiver
from i2a_ros.core.settings import Settings


def perceiver_of(motion: str) -> Callable[[Camera, Settings, Workspace], Perceiver]:
    """A benchmark's own, if the cell's `motion` names one whose folder has a `perceiver`; else the robot's."""
    for path in Path(__file__).parents[1].glob("*/perceiver"):
        module = import_module(f"i2a_ros.bench.{path.parent.name}.perceiver")
        if motion == module.MOTION:
            return module.create
    return assembly.perceiver
