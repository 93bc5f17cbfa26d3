"""What lies on or in what. Perception, the skills and the arm all go by these rules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import shapely

from i2a_ros.core.geometry import Polygon
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Skill

TOUCHING = 0.006  # metres: two surfaces that are measured closer than this may be in contact
_HIGHER = 0.003  # metres by which a top must stand above another for a depth camera to tell
_CARRIED = 0.2  # of the smaller footprint: less overlap is the error of two outlines, or an overhang
_WITHIN = 0.85  # of a footprint: with this much over an opening, it has gone through


@lru_cache(maxsize=2048)
def region(outline: Polygon) -> shapely.Geometry:
    """A measured outline as a valid region, even where it touches itself."""
    if len(outline) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)


def level(upper: SceneObject, lower: SceneObject) -> float | None:
    """The z at which `upper` would lie on or in `lower`, if it can. Its own underside is not asked."""
    own, other = region(upper.outline), region(lower.outline)
    if upper.id == lower.id or own.intersection(other).area <= _CARRIED * min(own.area, other.area):
        return None
    if not upper.metric:
        return 0.0 if own.area < other.area and other.contains(own.centroid) else None
    if _fits(own, lower.opening):
        floors = [cavity.floor for cavity in lower.cavities if _fits(own, cavity.opening)]
        floor = max(floors, default=lower.floor)
        across = lower.cavities and not floors and upper.top > lower.top + _HIGHER  # it lies on a divider
        return lower.top if across else floor if upper.top > floor else None
    if _fits(other, upper.opening):
        return None
    return lower.top if upper.top > lower.top + _HIGHER else None


def rests_on(upper: SceneObject, lower: SceneObject) -> bool:
    """Whether `upper` lies on or in `lower`, or over it on something else. A bridge rests on both of its piers."""
    if upper.support == lower.id or lower.support == upper.id:
        return upper.support == lower.id
    if upper.bottom < lower.bottom + min(_HIGHER, lower.height / 2):
        return False
    return (z := level(upper, lower)) is not None and upper.bottom > z - TOUCHING


def riders(obj: SceneObject, scene: Iterable[SceneObject]) -> list[SceneObject]:
    """All that would move or fall if the object did, in the order of the scene."""
    others = [other for other in scene if other.id != obj.id]
    bearers = [obj]
    for bearer in bearers:
        known = {one.id for one in bearers}
        bearers += [other for other in others if other.id not in known and rests_on(other, bearer)]
    carried = {bearer.id for bearer in bearers}
    return [other for other in others if other.id in carried]


def _fits(footprint: shapely.Geometry, opening: Polygon) -> bool:
    return bool(opening) and region(opening).intersection(footprint).area > _WITHIN * footprint.area


def in_the_way(obstacles: Iterable[SceneObject], skill: Skill) -> list[SceneObject]:
    """The obstacles to a skill.

    One with a `support` is how tall that object may be, for want of depth. Where the tool has to go down, the
    measured height is all that there is to go by.
    """
    ends = region(skill.source.outline) | region(skill.outcome.outline)
    return [thing for thing in obstacles if not (thing.support and region(thing.outline).intersects(ends))]
