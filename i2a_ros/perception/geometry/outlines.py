"""Flat shapes: between rasters and polygons, and measured about their centres.

A raster's rows run along x and its columns along y, so it shows a shape as the top view does.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, rotated

Shades = NDArray[np.float32]

RINGS = 24
SPOKES = 180
_REACH = 2.3  # radii of gyration: the corners of a triangle lie at 2.45, and little else does
_SIDE = 96  # cells across the raster from which a polar map is read
_SMALLEST_HOLE = 0.012  # of the shape's area; less is a flaw in the mask
_SUBPIXEL_BITS = 4
_RADII = (np.arange(RINGS) + 0.5) / RINGS * _REACH
_ANGLES = np.arange(SPOKES) * math.tau / SPOKES
_POLAR = _RADII[:, None, None] * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
RING_AREAS = (_RADII * _REACH / RINGS * math.tau / SPOKES).astype(np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class Grid:
    """Square cells on a plane."""

    origin: Floats  # x, y of the centre of the first cell
    cell: float
    shape: tuple[int, int]

    @classmethod
    def around(cls, points: ArrayLike, cell: float, margin: int = 6) -> Grid:
        flat = np.reshape(points, (-1, 2))
        rows, columns = np.ceil(np.ptp(flat, axis=0) / cell).astype(int) + 2 * margin + 1
        return cls(flat.min(axis=0) - margin * cell, cell, (int(rows), int(columns)))

    def cells(self, points: ArrayLike) -> Floats:
        return (np.asarray(points) - self.origin) / self.cell

    def points(self, cells: ArrayLike) -> Floats:
        return self.origin + np.asarray(cells) * self.cell

    def centres(self) -> Floats:
        return self.points(np.moveaxis(np.indices(self.shape), 0, -1))

    def draw(self, shape: shapely.Geometry) -> Mask:
        canvas = np.zeros(self.shape, np.uint8)
        rings = [self.cells(ring.coords)[:, ::-1] for ring in shapely.get_rings(shapely.get_parts(shape))]
        cv2.fillPoly(canvas, [np.round(ring * 2**_SUBPIXEL_BITS).astype(np.int32) for ring in rings], 1, shift=4)
        return canvas > 0

    def trace(self, mask: Mask) -> shapely.Geometry:
        """All parts of a raster, with their holes."""
        contours, tree = cv2.findContours(mask.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        parts = []
        for index, contour in enumerate(contours):
            if tree[0, index, 3] < 0 and len(contour) >= 3:
                least = max(_SMALLEST_HOLE * cv2.contourArea(contour), 4)
                inner = [contours[hole] for hole in np.flatnonzero(tree[0, :, 3] == index)]
                holes = [self.points(hole[:, 0, ::-1]) for hole in inner if cv2.contourArea(hole) > least]
                part = shapely.Polygon(self.points(contour[:, 0, ::-1]), holes)
                parts.append(part.simplify(0.6 * self.cell).buffer(0))
        return shapely.union_all(parts)


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    parts = [part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon)]
    return max(parts, key=lambda part: part.area, default=shapely.Polygon())


def filled(shape: shapely.Polygon) -> shapely.Polygon:
    return shapely.Polygon(shape.exterior)


def without_holes(mask: Mask) -> Mask:
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), contours, -1, 1, cv2.FILLED) > 0


def hull_of(mask: Mask) -> Mask:
    outline = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))
    return cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), outline, 1) > 0


def grown(mask: Mask, cells: int) -> Mask:
    """A mask dilated by some cells, or eroded if they are negative."""
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * abs(cells) + 1,) * 2)
    operation = cv2.dilate if cells > 0 else cv2.erode
    return operation(mask.astype(np.uint8), kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0) > 0


def inset(mask: Mask) -> Shades:
    """For each cell, how many cells it is from the mask's edge."""
    return cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]


def sampled(image: NDArray[np.generic], pixels: Floats) -> Shades:
    """An image at fractional pixels (rows, columns, 2), given as (u, v); 0 outside it."""
    return cv2.remap(image.astype(np.float32), pixels.astype(np.float32), None, cv2.INTER_LINEAR)


def centroid(shape: shapely.Geometry) -> Floats:
    return shapely.get_coordinates(shape.centroid)[0]


def box_fill(shape: shapely.Polygon) -> float:
    """The share of its tightest box that a shape fills. GEOS's own box can have no area, given corners in line."""
    scale = 1e3 / shape.length
    corners = (np.asarray(shape.exterior.coords) - centroid(shape)) * scale
    return shape.area * scale**2 / math.prod(cv2.minAreaRect(corners.astype(np.float32))[1])


def edge_points(shape: shapely.Polygon, count: int = 160) -> Floats:
    """Evenly spaced points of the outer edge, in order."""
    corners = np.asarray(shape.exterior.coords)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))])
    steps = np.arange(count) * along[-1] / count
    return np.stack([np.interp(steps, along, corners[:, axis]) for axis in (0, 1)], axis=-1)


def gyration(shape: shapely.Polygon) -> float:
    """The root mean square distance of the filled shape from its centre: a size that no turn changes."""
    scale = shape.length
    moments = cv2.moments(((np.asarray(shape.exterior.coords) - centroid(shape)) * 1e3 / scale).astype(np.float32))
    return math.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]) * scale / 1e3


def polar_points(shape: shapely.Polygon) -> Floats:
    """The points (rings, spokes, 2) of a shape's polar map, in which its size and place drop out."""
    return centroid(filled(shape)) + _POLAR * gyration(shape)


def polar_map(shape: shapely.Polygon) -> Shades:
    """How much of each polar cell is material. Turning the shape rolls the map along its spokes."""
    reach = _REACH * gyration(shape)
    grid = Grid(centroid(filled(shape)) - reach, 2 * reach / (_SIDE - 1), (_SIDE, _SIDE))
    fine = Grid(grid.origin - grid.cell / 4, grid.cell / 2, (2 * _SIDE, 2 * _SIDE)).draw(shape)
    soft = cv2.GaussianBlur(cv2.resize(fine.astype(np.float32), grid.shape, interpolation=cv2.INTER_AREA), (5, 5), 1)
    return sampled(soft, (_POLAR[..., ::-1] / _REACH + 1) * (_SIDE - 1) / 2)


def correlation(start: Shades, end: Shades) -> Floats:
    """The overlap of polar maps (..., rings, spokes) for each turn of `start`, a spoke at a time."""
    spectrum = (np.conj(np.fft.rfft(start)) * np.fft.rfft(end) * RING_AREAS).sum(axis=-2)
    return np.fft.irfft(spectrum, SPOKES)


def mismatch(start: Shades, end: Shades) -> Floats:
    """For each turn of `start`, from 0 where the shapes coincide to 1 where they do not meet."""
    return 1 - 2 * correlation(start, end) / (((start**2 + end**2) * RING_AREAS).sum() + 1e-9)


def aligned(shape: shapely.Polygon, edge: Floats) -> tuple[Floats, float, float]:
    """The small shift, and turn about its centre, that lay a shape's edge on some points, and the misfit left.

    A motion that the points leave open, such as a slide along the one side that shows, is not made.
    """
    centre, size = centroid(shape), gyration(shape)
    rings = [edge_points(shapely.Polygon(ring), 400) - centre for ring in shapely.get_rings(shape)]
    model = np.concatenate(rings)
    tangents = np.concatenate([np.roll(ring, -3, axis=0) - np.roll(ring, 3, axis=0) for ring in rings])
    normals = tangents[:, ::-1] * (1, -1) / (np.linalg.norm(tangents, axis=1, keepdims=True) + 1e-12)
    tree, shift, turn = KDTree(model), np.zeros(2), 0.0
    for _ in range(8):
        local = rotated(edge - centre - shift, -turn)
        gaps, nearest = tree.query(local)
        near = gaps <= np.percentile(gaps, 90)
        points, across = model[nearest[near]], normals[nearest[near]]
        levers = (points[:, 0] * across[:, 1] - points[:, 1] * across[:, 0]) / size
        errors = ((local[near] - points) * across).sum(axis=1)
        step = np.linalg.lstsq(np.column_stack([across, levers]), errors, rcond=0.2)[0]
        shift, turn = shift + rotated(step[:2], turn), turn + float(step[2]) / size
        if np.abs(step).max() < 1e-3 * size:
            break
    return shift, turn, float(np.percentile(gaps, 85))
