"""From two views to sightings: new objects are measured, and known ones are followed."""

from __future__ import annotations

import hashlib
import math
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Labels, Mask, View
from i2a_ros.core.geometry import Workspace, planar_distance, wrapped
from i2a_ros.core.limits import MAX_OBJECTS, MAX_PICTURES
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.memory import Memory
from i2a_ros.perception.outlines import grown, hull_of
from i2a_ros.perception.regions import Region
from i2a_ros.perception.sightings import Sighting, sight
from i2a_ros.perception.silhouettes import Build, estimate
from i2a_ros.perception.views.dividing import Piece, divided
from i2a_ros.perception.views.following import Change, Track, follow
from i2a_ros.perception.views.foreground import Backdrop, blobs
from i2a_ros.perception.views.imprints import Imprint, Spot
from i2a_ros.perception.views.parallax import FLAT, stature

_OVERHEAD = math.cos(math.radians(15))  # within this of the vertical, a turn on the table is a turn in the image
_ASIDE = math.cos(math.radians(20))  # two cameras closer in direction than this tell little of height
_UNMOVED = 0.001  # metres, and radians likewise
_AS_EXPECTED = 0.03  # metres from its expected place, within which an object has its expected underside
_VISIBLE = 0.1  # the share of an object that must show for it to be reported
_LEAST_HEIGHT = 0.005  # metres, of something that is seen to lie on another


def side_view(views: Sequence[View]) -> View | None:
    """The view that gives heights, if these views are of the kind that this package is for."""
    main = views[0]
    if main.depth is not None or main.pose is None or not main.calibrated or -main.pose.rotation[2, 2] < _OVERHEAD:
        return None
    ahead = main.pose.rotation[:, 2]
    return next((view for view in views if view.pose and view.calibrated and view.pose.rotation[:, 2] @ ahead < _ASIDE), None)


class TwoViews:
    def __init__(
        self, settings: PerceptionSettings, workspace: Workspace | None, segment: Callable[[View], Sequence[Mask]]
    ) -> None:
        """`segment` gives SAM's masks, and is called only if the settings ask for them always."""
        self._settings, self._workspace, self._segment = settings, workspace, segment
        self._pictured: OrderedDict[bytes, list[Sighting]] = OrderedDict()
        self._tracks: dict[int, Track] = {}
        self._last: tuple[View, Backdrop] | None = None

    def read(self, views: Sequence[View]) -> list[Sighting]:
        """What a picture shows. One object on its own is an example, and helps later looks to find its like."""
        key = hashlib.blake2b(b"".join(view.rgb.tobytes() for view in views)).digest()
        if key not in self._pictured:
            backdrop = Backdrop(views[0], self._workspace)
            pieces = self._pieces(views[0], backdrop.covered(views[0]) & backdrop.extent, [])
            self._pictured[key] = _measured(views, pieces, self._workspace, floating=len(pieces) == 1)
        self._pictured.move_to_end(key)
        if len(self._pictured) > MAX_PICTURES:
            self._pictured.popitem(last=False)
        return self._pictured[key]

    def look(
        self, views: Sequence[View], memory: Memory, expected: Sequence[SceneObject]
    ) -> tuple[tuple[SceneObject, ...], Labels]:
        main = views[0]
        if self._last is None or not self._last[1].holds_for(main):
            self._last, self._tracks = (main, Backdrop(main, self._workspace)), {}
        before, backdrop = self._last
        self._last = (main, backdrop)
        front = backdrop.covered(main) & backdrop.extent
        changed = cv2.absdiff(main.rgb, before.rgb).max(axis=-1) > 2 * backdrop.step
        known = self._followed(main, Change(main.rgb, front, changed), memory, {obj.id: obj for obj in expected})

        # The walls of an object that has moved or tilted reach a little past its imprint.
        taken = grown(np.any([np.zeros_like(front), *(track.shape for track in self._tracks.values())], axis=0), 2)
        rest = blobs(front & ~taken, 0)
        rest = [blob for blob in rest if not (grown(blob, 1) & taken).any() or grown(blob, -2).sum() > 0.3 * blob.sum()]
        examples = [found[0].imprint for found in self._pictured.values() if len(found) == 1 and found[0].imprint]
        pieces = self._pieces(main, np.any([np.zeros_like(front), *rest], axis=0), examples) if rest else []
        shown = {}
        for piece, seen in zip(pieces, _measured(views, pieces, self._workspace), strict=True):
            assert seen.imprint is not None
            key = memory.new_id()
            spot = Spot(np.argwhere(piece.shape)[:, ::-1].mean(axis=0), 0.0, 0.0, 0.0)
            known[key], shown[key] = seen.having(id=key), piece.shown
            self._tracks[key] = Track(seen.imprint, spot, piece.shape)

        labels = np.zeros(front.shape, np.int32)
        for key in sorted(known, key=lambda key: (known[key].obj.bottom, -self._tracks[key].shape.sum())):
            labels[shown.get(key, self._tracks[key].shape & front)] = key
        objects = []
        for seen in stacked(list(known.values())):
            mask = labels == seen.obj.id
            if mask.sum() > _VISIBLE * self._tracks[seen.obj.id].shape.sum():
                region = Region.of(main, mask)
                seen = seen.having(box=region.box, pixel=region.inner_pixel)
                objects.append(seen.obj)
            else:
                labels[mask] = 0
            memory.keep(seen)
        return tuple(objects), labels

    def _pieces(self, view: View, front: Mask, examples: Sequence[Imprint]) -> list[Piece]:
        pixel = _pixel_size(view)
        least = max((self._settings.min_size / pixel) ** 2, 6) if self._settings.size_filter else 1
        if self._settings.sam == "always":
            found = [mask for mask in self._segment(view) if (mask & front).sum() > mask.sum() / 2]
        else:
            found = blobs(front, least)
        if len(found) > MAX_OBJECTS:
            raise BadInput(f"The picture shows {len(found)} objects; the limit is {MAX_OBJECTS}.")
        return divided(view.rgb, found, examples, pixel)

    def _followed(
        self, view: View, change: Change, memory: Memory, beliefs: Mapping[int, SceneObject]
    ) -> dict[int, Sighting]:
        old = {key: memory[key] for key in self._tracks if key in memory}
        sent = {}
        for key, seen in old.items():
            belief, spot = beliefs.get(key, seen.obj), self._tracks[key].spot
            turn = wrapped(belief.yaw - seen.obj.yaw)
            if max(planar_distance(belief.position, seen.obj.position), abs(turn)) > _UNMOVED:
                anchor = replace(seen.obj, grasp=tuple(view.to_plane(spot.at, seen.obj.top)))
                sent[key] = replace(spot, at=view.to_pixels(anchor.moved(belief.center, turn).grasp), turn=spot.turn + turn)
        order = sorted(old, key=lambda key: -beliefs.get(key, old[key].obj).top)
        before, self._tracks = self._tracks, follow(self._tracks, sent, order, change)
        return {
            key: old[key] if track is before[key] else _carried(view, old[key], before[key].spot, track.spot, beliefs.get(key))
            for key, track in self._tracks.items()
        }


def _carried(view: View, seen: Sighting, start: Spot, end: Spot, belief: SceneObject | None) -> Sighting:
    obj, turn = seen.obj, wrapped(end.turn - start.turn)
    belief = belief or obj
    turned = replace(obj, grasp=tuple(view.to_plane(start.at, obj.top))).moved(obj.center, turn)
    for bottom in (belief.bottom, 0.0):
        x, y = (view.to_plane(end.at, bottom + obj.height)[:2] - turned.grasp[:2] + obj.position).tolist()
        if planar_distance((x, y), belief.position) < _AS_EXPECTED:
            break
    return seen.moved((x, y, bottom + obj.height / 2), turn)


def _pixel_size(view: View) -> float:
    middle = np.array(view.rgb.shape[1::-1]) / 2
    return float(np.linalg.norm(view.to_plane(middle + np.array([1, 0])) - view.to_plane(middle)))


def _measured(views: Sequence[View], pieces: Sequence[Piece], workspace: Workspace | None, floating: bool = False) -> list[Sighting]:
    """In the order of the pieces. What lies inside another's outline rests on or in that one."""
    main, side = views[0], side_view(views)
    assert side is not None
    if not pieces:
        return []
    covered, pixel = Backdrop(side, workspace).covered(side), _pixel_size(main)
    hulls = [hull_of(piece.shape) for piece in pieces]
    seen: dict[int, Sighting] = {}
    for index in sorted(range(len(pieces)), key=lambda index: -hulls[index].sum()):
        piece = pieces[index]
        size = stature(main, piece.shape, piece.shown, side, covered, floating)
        hosts = [seen[other].obj for other in seen if hulls[other][piece.shape].mean() > 0.9]
        rests = [host.floor if host.opening or size.top < host.top + _LEAST_HEIGHT else host.top for host in hosts]
        bottom = min(size.bottom, 0.0) if floating else min(max(rests, default=0.0), size.top - FLAT)
        region = Region.of(main, piece.shape)
        build = Build(bottom, max(size.top - bottom, FLAT), size.hollow)
        found = sight(Region.of(main, piece.shown), estimate(region, np.zeros_like(region.mask), build), bottom)
        scale = float(np.linalg.norm(np.diff(main.to_plane([(0, 0), (1, 0)], size.top), axis=0))) or pixel
        seen[index] = replace(found, imprint=Imprint.of(main.rgb, piece.shape, piece.shown, scale))
    return [seen[index] for index in range(len(pieces))]


def stacked(seen: Sequence[Sighting]) -> list[Sighting]:
    """The sightings, each with the id of the highest thing under its centre as its support."""
    hulls = [shapely.multipoints(one.obj.outline).convex_hull for one in seen]
    result = []
    for one, own in zip(seen, hulls, strict=True):
        hosts = [
            (other.obj.bottom, -hull.area, other.obj.id)
            for other, hull in zip(seen, hulls, strict=True)
            if other is not one
            and hull.intersection(own).area > 0.5 * min(own.area, hull.area)
            and (other.obj.bottom < one.obj.bottom - FLAT / 2 or (other.obj.bottom < one.obj.top and hull.area > 1.5 * own.area and other.obj.bottom <= one.obj.bottom + FLAT))
        ]
        result.append(one.having(support=max(hosts)[2] if hosts else 0))
    return result
