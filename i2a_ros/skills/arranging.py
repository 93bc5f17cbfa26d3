"""The order of moves that brings several objects to their poses, clearing what is in the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Vec2, planar_distance, rotated, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Cell
from i2a_ros.skills import relations, space
from i2a_ros.skills.goals import Goal, Tolerance
from i2a_ros.skills.placing import in_the_way
from i2a_ros.skills.table import Table

HIDDEN = -1  # as a support: something that the goal does not show
_CLEAR = 0.06  # metres
_RAISED = 0.012  # metres by which a pictured top must be too high for the object to stand on another


@dataclass(frozen=True)
class Slot:
    """The pose that one object of the table should end in."""

    obj: SceneObject
    position: Vec2
    turned: float  # radians, counted as `Table.turned` counts them
    support: int | None = 0  # the id of what it should rest on or in; None if that is not known

    def placed(self, table: Table) -> SceneObject:
        now = table.present(self.obj)
        return now.moved((*self.position, now.center[2]), self.turn(table))

    def turn(self, table: Table) -> float:
        return wrapped(self.turned - table.turned.get(self.obj.id, 0.0))


def is_raised(pictured: SceneObject, obj: SceneObject) -> bool:
    """Whether a picture shows the object higher than it is tall, and so on top of something that it hides."""
    return pictured.metric and pictured.top - obj.height > max(_RAISED, obj.height / 2)


def carried_along(slots: Sequence[Slot], anchor: Slot, scale: float, table: Table) -> list[Slot]:
    """The other slots, after the layout is shifted, turned and scaled to where the anchor is now."""
    turn, origin = -anchor.turn(table), table.present(anchor.obj).position
    moved = []
    for slot in slots:
        x, y = (origin + scale * rotated(np.subtract(slot.position, anchor.position), turn)).tolist()
        now = table.turned.get(slot.obj.id, 0.0)
        moved.append(replace(slot, position=(x, y), turned=now + wrapped(slot.turned + turn - now, slot.obj.symmetry)))
    return [slot for slot in moved if slot.obj.id != anchor.obj.id]


def steps(slots: Sequence[Slot], now: Callable[[], Table], cell: Cell, tolerance: Tolerance) -> Iterator[Goal]:
    """One goal at a time; `now` gives the table after the last was reached."""
    pending = {slot.obj.id: slot for slot in slots}
    pending = {key: slot for key, slot in pending.items() if not _settled(slot, pending, now(), tolerance)}
    done = {slot.obj.id for slot in slots} - pending.keys()
    parked: set[int] = set()
    while pending:
        table = now()
        ready = [slot for slot in pending.values() if slot.support not in pending]
        moved = list(table.turned)  # what was moved first goes back last, so that putting back mirrors a rearrangement
        ready.sort(key=lambda slot: -moved.index(slot.obj.id) if slot.obj.id in moved and not parked else 1)
        blockers = {slot.obj.id: _blockers(slot, table, done) for slot in ready}
        movable = [obj for group in blockers.values() for obj in group if obj.id not in parked | done]
        free = [slot for slot in ready if not blockers[slot.obj.id]]
        if free and all(obj.id in pending for obj in movable):
            slot = free[0]
            yield Goal(table.present(slot.obj), slot.position, slot.turn(table))
            done.add(pending.pop(slot.obj.id).obj.id)
            continue
        if not movable:
            stuck = next(iter(pending.values())).obj
            raise Infeasible(f"The {stuck.label} cannot be brought to its place: no order of moves clears the way.")
        # An object that is not wanted anywhere has to go in any case, so it goes first.
        blocker = table.top_first(sorted(movable, key=lambda obj: obj.id in pending))[0]
        blocker = table.top_first([blocker, *table.riders(blocker)])[0]
        taken = [*table.scene, *table.things, *(slot.placed(table) for slot in pending.values())]
        yield Goal(blocker, _parking(blocker, taken, cell))
        parked.add(blocker.id)


def _parking(obj: SceneObject, taken: Sequence[SceneObject], cell: Cell) -> Vec2:
    """Well clear of the layout where there is room, so that it does not pass for a part of it."""
    room = space.centers_within(obj, space.table_area(cell.workspace), _CLEAR / 4)
    spot = space.closest(room - space.centers_touching(obj, taken, _CLEAR), obj.position)
    return spot or relations.free_spot(obj, taken, cell, obj)


def _settled(slot: Slot, slots: dict[int, Slot], table: Table, tolerance: Tolerance) -> bool:
    now = table.present(slot.obj)
    if planar_distance(now.position, slot.position) > tolerance.distance or abs(slot.turn(table)) > tolerance.angle:
        return False
    if slot.support in slots:
        below = {key: other for key, other in slots.items() if key != slot.obj.id}
        return now.support == slot.support and _settled(slots[slot.support], below, table, tolerance)
    return slot.support != 0 or now.support not in slots


def _blockers(slot: Slot, table: Table, done: set[int]) -> list[SceneObject]:
    if slot.support == HIDDEN:
        return table.riders(table.present(slot.obj))
    placed = slot.placed(table)
    beneath = set()
    below = table.objects.get(slot.support or 0)
    while below and below.id not in beneath:
        beneath.add(below.id)
        below = table.objects.get(below.support)
    touched = [obj for obj in in_the_way(placed, table.scene) if obj.id not in beneath | done]
    if slot.support is None:
        touched = [obj for obj in touched if space.footprint(obj).area < 2 * space.footprint(placed).area]
    return [*table.riders(table.present(slot.obj)), *touched]
