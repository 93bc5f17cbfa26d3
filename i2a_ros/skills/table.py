"""What the runtime believes is on the table: what was seen, what is covered, what a move will do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import shapely

from i2a_ros.core.errors import NotFound
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import PickPlace, Skill
from i2a_ros.skills.space import footprint, opening, overlap, share_within
from i2a_ros.skills.values import Obj

_HEIGHT_NOISE = 0.006  # metres; two surfaces closer than this may be touching
_RESTS_ON = 0.15  # share of a footprint; less overlap than this is the error of two outlines
_DEEP = 0.05  # metres from rim to floor; a wall this high can hide an object from the camera
_HIDDEN = 0.5  # share of a footprint; with this much covered, not seeing an object is no surprise


@dataclass(frozen=True)
class Table:
    objects: Mapping[int, SceneObject] = field(default_factory=dict)
    unseen: frozenset[int] = frozenset()  # remembered, but not in the last frame
    turned: Mapping[int, float] = field(default_factory=dict)  # radians, by this run so far
    turned_when_seen: Mapping[int, float] = field(default_factory=dict)
    left_at: Mapping[str, tuple[SceneObject, ...]] = field(default_factory=dict)  # by this run, at named places

    @property
    def scene(self) -> tuple[SceneObject, ...]:
        return tuple(self.objects.values())

    def present(self, obj: SceneObject) -> SceneObject:
        """The object as it is now."""
        if obj.picture:
            raise NotFound(f"The {obj.label} is in the picture {{{obj.picture}}}. Use match() to find it on the table.")
        if obj.id not in self.objects:
            raise NotFound(f"The {obj.label} is no longer on the table.")
        return self.objects[obj.id]

    def snapshot(self, obj: SceneObject) -> Obj:
        return Obj(obj, self.turned.get(obj.id, 0.0))

    def turn_since_seen(self, snapshot: Obj) -> float:
        """How the snapshot is turned from the look that perception remembers."""
        return snapshot.turned - self.turned_when_seen.get(snapshot.obj.id, 0.0)

    def riders(self, obj: SceneObject) -> list[SceneObject]:
        """What lies on or in the object, directly or higher up."""
        return [other for other in self.scene if _carries(obj, other)]

    def top_first(self, objects: Iterable[SceneObject]) -> list[SceneObject]:
        """An order in which nothing is picked from under a later one."""
        return sorted(objects, key=lambda obj: 0 if obj.picture else len(self.riders(obj)))

    def after(self, skill: Skill, place: str = "") -> Table:
        """The prediction that the skill reaches its target, which may be a named place out of view."""
        source = skill.source.id
        objects, turned = dict(self.objects), dict(self.turned)
        objects[source] = skill.outcome
        if isinstance(skill, PickPlace):
            objects[source] = replace(skill.outcome, support=skill.onto)
            turned[source] = turned.get(source, 0.0) + skill.turn
        left_at = (
            {**self.left_at, place: (*self.left_at.get(place, ()), objects.pop(source))} if place else self.left_at
        )
        return replace(self, objects=objects, turned=turned, left_at=left_at)

    def seeing(self, seen: Iterable[SceneObject], hidden: Iterable[int] = ()) -> Table:
        """The belief after a look. An unseen object is kept only if it is covered, or named as hidden."""
        objects = {obj.id: obj for obj in seen}
        turned = {**self.turned_when_seen, **{key: self.turned.get(key, 0.0) for key in objects}}
        unseen = set()
        for obj in sorted(self.scene, key=lambda obj: -obj.top):
            if obj.id not in objects and (obj.id in hidden or _covered(obj, objects.values())):
                objects[obj.id] = obj
                unseen.add(obj.id)
        return replace(self, objects=objects, unseen=frozenset(unseen), turned_when_seen=turned)


def is_deep(obj: SceneObject) -> bool:
    return bool(obj.opening) and obj.top - obj.floor >= _DEEP


def _carries(lower: SceneObject, upper: SceneObject) -> bool:
    if upper.support == lower.id:
        return True
    if upper.id == lower.id or upper.id == lower.support or upper.top <= lower.top:
        return False
    return upper.bottom >= max(lower.top - _HEIGHT_NOISE, _HEIGHT_NOISE) and overlap(lower, upper) > _RESTS_ON


def _covered(obj: SceneObject, others: Iterable[SceneObject]) -> bool:
    """Whether something stands over the object, or it lies in a container whose wall may hide it."""
    higher = [other for other in others if other.top > obj.top + _HEIGHT_NOISE]
    above = [footprint(other) if is_deep(other) else footprint(other) - opening(other) for other in higher]
    return bool(above) and share_within(obj, shapely.union_all(above)) > _HIDDEN
