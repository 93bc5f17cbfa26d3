"""What the tool holds, noted in a file so that it outlives the process."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from i2a_ros.motion.skills import Hold

_log = logging.getLogger(__name__)


class _Note(BaseModel):
    version: Literal[1] = 1
    hold: Hold


class HoldMemory:
    """A file that cannot be read or written never stops the arm: the tool's signal still says that it holds."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.hold: Hold | None = None
        if path is not None and path.exists():
            try:
                self.hold = _Note.model_validate_json(path.read_bytes()).hold
            except (OSError, ValidationError) as error:
                _log.warning("Cannot read what the tool holds from %s: %s", path, error)

    def keep(self, hold: Hold | None) -> None:
        self.hold = hold
        if self._path is None:
            return
        try:
            if hold is None:
                self._path.unlink(missing_ok=True)
            else:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_text(_Note(hold=hold).model_dump_json(), encoding="utf-8")
        except OSError as error:
            _log.warning("Cannot note what the tool holds in %s: %s", self._path, error)
