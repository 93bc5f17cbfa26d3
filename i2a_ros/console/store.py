"""What outlasts the console: saved jobs, their pictures, and the history."""

from __future__ import annotations

import hashlib
import io
import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from PIL import Image
from pydantic import BaseModel, ValidationError

from i2a_ros.console.goals import Job, Run, Sentence
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.pictures import read_picture

_UNUSED_SECONDS = 7 * 24 * 3600  # after which a picture that no job names is deleted
_LISTED = 200  # runs


class History(BaseModel):
    runs: list[Run]  # the latest first
    totals: dict[str, int]  # of all real goals by status, and their `moves`


class Store:
    """A job is a file, so that two consoles never undo each other's work, and a damaged one costs no other."""

    def __init__(self, folder: Path) -> None:
        self._jobs, self._pictures, self._log = folder / "jobs", folder / "pictures", folder / "history.jsonl"
        self.runs: dict[str, Run] = {}
        try:
            for own in (self._jobs, self._pictures):
                own.mkdir(parents=True, exist_ok=True)
            self._log.touch()
            for line in self._log.read_bytes().splitlines():
                with suppress(ValidationError):  # a kill may have cut it short
                    run = Run.model_validate_json(line)
                    self.runs[run.id] = run
            self._tidy()
        except OSError as error:
            raise Fault(f"The console cannot keep its jobs in {folder}: {error.strerror}.") from error

    def jobs(self) -> tuple[list[Job], list[str]]:
        """Those that can be read, and a sentence on each of the others."""
        jobs, problems = [], []
        for path in self._jobs.glob("*.json"):
            try:
                jobs.append(Job.model_validate_json(path.read_bytes()))
            except (OSError, ValidationError):
                problems.append(f"{path} is damaged, or from a later release. It was left as it is.")
        return sorted(jobs, key=lambda job: job.name.casefold()), sorted(problems)

    def save(self, job: Job) -> None:
        self.pictures_of(job)
        if self._file_of(job.name).exists():
            raise BadInput(f"There is a job named {job.name!r} already. Delete it, or choose another name.")
        _write(self._file_of(job.name), job.model_dump_json(indent=2).encode())

    def delete(self, name: str) -> None:
        self._file_of(name).unlink(missing_ok=True)

    def keep_picture(self, upload: Path) -> str:
        """Returns its id."""
        try:
            rgb = read_picture("upload", upload).views[0].rgb
        except BadInput as error:
            raise BadInput(str(error).replace(f"picture {upload}", "file").replace(str(upload), "That file")) from error
        Image.fromarray(rgb).save(png := io.BytesIO(), "PNG", compress_level=1)
        _write(self._pictures / f"{(key := _digest(png.getvalue()))}.png", png.getvalue())
        return key

    def picture(self, key: str) -> Path:
        if not (path := self._pictures / f"{key}.png").is_file():
            raise BadInput("A picture of that sentence is no longer kept. Add it again.")
        return path

    def pictures_of(self, sentence: Sentence) -> dict[str, Path]:
        return {name: self.picture(key) for name, key in sentence.pictures.items()}

    def log(self, run: Run) -> None:
        """A later line replaces an earlier one of its id. Raises `OSError`; this process remembers all the same."""
        self.runs[run.id] = run
        with self._log.open("a", encoding="utf-8") as file:
            file.write(f"\n{run.model_dump_json()}")

    def history(self) -> History:
        runs = list(self.runs.values())
        real = [run for run in runs if run.status and not run.rehearsal]
        totals = {**Counter(str(run.status) for run in real), "moves": sum(run.motions for run in real)}
        return History(runs=runs[: -_LISTED - 1 : -1], totals=totals)

    def _file_of(self, name: str) -> Path:
        return self._jobs / f"{_digest(name.casefold().encode())}.json"

    def _tidy(self) -> None:
        jobs, problems = self.jobs()
        named = {key for job in jobs for key in job.pictures.values()}
        for path in () if problems else self._pictures.iterdir():
            if path.stem not in named and time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
                path.unlink()


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _write(path: Path, data: bytes) -> None:
    """All or nothing, even if the power fails."""
    try:
        with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    except OSError as error:
        raise Fault(f"Cannot write in {path.parent}: {error.strerror}.") from error
