"""From the masks of a view to sightings, and what lies on what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from i2a_ros.core import resting
from i2a_ros.core.frames import Labels, Mask, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.footprints import measure
from i2a_ros.perception.geometry.hollows import FLOOR
from i2a_ros.perception.geometry.imprints import Imprint, is_overhead
from i2a_ros.perception.geometry.outlines import grown, hull_of, sampled
from i2a_ros.perception.geometry.parallax import FLAT, Parallax, Stature
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting, sight
from i2a_ros.perception.geometry.silhouettes import Build, estimate, may_hold, with_hidden
from i2a_ros.perception.recognition.likeness import measured_likeness

_ENCLOSED = 0.6  # of a mask: with this much inside another's hull, it lies on or in that one
_BORDERED = 0.7  # of the way round an area: three sides of four
_BORDER = 0.6  # of that area, at most
_MOST_ALIKES = 4
_SAME_HEIGHT = 0.007  # metres between two measurements of one height


@dataclass(frozen=True, eq=False)
class _Measured:
    region: Region
    build: Build | None  # None where depth measured it
    sighting: Sighting


class Survey:
    """The objects of one view. What has not changed since an `earlier` survey is not measured again."""

    def __init__(
        self, view: View, masks: Sequence[Mask], earlier: Survey | None = None, parallax: Parallax | None = None
    ) -> None:
        self.view, self._parallax = view, parallax
        self._statures: dict[tuple[Region, float], Stature] = {}
        self.regions = [Region.of(view, mask) for mask in masks if mask.any()]
        self._indices = np.full(view.rgb.shape[:2], -1, np.int32)
        for index, region in enumerate(self.regions):
            self._indices[region.window][region.mask] = index
        known = {done.region.box: done for done in earlier._measured} if earlier else {}
        self._enclosed: dict[int, list[int]] = {}
        self._measured: list[_Measured] = []
        for index, region in enumerate(self.regions):
            done = known.get(region.box)
            self._measured.append(done if done and region.looks_as(done.region) else self._measure(index, Build()))

    @property
    def sightings(self) -> list[Sighting]:
        return [done.sighting for done in self._measured]

    def labels(self, ids: Sequence[int]) -> Labels:
        return np.array([*ids, 0], np.int32)[self._indices]

    def join(self, groups: Sequence[Sequence[int]]) -> None:
        """Make one object of each group of pieces."""
        for first, *others in groups:
            self._indices[np.isin(self._indices, others)] = first
            self.regions[first] = Region.of(self.view, self._indices == first)
        if gone := {index for group in groups for index in group[1:]}:
            kept = [index for index in range(len(self.regions)) if index not in gone]
            renumbered = np.full(len(self.regions) + 1, -1, np.int32)
            renumbered[kept] = np.arange(len(kept))
            self._indices, self._enclosed = renumbered[self._indices], {}
            self.regions, self._measured = [self.regions[i] for i in kept], [self._measured[i] for i in kept]
            for first, *_ in groups:
                self._measured[renumbered[first]] = self._measure(int(renumbered[first]), Build())

    def as_one(self, group: Sequence[int]) -> Sighting:
        """What a group of pieces would be, if it were joined."""
        region = Region.of(self.view, np.isin(self._indices, group))
        return sight(
            region, measure(region) if region.has_heights else estimate(region, np.zeros_like(region.mask), Build())
        )

    def free_edge(self, index: int) -> Floats:
        """The points of an object's edge that no other object's mask comes near, and so are surely its own."""
        region, seen = self.regions[index], self._measured[index].sighting
        window = self._indices[region.window]
        others, edge = grown((window >= 0) & (window != index), 3), seen.footprint.edge
        for z in (seen.obj.top,) if seen.footprint.measured else (seen.obj.top, seen.obj.bottom):
            edge = edge[sampled(others, region.to_pixels(edge, z)[None])[0] == 0] if len(edge) else edge
        return edge

    def rebuild(self, alikes: Sequence[Sequence[Sighting]], stands: Sequence[Build | None] = ()) -> None:
        """Measure again what had no depth, given the known objects that each may be.

        `stands` is for a live view, where each has one such object at most, and may have a known underside.
        """
        guessed = [index for index, done in enumerate(self._measured) if done.build and self.view.calibrated]
        rests: dict[int, float] = {}
        for index in sorted(guessed, key=lambda index: -_box_area(self.regions[index])):
            stand = (stands[index] if stands else None) or Build(round(rests.get(index, 0.0), 3))
            self._measured[index] = self._likeliest(index, alikes[index], stand, sure=bool(stands))
            host = self._measured[index].sighting.obj
            rests.update(dict.fromkeys(self._inside(index), host.floor if host.opening else host.top))

    def _likeliest(self, index: int, alikes: Sequence[Sighting], stand: Build, sure: bool) -> _Measured:
        """The measurement that agrees best with the object whose height it borrowed."""
        done = self._measured[index]
        trials = {done.build: done}

        def trial(build: Build) -> _Measured:
            if build not in trials:
                trials[build] = self._measure(index, build)
            return trials[build]

        fits = []
        for alike in alikes[:_MOST_ALIKES]:
            height, floor = round(alike.obj.height, 3), round(alike.obj.floor - alike.obj.bottom, 3)
            headroom = round(alike.footprint.headroom, 3)
            measured = trial(replace(stand, height=height, hollow=alike.hollow, floor=floor, headroom=headroom))
            fits.append((1.0 if sure else measured_likeness(measured.sighting, alike), measured))
        score, best = max(fits, key=lambda fit: fit[0], default=(0.0, done))
        return best if score else trial(stand)

    def _measure(self, index: int, build: Build) -> _Measured:
        region = self.regions[index]
        if region.has_heights:
            return _Measured(region.detached(), None, sight(region, measure(region)))
        hidden = np.isin(self._indices[region.window], self._inside(index))
        if self._parallax is None:
            return _Measured(region.detached(), build, sight(region, estimate(region, hidden, build), build.bottom))
        shape, shown = np.zeros((2, *self._indices.shape), bool)
        shape[region.window], shown[region.window] = with_hidden(region.mask, hidden), region.mask
        if (key := (region, build.bottom)) not in self._statures:
            self._statures[key] = self._parallax.stature(shape, shown, build.bottom)
        size = self._statures[key]
        known = build if build.height or not size.seen else _built(region, shape, size, build, self._parallax.floating)
        outlined = _closed(region) if size.seen and size.top <= FLAT else region
        seen = sight(region, estimate(outlined, hidden, known), known.bottom)
        if is_overhead(self.view):
            top = shape if seen.hollow or not size.seen else shape & (size.face | ~shown)
            imprint = Imprint.of(self.view.rgb, top, top & shown, region.pixel_size(seen.obj.top))
            seen = replace(seen, imprint=imprint)
        return _Measured(region.detached(), build, seen)

    def _inside(self, index: int) -> list[int]:
        if index not in self._enclosed:
            region = self.regions[index]
            others, counts = np.unique(self._indices[region.window][hull_of(region.mask)], return_counts=True)
            self._enclosed[index] = [
                int(other)
                for other, count in zip(others, counts, strict=True)
                if other not in (-1, index)
                and count > _ENCLOSED * self.regions[other].mask.sum()
                and _box_area(self.regions[other]) < _box_area(region)
            ]
        return self._enclosed[index]


def _closed(region: Region) -> Region:
    """A flat border encloses its area, even with a gap or an open side."""
    hull = hull_of(region.mask)
    edge = hull & ~grown(hull, -2)
    enclosing = grown(region.mask, 3)[edge].mean() > _BORDERED and region.mask.sum() < _BORDER * hull.sum()
    return replace(region, mask=region.mask | edge) if enclosing else region


def _built(region: Region, shape: Mask, size: Stature, stand: Build, floating: bool) -> Build:
    bottom = min(size.bottom, 0.0) if floating else min(stand.bottom, size.top - FLAT)
    # A plain floor looks the same at any level, so its shading has a say too.
    hollow = may_hold(region, shape[region.window], size.top) if size.sunken else None if size.top > FLAT else False
    return replace(stand, bottom=bottom, height=max(size.top - bottom, FLAT), hollow=hollow, headroom=size.headroom)


def _box_area(region: Region) -> int:
    return (region.box[2] - region.box[0]) * (region.box[3] - region.box[1])


def supported(
    seen: Sequence[Sighting], unseen: Sequence[SceneObject] = (), heights: Sequence[float | None] = ()
) -> list[Sighting]:
    """The sightings with their supports and undersides.

    An object that is out of sight carries one that is seen only if that agrees with the seen one's known height.
    """
    hosts = [sighting.obj for sighting in seen] + list(unseen)
    outlines = [resting.region(host.outline) for host in hosts]
    tree, result = shapely.STRtree(outlines), []
    for index, sighting in enumerate(seen):
        obj, own = sighting.obj, outlines[index]
        known = heights[index] if heights else None
        rests = []
        for other in tree.query(own):
            level = resting.level(obj, hosts[other])
            if level is None:
                continue
            if other < len(seen) or known is None or abs(obj.top - level - known) < _SAME_HEIGHT:
                rests.append((round(level, 3), -outlines[other].area, level, hosts[other].id))
        bottom, support = max(rests)[2:] if rests else (obj.bottom, 0)
        if rests and known is not None and obj.top - known > bottom - _SAME_HEIGHT:
            bottom = max(obj.top - known, 0.0)  # it may sit on a bowl's slope, above the floor
        if rests and len(obj.points) and not sighting.footprint.flat:  # it may lean, with one end lower
            bottom = max(min(bottom, float(np.percentile(obj.points[:, 2], 1))), 0.0)
        floor = max(obj.floor, bottom + FLOOR * bool(rests)) if sighting.hollow else bottom
        result.append(sighting.standing(bottom, support).having(floor=floor))
    return result
