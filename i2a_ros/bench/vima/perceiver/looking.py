"""From two views to sightings: new objects are measured, and known ones are followed."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from i2a_ros.bench.vima.perceiver.dividing import divided
from i2a_ros.bench.vima.perceiver.foreground import Backdrop, blobs
from i2a_ros.bench.vima.perceiver.measuring import Imprinted, measured, pixel_size, stacked
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Labels, Mask, View
from i2a_ros.core.geometry import Workspace, planar_distance, wrapped
from i2a_ros.core.limits import MAX_OBJECTS, MAX_PICTURES
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.geometry.imprints import Imprint, Spot
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.segmentation.lifting import Piece
from i2a_ros.perception.tracking.memory import Memory
from i2a_ros.perception.tracking.tracks import Change, Track, follow, sent_to

_AS_EXPECTED = 0.03  # metres from its expected place, within which an object has its expected underside
_VISIBLE = 0.1  # the share of an object that must show for it to be reported


class TwoViews:
    def __init__(
        self, settings: PerceptionSettings, workspace: Workspace | None, segment: Callable[[View], Sequence[Mask]]
    ) -> None:
        """`segment` gives SAM's masks, and is called only if the settings ask for them always."""
        self._settings, self._workspace, self._segment = settings, workspace, segment
        self._pictured: OrderedDict[bytes, list[Imprinted]] = OrderedDict()
        self._tracks: dict[int, Track] = {}
        self._last: tuple[View, Backdrop] | None = None

    def read(self, views: Sequence[View]) -> list[Imprinted]:
        """What a picture shows. One object on its own is an example, and helps later looks to find its like."""
        key = hashlib.blake2b(b"".join(view.rgb.tobytes() for view in views)).digest()
        if key not in self._pictured:
            backdrop = Backdrop(views[0], self._workspace)
            pieces = self._pieces(views[0], backdrop.covered(views[0]) & backdrop.extent, [])
            self._pictured[key] = measured(views, pieces, self._workspace, floating=len(pieces) == 1)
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
        examples = [found[0].imprint for found in self._pictured.values() if len(found) == 1]
        pieces = self._pieces(main, np.any([np.zeros_like(front), *rest], axis=0), examples) if rest else []
        shown = {}
        for piece, seen in zip(pieces, measured(views, pieces, self._workspace), strict=True):
            key = memory.new_id()
            spot = Spot(np.argwhere(piece.shape)[:, ::-1].mean(axis=0), 0.0, 0.0, 0.0)
            known[key], shown[key] = seen.having(id=key), piece.shown
            self._tracks[key] = Track(seen.imprint, spot, piece.shape)

        labels = np.zeros(front.shape, np.int32)
        for key in sorted(known, key=lambda key: (known[key].obj.bottom, -self._tracks[key].shape.sum())):
            labels[shown.get(key, self._tracks[key].shape & front)] = key
        objects = []
        for one in stacked(list(known.values())):
            mask = labels == one.obj.id
            if mask.sum() > _VISIBLE * self._tracks[one.obj.id].shape.sum():
                region = Region.of(main, mask)
                one = one.having(box=region.box, pixel=region.inner_pixel)
                objects.append(one.obj)
            else:
                labels[mask] = 0
            memory.keep(one)
        return tuple(objects), labels

    def _pieces(self, view: View, front: Mask, examples: Sequence[Imprint]) -> list[Piece]:
        pixel = pixel_size(view)
        least = max((self._settings.min_size / pixel) ** 2, 6) if self._settings.size_filter else 1
        found = blobs(front, least)
        if self._settings.sam == "always" and len(found) > 1:  # an object on its own is its picture's subject
            found = [mask for mask in self._segment(view) if (mask & front).sum() > mask.sum() / 2]
        if len(found) > MAX_OBJECTS:
            raise BadInput(f"The picture shows {len(found)} objects; the limit is {MAX_OBJECTS}.")
        return divided(view.rgb, found, examples, pixel)

    def _followed(
        self, view: View, change: Change, memory: Memory, beliefs: Mapping[int, SceneObject]
    ) -> dict[int, Sighting]:
        old = {key: memory[key] for key in self._tracks if key in memory}
        sent = {
            key: spot
            for key, seen in old.items()
            if (spot := sent_to(view, self._tracks[key].spot, seen.obj, beliefs.get(key, seen.obj)))
        }
        order = sorted(old, key=lambda key: -beliefs.get(key, old[key].obj).top)
        before, self._tracks = self._tracks, follow(self._tracks, sent, order, change)
        return {
            key: old[key]
            if track is before[key]
            else _carried(view, old[key], before[key].spot, track.spot, beliefs.get(key))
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
