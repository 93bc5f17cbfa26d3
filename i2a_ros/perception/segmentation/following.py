"""A later look at a live camera's image. Objects that did not change keep their masks, even in a heap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.changes import Reference
from i2a_ros.perception.segmentation.proposals import MARGIN, Blob, propose
from i2a_ros.perception.segmentation.regions import Region, count, grown, shrunk
from i2a_ros.perception.segmentation.table import Table, pixel_size

_NEW_SCENE = 0.25  # the share of the image past which a change calls for a new survey of the table
_SPECK = 6  # pixels
_SHIFTED = 0.4  # the share of an outline that changes when an object moves by one pixel, at least
_SAME_COLORS = 0.7  # the overlap of two histograms of one object
_SAME_SIZE = 1.4  # the factor between two areas of one object


@dataclass(frozen=True, eq=False)
class Update:
    kept: list[Region]
    blobs: list[Blob]  # to be divided
    arrived: list[Blob]  # each on bare table, and just like one object that left its place


def follow(
    view: View, table: Table, reference: Reference, known: Sequence[Region], settings: PerceptionSettings
) -> Update | None:
    """What must be segmented anew. None if that is everything."""
    if not reference.same_camera(view):
        return None
    changed = reference.changed(view, table)
    for old in known:  # a thin thing on its own colour leaves no other trace when it goes
        changed[old.window] |= old.mask & reference.has_sunk(view, old)
    if count(changed) > _NEW_SCENE * changed.size:
        return None
    areas, blobs, raised = reference.areas(changed), [], np.zeros_like(changed)
    # Where the arm was, it may have hidden a part of anything near.
    arm = regions.opened(changed & reference.covered & ~regions.painted(known, changed.shape), MARGIN // 2)
    arm = grown(arm, 2 * MARGIN) if arm.any() else arm
    for area in areas:
        proposed, covered = propose(view, table, area.window, settings)
        reference.cover(area, covered)
        for blob in proposed:
            inside = count(area.within(blob.window) & blob.mask)
            if 0 < inside < 0.9 * count(blob.mask):
                return None  # something reaches out of the area, so the record of what is where was wrong
            if inside:
                blobs.append(blob)
                raised[blob.window] |= blob.mask
                if (arm[blob.window] & blob.mask).any():
                    changed[blob.window] |= blob.mask
    stale = [old for old in known if _has_changed(old, changed)]
    stale += _affected([old for old in known if old not in stale], stale, changed & raised)
    kept = [old for old in known if old not in stale]
    vacated = regions.painted(stale, changed.shape)
    redone = grown(changed | vacated, MARGIN // 2)
    others, update = regions.painted(kept, changed.shape), Update(kept, [], [])
    for blob in (rest for whole in blobs for rest in _remains(whole, others[whole.window], redone[whole.window])):
        fresh = not (vacated[blob.window] & blob.mask).any()
        left = (old for old in stale if raised[old.window][old.mask].mean() < 0.5)
        moved = fresh and any(_alike(blob, old, view, reference.rgb) for old in left)
        (update.arrived if moved else update.blobs).append(blob)
    reference.update(view, redone)
    return update


def _has_changed(old: Region, changed: Mask) -> bool:
    """A neighbour that comes or goes changes a stretch of the outline, and no more."""
    old = old.padded(2, changed.shape)
    here = changed[old.window]
    if not here.any():
        return False
    return count(here & shrunk(old.mask, 2)) >= _SPECK or grown(here)[old.mask & ~shrunk(old.mask)].mean() > _SHIFTED


def _affected(others: list[Region], stale: list[Region], new: Mask) -> list[Region]:
    """Those that lie on or in a changed object, or may go on into what it has uncovered."""
    zone = np.zeros_like(new)
    hulls = regions.painted([Region(old.window, regions.hull(old.mask)) for old in stale], new.shape)
    for old in stale:
        zone[old.window] |= regions.opened(old.mask & new[old.window], 2)
    zone = grown(zone, 4)
    return [old for old in others if hulls[old.window][old.mask].mean() > 0.3 or zone[old.window][old.mask].any()]


def _remains(blob: Blob, others: Mask, redone: Mask) -> Iterator[Blob]:
    """The blob without the objects that are kept, and without the fringe that they never claimed."""
    if not (blob.mask & others).any():
        yield from [blob] if (blob.mask & redone).any() else []
        return
    rest = blob.mask & ~others & redone
    for piece in regions.pieces(rest & grown(regions.opened(rest, 2), 3), _SPECK):
        yield blob.part(piece.padded(MARGIN, rest.shape))


def _alike(blob: Blob, old: Region, view: View, before: Rgb) -> bool:
    sizes = count(blob.mask) * blob.pixel**2, old.area * pixel_size(view, old.window) ** 2
    shared = np.minimum(_colors(blob.rgb, blob.mask), _colors(before[old.window], old.mask)).sum()
    return max(sizes) < _SAME_SIZE * min(sizes) and shared > _SAME_COLORS


def _colors(rgb: Rgb, mask: Mask) -> NDArray:
    counts = cv2.calcHist([np.ascontiguousarray(rgb)], [0, 1, 2], regions.as_bytes(mask), [5] * 3, [0, 256] * 3)
    return counts / count(mask)
