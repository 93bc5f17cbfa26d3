"""Without depth, one tile on another is one mask. The upper one ends where the walls change their colour."""

from __future__ import annotations

import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.outlines import grown, inset

_OTHER_HUE = 0.1  # between two colours that are scaled to sum to 1
_FEWEST = 8  # pixels


def foreign_share(rgb: Rgb, mask: Mask, face: Mask) -> float:
    """The share of the walls, from their foot up, that has not the colour of the plain top `face`."""
    walls, around = mask & ~face, grown(mask, 3) & ~grown(mask, 1)
    if walls.sum() < 2 * _FEWEST or not around.any():
        return 0.0
    lifted = rgb.astype(np.float32) + 8  # so that deep shade has no hue of its own
    hues = lifted / lifted.sum(axis=-1, keepdims=True)
    own, table = np.median(hues[face], axis=0), np.median(hues[around], axis=0)
    blends = np.linspace(own, table, 8)  # as along its outline
    foreign = walls & (np.linalg.norm(hues[..., None, :] - blends, axis=-1).min(axis=-1) > _OTHER_HUE)
    down = inset(~face)
    if foreign.sum() < _FEWEST or foreign.sum() == walls.sum() or down[foreign].mean() <= down[walls].mean():
        return 0.0
    return float(foreign.sum() / walls.sum())
