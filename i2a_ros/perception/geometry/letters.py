"""Capital letters as outlines, in the range of styles in which toy and stencil letters are made."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np
import shapely

from i2a_ros.perception.geometry.outlines import largest

# Pen strokes on a grid of 0 to 8, each point as two digits: across, then down.
_STROKES = {
    "A": ("08 40 88, 25 65", "08 00 80 88, 04 84", "08 02 30 50 82 88, 05 85"),
    "B": ("04 64 85 87 68 08 00 60 71 73 64",),
    "C": ("81 60 20 02 06 28 68 87", "80 00 08 88", "80 20 01 07 28 88"),
    "D": ("00 50 82 86 58 08 00",),
    "E": ("80 00 08 88, 04 64", "80 00 08 88, 04 84"),
    "F": ("80 00 08, 04 64",),
    "G": ("81 60 20 02 06 28 68 87 84 54", "80 00 08 88 84 54", "80 20 01 07 28 88 84 44"),
    "H": ("00 08, 80 88, 04 84",),
    "I": ("10 70, 40 48, 18 78",),
    "J": ("80 86 68 28 06", "80 88 08 05"),
    "K": ("00 08, 80 04 88", "00 08, 80 05, 34 88"),
    "L": ("00 08 88",),
    "M": ("08 00 45 80 88", "08 00 44 80 88"),
    "N": ("08 00 88 80",),
    "O": ("20 60 82 86 68 28 06 02 20",),
    "P": ("08 00 60 81 83 64 04", "08 00 80 84 04"),
    "Q": ("20 60 82 85 67 27 05 02 20, 55 88",),
    "R": ("08 00 60 81 83 64 04, 44 88", "08 00 80 84 04, 44 88"),
    "S": ("81 60 20 01 03 24 64 85 87 68 28 07", "80 00 04 84 88 08", "80 20 01 03 24 64 85 87 68 08"),
    "T": ("00 80, 40 48",),
    "U": ("00 06 28 68 86 80", "00 08 88 80"),
    "V": ("00 48 80",),
    "W": ("00 28 42 68 80", "00 18 43 78 80"),
    "X": ("00 88, 80 08",),
    "Y": ("00 44 80, 44 48",),
    "Z": ("00 80 08 88",),
}
_WIDTHS = (0.62, 0.8, 1.0)  # of the height
_WEIGHTS = (0.17, 0.24, 0.32)  # the stroke's thickness, of the height


def letter_outlines() -> Iterator[tuple[str, shapely.Polygon]]:
    """Each letter in each style, one unit high, with x down the page."""
    for letter, styles in _STROKES.items():
        for style, width, weight in itertools.product(styles, _WIDTHS, _WEIGHTS):
            scale = np.array([1 - weight, width - weight]) / 8
            strokes = [[(int(point[1]), int(point[0])) for point in line.split()] for line in style.split(",")]
            pen = shapely.MultiLineString([np.array(stroke) * scale + weight / 2 for stroke in strokes])
            inked = pen.buffer(weight / 2, cap_style="square", join_style="mitre", mitre_limit=1.5)
            yield f"letter {letter}", largest(inked.intersection(shapely.box(0, 0, 1, width)))
