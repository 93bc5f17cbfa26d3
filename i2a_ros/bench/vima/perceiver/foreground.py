"""What stands out from the table in one colour view."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.perception.geometry.outlines import grown, hull_of
from i2a_ros.perception.segmentation.table import survey

_LEAST_STEP = 3.0  # grey levels by which a thing differs from a perfectly even table
_GRAINS = 4.0  # the same in units of the table's own grain and the camera's noise
_BLANK = 253.0  # grey levels, past which a background is blank paper
_NEW_SCENE = 0.3  # the share of the table that must seem newly covered for the light to have changed


class Backdrop:
    """The table of one view, learned once."""

    def __init__(self, view: View, workspace: Workspace | None) -> None:
        table = survey(view, workspace, min_height=0.0)
        self._model = table.backdrop
        rim = np.concatenate([view.rgb[[0, -1]].reshape(-1, 3), view.rgb[:, [0, -1]].reshape(-1, 3)])
        self._blank = bool(np.percentile(rim, 25) > _BLANK)
        unlike, shaded = self._classified(view)
        bare = ~unlike & ~shaded
        steps = np.abs(view.rgb - self._model.color).max(axis=-1)[bare]
        self.step = _LEAST_STEP + _GRAINS * float(np.percentile(steps, 75)) if bare.any() else _LEAST_STEP
        self.extent = grown(hull_of(bare), -1) & table.reach if bare.any() else table.reach
        self._covered = self.covered(view)[self.extent].mean() if self.extent.any() else 0.0

    def holds_for(self, view: View) -> bool:
        """Whether the view still shows this table in this light."""
        if view.rgb.shape != self._model.color.shape:
            return False
        return bool(self.covered(view)[self.extent].mean() < self._covered + _NEW_SCENE)

    def covered(self, view: View) -> Mask:
        """The pixels that do not show the table, in light or in shadow."""
        if self._blank:  # a cut-out has no table to cast a shadow on
            return view.rgb.min(axis=-1) < 255 - _LEAST_STEP
        unlike, shaded = self._classified(view)
        change = view.rgb - self._model.color
        front = unlike | (change.max(axis=-1) > self.step)
        # Shade with an object on both sides of it is a dark part of that object.
        darker = shaded | (change.min(axis=-1) < -self.step)
        inside = front & self.extent
        return front | darker & (
            cv2.morphologyEx(inside.view(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)) > 0
        )

    def _classified(self, view: View) -> tuple[Mask, Mask]:
        return self._model.classify(*self._model.compare(view.rgb, np.s_[:, :]))


def blobs(front: Mask, least: float) -> list[Mask]:
    """The connected parts of at least so many pixels."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(front.view(np.uint8))
    found = [labels == index for index in range(1, count) if stats[index, cv2.CC_STAT_AREA] >= least]
    return [blob | _pinholes(blob) for blob in found]


def _pinholes(blob: Mask) -> Mask:
    """Where a print happens to have the table's colour."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~blob).view(np.uint8), connectivity=4)
    return (stats[:, cv2.CC_STAT_AREA] <= 2)[labels] & grown(blob, 1)
