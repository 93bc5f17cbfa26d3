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
_SUNK = 0.003  # metres, in the median of an object's pixels
_CELL = 4  # pixels along the side of the cells in which changes are counted
_CHANGED_PIXELS = 3  # in a cell. An edge that moves by one pixel changes four
_MARGIN = 3  # cells


class Reference:
    """For each pixel, the frame in which it was last segmented. So even a slow drift adds up to a change."""

    def __init__(self, view: View, covered: Mask) -> None:
        self._view = view
        self.rgb = view.rgb.copy()
        self._depth = None if view.depth is None else view.depth.copy()
        self.covered = covered

    def same_camera(self, view: View) -> bool:
        return (view.depth is None) == (self._depth is None) and view.is_from_camera_of(self._view, within=1e-5)

    def changed(self, view: View, table: Table) -> Mask:
        """The pixels that changed, without the stray ones."""
        over = cv2.threshold(cv2.absdiff(view.rgb, self.rgb), _COLOR_CHANGE, 255, cv2.THRESH_BINARY)[1]
        changed = cv2.cvtColor(over, cv2.COLOR_RGB2GRAY) > 0
        if view.depth is not None and self._depth is not None:
            # Holes in depth come and go, and its outlines flicker by a pixel or two.
            slack, near, known = _DEPTH_CHANGE * table.level, np.ones((5, 5), np.uint8), self._depth > 0
            nearer = view.depth < cv2.erode(np.where(known, self._depth, np.float32(np.inf)), near) - slack
            farther = view.depth > cv2.dilate(self._depth, near) + slack
            changed |= (nearer | farther) & known & (view.depth > 0)
        return changed & _pixels(_counts(changed) >= _CHANGED_PIXELS)[: changed.shape[0], : changed.shape[1]]

    def has_sunk(self, view: View, region: Region) -> bool:
        """Whether a whole surface lies farther off, though by too little for any one pixel to tell."""
        if view.depth is None or self._depth is None:
            return False
        now, was = view.depth[region.window][region.mask], self._depth[region.window][region.mask]
        steps = (now - was)[(now > 0) & (was > 0)]
        return len(steps) > 0 and bool(np.median(steps) > _SUNK)

    def areas(self, changed: Mask) -> list[Region]:
        """Each changed area, together with all that it touches."""
        cells = regions.grown(_counts(changed) > 0)
        areas = []
        for piece in regions.pieces(regions.touching(cells | (_counts(self.covered) > 0), cells)):
            piece = piece.padded(_MARGIN, cells.shape)
            rows, columns = (slice(side.start * _CELL, side.stop * _CELL) for side in piece.window)
            areas.append(Region((rows, columns), _pixels(piece.mask)).padded(0, changed.shape))
        return areas

    def cover(self, area: Region, covered: Mask) -> None:
        """Note what is not bare table in an area."""
        np.copyto(self.covered[area.window], covered, where=area.mask)

    def update(self, view: View, where: Mask) -> None:
        cv2.copyTo(view.rgb, regions.as_bytes(where), self.rgb)
        if view.depth is not None and self._depth is not None:
            np.copyto(self._depth, view.depth, where=where)


def _pixels(cells: Mask) -> Mask:
    return cells.repeat(_CELL, axis=1).repeat(_CELL, axis=0)


def _counts(mask: Mask) -> np.ndarray:
    """The number of set pixels in each cell."""
    full = cv2.copyMakeBorder(
        regions.as_bytes(mask), 0, -mask.shape[0] % _CELL, 0, -mask.shape[1] % _CELL, cv2.BORDER_CONSTANT
    )
    return cv2.boxFilter(full, -1, (_CELL, _CELL), anchor=(0, 0), normalize=False)[::_CELL, ::_CELL]
