"""The sightings behind the ids that perception hands out."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable

from i2a_ros.core.errors import NotFound
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.perception.geometry.sightings import Sighting

_REMEMBERED = 3 * MAX_OBJECTS  # a full table, a pictured one, and as many again that have gone
_RUNS = 3  # after so many runs without a sight or a mention, an object is taken to be gone


class Memory:
    """Sightings by id. Those that were used longest ago are forgotten."""

    def __init__(self) -> None:
        self._sightings: OrderedDict[int, tuple[Sighting, int]] = OrderedDict()  # with the run of their last use
        self._last_id = self._run = 0

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def keep(self, sighting: Sighting) -> None:
        self._sightings[sighting.obj.id] = (sighting, self._run)
        self._sightings.move_to_end(sighting.obj.id)
        if len(self._sightings) > _REMEMBERED:
            self._sightings.popitem(last=False)

    def drop(self, ids: Iterable[int]) -> None:
        for id_ in ids:
            self._sightings.pop(id_, None)

    def next_run(self) -> None:
        self._run += 1
        for id_, (_, used) in list(self._sightings.items()):
            if used < self._run - _RUNS:
                del self._sightings[id_]

    def __contains__(self, id_: int) -> bool:
        return id_ in self._sightings

    def __getitem__(self, id_: int) -> Sighting:
        if id_ not in self._sightings:
            raise NotFound(f"Perception knows no object with the id {id_}. Look again, and use the ids of that look.")
        self.keep(sighting := self._sightings[id_][0])
        return sighting

    def on_table(self) -> list[Sighting]:
        return [sighting for sighting, _ in self._sightings.values() if not sighting.obj.picture]
