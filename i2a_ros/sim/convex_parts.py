"""Cutting a surface into nearly convex parts, whose hulls collide in its place.

Planes cut the surface itself, so the hulls touch it exactly and it need not be closed. V-HACD's voxels
would leave them millimetres proud of what the camera shows, which is more than a cup or a finger forgives.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import numpy as np
from scipy.spatial import ConvexHull, KDTree
from trimesh.intersections import slice_faces_plane

from i2a_ros.core.geometry import Floats
from i2a_ros.core.resources import cache_folder

_TOLERANCE = 0.002  # metres that a hull may stand off the surface
_MOST_PARTS = 48  # each costs time at every step of the physics
_PROBES, _SAMPLES = 120, 20_000  # places on a part's hull, and on the surface, between which the gap is measured
_METHOD = b"2"  # part of the cache's key


def _directions(count: int) -> Floats:
    z, turn = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.column_stack([np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z])


_AROUND = _directions(240)


def corners(points: Floats) -> Floats:
    """The outermost points, few enough to collide cheaply. A ball of 10 cm loses half a millimetre."""
    _, _, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    local = points @ axes.T
    # Seen as it is, and as if it were round: the first finds a sheet's rim, the second its bulge.
    rounded = local / np.maximum(np.ptp(local, axis=0), 1e-6)
    return points[np.union1d((local @ _AROUND[::3].T).argmax(axis=0), (rounded @ _AROUND.T).argmax(axis=0))]


def shrunk(points: Floats, margin: float) -> Floats:
    """A part with about `margin` taken off every side."""
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2]
    local = points @ axes.T
    middle, extents = (local.min(axis=0) + local.max(axis=0)) / 2, np.maximum(np.ptp(local, axis=0), 1e-6)
    return (middle + (local - middle) * np.maximum(1 - 2 * margin / extents, 0.1)) @ axes


def _spread(triangles: Floats, count: int) -> tuple[Floats, Floats, float]:
    """Places spread evenly over a surface, their normals, and its area."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1) + 1e-18
    faces = np.searchsorted(np.cumsum(areas), (np.arange(count) + 0.5) / count * areas.sum())
    places = np.einsum("pc,pcx->px", np.random.default_rng(0).dirichlet((1, 1, 1), count), triangles[faces])
    return places, normals[faces] / areas[faces, None], float(areas.sum() / 2)


class _Surface:
    def __init__(self, triangles: Floats) -> None:
        self.places, self._normals, _ = _spread(triangles, _SAMPLES)
        self._tree = KDTree(self.places, leafsize=32, compact_nodes=False, balanced_tree=False)

    def gaps(self, probes: Floats) -> Floats:
        """How far out in the air each probe is; 0 for one in the material."""
        near = self._tree.query(probes, eps=0.2)[1]
        return np.maximum(((probes - self.places[near]) * self._normals[near]).sum(axis=1), 0)


def follows(hulls: list[Floats], triangles: Floats) -> bool:
    """Whether hulls that came with a surface keep as close to it as those made here, and cover it."""
    surface, some = _Surface(triangles), slice(None, None, _SAMPLES // _PROBES)
    planes = [_hull(points).equations for points in hulls]
    outside = np.min([(surface.places[some] @ own[:, :3].T + own[:, 3]).max(axis=1) for own in planes], axis=0)
    return max(np.quantile(outside, 0.95), *(_Part.of(points, surface).gap for points in hulls)) <= _TOLERANCE


def _hull(points: Floats) -> ConvexHull:
    return ConvexHull(np.vstack([points, points[:1] + 1e-6 * np.eye(3)]), qhull_options="QJ")  # they may be flat


@dataclass(frozen=True, eq=False)
class _Part:
    triangles: Floats
    points: Floats  # of its hull
    excess: float  # the square of the hull's distance from the surface, summed over the hull
    gap: float  # that distance, at nearly the worst place
    deepest: Floats  # that place

    @staticmethod
    def of(triangles: Floats, surface: _Surface) -> _Part:
        hull = _hull(triangles.reshape(-1, 3))
        probes, _, area = _spread(hull.points[hull.simplices], _PROBES)
        gaps = surface.gaps(probes)
        worst = np.argsort(gaps)[-2]
        return _Part(triangles, hull.points[hull.vertices], np.mean(gaps**2) * area, gaps[worst], probes[worst])

    def halves(self, surface: _Surface) -> list[_Part]:
        """By the best of a few planes."""
        middle = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        own = np.linalg.svd(self.points - self.points.mean(axis=0), full_matrices=False)[2]
        planes = [(middle, axis) for axis in (*np.eye(3), *own[:2])] + [(self.deepest, axis) for axis in np.eye(3)]
        vertices = self.triangles.reshape(-1, 3)
        faces, cuts = np.arange(len(vertices)).reshape(-1, 3), []
        for origin, normal in planes:
            if _straddles((self.points - origin) @ normal):
                sides = [slice_faces_plane(vertices, faces, sign * normal, origin)[:2] for sign in (1, -1)]
                cuts.append([_Part.of(points[kept], surface) for points, kept in sides])
        return min(cuts, key=lambda cut: cut[0].excess + cut[1].excess, default=[])


def _straddles(distances: Floats) -> bool:
    return bool(distances.min() < -_TOLERANCE / 2 and distances.max() > _TOLERANCE / 2)


def convex_parts(triangles: Floats) -> list[Floats]:
    """The corners of each part of a surface (n, 3, 3) that faces outwards. Made once, and kept in the cache folder."""
    key = hashlib.sha256(_METHOD + triangles.round(6).tobytes()).hexdigest()[:32]
    kept = cache_folder() / "convex" / f"{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        rows = np.load(kept)
        return [rows[rows[:, 0] == index, 1:] for index in np.unique(rows[:, 0])]
    surface = _Surface(triangles)
    waiting = [_Part.of(triangles, surface)]
    done: list[_Part] = []
    while waiting and len(waiting) + len(done) < _MOST_PARTS:
        part = max(waiting, key=lambda part: part.excess)
        waiting.remove(part)
        halves = part.halves(surface) if part.gap > _TOLERANCE else []
        waiting += halves
        done += [] if halves else [part]
    parts = [corners(part.points) for part in (*done, *waiting)]
    with suppress(OSError):  # a cache that cannot be written only costs time
        kept.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=kept.parent, delete=False) as file:
            np.save(file, np.vstack([np.insert(part, 0, index, axis=1) for index, part in enumerate(parts)]))
        (kept.parent / file.name).replace(kept)
    return parts
