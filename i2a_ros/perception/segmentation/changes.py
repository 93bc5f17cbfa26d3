"""Which parts of a live camera's image changed since they were last segmented."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region
from i2a_ros.perception.segmentation.table import Table

_COLOR_CHANGE = 20  # grey levels in one channel; above sensor noise, below any outline that can be seen
_DEPTH_CHANGE = 2.0  # times the table's own tolerance
_CELL = 4  # pixels along the side of the cells in which changes are counted
_CHANGED_PIXELS = 3  # in a cell. An edge that moves by one pixel changes four
_MARGIN = 3  # cells


class Reference:
    """For each pixel, the frame in which it was last segmented. So even a slow drift adds up to a change."""

    def __init__(self, view: View, covered: Mask) -> None:
        self._view = view
        self._rgb = view.rgb.copy()
        self._depth = None if view.depth is None else view.depth.copy()
        self._covered = covered

    def same_camera(self, view: View) -> bool:
        known = self._view
        if (view.rgb.shape, view.intrinsics) != (known.rgb.shape, known.intrinsics):
            return False
        if (view.depth is None) != (known.depth is None):
            return False
        if view.pose is None or known.pose is None:
            return view.pose is known.pose
        return np.allclose(view.pose.rotation, known.pose.rotation, atol=1e-5) and np.allclose(
            view.pose.translation, known.pose.translation, atol=1e-5
        )

    def changes(self, view: View, table: Table) -> list[Region]:
        """Each changed area, together with all that it touches."""
        over = cv2.threshold(cv2.absdiff(view.rgb, self._rgb), _COLOR_CHANGE, 255, cv2.THRESH_BINARY)[1]
        changed = cv2.cvtColor(over, cv2.COLOR_RGB2GRAY) > 0
        if view.depth is not None and self._depth is not None:
            moved = cv2.absdiff(view.depth, self._depth) > _DEPTH_CHANGE * table.level
            changed |= moved & (cv2.min(view.depth, self._depth) > 0)  # holes in depth come and go
        changed = _counts(changed) >= _CHANGED_PIXELS
        if not changed.any():
            return []
        changed = regions.grown(changed)
        affected = regions.touching(changed | (_counts(self._covered) > 0), changed)
        areas = []
        for piece in regions.pieces(affected):
            piece = piece.padded(_MARGIN, affected.shape)
            rows, columns = (slice(side.start * _CELL, side.stop * _CELL) for side in piece.window)
            area = Region((rows, columns), piece.mask.repeat(_CELL, axis=0).repeat(_CELL, axis=1))
            areas.append(area.padded(0, view.rgb.shape))
        return areas

    def update(self, view: View, area: Region, covered: Mask) -> None:
        where = regions.as_bytes(area.mask)
        self._rgb[area.window] = cv2.copyTo(view.rgb[area.window], where, self._rgb[area.window].copy())
        np.copyto(self._covered[area.window], covered, where=area.mask)
        if view.depth is not None and self._depth is not None:
            np.copyto(self._depth[area.window], view.depth[area.window], where=area.mask)


def _counts(mask: Mask) -> np.ndarray:
    """The number of set pixels in each cell."""
    full = cv2.copyMakeBorder(
        regions.as_bytes(mask), 0, -mask.shape[0] % _CELL, 0, -mask.shape[1] % _CELL, cv2.BORDER_CONSTANT
    )
    return cv2.boxFilter(full, -1, (_CELL, _CELL), anchor=(0, 0), normalize=False)[::_CELL, ::_CELL]
