"""The ground that an object stands over, measured with depth.

A camera sees side walls, so a mask is larger than the footprint and off its centre. Dropping each
pixel from its own height puts the walls on the edge, where they belong.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.core.objects import Cavity
from i2a_ros.perception.geometry.bodies import far_side, in_one_piece, surface_of
from i2a_ros.perception.geometry.completion import completed
from i2a_ros.perception.geometry.hollows import Hollow, hollow_of, opening_of, pockets_of
from i2a_ros.perception.geometry.outlines import (
    Grid,
    Shades,
    centroid,
    filled,
    grown,
    hull_of,
    inset,
    without_holes,
)
from i2a_ros.perception.geometry.painted_tops import WANDER, painted_top
from i2a_ros.perception.geometry.regions import LEVEL, Region

_CUP_RADIUS = 0.012  # metres: more flat material than this around a grasp point adds nothing
_STEEPEST_GRASP = 0.35  # the slope, about 20 degrees, past which a cup does not seal
_STRAY = 0.02  # of a prism's points may lie outside its faces
_SELF_HIDDEN = 0.012  # metres, half the widest gap that a slope or a step hides in a surface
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
    opening: shapely.Polygon | None = None  # a container's, as it was measured
    cavities: tuple[Cavity, ...] = ()


def measure(region: Region) -> Footprint:
    heights = _own_heights(region)
    top, flat = _top(heights[region.mask])
    resolution = region.pixel_size(top)
    hollow = hollow_of(region, top)
    if flat and not hollow:
        higher, room = _higher(region, top)
        level = region.mask & (np.abs(heights - top) < max(LEVEL, region.noise))
        painted = None if (higher & hull_of(region.mask)).any() else painted_top(region.rgb, region.mask, level)
        grid, relief = _relief(region, *_faces(region, heights, top, painted), resolution, room)
        material = _tidied(relief > -np.inf, grid, resolution)
        flat = _stands_within(region, grid, material, top, resolution * (1.2 if painted is None else WANDER))
    if not flat or hollow:
        top = max(top, _peak(region)) if not hollow or _peak(region) > top + 2 * LEVEL else top
        higher, room = _higher(region, top)
        grid, relief = _relief(region, *surface_of(region), resolution, max(room, 0.3), sloping=True)
        material = _body(region, grid, relief, hollow, resolution)
    hidden = seen_on(grid, region, grown(higher, 2), top) & ~material if higher.any() else np.zeros_like(material)
    visible, unseen = grid.trace(material), grid.trace(grown(hidden, 2))
    if visible.area < 4 * resolution**2:  # only a side wall shows
        visible = shapely.multipoints(grid.points(np.argwhere(relief > -np.inf))).convex_hull.buffer(resolution)
    elif not hidden.any():
        visible = in_one_piece(visible, resolution)
    walls = _wall_points(region, heights, top) if hidden.any() and not hollow else None
    shape, edge, covered = completed(visible, unseen, resolution, walls)
    level = np.abs(relief - top) < LEVEL if flat and not hollow else _gentle(relief, grid.cell, resolution)
    row, column = grasp_cell(grid, material & level if (material & level).any() else relief > -np.inf, shape)
    x, y = grid.points((row, column)).tolist()
    z = top if flat and not hollow else float(relief[row, column])
    found = Footprint(shape, top, (x, y, z), resolution, edge, covered=covered, flat=flat, measured=True)
    if not hollow:
        return found
    load = grid.trace(seen_on(grid, region, ~region.mask, hollow.rim) & grid.draw(filled(shape)))
    opening, wall = opening_of(hollow, filled(shape), load, resolution)
    cavities = pockets_of(region, hollow, opening, resolution)
    return replace(found, material=filled(shape), wall=wall, floor=hollow.floor, opening=opening, cavities=cavities)


def _higher(region: Region, top: float) -> tuple[Mask, float]:
    """The pixels of what may hide a part of it, and how much room that part needs, in the object's own lengths."""
    with np.errstate(invalid="ignore"):
        higher = grown(grown(region.heights > top + LEVEL, -1), 1) & ~region.mask
    return higher, 1.0 if (higher & grown(region.mask, 2)).any() else 0.1


def _stands_within(region: Region, grid: Grid, faces: Mask, top: float, error: float) -> bool:
    """Whether it is a prism, with all of its points under its level faces. A ball has a level top, too."""
    cells = np.clip(np.round(grid.cells(region.points[:, :2])).astype(int), 0, np.subtract(grid.shape, 1))
    slack = round((error + region.noise / 2) / grid.cell)
    outside = ~grown(without_holes(faces), slack)[tuple(cells.T)] | (region.points[:, 2] > top + 2 * LEVEL)
    return bool(outside.sum() <= _STRAY * len(cells))


def _peak(region: Region) -> float:
    highest = np.sort(region.points[:, 2])[-max(len(region.points) // 300, 5) :]
    return float(np.median(highest)) if len(highest) else 0.0


def _body(region: Region, grid: Grid, relief: Floats, hollow: Hollow | None, resolution: float) -> Mask:
    """The cells under the seen surface, and those between and behind that the thing hides itself."""
    seen = relief > -np.inf
    if hollow:
        inside = seen_on(grid, region, without_holes(region.mask | hollow.pixels), hollow.rim)
        return without_holes(_tidied(seen | hull_of(seen) & inside, grid, resolution))
    reach = round(_SELF_HIDDEN / grid.cell)
    closed = without_holes(_distances(_distances(~seen) <= reach) > reach) & hull_of(seen)
    material = _tidied(seen | closed & seen_on(grid, region, region.mask, relief.max() / 2), grid, resolution)
    if not material.any() or not (behind := far_side(region, grid, relief, material, resolution)).any():
        return material
    return material | _tidied(material | behind, grid, 2 * resolution)


def _distances(mask: Mask) -> Shades:
    """To the nearest cell that is not in the mask. The grid's edge is none."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def seen_on(grid: Grid, region: Region, mask: Mask, z: float) -> Mask:
    """The cells of the level z that the camera sees through these pixels."""
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * grid.shape
    pixels = region.to_pixels(grid.points(corners), z)
    warp = cv2.getPerspectiveTransform(corners[:, ::-1].astype(np.float32), pixels.astype(np.float32))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(mask.astype(np.float32), warp, grid.shape[::-1], flags=flags) > 0.5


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


def _faces(region: Region, heights: Floats, top: float, painted: Mask | None) -> tuple[Mask, Floats]:
    """The pixels of its level faces, and their heights. They give a prism's edge more sharply than its walls do."""
    raw = np.where(np.isfinite(region.heights), region.heights, heights)
    inner, level = grown(region.mask, -1), max(LEVEL, 1.5 * region.noise)
    on_top = region.mask & ((np.abs(raw - top) < level) | inner & (np.abs(heights - top) < level))
    steps = cv2.morphologyEx(heights, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    lower = inner & (heights > LEVEL / 2) & (heights < top) & grown(grown(inner & (steps < level), -1), 1)
    if painted is not None:
        return painted | lower & ~grown(on_top, 1), np.where(painted, top, heights)
    sure = on_top | lower
    return sure if sure.sum() > 3 else region.mask, np.where(on_top, np.where(raw > top - LEVEL / 2, top, raw), heights)


def _relief(
    region: Region, pixels: Mask, heights: Floats, resolution: float, room: float, sloping: bool = False
) -> tuple[Grid, Floats]:
    """The height of the object over each cell of the table; minus infinity where there is none of it."""
    fine = int(np.clip(np.sqrt(_MOST_SAMPLES / pixels.sum()), 1, 2 if sloping else 4))
    heights = np.where(pixels, heights, cv2.dilate(np.where(pixels, heights, 0), np.ones((3, 3), np.uint8)))
    inside = cv2.resize(pixels.astype(np.float32), None, fx=fine, fy=fine, interpolation=cv2.INTER_LINEAR) >= 0.5
    rows, columns = np.nonzero(inside)
    z = heights[rows // fine, columns // fine]
    if sloping:  # but not across a step
        between = cv2.resize(heights, None, fx=fine, fy=fine, interpolation=cv2.INTER_LINEAR)[rows, columns]
        z = np.where(np.abs(between - z) < resolution, between, z)
    points = region.to_table((np.stack([columns, rows], axis=-1) + 0.5) / fine - 0.5, z)
    bounds = np.array([(axis.min(), axis.max()) for axis in points.T]).T
    span = float(np.ptp(bounds, axis=0).max())
    cell = max(1.1 * resolution / fine, span / 300)
    grid = Grid.around(bounds, cell, margin=round(min(room * span, 0.05) / cell) + 4)
    relief = np.full(grid.shape, -np.inf)
    np.maximum.at(relief, tuple(np.round(grid.cells(points)).astype(int).T), z)
    return grid, np.where(relief > -np.inf, relief, ndimage.grey_closing(relief, size=3))


def _tidied(occupied: Mask, grid: Grid, resolution: float) -> Mask:
    """Without the stray pixels that a depth camera puts between an edge and what lies behind it."""
    reach = max(round(0.7 * resolution / grid.cell), 1)
    closed = grown(grown(occupied, reach), -reach)
    smooth = cv2.GaussianBlur(without_holes(closed).astype(np.float32), (0, 0), 0.8 * resolution / grid.cell) > 0.5
    return smooth & (closed | ~without_holes(closed))


def _gentle(relief: Floats, cell: float, resolution: float) -> Mask:
    """The cells that are level enough for a cup."""
    known = (relief > -np.inf).astype(np.float32)
    sigma = 1.5 * resolution / cell
    total = cv2.GaussianBlur(np.where(known > 0, relief, 0).astype(np.float32), (0, 0), sigma)
    smooth = total / np.maximum(cv2.GaussianBlur(known, (0, 0), sigma), 1e-3)
    return (known > 0) & (np.hypot(*np.gradient(smooth, cell)) < _STEEPEST_GRASP)
