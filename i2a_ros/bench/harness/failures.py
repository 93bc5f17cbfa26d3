"""The record of an episode that failed."""

from __future__ import annotations

from pathlib import Path

from i2a_ros.core.runs import Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.records.recorder import Recorder
from i2a_ros.runtime.runner import Runner


def record_afterwards(folder: Path, request: Request, settings: Settings, runner: Runner, result: Result) -> str:
    """The path of the report on the runner's last run. So the many successes cost no time for a record."""
    recorder = Recorder(folder, request, settings, None)
    recorder.open(runner.journal)
    recorder.keep(request)
    return recorder.close(runner.journal, result).report
