"""How well the masks match the simulator's own, with all steps of the segmentation and with some left out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from i2a_ros.bench.masks_scenes import rendered
from i2a_ros.core.frames import Labels, Mask
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models.segmenters import SharedSegmenter
from i2a_ros.perception.segmentation import Segmentation
from i2a_ros.sim.scene import Scene

FOUND_IOU = 0.75
_EXTRA_IOU = 0.5  # a mask below this with every object is extra

_ABLATIONS: dict[str, dict[str, object]] = {
    "without SAM": {"sam": "never"},
    "without pre-processing": {"shadow_suppression": False, "closing": False},
    "without post-processing": {"opening": False, "size_filter": False, "nms": False},
}


@dataclass(frozen=True)
class Tally:
    objects: int = 0
    found: int = 0
    extra: int = 0  # masks
    sam_calls: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


def variants(settings: PerceptionSettings, ablation: bool) -> dict[str, Segmentation]:
    """The segmentations to compare. They share one model, so a crop that two of them ask about is encoded once."""
    segmenter = SharedSegmenter(settings)
    changes = {"as set": {}, **(_ABLATIONS if ablation else {})}
    return {name: Segmentation(settings.model_copy(update=change), segmenter) for name, change in changes.items()}


def score(masks: Sequence[Mask], labels: Labels) -> Tally:
    """An object of which no pixel shows does not count."""
    areas = np.bincount(labels.ravel())
    ious = np.zeros((len(masks), len(areas)))
    for row, mask in zip(ious, masks, strict=True):
        shared = np.bincount(labels[mask], minlength=len(areas))
        row[:] = shared / np.maximum(areas + shared.sum() - shared, 1)
    found = ious[:, 1:].max(axis=0, initial=0) >= FOUND_IOU
    extra = ious[:, 1:].max(axis=1, initial=0) < _EXTRA_IOU
    return Tally(int(np.count_nonzero(areas[1:])), int(found.sum()), int(extra.sum()))


def score_scene(
    scene: Scene, seed: int, settings: Settings, segmentations: dict[str, Segmentation]
) -> dict[tuple[str, bool], Tally]:
    """By variant, and by whether the frame has depth. One frame serves all."""
    view, labels = rendered(scene, settings, seed)
    workspace, tallies = load_profile(settings.robot).workspace, {}
    for shown in (view,) if view.depth is None else (view, replace(view, depth=None)):
        for name, segmentation in segmentations.items():
            before = segmentation.sam_calls
            tally = score(segmentation.segment(shown, workspace).masks, labels)
            tallies[name, shown.depth is not None] = replace(tally, sam_calls=segmentation.sam_calls - before)
    return tallies
