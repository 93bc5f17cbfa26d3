"""Cutting outlines into the convex pieces that collision checkers need."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import shapely

from i2a_ros.core.geometry import Floats

_FLAT = 1e-9  # square metres; a dent smaller than this is rounding


def corners(polygon: shapely.Polygon) -> Floats:
    """The outer corners (n, 2), each once."""
    return np.asarray(polygon.exterior.coords)[:-1]


def convex_pieces(region: shapely.Geometry) -> list[shapely.Polygon]:
    """A few convex polygons that together are exactly the region, holes and all."""
    if region.is_empty:
        return []
    hull = region.convex_hull
    if hull.area - region.area < _FLAT:
        return [hull] if hull.area > 0 else []
    pieces = dict(enumerate(shapely.constrained_delaunay_triangles(region).geoms))
    sides: dict[frozenset[tuple[float, ...]], list[int]] = {}
    for index, triangle in pieces.items():
        points = list(triangle.exterior.coords)
        for side in pairwise(points):
            sides.setdefault(frozenset(side), []).append(index)
    # Hertel and Mehlhorn's method: drop each inner side whose removal leaves a convex piece.
    owner = np.arange(len(pieces))
    for pair in (pair for pair in sides.values() if len(pair) == 2):
        first, second = owner[pair].tolist()
        merged = shapely.multipolygons([pieces[first], pieces[second]]).convex_hull
        if first != second and merged.area - pieces[first].area - pieces[second].area < _FLAT:
            pieces[first] = merged
            del pieces[second]
            owner[owner == second] = first
    return list(pieces.values())
