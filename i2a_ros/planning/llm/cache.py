"""Programs that worked, kept by model and prompt. The prompt includes the instruction."""

from __future__ import annotations

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from i2a_ros.core.resources import cache_folder


class _Entry(BaseModel):
    format: Literal[1]
    program: str


class CachedProgram:
    """One entry. A damaged one, or one of another format, is a miss."""

    def __init__(self, model: str, prompt: str) -> None:
        key = json.dumps([model, prompt])
        self._path: Path = cache_folder() / "programs" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def read(self) -> str | None:
        with suppress(OSError, ValidationError):
            return _Entry.model_validate_json(self._path.read_bytes()).program
        return None

    def write(self, program: str) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(_Entry(format=1, program=program).model_dump_json(), encoding="utf-8")
        except OSError as error:  # the run itself went well
            logging.getLogger(__name__).warning("The program was not cached: %s", error)
