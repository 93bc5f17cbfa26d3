"""A run's folder: what was asked, and each episode as it ends, so that a run can be taken up again."""

from __future__ import annotations

import json
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Generic

from pydantic import TypeAdapter, ValidationError

from i2a_ros.bench.harness.benchmark import Episode
from i2a_ros.core.errors import BadInput

_VERSION = 1


class RunFolder(Generic[Episode]):
    def __init__(self, path: Path, setup: Mapping[str, object], kind: type[Episode]) -> None:
        """`setup` is all that decides how an episode goes. A folder that was begun with another one is refused."""
        self.path, self._lines = path, path / "episodes.jsonl"
        self.episodes: dict[Hashable, Episode] = {}
        self._adapter = TypeAdapter(kind)
        index, wanted = path / "run.json", json.dumps({"version": _VERSION, **setup}, indent=2, sort_keys=True)
        try:
            path.mkdir(parents=True, exist_ok=True)
            if not any(path.iterdir()):
                index.write_text(wanted, encoding="utf-8")
            if not index.is_file():
                raise BadInput(f"{path} holds other files than a run's. Give --out a new folder.")
            if index.read_bytes() != wanted.encode():
                raise BadInput(f"The run in {path} has other settings (see its run.json). Give --out a new folder.")
            self._load()
        except OSError as error:
            raise BadInput(f"Cannot keep the run in {path}: {error.strerror}.") from error

    def add(self, episode: Episode) -> None:
        self.episodes[episode.job] = episode
        with self._lines.open("a", encoding="utf-8") as file:
            file.write(self._adapter.dump_json(episode).decode() + "\n")

    def _load(self) -> None:
        with self._lines.open("a+b") as file:
            file.seek(0)
            *lines, cut_off = file.read().split(b"\n")
            for number, line in enumerate(lines, 1):
                try:
                    episode = self._adapter.validate_json(line)
                except ValidationError as error:
                    raise BadInput(f"Line {number} of {self._lines} is no episode. Delete that line.") from error
                self.episodes[episode.job] = episode
            file.truncate(file.tell() - len(cut_off))
