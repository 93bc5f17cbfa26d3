"""The ground that an object stands over, measured with depth.

A camera sees side walls, so a mask is larger than the footprint and off its centre. Dropping each
pixel from its own height puts the walls on the edge, where they belong.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.perception.geometry.completion import completed
from i2a_ros.perception.geometry.outlines import Grid, centroid, filled, grown, inset, sampled, without_holes
from i2a_ros.perception.geometry.regions import Region

LEVEL = 0.003  # metres: heights closer than this are one surface, given a depth camera's noise
_CUP_RADIUS = 0.012  # metres: more flat material than this around a grasp point adds nothing
_SHALLOWEST_HOLLOW = 0.005  # metres
_CLEAR_HOLLOW = 0.02  # metres
_STEEPEST_GRASP = 0.35  # the slope, about 20 degrees, past which a cup does not seal
_MOST_SAMPLES = 30_000  # per object: small masks are sampled finer than a pixel, up to this


@dataclass(frozen=True, eq=False)
class Footprint:
    material: shapely.Polygon  # its holes go right through
    top: float
    grasp: Vec3
    resolution: float  # the side of a pixel
    edge: Floats  # (n, 2) points of the outer edge that were really seen
    wall: float = 0.0  # the thickness of a container's wall; 0 for anything else
    floor: float = 0.0
    covered: float = 0.0  # the share of `material` that something higher hides
    flat: bool = True  # whether the top is one level face
    measured: bool = False  # whether depth gave the heights
    headroom: float = 0.0  # how much higher it may plausibly reach, where `top` is a guess


def measure(region: Region) -> Footprint:
    heights = _own_heights(region)
    top, flat = _top(heights[region.mask])
    resolution = region.pixel_size(top)
    with np.errstate(invalid="ignore"):
        higher = grown(grown(region.heights > top + LEVEL, -1), 1) & ~region.mask
    room = 1.0 if (higher & grown(region.mask, 2)).any() else 0.1  # in its own lengths, for what may be hidden
    grid, relief = _relief(region, *_surface(region, heights, top, flat), resolution, room)
    material = _tidied(relief > -np.inf, grid, resolution)
    hidden = seen_on(grid, region, grown(higher, 2), top) & ~material if higher.any() else np.zeros_like(material)
    wall, floor = _hollow(relief, material, hidden, top, grid.cell, resolution)
    visible = grid.trace(without_holes(material) if wall else material)
    if visible.area < 4 * resolution**2:  # only a side wall shows
        visible = shapely.multipoints(grid.points(np.argwhere(relief > -np.inf))).convex_hull.buffer(resolution)
    elif wall and 0.7 < visible.area / visible.convex_hull.area < 0.96 and not hidden.any():
        visible = visible.convex_hull  # a part of the rim returned no depth
    elif not flat and not wall and _oblique(region):
        parts = shapely.get_parts(visible)
        solid = parts[shapely.area(parts) > 0.15 * shapely.area(parts).max()]
        visible = shapely.union_all(solid).convex_hull  # the far side of a rounded thing is out of sight
    walls = _wall_points(region, heights, top) if hidden.any() and not wall else None
    shape, edge, covered = completed(visible, grid.trace(grown(hidden, 2)), resolution, walls)
    shape = filled(shape) if wall else shape
    level = np.abs(relief - top) < LEVEL if flat and not wall else _gentle(relief, grid.cell, resolution)
    row, column = grasp_cell(grid, material & level if (material & level).any() else relief > -np.inf, shape)
    x, y = grid.points((row, column)).tolist()
    z = top if flat and not wall else float(relief[row, column])
    return Footprint(shape, top, (x, y, z), resolution, edge, wall, floor, covered, flat, measured=True)


def seen_on(grid: Grid, region: Region, mask: Mask, z: float) -> Mask:
    """The cells of the level z that the camera sees through these pixels."""
    return sampled(mask, region.to_pixels(grid.centres(), z)) > 0.5


def grasp_cell(grid: Grid, usable: Mask, shape: shapely.Polygon) -> tuple[int, int]:
    """The cell nearest the centroid, among those with about the most room for a cup."""
    room = inset(usable) * grid.cell
    cells = np.argwhere(room >= min(0.85 * room.max(), max(_CUP_RADIUS, 4 * grid.cell)))
    row, column = cells[np.linalg.norm(grid.points(cells) - centroid(filled(shape)), axis=1).argmin()]
    return int(row), int(column)


def _wall_points(region: Region, heights: Floats, top: float) -> Floats:
    steep = cv2.morphologyEx(heights, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > LEVEL
    with np.errstate(invalid="ignore"):
        walls = grown(region.mask, -1) & steep & (region.heights < top - LEVEL) & (region.heights > LEVEL)
    points = region.to_table(np.argwhere(walls)[:, ::-1], region.heights[walls])
    return points[:: len(points) // 100 + 1]


def _oblique(region: Region) -> bool:
    return region.view.pose is not None and region.view.pose.rotation[2, 2] > -0.94  # tilted over 20 degrees


def _own_heights(region: Region) -> Floats:
    """Heights with less noise, where each gap and all around the mask take the nearest good value."""
    good = region.mask & np.isfinite(region.heights)
    nearest = ndimage.distance_transform_edt(~good, return_distances=False, return_indices=True)
    return cv2.medianBlur(region.heights[tuple(nearest)].astype(np.float32), 3).astype(float)


def _top(heights: Floats) -> tuple[float, bool]:
    """The highest level that is a face and not a fringe, and whether most of the object is that face."""
    ordered = np.sort(heights)
    beneath = np.arange(len(ordered)) - np.searchsorted(ordered, ordered - LEVEL)
    faces = ordered[(beneath > 0.1 * len(ordered)) & (ordered >= np.percentile(ordered, 85))]
    roughly = faces[-1] if len(faces) else np.percentile(ordered, 98)
    top = float(np.median(ordered[np.abs(ordered - roughly + LEVEL / 2) <= LEVEL / 2 + 1e-4].tolist() or roughly))
    return max(top, 0.001), bool((np.abs(heights - top) < LEVEL).mean() > 0.3)


def _surface(region: Region, heights: Floats, top: float, flat: bool) -> tuple[Mask, Floats]:
    """The pixels that surely show the object, and their heights. A mask's fringe shows what lies behind."""
    raw = np.where(np.isfinite(region.heights), region.heights, heights)
    inner = grown(region.mask, -1)
    on_top = region.mask & ((np.abs(raw - top) < LEVEL) | inner & (np.abs(heights - top) < LEVEL))
    lower = inner & (heights > LEVEL / 2)
    if not flat and _oblique(region):  # depth and colour are never quite aligned, and the table behind is far away
        lower &= grown(region.mask, -4) | (heights > 0.15 * top)
    if flat:  # the top face gives the edge more sharply than the walls do
        steps = cv2.morphologyEx(heights, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        lower &= grown(grown(inner & (steps < LEVEL), -1), 1) & (heights < top)
    sure = on_top | lower
    return sure if sure.sum() > 3 else region.mask, np.where(on_top, np.where(raw > top - LEVEL / 2, top, raw), heights)


def _relief(region: Region, pixels: Mask, heights: Floats, resolution: float, room: float) -> tuple[Grid, Floats]:
    """The height of the object over each cell of the table; minus infinity where there is none of it."""
    fine = int(np.clip(np.sqrt(_MOST_SAMPLES / pixels.sum()), 1, 4))
    heights = np.where(pixels, heights, cv2.dilate(np.where(pixels, heights, 0), np.ones((3, 3), np.uint8)))
    inside = cv2.resize(pixels.astype(np.float32), None, fx=fine, fy=fine, interpolation=cv2.INTER_LINEAR) >= 0.5
    rows, columns = np.nonzero(inside)
    z = heights[rows // fine, columns // fine]
    points = region.to_table((np.stack([columns, rows], axis=-1) + 0.5) / fine - 0.5, z)
    cell = max(1.1 * resolution / fine, float(np.ptp(points, axis=0).max()) / 300)
    grid = Grid.around(points, cell, margin=round(min(room * np.ptp(points, axis=0).max(), 0.05) / cell) + 4)
    relief = np.full(grid.shape, -np.inf)
    np.maximum.at(relief, tuple(np.round(grid.cells(points)).astype(int).T), z)
    return grid, np.where(relief > -np.inf, relief, ndimage.grey_closing(relief, size=3))


def _tidied(occupied: Mask, grid: Grid, resolution: float) -> Mask:
    """Without the stray pixels that a depth camera puts between an edge and what lies behind it."""
    reach = max(round(0.7 * resolution / grid.cell), 1)
    closed = grown(grown(occupied, reach), -reach)
    smooth = cv2.GaussianBlur(without_holes(closed).astype(np.float32), (0, 0), 0.8 * resolution / grid.cell) > 0.5
    return smooth & (closed | ~without_holes(closed))


def _hollow(
    relief: Floats, material: Mask, hidden: Mask, top: float, cell: float, resolution: float
) -> tuple[float, float]:
    """The wall's thickness and the floor's height, if a rim stands all around a lower inside."""
    whole = without_holes(material | hidden & grown(material, 3)) if hidden.any() else without_holes(material)
    depths = inset(whole) * cell
    inside = material & (relief > -np.inf) & (depths > 2 * resolution)
    low = inside & (relief < top - _SHALLOWEST_HOLLOW)
    if low.sum() < 0.2 * max(inside.sum(), 1) or not grown(low, -max(round(resolution / cell), 1)).any():
        return 0.0, 0.0
    floor = float(np.percentile(relief[low], 8))
    rim = np.argwhere(hidden & grown(whole, 3) | whole & (relief > (top + floor) / 2))
    offsets = rim - np.argwhere(whole).mean(axis=0)
    bearings = (np.histogram(np.arctan2(offsets[:, 1], offsets[:, 0]), 16, (-np.pi, np.pi))[0] > 0).sum()
    core = inside & (depths > 0.6 * depths.max())
    sunken = (core & (relief < (top + floor) / 2)).sum() / core.sum() if core.any() else 0.5
    # A depth camera often misses the thin near rim of a bowl, so a clear hollow needs less of one.
    if not (bearings >= 14 and sunken > 0.3) and not (bearings >= 10 and sunken > 0.9 and top - floor > _CLEAR_HOLLOW):
        return 0.0, 0.0
    lower = whole & (depths > resolution) & (relief > -np.inf) & (relief < top - LEVEL)
    return max(float(np.percentile(depths[lower], 2)), resolution), max(floor, 0.0)


def _gentle(relief: Floats, cell: float, resolution: float) -> Mask:
    """The cells that are level enough for a cup."""
    known = (relief > -np.inf).astype(np.float32)
    sigma = 1.5 * resolution / cell
    total = cv2.GaussianBlur(np.where(known > 0, relief, 0).astype(np.float32), (0, 0), sigma)
    smooth = total / np.maximum(cv2.GaussianBlur(known, (0, 0), sigma), 1e-3)
    return (known > 0) & (np.hypot(*np.gradient(smooth, cell)) < _STEEPEST_GRASP)
