"""The outlines of the flat shapes. Each is drawn as the camera sees it at yaw 0: right, then up."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import shapely
from shapely import affinity

_STROKE = 0.22  # of a letter's height: wide enough for the cup at the default size

# Strokes on a grid 4 wide and 6 high; each pair of digits is a point.
_LETTERS = {
    "A": "00 04 16 36 44 40, 02 42",
    "B": "03 33 42 41 30 00 06 36 45 44 33",
    "C": "46 16 05 01 10 40",
    "D": "00 06 26 44 42 20 00",
    "E": "46 06 00 40, 03 33",
    "F": "46 06 00, 03 33",
    "G": "46 16 05 01 10 40 43 23",
    "H": "00 06, 40 46, 03 43",
    "I": "16 36, 26 20, 10 30",
    "J": "46 41 30 10 01 02",
    "K": "00 06, 46 13 40, 03 13",
    "L": "06 00 40",
    "M": "00 06 33 66 60",
    "N": "00 06 40 46",
    "O": "10 01 05 16 36 45 41 30 10",
    "P": "00 06 36 45 44 33 03",
    "Q": "10 01 05 16 36 45 41 30 10, 32 50",
    "R": "00 06 36 45 44 33 03, 23 40",
    "S": "46 16 05 04 13 33 42 41 30 00",
    "T": "06 46, 26 20",
    "U": "06 01 10 30 41 46",
    "V": "06 20 46",
    "W": "06 10 34 50 66",
    "X": "00 46, 06 40",
    "Y": "06 23 46, 23 20",
    "Z": "06 46 00 40",
}


def _regular(sides: int, radii: tuple[float, ...] = (1.0,)) -> shapely.Polygon:
    angles = np.linspace(0, math.tau, sides * len(radii), endpoint=False)
    return shapely.Polygon(np.column_stack([np.sin(angles), np.cos(angles)]) * np.tile(radii, sides)[:, None])


def _heart() -> shapely.Polygon:
    lobes = [shapely.Point(side * 0.48, 0.45).buffer(0.54, quad_segs=5) for side in (-1, 1)]
    return shapely.union_all([(lobe | shapely.Point(0, -0.95)).convex_hull for lobe in lobes])


def _letter(letter: str) -> shapely.Polygon:
    strokes = [[divmod(int(point), 10) for point in stroke.split()] for stroke in _LETTERS[letter].split(",")]
    half = 3 * _STROKE / (1 - _STROKE)
    return shapely.MultiLineString(strokes).buffer(half, cap_style="square", join_style="mitre", mitre_limit=1.42)


FLAT: dict[str, Callable[[], shapely.Polygon]] = {
    "block": lambda: shapely.box(-1, -1, 1, 1),
    "cylinder": lambda: _regular(32),
    "triangle": lambda: _regular(3),
    "pentagon": lambda: _regular(5),
    "hexagon": lambda: _regular(6),
    "star": lambda: _regular(5, (1.0, 0.48)),
    "ring": lambda: _regular(24) - _regular(24, (0.52,)),
    "frame": lambda: shapely.box(-1, -1, 1, 1) - shapely.box(-0.72, -0.72, 0.72, 0.72),
    "heart": _heart,
    "cross": lambda: shapely.box(-3, -1, 3, 1) | shapely.box(-1, -3, 1, 3),
}
LETTERS = tuple(_LETTERS)


def outline(shape: str, size: float, length: float | None = None, letter: str = "") -> shapely.Polygon:
    """The shape in the base frame, `size` across at its widest, with its outer edge's centroid at the origin.

    With a `length` it is stretched to that along x, and is `size` along y.
    """
    drawn = _letter(letter) if shape == "letter" else FLAT[shape]()
    left, low, right, high = drawn.bounds
    across = size / (right - left if length else max(right - left, high - low))
    along = length / (high - low) if length else across
    placed = affinity.affine_transform(drawn.simplify(1e-6), [0, -along, across, 0, 0, 0])
    centre = shapely.Polygon(placed.exterior).centroid
    return affinity.translate(placed, -centre.x, -centre.y)
