"""Objects from a user's mesh file."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
import trimesh

from i2a_ros.core.geometry import Floats
from i2a_ros.sim.forms import MARGIN, Form, Layer

_MOST_BYTES = 20_000_000
_MOST_TRIANGLES = 100_000  # the CPU renderer needs about a second a frame for this many
_SLICE = 0.005  # metres: a concave mesh collides as slices of about this thickness
_MOST_SLICES = 24
_DETAIL = 0.0005  # metres that a slice's edge may be simplified by
_CONVEX = 0.97  # the share of its hull that a mesh must fill to collide as that hull


@dataclass(frozen=True)
class Mesh(Form):
    surface: trimesh.Trimesh = field(compare=False)
    convex: bool

    @cached_property
    def triangles(self) -> Floats:
        return np.array(self.surface.triangles) - (0, 0, self.height / 2)

    @cached_property
    def pieces(self) -> list[Floats]:
        if not self.convex:
            return super().pieces
        points = self.surface.convex_hull.vertices - (0, 0, self.height / 2)
        return [points * (1 - 2 * MARGIN / self.surface.extents)]


def read_mesh(path: Path, size: float | None, height: float | None) -> Form:
    """The mesh with z up, scaled to `size` at its widest if that is given. Raises `ValueError`."""
    mesh = _read(path)
    mesh.apply_scale(size / max(mesh.extents[:2]) if size else 1.0)
    mesh.apply_scale((1, 1, height / mesh.extents[2] if height else 1.0))
    shadow = _from_above(mesh.triangles)
    centre = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(shadow)))).centroid
    mesh.apply_translation((-centre.x, -centre.y, -mesh.bounds[0, 2]))
    top = float(mesh.extents[2])
    if not mesh.is_watertight or abs(mesh.volume) > _CONVEX * mesh.convex_hull.volume:
        return Mesh((Layer(shapely.multipoints(mesh.vertices[:, :2]).convex_hull, 0.0, top),), mesh, True)
    heights = np.linspace(0, top, min(_MOST_SLICES, max(1, math.floor(top / _SLICE))) + 1)
    layers: list[Layer] = []
    for low, high in zip(heights.tolist(), heights[1:].tolist(), strict=False):
        region = _slice(mesh, (low + high) / 2 + 1e-7)  # off the round heights at which flat faces lie
        if layers and (region ^ layers[-1].region).area < _DETAIL * region.length / 2:
            layers[-1] = Layer(layers[-1].region, layers[-1].low, high)
        elif not region.is_empty:
            layers.append(Layer(region, low, high))
    return Mesh(tuple(layers), mesh, False)


def _read(path: Path) -> trimesh.Trimesh:
    if not path.is_file():
        raise ValueError(f"the mesh file {path} does not exist")
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{path} is larger than the limit of {_MOST_BYTES:,} bytes. Simplify the mesh")
    try:
        mesh = trimesh.load_mesh(path, skip_materials=True)
    except Exception as error:  # each of trimesh's readers fails in its own way
        raise ValueError(f"{path} cannot be read as a mesh ({error}). Use OBJ, STL or PLY") from error
    if mesh.is_empty or not len(mesh.faces) or min(mesh.extents) <= 0:
        raise ValueError(f"{path} holds no solid mesh. Use OBJ, STL or PLY")
    if len(mesh.faces) > _MOST_TRIANGLES:
        raise ValueError(f"{path} has more than the limit of {_MOST_TRIANGLES:,} triangles. Simplify the mesh")
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    if mesh.is_watertight and mesh.volume < 0:
        mesh.invert()
    return mesh


def _from_above(triangles: Floats) -> shapely.Geometry:
    flat = shapely.polygons(triangles[..., :2])
    return shapely.union_all(flat[shapely.area(flat) > 1e-14])


def _slice(mesh: trimesh.Trimesh, z: float) -> shapely.Geometry:
    lines = trimesh.intersections.mesh_plane(mesh, (0, 0, 1), (0, 0, z))[..., :2].round(7)
    return shapely.build_area(shapely.node(shapely.multilinestrings(lines))).simplify(_DETAIL)
