"""How high things stand over each point of the table: a quick test for hundreds of grasps."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
import shapely
from scipy import ndimage

from i2a_ros.core.geometry import Floats, Vec2
from i2a_ros.core.objects import SceneObject
from i2a_ros.motion.solids import Solid, region_of, solids_of

_CELL = 0.001  # metres
_SUBPIXELS = 4  # bits
_BAND = 0.003  # metres: the width of one step of a container's sloping inside
_ROUGH = 0.002  # metres by which a floor may be measured uneven
_USUAL_SLOPE = 0.13  # of a bowl's width, from its rim to its floor
_BORDER = 0.01  # metres of bare table round an object, which stand for all beyond
_GAPS = 7  # cells across the disc that closes the gaps between an object's points


class Relief:
    """The solids within `radius` of a point, each from its top down to the table."""

    def __init__(self, solids: Iterable[Solid], center: Vec2, radius: float) -> None:
        self._corner, side = np.subtract(center, radius), round(2 * radius / _CELL)
        window = shapely.box(*self._corner, *np.add(center, radius))
        self._solids = sorted((solid for solid in solids if window.intersects(solid.region)), key=lambda s: s.top)
        self._heights = np.zeros((side, side), np.float32)
        for solid in self._solids:
            rings = shapely.get_rings(shapely.get_parts(solid.region))
            corners = [(np.asarray(ring.coords) - self._corner)[:, ::-1] / _CELL * 2**_SUBPIXELS for ring in rings]
            cv2.fillPoly(
                self._heights, [np.rint(ring).astype(np.int32) for ring in corners], solid.top, shift=_SUBPIXELS
            )

    def at(self, points: Floats) -> Floats:
        return self._heights[self._cells(points)].astype(float)

    def overlap(self, points: Floats) -> float:
        """The metres by which the points (n, 3) must rise to be clear; negative if they are."""
        return float((self.at(points) - points[:, 2]).max(initial=-1.0))

    def culprit(self, points: Floats) -> str:
        """What the points reach deepest into."""
        heights = self.at(points)
        worst = (heights - points[:, 2]).argmax()
        spot, met = shapely.Point(points[worst, :2]), [s for s in self._solids if s.top > points[worst, 2]]
        return min(met, key=lambda solid: solid.region.distance(spot)).label if heights[worst] > 0 else "the table"

    def grown(self, metres: float) -> Relief:
        fat = copy(self)
        fat._heights = cv2.dilate(self._heights, _disc(2 * round(metres / _CELL) + 1))
        return fat

    def carve(self, points: Floats) -> None:
        """Lower it to the surface that the points (n, 3) show. Where none is near, the nearest counts."""
        seen = np.full_like(self._heights, -1.0)
        np.maximum.at(seen, self._cells(points), points[:, 2])
        seen = cv2.dilate(seen, _disc(_GAPS))
        nearest = ndimage.distance_transform_edt(seen < 0, return_distances=False, return_indices=True)
        self._heights = np.minimum(self._heights, seen[tuple(nearest)])

    def _cells(self, points: Floats) -> tuple[np.ndarray, ...]:
        return tuple(np.rint((points[:, :2] - self._corner) / _CELL).astype(int).clip(0, len(self._heights) - 1).T)


def _disc(cells: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (cells, cells))


@lru_cache(maxsize=16)
def relief_of(thing: SceneObject) -> Relief:
    radius = float(np.abs(np.subtract(thing.outline, thing.position)).max()) + _BORDER
    relief = Relief([*solids_of(thing), *lining_of(thing)], thing.position, radius)
    if len(thing.points) and not thing.opening:
        relief.carve(thing.points.astype(float))
    return relief


@lru_cache(maxsize=256)
def inner_profile(thing: SceneObject) -> tuple[Floats, Floats]:
    """Distances inwards from a container's opening, and how high its inside is there.

    The side that the camera does not see is taken to be like the side that it does.
    """
    opening, points = region_of(thing.opening), thing.points.astype(float)
    if thing.shape == "bowl" and not len(points):  # without depth, it is taken to slope as most do
        insets = np.arange(_BAND / 2, _USUAL_SLOPE * thing.width, _BAND)
        return insets, np.linspace(thing.top, thing.floor, len(insets))
    points = points[shapely.contains_xy(opening, *points[:, :2].T)]
    if thing.cavities or not len(points):
        return np.empty(0), np.empty(0)
    bands = (shapely.distance(opening.boundary, shapely.points(points[:, :2])) / _BAND).astype(int)
    seen = np.flatnonzero(np.bincount(bands) >= 3)
    heights = np.array([np.median(points[bands == band, 2]) for band in seen])
    return (seen + 0.5) * _BAND, np.minimum.accumulate(np.minimum(heights, thing.top))


@lru_cache(maxsize=256)
def lining_of(thing: SceneObject) -> tuple[Solid, ...]:
    """The steps of a container's sloping inside, which its wall and floor leave out."""
    opening, (insets, heights) = region_of(thing.opening), inner_profile(thing)
    raised = heights > thing.floor + _ROUGH
    if not raised[insets > _BAND].any():  # the first band is the wall itself, if that is upright
        return ()
    return tuple(
        Solid(f"the {thing.label}", opening - opening.buffer(-inset - _BAND / 2), thing.floor, height)
        for inset, height in zip(insets[raised].tolist(), heights[raised].tolist(), strict=True)
    )


def slope_of(thing: SceneObject) -> list[Solid]:
    """Steps that a container's sloping inside stays under, which the tool must keep off.

    One of its lining stands for the middle of a band. The slope rises above that: in the first, up to the rim.
    """
    opening, steps = region_of(thing.opening), lining_of(thing)
    lip = [replace(step, region=opening.boundary, top=thing.top) for step in steps[:1]]
    return [replace(step, region=step.region.buffer(_BAND)) for step in (*lip, *steps)]


def lining_under(footprint: shapely.Geometry, container: SceneObject) -> float:
    """The height of its sloping inside beneath the footprint's outermost point, up to its rim; 0 over its floor."""
    insets, heights = inner_profile(container)
    sloping = insets > _BAND
    if not sloping.any():
        return 0.0
    inset = region_of(container.opening).boundary.distance(footprint)
    height = float(np.interp(inset, insets[sloping], heights[sloping]))
    if height <= container.floor + _ROUGH:
        return 0.0
    return height if inset else container.top


def grid_in(region: shapely.Geometry, step: float) -> Floats:
    """Points (n, 2) all over a region, and closely along its edges."""
    if region.is_empty:
        return np.empty((0, 2))
    left, low, right, high = region.bounds
    grid = np.mgrid[left:right:step, low:high:step].reshape(2, -1)
    edges = shapely.get_coordinates(region.segmentize(step / 2))
    return np.vstack([grid.T[shapely.contains_xy(region, *grid)], edges])


@lru_cache(maxsize=16)
def centre_of_mass(thing: SceneObject) -> Floats:
    """x and y, if the object is of one material and solid beneath what is seen. A container's is its middle."""
    if thing.opening or not len(thing.points):
        return np.array(thing.position)
    region = region_of(thing.outline)
    left, low, right, high = region.bounds
    grid = np.mgrid[left:right:60j, low:high:60j].reshape(2, -1).T
    grid = grid[shapely.contains_xy(region, *grid.T)]
    if not len(grid):
        return np.array(thing.position)
    weights = (relief_of(thing).grown(_CELL).at(grid) - thing.bottom).clip(_CELL)
    return thing.position + np.average(grid, axis=0, weights=weights) - grid.mean(axis=0)
