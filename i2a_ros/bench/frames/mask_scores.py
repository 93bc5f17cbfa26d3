"""Found masks against true ones, paired one to one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from i2a_ros.core.frames import Depth, Labels

FOUND_F = 0.75  # the F-measure of a pair at which the object is found
HEAP = 8  # objects in a frame, from which on it is a heap


@dataclass(frozen=True)
class MaskScore:
    name: str
    objects: int
    found: int
    masks: int  # those that were made, where the frame is scored


def f_measures(found: Labels, true: Labels, depth: Depth | None) -> tuple[dict[int, float], int]:
    """Each true object's F-measure with its partner, and the number of found masks.

    Labels that were drawn on a point cloud say nothing of pixels without depth, so those are then left out.
    """
    if depth is not None and (depth[true > 0] > 0).all():
        found = np.where(depth > 0, found, 0)
    shared = np.zeros((true.max() + 1, found.max() + 1))
    np.add.at(shared, (true, found), 1)
    true_areas, found_areas = shared.sum(axis=1), shared.sum(axis=0)
    objects, masks = (np.flatnonzero(areas[1:]) + 1 for areas in (true_areas, found_areas))
    measures = 2 * shared[np.ix_(objects, masks)] / (true_areas[objects, None] + found_areas[masks])
    best = np.zeros(len(objects))
    rows, columns = linear_sum_assignment(measures, maximize=True)
    best[rows] = measures[rows, columns]
    return dict(zip(objects.tolist(), best.tolist(), strict=True)), len(masks)


def score_masks(name: str, found: Labels, true: Labels, depth: Depth | None) -> MaskScore:
    measures, masks = f_measures(found, true, depth)
    return MaskScore(name, len(measures), sum(measure >= FOUND_F for measure in measures.values()), masks)


def summary(scores: Sequence[MaskScore]) -> dict[str, MaskScore]:
    """All the frames, the heaps, and the frame with the smallest share found. A group without objects is left out."""
    scores = [score for score in scores if score.objects]
    groups = {
        "all": scores,
        "heaps": [score for score in scores if score.objects >= HEAP],
        "worst": sorted(scores, key=lambda score: score.found / score.objects)[:1],
    }
    return {
        key: MaskScore(
            group[0].name if key == "worst" else key,
            sum(score.objects for score in group),
            sum(score.found for score in group),
            sum(score.masks for score in group),
        )
        for key, group in groups.items()
        if group
    }
