"""The record of an episode that failed."""

from __future__ import annotations

import os
from pathlib import Path

import yaml

from i2a_ros.core.runs import Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.runtime.journal import Journal
from i2a_ros.runtime.records.recorder import Recorder
from i2a_ros.sim.scene import Scene


def record_failure(
    folder: Path,
    job: object,
    request: Request,
    settings: Settings,
    journal: Journal,
    result: Result,
    scene: Scene | None = None,
) -> str:
    """The report's path from the run's `folder`. It is written afterwards, so the many successes cost no time.

    Beside it lie the settings, and the scene if it is ours, that repeat the episode.
    """
    recorder = Recorder(folder / "failures" / str(job), request, settings, None)
    recorder.open(journal)
    recorder.keep(request)
    if not (report := recorder.close(journal, result).report):
        return ""
    documents = {"settings.yaml": settings.model_dump(mode="json", exclude_defaults=True)}
    if scene:
        documents["scene.yaml"] = scene.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    for name, document in documents.items():
        Path(report).with_name(name).write_text(yaml.safe_dump(document), encoding="utf-8")
    return os.path.relpath(report, folder)
