"""What has been left at a named place out of view, and where the next object goes there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shapely import Point

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Polygon, Vec3, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.resting import region
from i2a_ros.core.skills import Tool
from i2a_ros.skills import space

DROP_POINT = 0.05  # metres; objects fall away from a named place this high, and stay at a lower one
_SCATTER = 0.035  # metres from a drop point, so that what falls there does not build a tower
_GOLDEN_ANGLE = 2.4  # radians; its multiples spread evenly round a circle
_SCATTERED = 13  # spots round a drop point, after which they are used again
_SPREAD = 0.115  # metres from a place within which further piles are begun; the arm's guard allows 0.12
_SLENDER = 4.2  # the height of a pile that still stands safely, in widths of its narrowest object
_OVERHANG = 2.0  # the longest that an object may be, in widths of the one that bears it
_ROLL = 0.02  # metres by which what is not known to lie still may have strayed


@dataclass(frozen=True)
class Left:
    """An object as the tool let go of it."""

    label: str
    outline: Polygon
    bottom: float
    top: float
    width: float
    steady: bool  # it is flat, and was set down as planned: it lies just there, and can bear another
    dropped: bool = False  # at a drop point, and so in nothing's way

    def obstacle(self, key: int, place: str) -> SceneObject:
        x, y = region(self.outline).centroid.coords[0]
        center, name = (x, y, (self.bottom + self.top) / 2), f"{self.label} left at {place}"
        height, width = self.top - self.bottom, self.width
        return SceneObject(key, center, height, self.outline, (x, y, self.top), length=width, width=width, name=name)


def joined(earlier: Sequence[Left], obj: SceneObject, at: Vec3) -> tuple[Left, ...]:
    """What is at a place once this object is."""
    dropped = at[2] >= DROP_POINT
    left = Left(obj.label, obj.outline, obj.bottom, obj.top, obj.width, space.is_flat(obj), dropped)
    if sum(one.dropped for one in earlier) >= _SCATTERED:
        earlier = [one for one in earlier if not one.dropped]
    return (*earlier, left)


def unsure(pile: Sequence[Left]) -> tuple[Left, ...]:
    """The pile, while its last object may have arrived or not, or may have fallen there."""
    return (*pile[:-1], replace(pile[-1], steady=False))


def release_point(obj: SceneObject, name: str, at: Vec3, earlier: Sequence[Left], tool: Tool) -> Vec3:
    """Where the underside is let go: at the place if that is free, else on a pile that can bear it, else beside."""
    x, y, z = at
    if z >= DROP_POINT:
        count = sum(one.dropped for one in earlier)
        dx, dy = rotated((_SCATTER * bool(count), 0), _GOLDEN_ANGLE * count).tolist()
        return (x + dx, y + dy, z)
    lying = [(one, one.obstacle(0, name)) for one in earlier if not one.dropped]
    here = space.footprint(space.at(obj, (x, y)))
    if all(here.distance(region(one.outline)) > (0 if one.steady else _ROLL) for one, _ in lying):
        return at
    near = Point(x, y).buffer(_SPREAD)
    for one, solid in sorted(lying, key=lambda pair: Point(x, y).distance(Point(pair[1].position))):
        if near.contains(Point(solid.position)) and _bears(one, space.at(obj, solid.position), lying):
            return (*solid.position, one.top)
    for one, solid in lying:
        near -= space.centers_touching(obj, [solid], space.ELBOW_ROOM[tool] + _ROLL * (not one.steady))
    if spot := space.closest(near, (x, y)):
        return (*spot, z)
    raise Infeasible(
        f"The place {name!r} is full, and has no room for the {obj.label}. Empty it, and say so: `i2a emptied`."
    )


def _bears(bearer: Left, placed: SceneObject, lying: Sequence[tuple[Left, SceneObject]]) -> bool:
    pile = [one for one, solid in lying if space.gap(placed, solid) < (0.003 if one.steady else _ROLL)]
    narrowest = min(placed.width, *(one.width for one in pile))
    return (
        space.is_flat(placed)
        and all(one.steady and one.top <= bearer.top for one in pile)
        and placed.length <= _OVERHANG * bearer.width
        and bearer.top + placed.height - min(one.bottom for one in pile) <= _SLENDER * narrowest
    )
