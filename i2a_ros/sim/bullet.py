"""What the physics and the renderer both ask of PyBullet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pybullet

from i2a_ros.core.geometry import Floats
from i2a_ros.sim.forms import Form

_MOST_VERTICES = 30_000  # in one call; PyBullet's buffer holds little more


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that moves, at one instant. It pickles, so that another process can draw it."""

    time: float  # seconds of simulated time
    joints: Floats  # the arm's joints, then the fingers'
    poses: Floats  # (objects, 7): the centre, then the quaternion x, y, z, w


def visual_shapes(world: Any, form: Form, color: tuple[int, int, int]) -> list[int]:
    """The form's surface with flat faces, in as few shapes as hold it."""
    triangles = form.triangles
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1, keepdims=True)
    real = areas[:, 0] > 0
    vertices, normals = triangles[real].reshape(-1, 3), np.repeat(normals[real] / areas[real], 3, axis=0)
    return [
        world.createVisualShape(
            pybullet.GEOM_MESH,
            vertices=vertices[start : start + _MOST_VERTICES].tolist(),
            normals=normals[start : start + _MOST_VERTICES].tolist(),
            indices=list(range(len(vertices[start : start + _MOST_VERTICES]))),
            rgbaColor=[*np.divide(color, 255), 1],
        )
        for start in range(0, len(vertices), _MOST_VERTICES)
    ]
