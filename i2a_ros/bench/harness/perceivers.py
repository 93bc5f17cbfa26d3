"""Which perceiver made a record."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from i2a_ros import assembly
from i2a_ros.bench.harness.attempts import MakePerceiver


def perceiver_of(motion: str) -> MakePerceiver:
    """A benchmark's own, if the cell's `motion` names one whose folder has a `perceiver`; else the robot's."""
    for path in Path(__file__).parents[1].glob("*/perceiver"):
        module = import_module(f"i2a_ros.bench.{path.parent.name}.perceiver")
        if motion in module.PERCEIVERS:
            return module.PERCEIVERS[motion]
    return assembly.perceiver
