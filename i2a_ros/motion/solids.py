"""Seen objects and fixed obstacles as upright prisms, which any planner can turn into its own shapes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import shapely

from i2a_ros.core.geometry import Floats, Polygon
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.polygons import convex_pieces, corners
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.resting import region

_DETAIL = 0.0004  # metres by which a measured outline may be simplified
_THINNEST = 0.002  # metres; a frame's floor is the table, and no solid of its own


@dataclass(frozen=True)
class Solid:
    """The space over a region of the table, between two heights."""

    label: str  # as a message names it: "the red block"
    region: shapely.Geometry
    bottom: float
    top: float

    @cached_property
    def pieces(self) -> list[Floats]:
        """The corners (n, 2) of convex polygons that make up the region."""
        return [corners(piece) for piece in convex_pieces(self.region)]


@dataclass(frozen=True, eq=False)
class Load:
    """What the tool carries during a move, and how far its fingers are parted."""

    held: Sequence[Solid] = ()  # as it lay when it was taken
    opening: float = 0.0
    taken_at: Pose = field(default_factory=lambda: Pose.downward((0, 0, 0)))  # where the tool's tip was then

    @property
    def hang(self) -> float:
        """How far it reaches below the tip."""
        return max([0.0, *(self.taken_at.position[2] - solid.bottom for solid in self.held)])


EMPTY = Load()


@lru_cache(maxsize=1024)
def region_of(outline: Polygon) -> shapely.Geometry:
    """A measured outline, with no more corners than a planner needs."""
    return region(outline).simplify(_DETAIL)


@lru_cache(maxsize=1024)
def solids_of(thing: SceneObject) -> tuple[Solid, ...]:
    """A solid object is one prism. A container is its wall, with any dividers, then its floors."""
    label, outer = f"the {thing.label}", region_of(thing.outline)
    pockets = [(region_of(pocket.opening), pocket.floor) for pocket in thing.cavities]
    hollow = shapely.union_all([inside for inside, _ in pockets] or [region_of(thing.opening)])
    floors = pockets or ([(outer, thing.floor)] if thing.opening else [])
    solids = [Solid(label, outer - hollow, thing.bottom, thing.top)]
    solids += [Solid(label, under, thing.bottom, z) for under, z in floors if z > thing.bottom + _THINNEST]
    return tuple(solid for solid in solids if not solid.region.is_empty)


def solids_in(scene: Iterable[SceneObject]) -> list[Solid]:
    return [solid for thing in scene for solid in solids_of(thing)]


def fixed_solids(profile: Profile) -> list[Solid]:
    """The table, which ends at z = 0, and the profile's obstacles."""
    solids = [Solid("the table", shapely.box(-2, -2, 2, 2), -0.5, 0.0)]
    for box in profile.obstacles:
        low, high = ([at + side * size / 2 for at, size in zip(box.center, box.size, strict=True)] for side in (-1, 1))
        solids.append(Solid(f"the {box.name}", shapely.box(*low[:2], *high[:2]), low[2], high[2]))
    return solids


def shrunk(solids: Iterable[Solid], sides: float, underside: float) -> list[Solid]:
    """Smaller by so many metres, for moves in which they are meant to touch things."""
    smaller = (
        replace(s, region=s.region.buffer(-sides, join_style="mitre"), bottom=s.bottom + underside) for s in solids
    )
    return [solid for solid in smaller if not solid.region.is_empty and solid.top > solid.bottom]
