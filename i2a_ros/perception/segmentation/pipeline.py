"""The steps from a view to its masks."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Click, Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.changes import Reference
from i2a_ros.perception.segmentation.cleanup import disjoint, least_area, tidy
from i2a_ros.perception.segmentation.models import SharedSegmenter
from i2a_ros.perception.segmentation.parts import divide
from i2a_ros.perception.segmentation.piles import reunited
from i2a_ros.perception.segmentation.plane import fit_pose, usual_lens
from i2a_ros.perception.segmentation.pointing import filling, pointed_at
from i2a_ros.perception.segmentation.proposals import Blob, propose
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.settling import settle
from i2a_ros.perception.segmentation.sizing import full_masks, working_view
from i2a_ros.perception.segmentation.table import Table, survey

_OVERHEAD = math.cos(math.radians(30))  # a camera within this of the vertical looks down
_NEW_SCENE = 0.4  # the share of the image past which a change calls for a new survey of the table
_STREAMS = 8  # views that are remembered


@dataclass(frozen=True, eq=False)
class Segments:
    """One mask for each object. A mask that `reuse` kept is the same array as before, so do not write to it."""

    masks: tuple[Mask, ...]  # disjoint
    view: View  # with a lens and a pose from the fitted table, where it had depth but no pose


@dataclass(eq=False)
class _Stream:
    """What is kept from one look to the next."""

    workspace: Workspace | None
    table: Table
    reference: Reference
    masks: dict[Region, Mask]


class Segmentation:
    def __init__(self, settings: PerceptionSettings, segmenter: SharedSegmenter | None = None) -> None:
        self._settings = settings
        self._segmenter = segmenter or SharedSegmenter(settings)
        self._streams: dict[str, _Stream] = {}

    @property
    def sam_calls(self) -> int:
        """How many crops SAM was asked about."""
        return self._segmenter.calls

    def warm_up(self) -> None:
        """Download and load SAM, unless it is never to run."""
        if self._settings.sam != "never":
            self._segmenter.load()

    def segment(self, view: View, workspace: Workspace | None = None, reuse: bool = False) -> Segments:
        """`reuse` marks a live camera's stream, in which work on unchanged regions is kept."""
        if view.depth is not None and view.depth.shape != view.rgb.shape[:2]:
            raise BadInput(
                f"The depth image is {view.depth.shape[1::-1]} pixels and the colour image {view.rgb.shape[1::-1]}. "
                "Use depth that is aligned to the colour image."
            )
        if not view.calibrated:
            view, workspace = _with_fitted_table(view), None
        small = working_view(view)
        stream = self._streams.pop(view.name, None) if reuse else None
        found = self._follow(stream, small, workspace) if stream else None
        if stream is None or found is None:
            table = survey(small, workspace, self._settings.min_height)
            blobs, covered = propose(small, table, regions.whole(small.rgb.shape), self._settings)
            found = self._objects(blobs, small)
            if not found and not view.calibrated and self._settings.sam != "never":
                found = filling(small, self._segmenter)
            stream = _Stream(workspace, table, Reference(small, covered), {})
        found.sort(key=lambda region: (region.window[0].start, region.window[1].start))
        fresh = [region for region in found if region not in stream.masks]
        known = stream.masks | dict(zip(fresh, full_masks(fresh, small.rgb.shape, view.rgb.shape), strict=True))
        stream.masks = {region: known[region] for region in found}
        if reuse:
            self._streams = dict([*self._streams.items(), (view.name, stream)][-_STREAMS:])
        return Segments(tuple(stream.masks.values()), view)

    def at(self, view: View, click: Click) -> Mask | None:
        """The thing at a pixel, by a SAM point prompt. None on the bare table, or if SAM is never to run."""
        height, width = view.rgb.shape[:2]
        if self._settings.sam == "never" or not (-0.5 <= click.u < width - 0.5 and -0.5 <= click.v < height - 0.5):
            return None
        small = working_view(view)
        zoom = np.array(small.rgb.shape[1::-1]) / (width, height)
        region = pointed_at(small, (np.array([click.u, click.v]) + 0.5) * zoom - 0.5, self._segmenter)
        return None if region is None else full_masks([region], small.rgb.shape, view.rgb.shape)[0]

    def _follow(self, stream: _Stream, view: View, workspace: Workspace | None) -> list[Region] | None:
        """The objects, from work on the changed areas alone. None if too much has changed."""
        if workspace != stream.workspace or not stream.reference.same_camera(view):
            return None
        areas = stream.reference.changes(view, stream.table)
        if sum(area.area for area in areas) > _NEW_SCENE * view.rgb.shape[0] * view.rgb.shape[1]:
            return None
        kept = [old for old in stream.masks if not any(_meets(old, area) for area in areas)]
        blobs: list[Blob] = []
        for area in areas:
            proposed, covered = propose(view, stream.table, area.window, self._settings)
            proposed = [blob for blob in proposed if _meets(Region(blob.window, blob.mask), area)]
            if any(count(area.within(blob.window) & blob.mask) < 0.9 * count(blob.mask) for blob in proposed):
                return None  # something reaches out of the area, so the record of what is where was wrong
            blobs += proposed
            stream.reference.update(view, area, covered)
        return disjoint(kept + self._objects(blobs, view), self._settings.nms)

    def _objects(self, blobs: list[Blob], view: View) -> list[Region]:
        settings, found = self._settings, []
        overhead = view.pose is not None and -view.pose.rotation[2, 2] > _OVERHEAD
        blobs = [blob for blob in blobs if count(blob.mask) >= least_area(blob.pixel, settings)]
        for blob in sorted(blobs, key=lambda blob: -count(blob.mask))[:MAX_OBJECTS]:
            division = divide(blob, overhead)
            if settings.sam == "always":
                division = replace(division, sure=(), doubtful=division.sure + division.doubtful)
            if settings.sam != "never" and division.doubtful:
                masks = [*division.sure, *settle(blob, division, view.rgb, self._segmenter)]
            else:
                masks = [*division.sure, *division.doubtful]
            found += tidy(reunited(masks, blob, division.palette), blob, view.calibrated, settings)
        return disjoint(found, settings.nms)[:MAX_OBJECTS]


def _meets(region: Region, area: Region) -> bool:
    return bool(regions.overlap(region.window, area.window) and (area.within(region.window) & region.mask).any())


def _with_fitted_table(view: View) -> View:
    if view.depth is None:
        return view
    with_lens = replace(view, intrinsics=view.intrinsics or usual_lens(view.rgb.shape))
    if view.pose is not None:
        return with_lens
    small = working_view(with_lens)
    assert small.depth is not None and small.intrinsics is not None
    pose = fit_pose(small.depth, small.intrinsics)
    return view if pose is None else replace(with_lens, pose=pose)
