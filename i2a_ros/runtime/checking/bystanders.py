"""What else on the table a move has changed, and whether the arm can have done it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Push, Skill
from i2a_ros.runtime.checking.pixels import Look, Patch
from i2a_ros.skills import space
from i2a_ros.skills.goals import Tolerance
from i2a_ros.skills.table import Table

_NUDGE = 0.009  # metres; a smaller shift harms nothing
_STRIP = 0.3  # of the strip that the least shift lays bare: so much must show as changed
_LEAST_PIXELS = 10  # fewer are a camera's speckle
_NEW = 0.5  # of a thing's surface: with this much where nothing was, it was not there before
_RECOGNISED = 0.3  # of the surface that showed of a thing: so much in its colours, and it is that thing
_TOOL_REACH = 0.1  # metres from the straight way of its load, within which the tool may touch low things
_ARM_REACH = 0.2  # the same for the arm's links and tall things, from anywhere between that way and the base
_TALL = 0.1  # metres
_LEANING = 0.005  # metres between outlines, within which one thing may have held another up


@dataclass(frozen=True)
class Change:
    was: SceneObject | None
    now: SceneObject | None

    def __str__(self) -> str:
        if self.was is None:
            assert self.now is not None
            return f"{_named(self.now)} has turned up"
        if self.now is None:
            return f"{_named(self.was)} is no longer where it was"
        if (shift := planar_distance(self.was.position, self.now.position)) > _NUDGE:
            return f"the {self.was.label} has moved by {shift * 1000:.0f} mm"
        return f"the {self.was.label} has turned or tipped"

    def near(self, skill: Skill) -> bool:
        """Whether the arm or its load came close enough to have done this."""
        way = shapely.LineString([skill.source.position, skill.to[:2]]).buffer(skill.source.length / 2 + 1e-3)
        links = (way | shapely.Point(0, 0)).convex_hull
        return any(
            space.footprint(obj).dwithin(*((links, _ARM_REACH) if obj.top > _TALL else (way, _TOOL_REACH)))
            for obj in (self.was, self.now)
            if obj
        )


class Comparison:
    """Two looks, before and after a move. A change counts only if perception and the pixels agree on it."""

    def __init__(
        self, before: Table, last_seen: Mapping[int, Look], earlier: Look, look: Look, tolerance: Tolerance
    ) -> None:
        self._before, self._last_seen, self._earlier, self._look = before, last_seen, earlier, look
        self._shift, self._height = max(tolerance.distance, _NUDGE), tolerance.height
        self._seen = {obj.id: obj for obj in look.observation.objects}
        self._things = [thing for thing in look.observation.obstacles if not thing.support]

    def has_left(self, was: SceneObject, covers: Sequence[SceneObject] = ()) -> bool:
        if (patch := self.patch_of(was)) is None:
            return False
        gone = self._look.absent(patch, covers)
        return len(gone.areas) >= _LEAST_PIXELS and gone.area > _STRIP * min(was.width * self._shift, patch.area)

    def patch_of(self, was: SceneObject) -> Patch | None:
        """What last showed of it; None if it has not been seen where it is believed to be."""
        then = self._earlier if was.id < 0 else self._last_seen.get(was.id)
        return then.patch(was) if then else None

    def newcomers(self, source: SceneObject) -> list[SceneObject]:
        """What is seen for the first time, and was not merely uncovered."""
        fresh = [obj for obj in self._seen.values() if obj.id not in self._before.objects]
        fresh += [now for now in self._things if all(self._differs(was, now) for was in self._before.things)]
        return [now for now in fresh if self._is_new(now, source)]

    def successor(self, was: SceneObject, newcomers: Sequence[SceneObject]) -> SceneObject | None:
        """The newcomer that it has become: a thing that tumbles can get a new id."""
        if (patch := self.patch_of(was)) is None or not patch.area:
            return None
        areas = {now: self._look.patch(now).colored_as(patch).area for now in newcomers}
        best = max(areas, key=areas.__getitem__, default=None)
        return best if best and areas[best] > _RECOGNISED * patch.area else None

    def found(self, source: SceneObject, planned: SceneObject, area: shapely.Geometry) -> SceneObject | None:
        """The object where its colours have appeared in an area, though it has no mask of its own there."""
        if (patch := self.patch_of(source)) is None or not patch.area:
            return None
        new = self._earlier.absent(self._look.over(area, planned.top)).colored_as(patch)
        if new.area < _RECOGNISED * patch.area:
            return None
        x, y, _ = new.points.mean(axis=0).tolist()
        return planned.moved((x, y, float(np.percentile(new.points[:, 2], 95)) - planned.height / 2))

    def changes(self, source: SceneObject, arrived: Sequence[SceneObject]) -> list[Change]:
        """All that differs but for the object that was meant to move, which is now `arrived`."""
        newcomers, found = [now for now in self.newcomers(source) if now not in arrived], []
        for was in (*self._before.scene, *self._before.things):
            alikes = self._things if was.id < 0 else [self._seen[was.id]] if was.id in self._seen else []
            if was.id == source.id or not all(self._differs(was, now) for now in alikes):
                continue
            now = self._seen.get(was.id)
            if self.has_left(was, arrived) or (now and self._is_new(now, source)):
                now = now or self.successor(was, newcomers)
                newcomers = [other for other in newcomers if other is not now]
                found.append(Change(was, now))
        return [*found, *(Change(None, now) for now in newcomers)]

    def _differs(self, was: SceneObject, now: SceneObject) -> bool:
        swing = abs(wrapped(now.yaw - was.yaw, was.symmetry)) * was.length / 2 if was.id > 0 else 0.0
        shift = max(planar_distance(was.position, now.position), swing)
        return shift > self._shift or abs(now.top - was.top) > self._height

    def _is_new(self, now: SceneObject, source: SceneObject) -> bool:
        patch = self._look.patch(now)
        new = self._earlier.absent(patch, [source])
        return len(new.areas) >= _LEAST_PIXELS and new.area > _NEW * patch.area


def unexplained(
    changes: Sequence[Change], skill: Skill, delivered: SceneObject, before: Table, staying: Collection[int]
) -> list[Change]:
    """The changes that do not come with the move. `staying` are the objects that the program leaves alone."""
    source = skill.source

    def settled(change: Change, vessel: SceneObject) -> bool:
        receives, gives = space.lies_in(delivered, vessel), space.lies_in(source, vessel)
        pushed = isinstance(skill, Push) and vessel.id == source.id
        if not (receives or gives or pushed) or (change.was and not space.lies_in(change.was, vessel)):
            return False
        if change.now:
            return space.lies_in(change.now, delivered if pushed else vessel)
        return receives  # what a load has pushed out of sight is no loss; what goes with one is

    def explained(change: Change) -> bool:
        was, now = change.was, change.now
        if any(settled(change, vessel) for vessel in before.scene if vessel.opening):
            return True
        if was is None:  # a part of the delivered object, seen on its own
            return now is not None and space.share_within(now, space.footprint(delivered).convex_hull) > 0.5
        # In a heap that is being cleared, things slip once their neighbour is gone.
        return now is not None and was.id > 0 and was.id not in staying and space.gap(was, source) < _LEANING

    return [change for change in changes if not explained(change)]


def _named(obj: SceneObject) -> str:
    return f"the {obj.label} at ({obj.position[0]:.2f}, {obj.position[1]:.2f})"
