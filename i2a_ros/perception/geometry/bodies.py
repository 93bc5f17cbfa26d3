"""The ground under a thing that is no prism: all that shows of it, and the side that it turns from the camera."""

from __future__ import annotations

import math

import cv2
import numpy as np
import shapely
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, rotated
from i2a_ros.perception.geometry.outlines import Grid, largest
from i2a_ros.perception.geometry.regions import LEVEL, Region

_FRINGE = 4  # pixels by which a mask may reach past the depth of its object
_LOW = 0.01  # metres: beside something lower, a pixel at the table's height may be its thin edge
_CREST = 0.04  # of the height: so far below the highest point of a profile, it is still its crest
_SPUR = 0.2  # of the breadth: a narrower addition comes of a ripple in the depth
_SCRAP = 0.02  # of the area: a smaller island is a stray pixel


def surface_of(region: Region) -> tuple[Mask, Floats]:
    """The pixels that show the object, and their heights, also where the depth is missing or is not to be trusted."""
    assert region.view.pose is not None
    good = region.sound if region.sound.any() else region.mask & np.isfinite(region.heights)
    gaps, nearest = ndimage.distance_transform_edt(~good, return_indices=True)
    level, depth = region.heights[tuple(nearest)], region.depth[tuple(nearest)]
    # A gap may be in a level face or in a wall. The wrong guess would put it in the air before the object.
    upright = region.view.to_points(region.pixels() + region.corner, depth)[..., 2]
    heights = np.where(good, region.heights, np.maximum(np.minimum(level, upright), 0))
    # A wall that is seen at a grazing angle passes for flying pixels. But its own depth puts it under the edge.
    doubted = region.mask & ~good & np.isfinite(region.heights)
    top, pixels = hull_under(region.points), np.argwhere(doubted)[:, ::-1]
    guessed, own = heights[doubted], region.heights[doubted]
    strays = [shapely.distance(top, shapely.points(region.to_table(pixels, z))) for z in (guessed, own)]
    heights[doubted] = np.where(strays[1] < strays[0], own, guessed)
    with np.errstate(invalid="ignore"):
        table = ~good & (region.heights < LEVEL + region.noise)
    return region.mask & ~(table & (gaps <= _FRINGE) & (level > _LOW)), np.where(table, 0.0, heights)


def hull_under(points: Floats) -> shapely.Polygon:
    """The convex hull of points (n, 2 or 3), from above."""
    if len(points) < 3:
        return shapely.Polygon()
    corners = cv2.convexHull((points[:, :2] * 1e3).astype(np.float32), returnPoints=False)[:, 0]
    return largest(shapely.multipoints(points[corners, :2]).convex_hull)


def far_side(region: Region, grid: Grid, relief: Floats, material: Mask, resolution: float) -> Mask:
    """The cells that a rounded thing hides of itself.

    Along each line away from the camera, it is taken to fall from its crest as it rose to it. A level top has its
    crest in the middle, and so gains nothing.
    """
    assert region.view.pose is not None
    ground = grid.points(np.argwhere(material))
    away = ground.mean(axis=0) - region.view.pose.translation[:2]
    yaw, slant = math.atan2(away[1], away[0]), math.atan2(np.linalg.norm(away), region.view.pose.translation[2])
    if relief.max() / 2 * (1 - math.cos(slant)) < resolution / 3:  # what a ball hides of itself
        return np.zeros_like(material)
    lines = Grid.around(rotated(ground, -yaw), resolution, margin=round(relief.max() / 2 / resolution) + 2)
    cells = grid.cells(rotated(lines.centres(), yaw))[..., ::-1].astype(np.float32)
    known = relief > -np.inf
    filled = relief[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]
    profile = cv2.remap(np.where(material, filled + 1, 0).astype(np.float32), cells, None, cv2.INTER_NEAREST) - 1
    runs, count = ndimage.label(profile > -1, [[0, 1, 0]] * 3)
    if not count:
        return np.zeros_like(material)
    rows, columns = np.nonzero(runs)
    run, z = runs[rows, columns] - 1, profile[rows, columns]

    def ends(values: Floats, where: Mask | slice = slice(None)) -> tuple[Floats, Floats]:
        low, high = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(low, run[where], values[where])
        np.maximum.at(high, run[where], values[where])
        return low, high

    along = rows.astype(float)
    (front, back), peak = ends(along), ends(z.astype(float))[1]
    rise, fall = ends(along, z > (peak - np.maximum(_CREST * peak, LEVEL / 2))[run])
    more = np.clip((rise - front) - (back - fall), 0, peak / 2 * math.sin(slant) / resolution)
    column = ends(columns.astype(float))[0].astype(int)
    steps = np.arange(lines.shape[0])[:, None]
    halves = np.zeros(lines.shape, np.float32)  # half the height of what may stand on each cell
    np.maximum.at(halves.T, column, (((steps >= front) & (steps <= back + more)) * peak / 2).T.astype(np.float32))
    broad = np.ones((1, round(_SPUR * np.ptp(columns)) | 1), np.uint8)
    halves = cv2.morphologyEx(halves, cv2.MORPH_OPEN, broad)
    back_cells = lines.cells(rotated(grid.centres(), -yaw))[..., ::-1].astype(np.float32)
    added = cv2.remap(halves, back_cells, None, cv2.INTER_NEAREST)
    candidates = (added > 0) & ~material
    points = np.column_stack([grid.points(np.argwhere(candidates)), added[candidates]])
    u, v = (
        np.clip((region.view.to_pixels(points) - region.corner).round(), 0, np.subtract(region.mask.shape[::-1], 1))
        .astype(int)
        .T
    )
    candidates[candidates] = region.mask[v, u]  # where the camera sees past it, there is none of it
    return candidates


def in_one_piece(shape: shapely.Geometry, resolution: float) -> shapely.Polygon:
    """The parts joined by the shortest ways: a fork's neck is thinner than what depth resolves."""
    whole = largest(shape)
    for part in sorted(shapely.get_parts(shape), key=whole.distance)[1:]:
        if part.area > _SCRAP * shape.area:
            whole = largest(shapely.union_all([whole, part, shapely.shortest_line(whole, part).buffer(resolution)]))
    return whole
