"""What the physics and the renderer both ask of PyBullet."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from i2a_ros.core.bullet import pybullet
from i2a_ros.core.geometry import Floats
from i2a_ros.sim.forms import Form, Skin

_MOST_VERTICES = 30_000  # in one call; PyBullet's buffer holds little more
_TEXEL = 0.0007  # metres: half a pixel of the default camera
_SMOOTH = 0.85  # the cosine of the sharpest bend that is shaded as a curve


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that moves, at one instant. It pickles, so that another process can draw it."""

    time: float  # seconds of simulated time
    joints: Floats  # the arm's joints, then the fingers'
    poses: Floats  # (objects, 7): the centre, then the quaternion x, y, z, w


def visual_shapes(
    world: Any, form: Form, color: tuple[int, int, int], origin: ArrayLike = (0, 0, 0)
) -> list[tuple[int, int]]:
    """The form's surface about `origin`, in as few shapes as hold it, each with its texture or -1."""
    shapes = []
    for skin in form.skins:
        texture = -1 if skin.texture is None else _load_texture(world, skin)
        for vertices, normals, uvs, indices in _batches(skin):
            shape = world.createVisualShape(
                pybullet.GEOM_MESH,
                vertices=(vertices - np.asarray(origin)).tolist(),
                normals=normals,
                uvs=uvs,
                indices=indices,
                rgbaColor=[*np.divide(color, 255), 1] if skin.texture is None else [1, 1, 1, 1],
            )
            shapes.append((shape, texture))
    return shapes


def dress(world: Any, body: int, texture: int) -> int:
    if texture >= 0:
        world.changeVisualShape(body, -1, textureUniqueId=texture)
    return body


def _batches(skin: Skin) -> Iterator[tuple[Floats, list[Any], list[Any], list[int]]]:
    triangles = skin.triangles
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1, keepdims=True)
    real = areas[:, 0] > 0
    vertices, uvs = triangles[real].reshape(-1, 3), skin.uv[real].reshape(-1, 2)
    flat = np.repeat(normals[real] / areas[real], 3, axis=0)
    if skin.texture is not None:  # a scan's facets are no part of its look, but its edges are
        shared = np.unique(vertices.round(6), axis=0, return_inverse=True)[1]
        smooth = np.column_stack([np.bincount(shared, axis) for axis in flat.T])[shared]
        smooth = smooth / np.maximum(np.linalg.norm(smooth, axis=1, keepdims=True), 1e-9)
        flat = np.where((smooth * flat).sum(axis=1, keepdims=True) > _SMOOTH, smooth, flat)
    for start in range(0, len(vertices), _MOST_VERTICES):
        batch = slice(start, start + _MOST_VERTICES)
        yield vertices[batch], flat[batch].tolist(), uvs[batch].tolist(), list(range(len(vertices[batch])))


def _load_texture(world: Any, skin: Skin) -> int:
    assert skin.texture is not None
    picture = skin.texture
    if not skin.per_face:  # the renderer takes the nearest texel, so a finer texture would sparkle
        area, share = (
            np.linalg.norm(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]), axis=1).sum()
            for points in (skin.triangles, np.pad(skin.uv, ((0, 0), (0, 0), (0, 1))))
        )
        shrink = np.sqrt(area / max(share * picture.shape[0] * picture.shape[1], 1e-12)) / _TEXEL
        if shrink < 1:
            size = np.maximum(np.multiply(picture.shape[1::-1], shrink), 8).astype(int).tolist()
            picture = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(f"{folder}/texture.bmp", picture[..., ::-1])
        return world.loadTexture(f"{folder}/texture.bmp")
