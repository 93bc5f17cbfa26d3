"""Masks mended by what is known: a printed thing on a printed thing has no edge that colour or SAM could trust."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from i2a_ros.core.frames import Labels, Mask, View
from i2a_ros.core.limits import MAX_PICTURES
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.imprints import Imprint, Spot
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.lifting import Piece, is_whole, lift
from i2a_ros.perception.segmentation.necks import shared
from i2a_ros.perception.segmentation.table import pixel_size
from i2a_ros.perception.tracking.tracks import Change, Track, follow, sent_to

_CHANGED = 20  # grey levels, above a camera's noise
_VISIBLE = 0.1  # the share of an object that must show for it to get a mask
_THICK = 0.3  # of a remainder, in its core: a thinner one is the wall or the shadow of what is known


class Tracing:
    """Follows the objects that have imprints, and finds the pictured ones. Without any, it changes nothing."""

    def __init__(self) -> None:
        self._examples: deque[Imprint] = deque(maxlen=MAX_PICTURES)
        self._tracks: dict[int, tuple[Track, SceneObject]] = {}
        self._followed: dict[int, Track] = {}
        self._view: View | None = None

    def show(self, example: Sighting) -> None:
        if example.imprint:
            self._examples.append(example.imprint)

    def forget(self) -> None:
        self._examples.clear()

    def mended(self, view: View, masks: Sequence[Mask], expected: Sequence[SceneObject]) -> list[Mask]:
        known, rest = self._follow(view, masks, expected)
        if not (self._followed or self._examples):
            return rest
        pieces, pixel = [Piece(mask, mask) for mask in rest], pixel_size(view, regions.whole(view.rgb.shape))
        for example in sorted(self._examples, key=lambda example: example.area):
            if not any(is_whole(example, track.imprint) for track in self._followed.values()):
                pieces = lift(example, view.rgb, pieces, pixel) or pieces
        shown = np.sum([np.zeros(view.rgb.shape[:2], int), *(piece.shown for piece in pieces)], axis=0) > 0
        seeds = [*known, *(piece.shown | piece.shape & ~shown for piece in pieces)]
        if not seeds:
            return []
        # An imprint has no walls, and its edge is a pixel off.
        return shared(regions.touching(np.any(masks, axis=0), np.any(seeds, axis=0)), seeds, cv2.DIST_L2)

    def note(self, view: View, seen: Sequence[Sighting], labels: Labels) -> None:
        """Take the objects of a look. Each keeps the imprint by which it was followed."""
        self._view, self._tracks = view, {}
        for one in seen:
            if not (track := self._followed.get(one.obj.id)) and not one.imprint:
                continue
            mask = labels == one.obj.id
            if track and (track.shape & mask).any():
                self._tracks[one.obj.id] = (track, one.obj)
            elif one.imprint and not one.turned and mask.any():
                spot = Spot(one.imprint.taken, 0.0, 0.0, 0.0)
                self._tracks[one.obj.id] = (
                    Track(one.imprint, spot, one.imprint.laid(spot.at, 0.0, mask.shape)),
                    one.obj,
                )

    def _follow(
        self, view: View, masks: Sequence[Mask], expected: Sequence[SceneObject]
    ) -> tuple[list[Mask], list[Mask]]:
        """The masks of the known objects, and all others."""
        before, self._followed = self._view, {}
        if not (self._tracks and masks) or before is None or not view.is_from_camera_of(before, within=1e-3):
            return [], list(masks)
        beliefs = {id_: obj for id_, (_, obj) in self._tracks.items()} | {obj.id: obj for obj in expected}
        sent = {
            id_: spot
            for id_, (track, obj) in self._tracks.items()
            if (spot := sent_to(view, track.spot, obj, beliefs[id_]))
        }
        front = np.any(masks, axis=0)
        change = Change(view.rgb, front, cv2.absdiff(view.rgb, before.rgb).max(axis=-1) > _CHANGED)
        order = sorted(self._tracks, key=lambda id_: (-beliefs[id_].bottom, self._tracks[id_][0].shape.sum()))
        self._followed = follow({id_: track for id_, (track, _) in self._tracks.items()}, sent, order, change)
        taken, known = np.zeros_like(front), []
        for track in (self._followed[id_] for id_ in order if id_ in self._followed):
            if (own := track.shape & front & ~taken).sum() > _VISIBLE * track.shape.sum():
                known.append(own)
            taken |= track.shape
        near = grown(taken, 2)
        parts = [piece.within(regions.whole(front.shape)) for mask in masks for piece in regions.pieces(mask & ~near)]
        rest = [
            part for part in parts if not (grown(part, 1) & near).any() or grown(part, -2).sum() > _THICK * part.sum()
        ]
        return known, rest
