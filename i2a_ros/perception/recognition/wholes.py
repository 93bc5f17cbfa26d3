"""Things that are seen in pieces: a cabinet and its handles, a bottle and its cap.

Neither depth nor SAM tells a part from a neighbour that touches. A name does: it fits the whole better than any piece.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from i2a_ros.core import resting
from i2a_ros.core.geometry import planar_distance
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.clouds import lies_on_surface
from i2a_ros.perception.geometry.sightings import Sighting

_MOST_PIECES = 6  # more are a heap
_WIDE, _HIGH = 0.15, 0.1  # metres of the least top of furniture
_INSET, _HANDLE = 0.02, 0.04  # metres between the edge of a top and a wall; and the same for a handle
_UPRIGHT = 1.5  # widths of height, from which a thing stands and does not lie
_NECK = 0.75  # of a body's length
_STRAY = 0.05  # of a piece's points
_CONTACT = 0.008  # metres between the points of two surfaces that touch, given how far apart points are kept


def is_bulky(seen: Sighting) -> bool:
    """Whether it is as large as furniture."""
    return seen.footprint.measured and not seen.hollow and seen.obj.width > _WIDE and seen.obj.top > _HIGH


def furniture(seen: Sequence[Sighting]) -> list[list[int]]:
    """The indices of each large level top, and of its walls and of what is fixed to them. These need no name."""
    groups: list[list[int]] = []
    for index, top in sorted(enumerate(seen), key=lambda pair: -pair[1].obj.size):
        taken = {index for group in groups for index in group}
        if is_bulky(top) and top.footprint.flat and index not in taken:
            hull = resting.region(top.obj.outline).convex_hull
            below = (
                at for at, one in enumerate(seen) if at != index and one.obj.top < top.obj.top + resting.TOUCHING / 2
            )
            groups.append([index, *(at for at in below if at not in taken and _is_fixed(seen[at], hull))])
    return [group for group in groups if len(group) > 1]


def _is_fixed(piece: Sighting, top: shapely.Geometry) -> bool:
    """A wall is under the edge of the top. A handle stands out a little, and does not come near the table."""
    points = piece.obj.points[:: 1 + len(piece.obj.points) // 200]
    if piece.obj.top < _HANDLE or not len(points):
        return False
    apart = shapely.distance(top.boundary, shapely.points(points[:, :2]))
    return bool((apart > np.where(points[:, 2] < _HANDLE, _INSET, _HANDLE)).mean() < _STRAY)


def capped(seen: Sequence[Sighting]) -> list[list[int]]:
    """The indices of each upright body that tapers, and of what is on its axis: nothing could lie there."""
    groups: list[list[int]] = []
    for index, body in sorted(enumerate(seen), key=lambda pair: -pair[1].obj.size):
        lower, taken = body.obj, {index for group in groups for index in group}
        if body.hollow or lower.top < _UPRIGHT * lower.width or index in taken or not _tapers(lower):
            continue
        caps = [
            at
            for at, upper in enumerate(one.obj for one in seen)
            if at not in taken
            and lower.top < upper.top < lower.top + 1.5 * lower.length
            and upper.size < lower.size
            and planar_distance(upper.position, lower.position) < lower.width / 4
        ]
        groups += [[index, *caps]] if caps else []
    return groups


def _tapers(obj: SceneObject) -> bool:
    """Its very highest points may be blends along the wall of what stands on it."""
    if not len(heights := obj.points[:, 2]):
        return False
    highest = obj.points[heights > np.quantile(heights, 1 - _STRAY) - 2 * resting.TOUCHING, :2]
    return bool(2 * shapely.minimum_bounding_radius(shapely.multipoints(highest)) < _NECK * obj.length)


def touching(seen: Sequence[Sighting]) -> list[list[Sighting]]:
    """The groups of sightings that touch, the largest first, and each with its largest piece first."""
    seen = sorted((one for one in seen if len(one.obj.points)), key=lambda one: -one.obj.size)
    hulls = [shapely.multipoints(one.obj.points[:, :2]).convex_hull for one in seen]
    linked = np.zeros((len(seen), len(seen)), bool)
    for first, second in shapely.STRtree(hulls).query(hulls, "dwithin", _CONTACT).T if seen else ():
        if first < second:
            upper, lower = seen[second].obj, seen[first].obj
            gap = KDTree(lower.points).query(upper.points, distance_upper_bound=_CONTACT)[0].min()
            linked[first, second] = gap < _CONTACT or _caps(seen[second], seen[first])
    count, groups = connected_components(linked, directed=False)
    found = ([one for one, own in zip(seen, groups, strict=True) if own == group] for group in range(count))
    return [group for group in found if 1 < len(group) <= _MOST_PIECES]


def _caps(upper: Sighting, lower: Sighting) -> bool:
    """From above, nothing shows of the neck between a bottle's shoulder and its cap."""
    return upper.obj.support == lower.obj.id and resting.region(lower.obj.outline).contains(
        shapely.Point(upper.obj.position)
    )


def loads(group: Sequence[Sighting]) -> list[Sighting]:
    """The pieces that stand on a group's largest, and so may be things of their own."""
    return [one for one in group if resting.rests_on(one.obj, group[0].obj)]


def parts_of(wholes: Collection[Sighting], seen: Sequence[Sighting]) -> list[list[int]]:
    """The indices of the sightings that lie where each whole was last seen."""
    groups: list[list[int]] = []
    for whole in wholes:
        free = (index for index in range(len(seen)) if not any(index in group for group in groups))
        groups.append([index for index in free if lies_on_surface(seen[index].obj.points, whole.obj.points)])
    return [group for group in groups if len(group) > 1]
