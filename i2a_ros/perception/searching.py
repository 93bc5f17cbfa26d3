"""What a name brings to light, beyond the objects of a look: a thing in pieces, or one that another camera shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from i2a_ros.core import resting
from i2a_ros.core.frames import Labels, View
from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.survey import Survey
from i2a_ros.perception.recognition import wholes
from i2a_ros.perception.recognition.naming import Naming
from i2a_ros.perception.recognition.other_views import OtherViews, unexplained
from i2a_ros.perception.tracking.memory import Memory

_MOST_GROUPS = 3
_GAIN = 1.0  # logits by which a name must fit a whole better than its best piece
_LOWER = 0.01  # metres by which a top must be below another to be no error of two cameras
_SHARED = 0.5  # of a footprint
_THICKEST = 0.012  # metres: a vessel with a higher floor may stand on something

Odds = Callable[[list[Sighting]], Floats]  # their logs, that each is what some words mean


@dataclass(frozen=True, eq=False)
class Find:
    seen: Sighting
    pieces: tuple[int, ...] = ()  # the ids that it replaces; none if the main view does not show it
    under: int = 0  # the id of the vessel that hides it


class Searching:
    """Proposes finds for the latest look. One that is accepted is an object from the next look on."""

    def __init__(self, memory: Memory, naming: Naming, workspace: Workspace | None) -> None:
        self._memory, self._naming, self._workspace = memory, naming, workspace
        self._accepted: list[Find] = []
        self._wholes: list[int] = []
        self._hidden: list[int] = []
        self._proposed: dict[object, list[Find]] = {}

    def wholes(self, look: Observation, among: Sequence[Sighting], about: Sequence[int], odds: Odds) -> Iterator[Find]:
        """Groups that the words fit better than any of their pieces. If some ids are `about`, only theirs."""
        shown = {obj.id for obj in look.objects}.difference(self._hidden) if look.frame.main.calibrated else set()
        loose = [one for one in among if one.obj.id in shown and not self._naming.stands_alone(one)]
        groups = [group for group in wholes.touching(loose) if not about or any(one.obj.id in about for one in group)]
        for group in groups[:_MOST_GROUPS]:
            if (whole := self._best_of(look, group, odds)) is not None:
                yield whole

    def hidden(self, look: Observation, among: Sequence[Sighting], lost: bool, odds: Odds) -> Iterator[Find]:
        """What only another camera shows: under a vessel or, if the words are `lost` on the objects, anywhere."""
        raised = {one.obj.id: one for one in among if _is_raised(one.obj)}
        if not (lost or raised):
            return
        if None not in self._proposed:
            views = OtherViews(look.frame.views[1:], [_cut(obj) for obj in look.objects])
            self._proposed[None] = [
                find for view, labels in views.labelled for find in self._only_in(view, labels, look)
            ]
        for find in self._proposed[None]:
            if find.under in raised:
                own, other = odds([find.seen, raised[find.under]])
                if own > other + _GAIN:
                    yield find
            elif lost and not find.under:
                yield find

    def accept(self, find: Find) -> bool:
        """Unless other words have claimed its pieces."""
        if find not in self._accepted and {id_ for one in self._accepted for id_ in one.pieces}.isdisjoint(find.pieces):
            self._accepted.append(find)
        return find in self._accepted

    def join(self, survey: Survey) -> None:
        """Begin a look, in which every whole that is known is one object."""
        for find in self._accepted:
            self._memory.keep(find.seen)
            self._memory.drop(find.pieces)
            self._naming.forget(find.under)  # it was studied with what it stands on
            (self._wholes if find.pieces else self._hidden).append(find.seen.obj.id)
        self._accepted, self._proposed = [], {}
        self._wholes = [id_ for id_ in self._wholes if id_ in self._memory]
        known = [one for one in self._memory.on_table() if one.obj.id in self._wholes]
        survey.join(wholes.furniture(survey.sightings))
        survey.join(wholes.capped(survey.sightings))
        survey.join(wholes.parts_of(known, survey.sightings))

    def with_hidden(self, seen: Sequence[Sighting], views: Sequence[View]) -> list[Sighting]:
        """The sightings, with the finds that only other cameras show, for as long as these still do."""
        result, ids = list(seen), {one.obj.id for one in seen}
        known = [one for one in self._memory.on_table() if one.obj.id in self._hidden and one.obj.id not in ids]
        others = OtherViews(views, [one.obj for one in known])
        self._hidden = []
        for lower in known:
            if others.showing(lower.obj.id) and not any(_is_same(lower.obj, one.obj) for one in seen):
                result = [*(_borne(one, lower.obj) for one in result), lower]
                self._hidden.append(lower.obj.id)
        for one in result if self._hidden else ():
            self._memory.keep(one)
        return result

    def _best_of(self, look: Observation, group: list[Sighting], odds: Odds) -> Find | None:
        """What stands on the largest piece belongs to it only if the words fit clearly worse without it."""
        least = odds(group).max() + _GAIN
        if all(map(self._naming.is_figure, group)):  # they are mostly a stack, so the words must fit surely
            least = max(least, 0.0)

        def fit(pieces: list[Sighting]) -> float:
            return float(odds([self._joined(look, pieces).seen] if pieces[1:] else pieces)[0])

        for load in wholes.loads(group) if fit(group) > least - _GAIN else ():
            rest = [one for one in group if one is not load]
            group = group if fit(group) > fit(rest) + _GAIN else rest
        if not group[1:] or fit(group) <= least:
            return None
        find = self._joined(look, group)
        carried = [obj for obj in look.objects if obj.support in find.pieces and obj.id not in find.pieces]
        # A load beside a higher part would no longer be known to stand on it.
        return find if all(resting.level(obj, find.seen.obj) is not None for obj in carried) else None

    def _joined(self, look: Observation, pieces: Sequence[Sighting]) -> Find:
        ids = tuple(one.obj.id for one in pieces)
        if ids not in self._proposed:
            view, mask = look.frame.main, np.isin(look.labels, ids)
            whole, lowest = Survey(view, [mask]).sightings[0], min(pieces, key=lambda one: one.obj.bottom).obj
            whole = whole.standing(lowest.bottom, lowest.support).having(id=self._memory.new_id())
            rest = [obj for obj in look.objects if obj.id not in ids]
            others = OtherViews(look.frame.views[1:], [whole.obj, *rest])
            self._naming.introduce(whole, view, np.where(mask, whole.obj.id, look.labels), others)
            self._proposed[ids] = [Find(whole, ids)]
        return self._proposed[ids][0]

    def _only_in(self, view: View, labels: Labels, look: Observation) -> Iterator[Find]:
        for mask in unexplained(view, labels, self._workspace)[:_MOST_GROUPS]:
            seen = Survey(view, [mask]).sightings[0]
            over = [obj for obj in look.objects if _shares(seen.obj, obj)]
            near = over or [obj for obj in look.objects if _gap(seen.obj, obj) < _LOWER]  # else it is a side of that
            if seen.obj.top > _LOWER and all(_is_raised(obj) and seen.obj.top < obj.floor + _LOWER for obj in near):
                last = np.subtract(look.labels.shape[::-1], 1)
                u, v = np.clip(look.frame.main.to_pixels(seen.obj.center), 0, last).astype(int).tolist()
                seen = seen.having(id=self._memory.new_id(), box=(u, v, u + 1, v + 1), pixel=(u, v))
                self._naming.introduce(seen, view, np.where(mask, seen.obj.id, labels))
                yield Find(seen, under=near[0].id if near else 0)


def _is_raised(obj: SceneObject) -> bool:
    """The lid of a can has a rim too, but no depth."""
    return bool(obj.opening) and _THICKEST < obj.floor - obj.bottom < 2 * (obj.top - obj.floor)


def _cut(obj: SceneObject) -> SceneObject:
    """A vessel whose floor is high, without all that is beneath that floor."""
    height = obj.top - obj.floor + _THICKEST / 3
    return replace(obj, center=(*obj.position, obj.top - height / 2), height=height) if _is_raised(obj) else obj


def _shares(one: SceneObject, other: SceneObject) -> bool:
    first, second = resting.region(one.outline), resting.region(other.outline)
    return bool(first.intersection(second).area > _SHARED * min(first.area, second.area))


def _gap(one: SceneObject, other: SceneObject) -> float:
    return float(resting.region(one.outline).distance(resting.region(other.outline)))


def _is_same(one: SceneObject, other: SceneObject) -> bool:
    return abs(one.top - other.top) < _LOWER and _shares(one, other)


def _borne(seen: Sighting, lower: SceneObject) -> Sighting:
    if seen.obj.bottom < lower.top < seen.obj.top and _shares(seen.obj, lower):
        return seen.standing(lower.top, lower.id)
    return seen
