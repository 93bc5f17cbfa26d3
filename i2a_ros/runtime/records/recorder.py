"""Writing a run's record as it goes. A full disk costs the record, never the run."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS, MAX_PROGRAM_CHARS
from i2a_ros.core.objects import Answer
from i2a_ros.core.protocols import Footage
from i2a_ros.core.resources import data_folder
from i2a_ros.core.runs import Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import PickPlace
from i2a_ros.runtime import places
from i2a_ros.runtime.journal import Journal, Motion
from i2a_ros.runtime.records.report import write_animation, write_report
from i2a_ros.runtime.records.schema import (
    INDEX,
    Record,
    StoredCell,
    StoredChoice,
    StoredClick,
    StoredLook,
    StoredMotion,
    StoredRejection,
    StoredResult,
    StoredScores,
    StoredTrajectory,
    StoredView,
)

_NAME_FORMAT = "%Y%m%d-%H%M%S-%f"
_OWN_NAME = re.compile(r"\d{8}-\d{6}-\d{6}")
_PLACED = ".keep"  # marks a record that the user placed, where its name would pass for one of the store's


@dataclass(frozen=True)
class Origin:
    """What a simulated table was made from. It goes into the record, and nowhere else."""

    scene: dict[str, Any] | None = None
    seed: int | None = None


UNKNOWN = Origin()


class Recorder:
    def __init__(
        self,
        where: Path | bool,
        request: Request,
        settings: Settings,
        footage: Footage | None,
        origin: Origin = UNKNOWN,
    ) -> None:
        now = datetime.now().astimezone()
        self._where, self._footage, self._settings = where, footage, settings.runtime
        self._store = self._settings.records or data_folder() / "records"
        self._folder = where.absolute() if isinstance(where, Path) else self._store / now.strftime(_NAME_FORMAT)
        self._open = False
        self._problem = ""
        self._record = Record(
            started=now.isoformat(timespec="seconds"),
            release=version("i2a_ros"),
            scene=origin.scene,
            seed=origin.seed,
            instruction=request.instruction[: MAX_INSTRUCTION_CHARS + 1].encode(errors="replace").decode(),
            dry_run=request.dry_run,
            settings=settings.model_dump(mode="json", exclude_defaults=True),
        )

    def open(self, journal: Journal) -> None:
        if self._where is False:
            return
        with self._surviving():
            if self._folder.exists() and not self._folder.is_dir():
                raise BadInput(f"{self._folder} is a file. Name a folder for the record.")
            if self._folder.is_dir() and any(self._folder.iterdir()):  # nothing that is there gets overwritten
                self._folder /= datetime.now().strftime(_NAME_FORMAT)
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._where is not True and _OWN_NAME.fullmatch(self._folder.name):
                (self._folder / _PLACED).touch()
            self._open = True
            journal.changed = self._update
            if self._footage:
                self._footage.start()
            self._record.save(self._folder)

    def keep(self, request: Request) -> None:
        if not self._open:
            return
        with self._surviving():
            self._record.points = {name: StoredClick.model_validate(at) for name, at in request.points.items()}
            for index, (name, picture) in enumerate(request.pictures.items()):
                self._record.pictures[name] = [
                    StoredView.write(view, self._folder, f"picture-{index}-{number}")
                    for number, view in enumerate(picture.views)
                ]

    def close(self, journal: Journal, result: Result) -> Result:
        """The result, with the path of its report or a notice of why there is none."""
        if self._open:
            self._record.result = StoredResult.model_validate(result)
            self._update(journal)
            with self._surviving():
                if self._footage and journal.motions:
                    write_animation(self._footage.finish(), self._folder)
            with self._surviving():
                result = replace(result, report=str(write_report(self._record, self._folder)))
            if self._where is True:
                with self._surviving():
                    self._prune()
        return replace(result, notices=(*result.notices, self._problem)) if self._problem else result

    def _update(self, journal: Journal) -> None:
        record = self._record
        record.cell = StoredCell.model_validate(journal.cell) if journal.cell else None
        record.left_at = places.stored(journal.left_at)
        record.planner, record.follows_up = journal.planner, journal.follows_up
        record.scores = [_scores(*weighing) for weighing in journal.weighings]
        record.rejections = [StoredRejection.model_validate(one) for one in journal.rejections]
        record.program = journal.program[: MAX_PROGRAM_CHARS + 1]
        record.motions = [_stored(motion) for motion in journal.motions]
        record.choices = [
            StoredChoice(reference=reference, id=obj.id, label=obj.label)
            for (reference, _), obj in journal.choices.items()
        ]
        with self._surviving():
            for look in journal.looks[len(record.looks) :]:
                seen = look.observation
                views = [
                    StoredView.write(view, self._folder, f"look-{len(record.looks)}-{number}")
                    for number, view in enumerate(seen.frame.views)
                ]
                stored = StoredLook(
                    after=look.after,
                    stamp=seen.frame.stamp,
                    views=views,
                    objects=list(seen.objects),
                    obstacles=list(seen.obstacles),
                )
                stored.write_labels(seen.labels, self._folder)
                record.looks.append(stored)
            for motion, trajectory in journal.trajectories[len(record.trajectories) :]:
                stem = f"trajectory-{len(record.trajectories)}"
                record.trajectories.append(StoredTrajectory.write(trajectory, motion, self._folder, stem))
        with self._surviving():
            record.save(self._folder)

    def _prune(self) -> None:
        """Delete the oldest records past the cap. A folder that was renamed is the user's, and stays."""
        records = [path for path in self._store.iterdir() if _OWN_NAME.fullmatch(path.name) and (path / INDEX).exists()]
        records = [path for path in records if not (path / _PLACED).exists()]
        room = self._settings.records_megabytes * 10**6
        for folder in sorted(records, reverse=True):
            room -= sum(file.stat().st_size for file in folder.iterdir())
            if room < 0 and folder != self._folder:
                shutil.rmtree(folder)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, Fault) as error:
            self._problem = f"The record in {self._folder} is incomplete: {getattr(error, 'strerror', None) or error}."


def _stored(motion: Motion) -> StoredMotion:
    skill = motion.skill
    return StoredMotion(
        said=motion.said,
        skill="pick_place" if isinstance(skill, PickPlace) else "push",
        object=skill.source.id,
        start=skill.source.center,
        end=skill.outcome.center,
        turn=skill.turn if isinstance(skill, PickPlace) else 0.0,
        execution=motion.execution,
        problem=motion.problem,
    )


def _scores(reference: str, answer: Answer) -> StoredScores:
    scores = dict(zip(answer.fitting, answer.scores or [1.0] * len(answer.fitting), strict=True))
    return StoredScores(reference=reference, scores=scores, best=list(answer.best), doubtful=list(answer.doubtful))
