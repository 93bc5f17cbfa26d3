"""The objects of a look, as a cell's other cameras show them: from above a can is only a lid."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
import shapely

from i2a_ros.core import resting
from i2a_ros.core.frames import Labels, Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.outlines import grown

_SLACK = 0.005  # metres by which two calibrated cameras may disagree
_LEAST_PIXELS = 400  # fewer tell a model nothing
_SOMETHING = -1  # the label of what stands on the table, and is none of the objects


class OtherViews:
    """Only views with depth and a calibration count. Nothing is worked out until it is asked for."""

    def __init__(self, views: Sequence[View], objects: Sequence[SceneObject]) -> None:
        self._views, self._objects = [view for view in views if view.calibrated and view.depth is not None], objects

    def showing(self, id_: int) -> list[tuple[View, Labels]]:
        """Those that show the object, each with its ids by pixel."""
        return [(view, labels) for view, labels in self.labelled if np.count_nonzero(labels == id_) >= _LEAST_PIXELS]

    @cached_property
    def labelled(self) -> list[tuple[View, Labels]]:
        return [(view, labels_in(view, self._objects)) for view in self._views]


def unexplained(view: View, labels: Labels, workspace: Workspace | None) -> list[Mask]:
    """The patches of a view, the largest first, that stand on the table within the workspace and are of no object."""
    assert view.depth is not None
    count, patches, sizes, _ = cv2.connectedComponentsWithStats(grown(labels == _SOMETHING, -1).astype(np.uint8))
    masks = []
    for patch in sorted(range(1, count), key=lambda patch: -sizes[patch, cv2.CC_STAT_AREA]):
        if sizes[patch, cv2.CC_STAT_AREA] >= _LEAST_PIXELS:
            rows, columns = np.nonzero(mask := patches == patch)
            points = view.to_points(np.column_stack([columns, rows]), view.depth[rows, columns])
            if workspace is None or (workspace.contains(points.min(axis=0)) and workspace.contains(points.max(axis=0))):
                masks.append(grown(mask, 1) & (labels == _SOMETHING))
    return masks


def labels_in(view: View, objects: Sequence[SceneObject]) -> Labels:
    """A pixel belongs to the object in whose prism its point lies: in a container's, to what that holds."""
    assert view.depth is not None
    rows, columns = np.nonzero(view.depth > 0)
    points = view.to_points(np.column_stack([columns, rows]), view.depth[rows, columns])
    raised = points[:, 2] > _SLACK
    x, y, z = points[raised].T
    ids = np.full(len(z), _SOMETHING, np.int32)
    for obj in sorted(objects, key=lambda obj: obj.bottom):
        level = np.flatnonzero((z > obj.bottom + _SLACK / 2) & (z < obj.top + _SLACK))
        ids[level[shapely.contains_xy(resting.region(obj.outline).buffer(_SLACK), x[level], y[level])]] = obj.id
    labels = np.zeros(view.depth.shape, np.int32)
    labels[rows[raised], columns[raised]] = ids
    return labels
