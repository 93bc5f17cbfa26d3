"""What the runtime believes is on the table: what was seen, what is covered, what a move will do."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import shapely

from i2a_ros.core import resting
from i2a_ros.core.errors import NotFound
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.skills import PickPlace, Skill
from i2a_ros.skills.piling import Left
from i2a_ros.skills.space import at, footprint, opening, share_within
from i2a_ros.skills.values import Obj

_DEEP = 0.05  # metres from rim to floor; a wall this high can hide an object from the camera
_HIDDEN = 0.5  # share of a footprint; with this much covered, not seeing an object is no surprise


@dataclass(frozen=True)
class Table:
    objects: Mapping[int, SceneObject] = field(default_factory=dict)
    unseen: frozenset[int] = frozenset()  # remembered, but not in the last frame
    turned: Mapping[int, float] = field(default_factory=dict)  # radians, by this run so far
    turned_when_seen: Mapping[int, float] = field(default_factory=dict)
    left_at: Mapping[str, tuple[Left, ...]] = field(default_factory=dict)  # at named places out of view
    obstacles: tuple[SceneObject, ...] = ()  # of the last look
    became: Mapping[int, int] = field(default_factory=dict)  # the new ids of objects that tumbled

    @property
    def scene(self) -> tuple[SceneObject, ...]:
        return tuple(self.objects.values())

    @property
    def things(self) -> tuple[SceneObject, ...]:
        """The obstacles that are really there, and are no guess at an object's height."""
        return tuple(thing for thing in self.obstacles if not thing.support)

    def for_arm(self, skill: Skill | None = None) -> tuple[SceneObject, ...]:
        """All that the arm must keep clear of: what is known, what else was seen, and what was left out of view."""
        first = min([0, *(thing.id for thing in self.obstacles)]) - 1
        lying = [(name, one) for name, pile in self.left_at.items() for one in pile if not one.dropped]
        piles = [one.obstacle(first - index, name) for index, (name, one) in enumerate(lying)]
        return (*self.scene, *(resting.in_the_way(self.obstacles, skill) if skill else self.obstacles), *piles)

    def present(self, obj: SceneObject) -> SceneObject:
        """The object as it is now."""
        if obj.picture:
            raise NotFound(f"The {obj.label} is in the picture {{{obj.picture}}}. Use match() to find it on the table.")
        key = obj.id if obj.id in self.objects else self.became.get(obj.id, 0)
        if key not in self.objects:
            raise NotFound(f"The {obj.label} is no longer on the table.")
        return self.objects[key]

    def snapshot(self, obj: SceneObject) -> Obj:
        return Obj(obj, self.turned.get(obj.id, 0.0))

    def turn_since_seen(self, snapshot: Obj) -> float:
        """How the snapshot is turned from the look that perception remembers."""
        return snapshot.turned - self.turned_when_seen.get(snapshot.obj.id, 0.0)

    def riders(self, obj: SceneObject) -> list[SceneObject]:
        """What lies on or in the object, directly or higher up."""
        return resting.riders(obj, self.scene)

    def top_first(self, objects: Iterable[SceneObject]) -> list[SceneObject]:
        """An order in which nothing is picked from under a later one."""
        return sorted(objects, key=lambda obj: 0 if obj.picture else len(self.riders(obj)))

    def after(self, skill: Skill) -> Table:
        """The prediction that the skill reaches its target."""
        source = skill.source.id
        objects, turned = dict(self.objects), dict(self.turned)
        objects[source] = skill.outcome
        if isinstance(skill, PickPlace):
            objects[source] = replace(skill.outcome, support=skill.onto)
            turned[source] = turned.get(source, 0.0) + skill.turn
        else:
            dx, dy = (skill.to[axis] - skill.source.position[axis] for axis in (0, 1))
            for rider in self.riders(skill.source):
                objects[rider.id] = at(rider, (rider.position[0] + dx, rider.position[1] + dy))
        return replace(self, objects=objects, turned=turned)

    def without(self, *keys: int) -> Table:
        return replace(self, objects={key: obj for key, obj in self.objects.items() if key not in keys})

    def seeing(self, observation: Observation, hidden: Collection[int] = ()) -> Table:
        """The belief after a look. An unseen object is kept only if it is covered, or named as hidden."""
        objects = {obj.id: obj for obj in observation.objects}
        turned = {**self.turned_when_seen, **{key: self.turned.get(key, 0.0) for key in objects}}
        unseen = set()
        for obj in sorted(self.scene, key=lambda obj: -obj.top):
            if obj.id not in objects and (obj.id in hidden or _covered(obj, objects.values())):
                objects[obj.id] = obj
                unseen.add(obj.id)
        return replace(
            self, objects=objects, unseen=frozenset(unseen), turned_when_seen=turned, obstacles=observation.obstacles
        )


def is_deep(obj: SceneObject) -> bool:
    return bool(obj.opening) and obj.top - obj.floor >= _DEEP


def _covered(obj: SceneObject, others: Iterable[SceneObject]) -> bool:
    """Whether something stands over the object, or it lies in a container whose wall may hide it."""
    higher = [other for other in others if other.top > obj.top + resting.TOUCHING]
    above = [footprint(other) if is_deep(other) else footprint(other) - opening(other) for other in higher]
    return bool(above) and share_within(obj, shapely.union_all(above)) > _HIDDEN
