"""The steps from a view to its masks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.geometry.parallax import Parallax, side_view
from i2a_ros.perception.models.segmenters import SharedSegmenter
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.camouflage import uncovered
from i2a_ros.perception.segmentation.changes import Reference
from i2a_ros.perception.segmentation.cleanup import disjoint, least_area, tidy
from i2a_ros.perception.segmentation.closeups import filling
from i2a_ros.perception.segmentation.following import follow
from i2a_ros.perception.segmentation.leftovers import leftovers
from i2a_ros.perception.segmentation.parts import Division, divide
from i2a_ros.perception.segmentation.piles import reunited
from i2a_ros.perception.segmentation.plane import fit_pose, usual_lens
from i2a_ros.perception.segmentation.plateaus import unloaded
from i2a_ros.perception.segmentation.proposals import Blob, propose
from i2a_ros.perception.segmentation.regions import Region, count
from i2a_ros.perception.segmentation.saucers import off_saucers
from i2a_ros.perception.segmentation.second_view import bodies, is_level, parallax_of
from i2a_ros.perception.segmentation.settling import settle
from i2a_ros.perception.segmentation.sizing import full_masks, working_view
from i2a_ros.perception.segmentation.storeys import unstacked
from i2a_ros.perception.segmentation.table import Table, survey

_OVERHEAD = math.cos(math.radians(30))  # a camera within this of the vertical looks down
_STREAMS = 8  # views that are remembered


@dataclass(frozen=True, eq=False)
class Segments:
    """One mask for each object. A mask that `reuse` kept is the same array as before, so do not write to it."""

    masks: tuple[Mask, ...]  # disjoint
    view: View  # with a lens and a pose from the fitted table, where it had depth but no pose
    working: View  # the same, at the size at which `table` was learned
    table: Table
    parallax: Parallax | None = None  # of `view`, where a second camera stands in for depth


@dataclass(eq=False)
class _Stream:
    """What is kept from one look to the next."""

    view: View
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

    def segment(
        self, view: View, workspace: Workspace | None = None, reuse: bool = False, others: Sequence[View] = ()
    ) -> Segments:
        """`reuse` marks a live camera's stream, in which work on unchanged regions is kept.

        `others` are more views of the same moment.
        """
        if view.depth is not None and view.depth.shape != view.rgb.shape[:2]:
            raise BadInput(
                f"The depth image is {view.depth.shape[1::-1]} pixels and the colour image {view.rgb.shape[1::-1]}. "
                "Use depth that is aligned to the colour image."
            )
        stream, found = self._streams.pop(view.name, None) if reuse else None, None
        workspace = workspace if view.calibrated else None
        side, parallax = side_view([view, *others]), None
        if stream and stream.workspace == workspace:
            # A camera without calibration keeps its fitted table for as long as little changes.
            posed = view if view.calibrated else replace(view, intrinsics=stream.view.intrinsics, pose=stream.view.pose)
            small = working_view(posed)
            parallax = parallax_of(small, stream.table, side, workspace) if side else None
            found = self._follow(stream, small, parallax)
        if stream is None or found is None:
            posed = view if view.calibrated else _with_fitted_table(view)
            small = working_view(posed)
            table = survey(small, workspace, self._settings.min_height, may_be_blank=side is not None and not reuse)
            blobs, covered = propose(small, table, regions.whole(small.rgb.shape), self._settings)
            parallax = parallax_of(small, table, side, workspace) if side else None
            found = self._objects(blobs, small, parallax)
            if not found and not posed.calibrated and self._settings.sam != "never":
                found = filling(small, self._segmenter)
            stream = _Stream(posed, workspace, table, Reference(small, covered), {})
        found.sort(key=lambda region: (region.window[0].start, region.window[1].start))
        fresh = [region for region in found if region not in stream.masks]
        known = stream.masks | dict(zip(fresh, full_masks(fresh, small.rgb.shape, view.rgb.shape), strict=True))
        stream.view, stream.masks = posed, {region: known[region] for region in found}
        if reuse:
            self._streams = dict([*self._streams.items(), (view.name, stream)][-_STREAMS:])
        return Segments(
            tuple(stream.masks.values()),
            posed,
            small,
            stream.table,
            replace(parallax, main=posed) if parallax else None,
        )

    def second_look(self, name: str, wanted: Callable[[Segments], Iterable[int]]) -> None:
        """Seek more masks in a stream's latest view. Those whose indices are `wanted` show from the next look on."""
        stream = self._streams.get(name)
        if stream is None or self._settings.sam == "never":
            return
        small = working_view(stream.view)
        found = leftovers(small, stream.table, list(stream.masks), self._segmenter, self._settings)
        if masks := full_masks(found, small.rgb.shape, stream.view.rgb.shape):
            for index in wanted(Segments(tuple(masks), stream.view, small, stream.table)):
                stream.masks[found[index]] = masks[index]

    def _follow(self, stream: _Stream, view: View, parallax: Parallax | None) -> list[Region] | None:
        settings = self._settings
        update = follow(view, stream.table, stream.reference, list(stream.masks), settings)
        if update is None:
            return None
        found = self._objects(update.blobs + update.arrived, view, parallax, update.arrived)
        return disjoint(update.kept + found, settings.nms)

    def _objects(
        self, blobs: list[Blob], view: View, parallax: Parallax | None, single: Sequence[Blob] = ()
    ) -> list[Region]:
        """The blobs in `single` are known to be one object each."""
        settings, found = self._settings, []
        overhead = view.pose is not None and -view.pose.rotation[2, 2] > _OVERHEAD
        blobs = [blob for blob in blobs if count(blob.mask) >= least_area(blob.pixel, settings)]
        for blob in sorted(blobs, key=lambda blob: -count(blob.mask))[:MAX_OBJECTS]:
            division = divide(blob, overhead)
            if settings.sam != "always" and blob in single and division.doubtful:
                division = replace(division, sure=(blob.mask,), doubtful=())
            alone = division.palette.busy or len(division.doubtful) == 1
            if settings.sam != "always" and parallax and division.doubtful and alone and is_level(blob, parallax):
                division = replace(division, sure=(*division.sure, *division.doubtful), doubtful=())
            masks = self._settled(blob, division, view)
            masks = uncovered(reunited(masks, blob, division.palette), blob, division.palette)
            masks = unloaded(masks, blob.surface) if blob.surface else masks
            masks = off_saucers(masks, blob, view)
            masks = masks if division.palette.busy else unstacked(masks, blob)
            masks = bodies(masks, blob, division.palette, parallax) if parallax and masks else masks
            found += tidy(masks, blob, division.palette, view.calibrated, settings)
        return disjoint(found, settings.nms)[:MAX_OBJECTS]

    def _settled(self, blob: Blob, division: Division, view: View) -> list[Mask]:
        parts = [*division.sure, *division.doubtful]
        if self._settings.sam == "always":
            masks = settle(blob, replace(division, sure=(), doubtful=tuple(parts)), view.rgb, self._segmenter)
            # What depth and colour have told apart beyond doubt, SAM may divide further, but not join.
            return parts if blob.surface and not division.doubtful and len(masks) <= len(parts) else masks
        if self._settings.sam == "never" or not division.doubtful:
            return parts
        return [*division.sure, *settle(blob, division, view.rgb, self._segmenter)]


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
