"""A record as Python reads it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from i2a_ros.core.frames import Labels, View
from i2a_ros.core.runs import Result
from i2a_ros.core.skills import Trajectory
from i2a_ros.runtime.records.schema import folder_of, load_record
from i2a_ros.skills.values import Obj


class OpenRecord:
    """Looks count from 0, and -1 is the last. Pictures and trajectories are read when they are asked for."""

    def __init__(self, path: Path) -> None:
        self.folder = folder_of(path)
        self._record = load_record(self.folder)

    @property
    def data(self) -> dict[str, Any]:
        """All of `record.json`, in today's format."""
        return self._record.model_dump(mode="json")

    @property
    def result(self) -> Result | None:
        """None if the process died."""
        return self._record.result.read() if self._record.result else None

    def objects(self, look: int = 0) -> list[Obj]:
        return [Obj(stored.read()) for stored in self._record.looks[look].objects]

    def view(self, look: int = 0) -> View:
        """The main camera's `rgb`, and its `depth` in metres or None."""
        return self._record.looks[look].views[0].read(self.folder)

    def labels(self, look: int = 0) -> Labels:
        return self._record.looks[look].labels(self.folder)

    def trajectories(self) -> list[Trajectory]:
        """What the arm was commanded, in order: each has `joints`, `times`, `positions` and `velocities`."""
        return [stored.read(self.folder) for stored in self._record.trajectories]

    def _repr_html_(self) -> str | None:
        result = self.result
        return replace(result, report=str(self.folder / "report.html"))._repr_html_() if result else None
