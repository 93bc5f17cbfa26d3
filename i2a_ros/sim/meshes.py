"""The form of an object from a mesh file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import shapely
import trimesh
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from i2a_ros.core.geometry import Floats
from i2a_ros.sim.convex_parts import convex_parts, corners, follows, shrunk
from i2a_ros.sim.forms import MARGIN, Form, Layer, Skin
from i2a_ros.sim.mesh_files import Model, read_hulls, read_model

_MOST_TRIANGLES = 100_000  # the CPU renderer needs about a second a frame for this many
_PLAN = 768  # pixels across the view from above
_LEVELS = 12  # layers, which only say where other objects may start
_SHEET = 0.1  # the share of the view from above that shows the backs of faces, past which a surface has two sides
_MISFIT = 0.25  # the share of the object's size by which a collision file's bounds may differ from it


@dataclass(frozen=True)
class Mesh(Form):
    model: Model = field(compare=False)  # about the form's origin
    own_volume: float | None  # of a closed surface
    trusted: bool  # its hulls were asked for. A URDF's own often put a lid on a cup, and are then made anew

    @property
    def skins(self) -> list[Skin]:
        return self.model.skins

    @cached_property
    def triangles(self) -> Floats:
        return np.concatenate([skin.triangles for skin in self.skins])

    @cached_property
    def pieces(self) -> list[Floats]:
        hulls = [corners(hull) for hull in self.model.hulls or ()]
        if not hulls or not (self.trusted or follows(hulls, self.triangles)):
            hulls = convex_parts(self.triangles)
        return [shrunk(hull, MARGIN) for hull in hulls]

    @cached_property
    def _volumes(self) -> Floats:
        grown = [piece + MARGIN * np.vstack([np.eye(3), -np.eye(3)])[:, None] for piece in self.pieces]
        return np.array([ConvexHull(points.reshape(-1, 3)).volume for points in grown])

    @property
    def volume(self) -> float:
        return self.own_volume or float(self._volumes.sum())

    @property
    def mass(self) -> float:
        return self.model.mass or super().mass

    @cached_property
    def balance(self) -> Floats:
        if self.model.balance is not None:
            return self.model.balance
        centres = [trimesh.convex.convex_hull(piece, "QJ").center_mass for piece in self.pieces]
        return np.average(centres, axis=0, weights=self._volumes)


def read_mesh(
    path: Path, size: float | None, height: float | None, look: bool, collision: Path | None, up: str | None
) -> Form:
    """Scaled to `size` at its widest, if that is given. Raises `ValueError`."""
    model = read_model(path, look, up)
    triangles = np.concatenate([skin.triangles for skin in model.skins])
    if len(triangles) > _MOST_TRIANGLES:
        raise ValueError(f"{path} has more than the limit of {_MOST_TRIANGLES:,} triangles. Simplify the mesh")
    surface = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles - triangles.mean(axis=(0, 1))))
    extents, bounds = surface.extents, np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    if min(extents) <= 1e-4 * max(extents):
        raise ValueError(f"{path} holds no solid mesh: it is flat")
    hulls = model.hulls
    if collision:
        hulls = read_hulls(collision, up)
        points = np.vstack(hulls)
        if np.abs([points.min(axis=0), points.max(axis=0)] - bounds).max() > _MISFIT * max(extents):
            raise ValueError(f"{collision} does not lie where {path} does. Give both one frame and unit")
    scale = np.full(3, size / max(extents[:2]) if size else 1.0)
    scale[2] = height / extents[2] if height else scale[2]
    volume = float(surface.volume * scale.prod())
    skins = [skin.reversed() if volume < 0 else skin for skin in model.skins]
    plan = _Plan(np.concatenate([skin.triangles for skin in skins]) * scale)
    if not surface.is_winding_consistent or (plan.backs > _SHEET and not surface.is_watertight):
        skins += [skin.reversed() for skin in skins]
    outline = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(plan.region(plan.tops >= 0))))
    origin = np.append(shapely.union_all(outline).centroid.coords[0], bounds[:, 2].mean() * scale[2])
    placed = Model(
        [replace(skin, triangles=skin.triangles * scale - origin) for skin in skins],
        [hull * scale - origin for hull in hulls] if hulls else None,
        None if size or height else model.mass,  # of another size, it is another object
        None if model.balance is None else model.balance * scale - origin,
    )
    return Mesh(plan.layers(origin[:2]), placed, abs(volume) if surface.is_watertight else None, collision is not None)


class _Plan:
    """A surface seen from above, on a grid."""

    def __init__(self, triangles: Floats) -> None:
        self._corner = triangles.min(axis=(0, 1))
        triangles = triangles - self._corner
        self._cell = triangles[..., :2].max() / (_PLAN - 1)
        heights, faces = triangles[..., 2].max(axis=1), np.full((_PLAN, _PLAN), -1, np.int32)
        pixels = np.round(triangles[..., :2] / self._cell).astype(np.int32)
        for face in np.argsort(triangles[..., 2].mean(axis=1)).tolist():
            cv2.fillConvexPoly(faces, pixels[face], (face,))
        upward = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2]
        self.backs = float(np.mean(upward[faces[faces >= 0]] < 0))
        self.tops = np.where(faces >= 0, heights[faces], -1.0)
        self._height = float(heights.max())

    def region(self, mask: NDArray[np.bool_]) -> shapely.Geometry:
        contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        region = shapely.Polygon()
        for ring in (cv2.approxPolyDP(contour, 1.0, True)[:, 0] for contour in contours):
            if len(ring) > 2:
                region ^= shapely.Polygon(ring * self._cell + self._corner[:2]).buffer(0)
        return region

    def layers(self, origin: Floats) -> tuple[Layer, ...]:
        """Each has the place where the surface reaches at least into its band of heights."""
        bands = np.where(self.tops < 0, -1, np.minimum(self.tops / self._height * _LEVELS, _LEVELS - 1)).astype(int)
        used = np.flatnonzero(np.bincount(bands[bands >= 0]))
        highs = [float(self.tops[bands == band].max()) for band in used[:-1]] + [self._height]
        return tuple(
            Layer(shapely.transform(self.region(bands >= band), lambda points: points - origin), low, high)
            for band, low, high in zip(used, [0.0, *highs], highs, strict=False)
        )
