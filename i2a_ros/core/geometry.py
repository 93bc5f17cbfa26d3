"""Points, outlines and angles in the base frame.

The base frame has the arm at the origin and the table top at z = 0. Lengths are metres. Angles are
radians, counter-clockwise from above. In the top view, right is +y and down is +x.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Polygon = tuple[Vec2, ...]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Workspace:
    """The rectangle of the table that the arm works on."""

    x: Vec2 = (0.25, 0.75)
    y: Vec2 = (-0.4, 0.4)

    @property
    def center(self) -> Vec2:
        return (sum(self.x) / 2, sum(self.y) / 2)

    def contains(self, point: Vec2 | Vec3, margin: float = 0.0) -> bool:
        """Whether the point is at least `margin` inside the edge; a negative margin is lenient."""
        return (
            self.x[0] + margin <= point[0] <= self.x[1] - margin
            and self.y[0] + margin <= point[1] <= self.y[1] - margin
        )

    def __str__(self) -> str:
        return f"x {self.x[0]:g} to {self.x[1]:g} m, y {self.y[0]:g} to {self.y[1]:g} m"


def rotated(points: ArrayLike, angle: float) -> Floats:
    """Planar points, shape (..., 2), turned about the origin."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points, dtype=float) @ np.array([[cos, sin], [-sin, cos]])


def wrapped(angle: float, symmetry: int = 1) -> float:
    """The smallest turn that looks like `angle` on a shape of that rotational symmetry (0: round)."""
    return math.remainder(angle, math.tau / symmetry) if symmetry else 0.0


def planar_distance(a: Vec2 | Vec3, b: Vec2 | Vec3) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])


def as_polygon(points: ArrayLike) -> Polygon:
    return tuple((x, y) for x, y in np.asarray(points, dtype=float).reshape(-1, 2).tolist())
