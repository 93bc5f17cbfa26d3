"""The look of the table and of patterned objects."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from i2a_ros.core.frames import Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.sim.scene import COLORS, TABLE

TEXEL = 0.0015  # metres: about one pixel of the default camera
_PERIOD = 0.014  # metres between stripes or dots: three of them fit on a default block


@cache
def table_texture(kind: str) -> Rgb:
    """The table top, with x down and y to the right."""
    rows, columns = (round((high - low) / TEXEL) for low, high in (TABLE.x, TABLE.y))
    random = np.random.default_rng(7)

    def blotches(down: int, across: int) -> np.ndarray:
        coarse = random.standard_normal((down, across), dtype=np.float32)
        return cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_CUBIC)

    x, y = np.arange(rows, dtype=np.float32)[:, None], np.arange(columns, dtype=np.float32)
    if kind == "wood":
        rings = np.sin(x * 0.33 + 3.5 * blotches(16, 5) + 0.7 * blotches(70, 12))
        color, shade = (190, 152, 110), 0.035 * rings + 0.025 * blotches(420, 22) + 0.025 * blotches(14, 3)
    elif kind == "cloth":
        weave = np.sin(x * 1.5) * np.sin(y * 1.5)
        threads = blotches(rows // 2, 30) + blotches(30, columns // 2)
        color, shade = (112, 124, 138), 0.05 * weave + 0.022 * threads + 0.02 * blotches(12, 14)
    else:
        color, shade = (178, 176, 170), 0.006 * blotches(8, 10)
    return cv2.merge([cv2.convertScaleAbs(1 + shade, alpha=level) for level in color])


def pattern_colors(pattern: str, color: str, points: Floats) -> Floats:
    """The colours (n, 3) at points (n, 3) of an object's own frame. The pattern runs through it like a grain."""
    x, y = points[:, 0] / _PERIOD, points[:, 1] / _PERIOD
    if pattern == "striped":
        marked = np.abs(y - np.round(y)) < 0.19
    elif pattern == "dotted":
        marked = np.hypot(x - np.round(x), y - np.round(y)) < 0.27
    else:
        marked = (np.round(x * 1.25) + np.round(y * 1.25)) % 2 == 1
    return np.where(marked[:, None], COLORS["black" if color == "white" else "white"], COLORS[color]).astype(float)
