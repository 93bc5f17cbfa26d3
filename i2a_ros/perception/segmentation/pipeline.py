"""The steps from a view to its masks."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from i2a_ros.core.frames import Click, Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.backdrop import fit_backdrop
from i2a_ros.perception.segmentation.plane import fit_pose, fit_relief, sample_grid, usual_lens


@dataclass(frozen=True, eq=False)
class Segments:
    masks: tuple[Mask, ...]  # disjoint, one for each object
    view: View  # with a pose from the fitted table, where it had depth but no pose


class Segmentation:
    def __init__(self, settings: PerceptionSettings) -> None:
        self._settings = settings
        self.sam_calls = 0

    def warm_up(self) -> None:
        """Download and load the model."""

    def segment(self, view: View, workspace: Workspace | None = None, reuse: bool = False) -> Segments:
        shape, window = view.rgb.shape, regions.whole(view.rgb.shape)
        if view.depth is not None and view.pose is None:
            lens = view.intrinsics or usual_lens(shape)
            view, workspace = replace(view, intrinsics=lens, pose=fit_pose(view.depth, lens)), None
        rows, columns = sample_grid(shape)
        if not view.calibrated:
            rows, columns = np.nonzero(regions.rim(shape, 2))
        backdrop = fit_backdrop(view.rgb, rows, columns)
        front, _ = backdrop.classify(*backdrop.compare(view.rgb, window))
        relief = fit_relief(view, np.ones(shape[:2], bool))
        if relief is not None and view.depth is not None:
            front |= relief.heights(view.depth, window) > max(self._settings.min_height, 4 * relief.noise)
        masks = []
        for blob in regions.pieces(regions.opened(regions.closed(front)), 40):
            mask = blob.within(window)
            if view.calibrated and workspace is not None:
                x, y, _ = view.to_plane(np.argwhere(mask).mean(axis=0)[::-1])
                if not workspace.contains((x, y), -0.05) or (mask & regions.rim(shape)).any():
                    continue
            masks.append(mask)
        return Segments(tuple(masks), view)

    def at(self, view: View, click: Click) -> Mask | None:
        return None
