"""Where the known objects are in a new image, found by laying their imprints on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.imprints import Imprint, Spot, locate
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.segmentation import regions

_UNMOVED = 0.001  # metres, and radians likewise
_REACH = 0.05  # metres from where it is expected, within which an object is sought first
_UNTOUCHED = 0.06  # the share of an object's pixels that may change while it stays as it is
_DISTURBED = 0.12  # the share of an object's pixels that may lose its colours while it stays where it is
_STALE = 0.3  # the cost of lying on pixels that have not changed, beside 1 for those of other colours
_NEARBY, _FOUND = 0.22, 0.5  # the costs up to which the search ends nearby, and up to which it has found anything


@dataclass(frozen=True, eq=False)
class Track:
    imprint: Imprint
    spot: Spot
    shape: Mask  # in the image


@dataclass(frozen=True, eq=False)
class Change:
    rgb: Rgb
    front: Mask  # what is not table
    changed: Mask  # since the last image


def sent_to(view: View, spot: Spot, obj: SceneObject, belief: SceneObject) -> Spot | None:
    """Where an object's imprint should lie now, if the arm is believed to have moved it."""
    turn = wrapped(belief.yaw - obj.yaw)
    if max(planar_distance(belief.position, obj.position), abs(turn)) <= _UNMOVED:
        return None
    anchor = replace(obj, grasp=tuple(view.to_plane(spot.at, obj.top)))
    return replace(spot, at=view.to_pixels(anchor.moved(belief.center, turn).grasp), turn=spot.turn + turn)


def follow(
    tracks: Mapping[int, Track], sent: Mapping[int, Spot], order: Sequence[int], change: Change
) -> dict[int, Track]:
    """The tracks that are found again, or may still lie under another. `sent` is where moved objects should be.

    `order` has the highest first. A track that has not moved is returned as the same object.
    """
    found: dict[int, Track] = {}
    above = np.zeros_like(change.front)
    for key in sorted(order, key=lambda key: key not in sent):
        track: Track | None = tracks[key]
        assert track is not None
        if not _stays(track, above, key in sent, change):
            track = _sought(track, sent.get(key, track.spot), above, change)
        if track is not None:
            found[key] = track
            above = above | (track.shape if track is tracks[key] else grown(track.shape, 1))
    return found


def _stays(track: Track, above: Mask, sent: bool, change: Change) -> bool:
    free = track.shape & ~above
    if free.sum() < 0.15 * track.shape.sum():
        return not sent
    if change.changed[free].mean() < _UNTOUCHED:
        return True
    if sent:
        return False
    # What a load has uncovered is new, and may be of any colour; the rest must still be the object's.
    known = free & (track.imprint.laid(track.spot.at, track.spot.turn, free.shape, shown=True))
    lost = change.changed[known] & ~(change.front[known] & track.imprint.has(change.rgb[known]))
    return bool(lost.sum() <= _DISTURBED * max(known.sum(), track.shape.sum() / 2))


def _sought(track: Track, guess: Spot, above: Mask, change: Change) -> Track | None:
    imprint, size = track.imprint, change.front.shape
    own = np.zeros_like(change.front)
    own[change.front] = imprint.has(change.rgb[change.front])
    costs = np.where(own, _STALE * ~(change.changed | track.shape), 1.0).astype(np.float32)
    costs[above] = _STALE
    reach = round(_REACH / imprint.pixel)
    u, v = np.clip(guess.at, 0, size[::-1]).round().astype(int).tolist()
    spot = locate(imprint, change.rgb, costs, (u - reach, v - reach, u + reach, v + reach), guess=guess)
    fresh = own & change.changed & ~above & ~grown(imprint.laid(spot.at, spot.turn, size), 1)
    fresh &= ~track.shape | (spot.cost >= _FOUND)  # the place that it left has changed too, and may have its colours
    if spot.cost > _NEARBY and fresh.sum() > 0.4 * track.shape.sum():
        u, v, width, height = cv2.boundingRect(fresh.view(np.uint8))
        elsewhere = locate(imprint, change.rgb, costs, (u, v, u + width, v + height), guess=guess)
        spot = elsewhere if elsewhere.cost < spot.cost - 0.1 else spot
    if spot.cost < _FOUND:
        return Track(imprint, spot, imprint.laid(spot.at, spot.turn, size))
    return _tumbled(track, guess, above, change)


def _tumbled(track: Track, guess: Spot, above: Mask, change: Change) -> Track | None:
    """Tilted or on its side, an object is still the new thing that has turned up where it was sent."""
    size, area = change.front.shape, track.shape.sum()
    arrived = grown(grown(change.front & change.changed & ~above, 1), -1)
    for piece in sorted(regions.pieces(arrived, 0.3 * area), key=lambda piece: -piece.area):
        blob = piece.within(regions.whole(size))
        at = np.argwhere(blob)[:, ::-1].mean(axis=0)
        near = np.linalg.norm(at - guess.at) * track.imprint.pixel < 2 * _REACH
        if near and blob.sum() < 3 * area and track.imprint.has(change.rgb[blob]).mean() > 0.1:
            return Track(
                track.imprint, Spot(at, guess.turn, _FOUND, 0.0), blob | track.imprint.laid(at, guess.turn, size)
            )
    return None
