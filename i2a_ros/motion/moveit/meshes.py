"""Solids as closed triangle meshes."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
import shapely

from i2a_ros.core.polygons import corners
from i2a_ros.motion.moveit.requests import Mesh
from i2a_ros.motion.solids import Solid


@lru_cache(maxsize=512)
def mesh_of(solid: Solid, margin: float = 0.0) -> Mesh:
    """The solid's surface, moved outwards by `margin` metres. MoveIt's own padding leaves out a held object."""
    region = solid.region.buffer(margin, join_style="mitre", mitre_limit=1.5) if margin else solid.region
    low, high = solid.bottom - margin, solid.top + margin
    faces = []
    for part in shapely.get_parts(shapely.orient_polygons(region)):
        for triangle in shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(part))):
            points = corners(triangle).tolist()
            faces += [[(*xy, high) for xy in points], [(*xy, low) for xy in reversed(points)]]
        for ring in shapely.get_rings(part):
            for a, b in zip(ring.coords[:-1], ring.coords[1:], strict=True):
                faces += [[(*a, low), (*b, low), (*b, high)], [(*a, low), (*b, high), (*a, high)]]
    vertices, indices = np.unique(np.reshape(faces, (-1, 3)), axis=0, return_inverse=True)
    return Mesh(solid.label, vertices, indices.reshape(-1, 3))
