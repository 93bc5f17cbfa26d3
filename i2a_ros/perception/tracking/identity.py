"""Which object is which, from one look to the next."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from i2a_ros.core.frames import Labels, Mask
from i2a_ros.core.geometry import Floats, planar_distance, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.regions import LEVEL
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.silhouettes import Build
from i2a_ros.perception.geometry.survey import Survey, supported
from i2a_ros.perception.geometry.turning import turn_between
from i2a_ros.perception.tracking.memory import Memory
from i2a_ros.perception.tracking.occlusion import (
    COVERED,
    SHARED_COLORS,
    around_riders,
    burdened,
    halves,
    is_wall,
    pieces,
    restored,
)

_NEW = 1.0  # the cost above which a sighting is of a new object
_TRAVEL = 0.35  # the cost of a move by a metre. It grows as the root, so one long move beats two shorter ones.
_UNEXPECTED = 0.15  # the cost of turning up when the caller believes it gone, or under something
_UNLIKE = 1.5  # the most that a difference of shape costs
_TUMBLED = 0.2  # the cost of lying on another side
_TIE = 0.1  # of cost: a rim of scraps adds little to an outline, and is its own all the same
_WALLS = 0.1  # of the overlap of colours: a top says more than the walls that happen to show
_DIAGONAL = 0.25  # the log of how much longer a thing may look from above, when it leans
_ROLLS = 0.05  # metres that a thing may roll or slide from where it is let go
_PARALLAX = 0.5  # metres of apparent shift for a metre of height, at the edge of a usual view
_AS_EXPECTED = 0.02  # metres from its expected place, within which an object has its expected underside


def identify(survey: Survey, memory: Memory, expected: Sequence[SceneObject]) -> tuple[list[Sighting], Labels]:
    """The survey's objects, with their ids and what earlier looks add to them, and the ids by pixel."""
    known = memory.on_table()
    beliefs = {obj.id: obj for obj in expected if obj.id in memory}
    for id_ in beliefs:  # what lies under a stack may stay out of sight for any number of runs
        memory.keep(memory[id_])
    survey.join(pieces(survey.sightings, [(old, beliefs.get(old.obj.id, old.obj)) for old in known]))
    survey.join(around_riders(survey.sightings))
    survey.join(halves(survey.sightings, survey.as_one))
    partners = _partners(survey.sightings, known, beliefs)
    if groups := _arrived_in_pieces(survey, partners, known, beliefs):
        survey.join(groups)
        partners = _partners(survey.sightings, known, beliefs)
    believed = [beliefs.get(old.obj.id, old.obj) if old else None for old in partners]
    ids = {old.obj.id for old in partners if old}
    unseen = {
        obj.id: obj for obj in (beliefs.values() if expected else [old.obj for old in known]) if obj.id not in ids
    }
    stands = [_stand(new.obj, belief, unseen) for new, belief in zip(survey.sightings, believed, strict=True)]
    survey.rebuild([[old] if old else [] for old in partners], stands)

    seen: dict[int, Sighting] = {}
    heights, burdens = [], burdened(survey.sightings)
    for index, (new, old, belief) in enumerate(zip(survey.sightings, partners, believed, strict=True)):
        partial = burdens[index] or (old and old.hollow and not new.hollow)  # a load may hide the way round its rim
        whole = restored(new, survey.free_edge(index), old, belief, survey.view) if old and belief and partial else None
        if whole or not is_wall(new, survey.sightings):
            seen[index] = whole or (_continued(new, old, belief or old.obj) if old else new.having(id=memory.new_id()))
            heights.append(old.obj.height if old and (whole or not _lies_otherwise(new, old)) else None)
    found = supported(list(seen.values()), list(unseen.values()), heights)
    for sighting in found:
        memory.keep(sighting)
    labels = survey.labels([seen[index].obj.id if index in seen else 0 for index in range(len(partners))])
    return found, labels


def _arrived_in_pieces(
    survey: Survey, partners: Sequence[Sighting | None], known: Sequence[Sighting], beliefs: Mapping[int, SceneObject]
) -> list[list[int]]:
    """Groups of sightings that are together the one thing that the arm has set down, and are nothing else."""
    seen, groups = survey.sightings, []
    free = {index for index, new in enumerate(seen) if new.footprint.measured}
    for old in known:
        if not _was_sent(old, beliefs):
            continue
        span = math.hypot(old.obj.length, old.obj.width, old.obj.height)
        group = [
            index
            for index in sorted(free)
            if (partners[index] is None or partners[index] is old)
            and planar_distance(seen[index].obj.center, beliefs[old.obj.id].center) < span + _ROLLS
            and seen[index].paint.whole @ old.paint.whole > SHARED_COLORS
        ]
        if len(group) > 1:
            options, arrived = (
                [survey.as_one(group), *(seen[index] for index in group)],
                np.ones((1 + len(group), 1), bool),
            )
            costs = np.minimum(_unshaped(options, [old]), _tumbled(options, [old], arrived))
            if costs[0] < min(costs[1:].min() + _TIE, _NEW / 2):
                groups.append(group)
                free -= set(group)
    return groups


def _was_sent(old: Sighting, beliefs: Mapping[int, SceneObject]) -> bool:
    return planar_distance(beliefs.get(old.obj.id, old.obj).center, old.obj.center) > _AS_EXPECTED


def _lies_otherwise(new: Sighting, old: Sighting) -> bool:
    """Whether it has tumbled, so that its earlier height says nothing."""
    sides = np.array([(one.obj.length, one.obj.width) for one in (new, old)])
    whole = max(new.footprint.covered, old.footprint.covered) <= COVERED
    return new.footprint.measured and whole and bool(np.ptp(np.log(sides), axis=0).max() > _DIAGONAL / 2)


def _stand(obj: SceneObject, belief: SceneObject | None, unseen: Mapping[int, SceneObject]) -> Build | None:
    """The underside of an object that is where it was believed to be, for want of depth."""
    if belief is None or planar_distance(belief.center, obj.center) > _AS_EXPECTED + _PARALLAX * belief.bottom:
        return None
    lowest = belief
    while (below := unseen.get(lowest.support)) and below.color == obj.color and below.bottom < lowest.bottom:
        lowest = below
    return Build(round(belief.bottom, 3), skirt=round(belief.bottom - lowest.bottom, 3))


def _partners(
    seen: Sequence[Sighting], known: Sequence[Sighting], beliefs: Mapping[int, SceneObject]
) -> list[Sighting | None]:
    partners: list[Sighting | None] = [None] * len(seen)
    if not seen or not known:
        return partners
    places = np.array([_place(sighting.obj) for sighting in seen])
    weights = (1, 1, float(all(sighting.footprint.measured for sighting in seen)))  # a guessed height says nothing
    believed = cdist(places, [_place(beliefs.get(old.obj.id, old.obj)) for old in known], w=weights)
    last = cdist(places, [_place(old.obj) for old in known], w=weights)
    scale = 1.0 if seen[0].obj.metric else 1e-3
    travel = _TRAVEL * np.minimum(np.sqrt(believed * scale), np.sqrt(last * scale) + 0.15)
    # A part of an object has any shape, but it lies where the object is believed to be.
    reach = np.array([old.obj.length for old in known])
    partial = np.array(burdened(seen))[:, None] | np.array([old.footprint.covered > COVERED for old in known])
    sent = np.array([_was_sent(old, beliefs) for old in known])
    arrived = sent & (believed < reach + _ROLLS)
    unlike = np.minimum(_unshaped(seen, known), _tumbled(seen, known, arrived))
    unlike *= np.where(partial & (np.minimum(believed, last) < reach), 0.2, 1.0)
    bearers = {obj.support for obj in beliefs.values()}
    unlikely = [bool(beliefs) and (old.obj.id not in beliefs or old.obj.id in bearers) for old in known]
    surprise = _UNEXPECTED * np.array(unlikely)
    costs = np.minimum(_uncolored(seen, known, arrived) + unlike + travel + surprise, _NEW)
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < _NEW:
            partners[row] = known[column]
    return partners


def _place(obj: SceneObject) -> tuple[float, float, float]:
    return (*obj.position, obj.top)


def _uncolored(seen: Sequence[Sighting], known: Sequence[Sighting], arrived: Mask) -> Floats:
    overlap = np.maximum(
        np.stack([new.paint.histogram for new in seen]) @ np.stack([old.paint.histogram for old in known]).T,
        np.stack([new.paint.whole for new in seen]) @ np.stack([old.paint.whole for old in known]).T - _WALLS,
    )
    same_name = np.array([new.obj.color for new in seen])[:, None] == np.array([old.obj.color for old in known])
    # A printed thing that the arm has set down may show another side.
    printed = np.array([not new.paint.pattern for new in seen])[:, None] | np.array(
        [not old.paint.pattern for old in known]
    )
    return (1 - overlap) * np.where(same_name | printed & arrived, 0.45, 1.5)


def _tumbled(seen: Sequence[Sighting], known: Sequence[Sighting], arrived: Mask) -> Floats:
    """The cost of taking each sighting for a known object that now lies on another side, or leans."""
    if not all(sighting.footprint.measured for sighting in seen):
        return np.full(arrived.shape, _UNLIKE)
    now = np.log([(new.obj.length, new.obj.width) for new in seen])[:, None]
    before = np.log([(old.obj.length, old.obj.width, max(old.obj.height, LEVEL)) for old in known])
    sides = -np.sort(-before)  # the longest first
    on_a_side = np.min([np.linalg.norm(now - sides[:, pair], axis=-1) for pair in ([0, 1], [0, 2], [1, 2])], axis=0)
    leaning = np.linalg.norm(now - np.clip(now, sides[:, 1:], sides[:, :2] + _DIAGONAL), axis=-1)
    costs = _TUMBLED + 2.5 * np.where(arrived, np.minimum(on_a_side, leaning + 0.05), on_a_side)
    # A cylinder in a cube's place is no cube that fell over.
    figures = np.array([new.simple for new in seen])[:, None] & np.array([old.simple for old in known])
    same_size = np.abs(now - before[:, :2]).max(axis=-1) < _DIAGONAL
    too_low = np.array([new.obj.top for new in seen])[:, None] < np.exp(sides[:, 2] - _DIAGONAL)
    return np.where(figures & same_size | too_low, _UNLIKE, np.minimum(costs, _UNLIKE))


def _unshaped(seen: Sequence[Sighting], known: Sequence[Sighting]) -> Floats:
    """About 0.1 between two sightings of one object, and 1 or more between different shapes or sizes."""
    spectra = [[sighting.form.spectrum for sighting in group] for group in (seen, known)]
    sizes = [[[math.log(sighting.footprint.material.area) / 2] for sighting in group] for group in (seen, known)]
    names = [np.array([sighting.obj.shape for sighting in group]) for group in (seen, known)]
    renamed = (names[0][:, None] != names[1]) & (names[0] != "")[:, None] & (names[1] != "")
    return 1.5 * cdist(*spectra) + 2.0 * cdist(*sizes) + 0.4 * renamed


def _continued(new: Sighting, old: Sighting, belief: SceneObject) -> Sighting:
    """The new sighting under the old id, with a yaw that has turned as the object has."""
    if new.form is old.form:
        return new.having(id=old.obj.id, yaw=old.obj.yaw)
    yaw = old.obj.yaw + turn_between(old, new, wrapped(belief.yaw - old.obj.yaw))
    slip = wrapped(new.obj.yaw - yaw, 4)
    straight = new.obj.shape in ("block", "bar", "tray", "bin", "frame")
    # A ragged outline may hide a figure's symmetry for one look. That is no new shape, and its turn still counts.
    figure = bool(new.obj.shape and new.obj.symmetry and old.obj.symmetry) and not straight
    if abs(slip) < math.radians(4) and straight:
        yaw += slip  # straight sides give the direction afresh, so that errors do not add up
    elif new.obj.shape != old.obj.shape or (new.obj.symmetry != old.obj.symmetry and not figure):
        yaw = new.obj.yaw
    return new.having(id=old.obj.id, yaw=wrapped(yaw))
