"""The fixed calibration of the benchmark's two cameras, which stand a kilometre off and are all but orthographic."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Intrinsics, View
from i2a_ros.core.pose import Pose

WIDTH, HEIGHT = 256, 128
_CENTER = (WIDTH / 2, HEIGHT / 2 - 1)  # PyBullet's software renderer samples each pixel at its lower left corner
_HALF = math.sqrt(0.5)
_CALIBRATION = {
    "top": (
        Intrinsics(250_980.0, 250_980.0, *_CENTER),
        Pose(np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]]), np.array([0.5, 0, 1000])),
    ),
    "front": (
        Intrinsics(355_555.0, 355_555.0, *_CENTER),
        Pose(np.array([[0, _HALF, -_HALF], [1, 0, 0], [0, -_HALF, -_HALF]]), np.array([1000.41, 0, 1000])),
    ),
}


def views_of(images: Mapping[str, NDArray[np.uint8]]) -> tuple[View, ...]:
    """Copies of the benchmark's channels-first images, the top view first."""
    return tuple(
        View(name, np.moveaxis(images[name], 0, -1).copy(), None, lens, pose)
        for name, (lens, pose) in _CALIBRATION.items()
        if name in images
    )
