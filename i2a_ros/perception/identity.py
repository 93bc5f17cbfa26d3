"""Which object is which, from one look to the next."""

from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from i2a_ros.core.errors import NotFound
from i2a_ros.core.geometry import Floats, planar_distance, wrapped
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.footprints import LEVEL
from i2a_ros.perception.outlines import aligned
from i2a_ros.perception.sightings import Sighting
from i2a_ros.perception.survey import Survey, supported
from i2a_ros.perception.turning import turn_between

_REMEMBERED = 3 * MAX_OBJECTS  # a full table, a pictured one, and as many again that have gone
_NEW = 1.0  # the cost above which a sighting is of a new object
_TRAVEL = 0.35  # the cost of a move by a metre. It grows as the root, so one long move beats two shorter ones.
_UNEXPECTED = 0.15  # the cost of turning up when the caller does not expect it
_COVERED = 0.015  # the share of a footprint from which it is better known from before
_ON_EDGE = 1.6  # pixels between a seen edge and a remembered outline
_STILL = 0.7  # pixels: a smaller shift of a partly hidden object is the mask's doing
_AS_EXPECTED = 0.02  # metres from its expected place, within which an object has its expected underside


class Memory:
    """Sightings by id. Those that were used longest ago are forgotten."""

    def __init__(self) -> None:
        self._sightings: OrderedDict[int, Sighting] = OrderedDict()
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def keep(self, sighting: Sighting) -> None:
        self._sightings[sighting.obj.id] = sighting
        self._sightings.move_to_end(sighting.obj.id)
        if len(self._sightings) > _REMEMBERED:
            self._sightings.popitem(last=False)

    def __contains__(self, id_: int) -> bool:
        return id_ in self._sightings

    def __getitem__(self, id_: int) -> Sighting:
        if id_ not in self._sightings:
            raise NotFound(f"Perception knows no object with the id {id_}. Look again, and use the ids of that look.")
        self._sightings.move_to_end(id_)
        return self._sightings[id_]

    def on_table(self) -> list[Sighting]:
        return [sighting for sighting in self._sightings.values() if not sighting.obj.picture]


def identify(survey: Survey, memory: Memory, expected: Sequence[SceneObject]) -> list[Sighting]:
    """The survey's objects with their ids, and with what earlier looks add to them."""
    known = memory.on_table()
    beliefs = {obj.id: obj for obj in expected if obj.id in memory}
    partners = _partners(survey.sightings, known, beliefs)
    believed = [beliefs.get(old.obj.id, old.obj) if old else None for old in partners]
    bottoms = [
        belief.bottom if belief and planar_distance(belief.center, new.obj.center) < _AS_EXPECTED else None
        for new, belief in zip(survey.sightings, believed, strict=True)
    ]
    survey.rebuild([[old] if old else [] for old in partners], bottoms)

    seen, burdened = [], _burdened(survey.sightings)
    for new, old, belief, burden in zip(survey.sightings, partners, believed, burdened, strict=True):
        if old is None or belief is None:
            seen.append(new.having(id=memory.new_id()))
        else:
            seen.append((burden and _restored(new, old, belief)) or _continued(new, old))
    ids = {sighting.obj.id for sighting in seen}
    unseen = [obj for obj in (beliefs.values() if expected else [old.obj for old in known]) if obj.id not in ids]
    seen = supported(seen, unseen, [old.obj.height if old else None for old in partners])
    for sighting in seen:
        memory.keep(sighting)
    return seen


def _partners(
    seen: Sequence[Sighting], known: Sequence[Sighting], beliefs: Mapping[int, SceneObject]
) -> list[Sighting | None]:
    partners: list[Sighting | None] = [None] * len(seen)
    if not seen or not known:
        return partners
    places = [_place(sighting.obj) for sighting in seen]
    believed = cdist(places, [_place(beliefs.get(old.obj.id, old.obj)) for old in known])
    last = cdist(places, [_place(old.obj) for old in known])
    scale = 1.0 if seen[0].obj.metric else 1e-3
    travel = _TRAVEL * np.minimum(np.sqrt(believed * scale), np.sqrt(last * scale) + 0.15)
    # A part of an object has any shape, but it lies where the object is believed to be.
    reach = np.array([old.obj.length for old in known])
    partial = np.array(_burdened(seen))[:, None] | np.array([old.footprint.covered > _COVERED for old in known])
    unlike = np.where(partial & (np.minimum(believed, last) < reach), 0.2, 1.0) * np.minimum(
        _unshaped(seen, known), 1.5
    )
    surprise = np.array([_UNEXPECTED * bool(beliefs and old.obj.id not in beliefs) for old in known])
    costs = np.minimum(_uncolored(seen, known) + unlike + travel + surprise, _NEW)
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < _NEW:
            partners[row] = known[column]
    return partners


def _place(obj: SceneObject) -> tuple[float, float, float]:
    return (*obj.position, obj.top)


def _uncolored(seen: Sequence[Sighting], known: Sequence[Sighting]) -> Floats:
    overlap = np.stack([new.paint.histogram for new in seen]) @ np.stack([old.paint.histogram for old in known]).T
    same_name = np.array([new.obj.color for new in seen])[:, None] == np.array([old.obj.color for old in known])
    return (1 - overlap) * np.where(same_name, 0.45, 1.5)


def _unshaped(seen: Sequence[Sighting], known: Sequence[Sighting]) -> Floats:
    """About 0.1 between two sightings of one object, and 1 or more between different shapes or sizes."""
    spectra = [[sighting.form.spectrum for sighting in group] for group in (seen, known)]
    sizes = [[[math.log(sighting.footprint.material.area) / 2] for sighting in group] for group in (seen, known)]
    names = [np.array([sighting.obj.shape for sighting in group]) for group in (seen, known)]
    renamed = (names[0][:, None] != names[1]) & (names[0] != "")[:, None] & (names[1] != "")
    return 1.5 * cdist(*spectra) + 2.0 * cdist(*sizes) + 0.4 * renamed


def _burdened(seen: Sequence[Sighting]) -> list[bool]:
    """For each, whether something hides a part of it or lies in it."""
    outlines = [shapely.Polygon(sighting.obj.outline).buffer(0) for sighting in seen]
    burdened = [sighting.footprint.covered > _COVERED for sighting in seen]
    if seen:
        near = 2 * seen[0].footprint.resolution
        for index, other in shapely.STRtree(outlines).query(outlines, "dwithin", near).T:
            low, high = seen[index].obj, seen[other].obj
            inside = outlines[other].area < outlines[index].area and outlines[index].contains(outlines[other].centroid)
            sliver = low.width < 0.5 * high.width and not outlines[other].contains(outlines[index].buffer(near))
            burdened[index] |= index != other and (inside or sliver or high.top > low.top + LEVEL)
    return burdened


def _continued(new: Sighting, old: Sighting) -> Sighting:
    """The new sighting under the old id, with a yaw that has turned as the object has."""
    if new.form is old.form:
        return new.having(id=old.obj.id, yaw=old.obj.yaw)
    yaw = old.obj.yaw + turn_between(old, new)
    slip = wrapped(new.obj.yaw - yaw, 4)
    if abs(slip) < math.radians(4) and new.obj.shape in ("block", "bar", "tray", "bin", "frame"):
        yaw += slip  # straight sides give the direction afresh, so that errors do not add up
    elif new.obj.shape != old.obj.shape or new.obj.symmetry != old.obj.symmetry:
        yaw = new.obj.yaw
    return new.having(id=old.obj.id, yaw=wrapped(yaw))


def _restored(new: Sighting, old: Sighting, belief: SceneObject) -> Sighting | None:
    """The remembered object, laid on the edge that still shows of it, if it fits there."""
    pixel, edge = new.footprint.resolution, new.footprint.edge
    if new.footprint.material.area > 1.15 * old.footprint.material.area and old.footprint.covered > _COVERED:
        return None
    guesses = [old.moved(belief.center, wrapped(belief.yaw - old.obj.yaw)), old]
    guesses.append(old.moved((*new.obj.position, old.obj.center[2]), turn_between(old, new)))
    whole = new.footprint.covered <= _COVERED and new.obj.shape == old.obj.shape
    if old.footprint.covered > new.footprint.covered + _COVERED or (whole and not old.obj.opening):
        return None
    for guess in guesses:
        shift, turn, misfit = aligned(guess.footprint.material, edge) if len(edge) > 12 else (np.zeros(2), 0.0, 0.0)
        if misfit > _ON_EDGE * pixel or np.linalg.norm(shift) > 0.3 * old.obj.length:
            continue
        if np.linalg.norm(shift) + abs(turn) * old.obj.length / 2 < _STILL * pixel or new.obj.width < 5 * pixel:
            shift, turn = np.zeros(2), 0.0
        x, y = (shift + guess.obj.position).tolist()
        level = abs(new.obj.top - guess.obj.top) < 2 * LEVEL or not new.footprint.flat
        fitted = guess.moved((x, y, guess.obj.center[2] if level else new.obj.top - old.obj.height / 2), turn)
        grasp = new.obj.grasp if new.obj.width >= 5 * pixel else fitted.obj.grasp
        return replace(fitted, obj=replace(fitted.obj, box=new.obj.box, pixel=new.obj.pixel, grasp=grasp))
    return None
