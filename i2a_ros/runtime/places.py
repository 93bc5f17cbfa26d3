"""What a cell has left at its named places, kept across goals and, given a file, across restarts."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from i2a_ros.core.errors import Fault, NotFound, suggest
from i2a_ros.core.geometry import Polygon
from i2a_ros.skills.piling import Left

Piles = Mapping[str, tuple[Left, ...]]


class StoredLeft(BaseModel, allow_inf_nan=False, from_attributes=True):
    label: str
    outline: Polygon = Field(min_length=3)
    bottom: float
    top: float
    width: float
    steady: bool
    dropped: bool


StoredPiles = dict[str, list[StoredLeft]]


def stored(piles: Piles) -> StoredPiles:
    return {name: [StoredLeft.model_validate(one) for one in pile] for name, pile in piles.items()}


def restored(piles: StoredPiles) -> Piles:
    return {name: tuple(Left(**dict(one)) for one in pile) for name, pile in piles.items()}


class _File(BaseModel):
    version: Literal[1] = 1
    world: int = 0
    places: StoredPiles


class PlaceMemory:
    def __init__(self, path: Path | None = None, world: Callable[[], int] = lambda: 0) -> None:
        """`world` tells one simulated table from the next, which begins empty. A real cell is always world 0."""
        self._path, self._world, self._of = path, world, 0
        self._piles: Piles | None = None

    def piles(self) -> Piles:
        """Raises `Fault` if the file is damaged: to go on as if the places were empty would ram what is there."""
        if self._piles is None or self._of != self._world():
            self._piles, self._of = self._read(), self._world()
        return self._piles

    def keep(self, piles: Piles) -> None:
        """Raises `OSError` if the file cannot be written. This process remembers all the same."""
        piles, earlier = {name: pile for name, pile in piles.items() if pile}, self._piles
        self._piles = piles
        if self._path is None or piles == earlier:
            return
        if not self._piles:
            self._path.unlink(missing_ok=True)
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_suffix(".new")
        with draft.open("w", encoding="utf-8") as file:
            file.write(_File(world=self._of, places=stored(piles)).model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)

    def emptied(self, name: str | None, places: Collection[str]) -> str:
        """Forget what is at one of the cell's places, or at all of them, and say so."""
        left: Piles = {}
        if name is not None:
            if name.lower() not in (known.lower() for known in (*places, *self.piles())):
                raise NotFound(f"There is no place named {name!r}. {suggest(name, places)}")
            left = {known: pile for known, pile in self.piles().items() if known.lower() != name.lower()}
        try:
            self.keep(left)
        except OSError as error:
            raise Fault(f"Cannot write {self._path}: {error.strerror}.") from error
        return f"{'Every place' if name is None else f'The place {name!r}'} is now taken to be empty."

    def _read(self) -> Piles:
        if self._path is None or not self._path.exists():
            return {}
        try:
            file = _File.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError) as error:
            raise Fault(
                f"What was left at the cell's places cannot be read from {self._path}: it is damaged, or from a later "
                "release. Empty the places, and say so: `i2a emptied`."
            ) from error
        return restored(file.places) if file.world == self._world() else {}
