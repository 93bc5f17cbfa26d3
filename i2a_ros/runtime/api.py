"""The robot API of `core/robot_api.pyi`, over a rehearsal or the live table."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NoReturn

from pydantic import Field, InstanceOf, validate_call

from i2a_ros.core.errors import NotFound, NotUnderstood, suggest
from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.geometry import Vec2, wrapped
from i2a_ros.core.objects import Aspect, SceneObject
from i2a_ros.core.resources import api_stubs
from i2a_ros.runtime.movers import Mover
from i2a_ros.runtime.references import References
from i2a_ros.runtime.sandbox import Handle
from i2a_ros.skills import arranging, pushing, relations
from i2a_ros.skills.goals import Goal, Place
from i2a_ros.skills.relations import Measure, Relation, Side
from i2a_ros.skills.table import Snapshot

_NAMES = [node.name for node in ast.parse(api_stubs()).body if isinstance(node, ast.FunctionDef)]

# The type check does not see through `Any`, so arguments are checked again as they arrive.
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]
Position = tuple[Number, Number]
Text = Annotated[str, Field(max_length=1000)]
Obj = InstanceOf[Snapshot]
Shown = InstanceOf[Picture]
Point = InstanceOf[Click]
Examples = Annotated[list[tuple[Shown, Shown]], Field(min_length=1)]
Where = Obj | Position | Point | InstanceOf[Place]


class RobotApi:
    def __init__(self, mover: Mover, references: References) -> None:
        self._mover, self._references = mover, references

    def functions(self) -> dict[str, Callable[..., object]]:
        return {name: getattr(self, name) for name in _NAMES}

    @validate_call
    def observe(self) -> list[Snapshot]:
        return self._snapshots(self._mover.table.top_first(self._mover.table.scene))

    @validate_call
    def picture(self, name: Text) -> Picture:
        return self._references.picture(name)

    @validate_call
    def point(self, name: Text) -> Click:
        return self._references.point(name)

    @validate_call
    def place(self, name: Text) -> Place:
        places = {key.lower(): Place(key, at) for key, at in self._mover.cell.places.items()}
        if name.lower() not in places:
            raise NotFound(f"There is no place named {name!r}. {suggest(name, places)}")
        return places[name.lower()]

    @validate_call
    def find(self, what: Text | Shown | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all") -> Snapshot:
        pool = self._pool(among)
        return pool[self._references.one(what, by, [item.obj for item in pool.values()]).id]

    @validate_call
    def find_all(
        self, what: Text | Shown | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all"
    ) -> list[Snapshot]:
        pool = self._pool(among)
        found = self._references.all(what, by, [item.obj for item in pool.values()])
        return [pool[obj.id] for obj in self._mover.table.top_first(found)]

    @validate_call
    def only(self, objects: list[Obj], description: Text = "object") -> Snapshot:
        pool = self._pool(objects)
        if not pool:
            raise NotFound(f"I see no {description}.")
        if len(pool) > 1:
            raise relations.ambiguous(f"{len(pool)} objects fit {description!r}", [item.obj for item in pool.values()])
        return self._references.chosen(description, objects[0])

    @validate_call
    def objects_in(self, scene: Shown) -> list[Snapshot]:
        return [Snapshot(obj) for obj in self._references.read(scene)]

    @validate_call
    def match(self, wanted: list[Obj], among: list[Obj] | None = None) -> list[Snapshot]:
        pool = self._pool(among)
        return [pool[key] for key in self._references.match([item.obj for item in wanted], list(pool))]

    @validate_call
    def angle_between(self, start: Obj, end: Obj) -> float:
        return -math.degrees(self._angle(start, end))

    @validate_call
    def teach(self, word: Text, example: Shown | Obj) -> None:
        self._references.teach(word, example if isinstance(example, Picture) else example.obj.id)

    @validate_call
    def most(self, objects: list[Obj], measure: Measure | Examples) -> Snapshot:
        return self._extreme(objects, measure, 1)

    @validate_call
    def least(self, objects: list[Obj], measure: Measure | Examples) -> Snapshot:
        return self._extreme(objects, measure, -1)

    @validate_call
    def ranked(self, objects: list[Obj], measure: Measure) -> list[Snapshot]:
        return sorted(objects, key=lambda item: -relations.measured(item.obj, measure))

    @validate_call
    def nearest(self, objects: list[Obj], to: Where) -> Snapshot:
        others = [item for item in objects if not (isinstance(to, Snapshot) and item.obj.id == to.obj.id)]
        return self._choose(others, "nearest", lambda pool: relations.by_distance(pool, self._position(to), -1))

    @validate_call
    def farthest(self, objects: list[Obj], to: Where) -> Snapshot:
        return self._choose(objects, "farthest", lambda pool: relations.by_distance(pool, self._position(to), 1))

    @validate_call
    def related(self, relation: Relation, anchor: Obj, among: list[Obj] | None = None) -> list[Snapshot]:
        pool = self._pool(among)
        # Earlier snapshots are related as they stood then; the table's objects as they stand now.
        here = anchor.obj if among is not None or anchor.obj.picture else self._mover.table.present(anchor.obj)
        return [pool[obj.id] for obj in relations.related(relation, here, [item.obj for item in pool.values()])]

    @validate_call
    def to_table(self, pixel: Point | Position) -> Vec2:
        return self._references.on_table(pixel if isinstance(pixel, Click) else Click(*pixel))

    @validate_call
    def free_spot(self, obj: Obj, near: Obj | Position | None = None, side: Side | None = None) -> Vec2:
        table = self._mover.table
        source = table.present(obj.obj)
        anchor = source if near is None else self._present(near.obj) if isinstance(near, Snapshot) else near
        others = [other for other in table.scene if other.id != source.id or anchor is source]
        return relations.free_spot(source, others, self._mover.cell, anchor, side)

    @validate_call
    def pick_place(self, obj: Obj, to: Where, turn: Number = 0, offset: Position = (0, 0)) -> None:
        source = self._mover.table.present(obj.obj)
        target, angle = self._target(source, to), wrapped(-math.radians(turn))
        if isinstance(target, SceneObject):
            self._mover.achieve(Goal(source, target, angle, offset if any(offset) else None))
        elif isinstance(target, Place):
            x, y, z = target.at
            self._mover.achieve(Goal(source, Place(target.name, (x + offset[0], y + offset[1], z)), angle))
        else:
            self._mover.achieve(Goal(source, (target[0] + offset[0], target[1] + offset[1]), angle))

    @validate_call
    def push(
        self, obj: Obj, to: Obj | Position | Point, avoid: list[Obj] | None = None, short_of: Obj | None = None
    ) -> None:
        mover = self._mover
        source = mover.table.present(obj.obj)
        target = self._target(source, to)
        assert not isinstance(target, Place)
        barred, line = [item.obj for item in avoid or ()], mover.table.present(short_of.obj) if short_of else None
        mover.asked = True
        for step in pushing.steps(source, target, barred, line, lambda: mover.table, mover.cell):
            mover.achieve(step)

    @validate_call
    def arrange(self, goal: list[Obj], relative_to: Obj | None = None) -> None:
        mover, table = self._mover, self._mover.table
        wanted = self._pool([*goal, relative_to] if relative_to else goal)
        if len(wanted) <= bool(relative_to):
            raise NotFound("I see no object to arrange in the goal.")
        pictured = [item.obj for item in wanted.values() if item.obj.picture]
        spare = [key for key in table.objects if key not in wanted]
        partners = dict(zip((obj.id for obj in pictured), self._references.match(pictured, spare), strict=True))
        slots = {}
        for key, item in wanted.items():
            now = table.snapshot(table.objects[partners[key]] if item.obj.picture else table.present(item.obj))
            turned = now.turned + self._angle(now, item) if item.obj.picture else item.turned
            support = item.obj.support
            known = partners.get(support) if item.obj.picture and support else support
            if not support and item.obj.picture and arranging.is_raised(item.obj, now.obj):
                known = arranging.HIDDEN
            slots[key] = arranging.Slot(now.obj, item.obj.position, turned, known)
        layout = list(slots.values())
        if relative_to:
            anchor = slots[relative_to.obj.id]
            scale = 1.0 if relative_to.obj.metric else anchor.obj.length / relative_to.obj.length
            layout = arranging.carried_along(layout, anchor, scale, table)
        else:
            for obj in pictured:
                self._present(obj)
        mover.asked = True
        for step in arranging.steps(layout, lambda: mover.table, mover.cell, mover.tolerance):
            mover.achieve(step)

    @validate_call
    def refuse(self, reason: Text) -> NoReturn:
        raise NotUnderstood(reason)

    def _snapshots(self, objects: Sequence[SceneObject]) -> list[Snapshot]:
        return [self._mover.table.snapshot(obj) for obj in objects]

    def _pool(self, among: list[Snapshot] | None) -> dict[int, Snapshot]:
        return {item.obj.id: item for item in (self._snapshots(self._mover.table.scene) if among is None else among)}

    def _choose(self, items: list[Snapshot], how: str, pick: Callable[[list[SceneObject]], SceneObject]) -> Snapshot:
        pool = self._pool(items)
        return self._references.chosen(how, pool[pick([item.obj for item in pool.values()]).id])

    def _extreme(self, items: list[Snapshot], measure: Measure | list[tuple[Picture, Picture]], sign: int) -> Snapshot:
        if isinstance(measure, list):
            subject = self._references.subject
            measure, way = relations.shown_by([(subject(more), subject(less)) for more, less in measure])
            sign *= way
        how = f"{'most' if sign > 0 else 'least'} {measure}"
        return self._choose(items, how, lambda pool: relations.extreme(pool, measure, sign))

    def _angle(self, start: Snapshot, end: Snapshot) -> float:
        table = self._mover.table
        seen = 0.0 if start.obj.id == end.obj.id else self._references.angle(start.obj.id, end.obj.id)
        unseen = table.turn_since_seen(end) - table.turn_since_seen(start)
        return wrapped(seen + unseen, start.obj.symmetry or 1) if unseen else seen

    def _present(self, obj: SceneObject) -> SceneObject:
        """An object with a position on the table: its present one, or the one that a picture gives."""
        if not obj.metric:
            raise NotFound(
                f"The picture {{{obj.picture}}} does not tell where on the table things are. "
                "Take it with the robot's camera, or arrange relative to one of its objects."
            )
        return obj if obj.picture else self._mover.table.present(obj)

    def _position(self, where: Snapshot | Vec2 | Click | Place) -> Vec2:
        if isinstance(where, Snapshot):
            return where.obj.position
        if isinstance(where, Place):
            return where.at[:2]
        return self._references.on_table(where) if isinstance(where, Click) else where

    def _target(self, source: SceneObject, to: Snapshot | Vec2 | Click | Place) -> SceneObject | Vec2 | Place:
        table = self._mover.table
        if isinstance(to, Snapshot):
            target = self._present(to.obj)
            return target.position if target.picture or target.id == source.id else target
        if isinstance(to, Click) and (hit := self._references.under(to)) in table.objects.keys() - {source.id}:
            return table.objects[hit]
        if isinstance(to, Place):
            if not self._mover.cell.workspace.contains(to.at):
                return to
            others = [obj for obj in table.scene if obj.id != source.id]
            return relations.container_at(to.at[:2], others) or relations.free_spot(
                source, [obj for obj in others if not pushing.is_zone(obj)], self._mover.cell, to.at[:2]
            )
        return self._position(to)


def describe(value: Any) -> Handle:
    if not isinstance(value, Snapshot):
        return Handle(value, {Picture: "Picture", Click: "Point", Place: "Place"}[type(value)], {})
    obj = value.obj
    attributes = {
        "id": int(obj.id),
        "color": obj.color,
        "pattern": obj.pattern,
        "shape": obj.shape,
        "yaw": math.degrees(wrapped(obj.yaw, obj.symmetry)),
        "position": (float(obj.center[0]), float(obj.center[1])),
        "size": float(obj.width),
        "height": float(obj.height),
        "length": float(obj.length),
        "brightness": float(obj.brightness),
        "is_container": bool(obj.opening) and obj.shape != "ring",
    }
    return Handle(value, "Obj", attributes)
