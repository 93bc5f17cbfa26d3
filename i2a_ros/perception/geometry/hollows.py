"""Containers, and their pockets. A container is what would hold water: a rim of its own stands all round a basin."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, as_polygon, rotated
from i2a_ros.core.objects import Cavity
from i2a_ros.perception.geometry.bodies import hull_under
from i2a_ros.perception.geometry.outlines import Grid, box_fill, grown, hull_of, largest, sampled
from i2a_ros.perception.geometry.regions import LEVEL, Region

FLOOR = 0.004  # metres: the thickness of a floor that is out of sight
_SHALLOWEST = 0.005  # metres below the rim, of half of a basin: a depth camera's waves are less
_NARROWEST = 0.012  # metres across a pocket
_OPEN = 0.3  # of a container's footprint: less is a recess in something solid
_LID = 0.15  # of its height: a shallower basin is the lid of a can
_OWN_RIM = 0.45  # of what encloses a basin; the rest may return no depth, or be hidden by a load
_TRIED = (0.0, 0.12, 0.25, 0.4, 0.55)  # of the height, below the top: a rim may be uneven, or under a handle
_DIVIDER = 0.018  # metres: longer than a wall is thick


@dataclass(frozen=True, eq=False)
class Hollow:
    pixels: Mask  # of the window, through which the camera looks in
    rim: float
    floor: float
    basin: shapely.Polygon  # convex, at the height of the rim


def hollow_of(region: Region, top: float) -> Hollow | None:
    points = region.points
    if len(points) < 30 or top - (low := float(np.percentile(points[:, 2], 2))) < _SHALLOWEST:
        return None
    ground = hull_under(points)
    for share in _TRIED:
        rim = top - share * (top - low)
        basins = _basins(region, rim, ground)
        if not basins.any():
            continue
        basin = hull_under(region.to_table(_edge(grown(basins, 1)), rim))
        own = basins & region.sound
        inside = region.to_table(np.argwhere(own)[:, ::-1], region.heights[own])
        floor = float(np.percentile(region.heights[own], 8))
        deep = rim - np.median(region.heights[own]) > max(_SHALLOWEST + region.noise, _LID * (top - low))
        if basin.area > _OPEN * ground.area and deep:
            lowest = shapely.Point(np.median(inside[region.heights[own] <= floor + LEVEL / 2], axis=0))
            level = np.mean(np.abs(region.heights[own] - floor) < LEVEL) > 0.25
            # From the side only the far wall shows. The floor is where things stand, or in the middle.
            shows = level or basin.exterior.distance(lowest) > 0.25 * basin.area**0.5
            return Hollow(basins, rim, max(floor, 0.0) if shows else min(floor, FLOOR), basin)
    return None


def _basins(region: Region, rim: float, ground: shapely.Geometry) -> Mask:
    """The pixels under a level of water that would not run off."""
    heights, own = region.heights, region.mask
    with np.errstate(invalid="ignore"):
        # A thin rim often returns no depth, and has gaps where it does.
        dam = grown(heights > rim - LEVEL, 1) | np.isnan(heights) & grown(own, 2)
        table = ~own & (heights < LEVEL / 2 + region.noise)
    count, parts, stats, _ = cv2.connectedComponentsWithStats((~dam).astype(np.uint8), connectivity=4)
    drained = set(np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]]).tolist())
    shown = np.bincount(parts[region.sound], minlength=count)
    through = np.bincount(parts[table], minlength=count)
    basins = np.zeros_like(own)
    for number in np.flatnonzero((shown >= 6) & (shown > 3 * through)):
        if number and number not in drained:
            part = parts == number
            over = region.to_table(np.argwhere(part)[:: 1 + stats[number, cv2.CC_STAT_AREA] // 200, ::-1], rim)
            # A front wall between taller neighbours is enclosed too, but it is not under the object's top.
            if shapely.contains_xy(ground, *over.T).mean() > 0.8:
                basins |= part
    if not basins.any():
        return basins
    bank = grown(hull_of(basins), 2) & ~hull_of(basins)
    with np.errstate(invalid="ignore"):
        high = grown(own & (heights > rim - 2 * LEVEL), 2)
    return basins if high[bank].mean() > _OWN_RIM else np.zeros_like(own)


def opening_of(
    hollow: Hollow, material: shapely.Polygon, hidden: shapely.Geometry, resolution: float
) -> tuple[shapely.Polygon, float]:
    """The inner edge, also where a load hides it, and the thickness of the wall."""
    gaps = shapely.distance(material.exterior, shapely.points(hollow.basin.exterior.segmentize(resolution).coords))
    wall = max(float(np.percentile(gaps, 25)), resolution)
    inner = largest(material.buffer(-wall, join_style="mitre"))
    seen = shapely.union_all([hollow.basin.buffer(resolution / 2, join_style="mitre"), hidden & inner]).convex_hull
    return largest(material.buffer(-resolution, join_style="mitre") & seen), wall


def pockets_of(region: Region, hollow: Hollow, opening: shapely.Polygon, resolution: float) -> tuple[Cavity, ...]:
    """The parts into which its own dividers cut the opening. A divider goes straight on behind a load."""
    if opening.is_empty:
        return ()
    corners = np.asarray(opening.exterior.coords)
    yaw = float(np.radians(cv2.minAreaRect((corners * 1e3).astype(np.float32))[2]))
    grid = Grid.around(rotated(corners, -yaw), resolution / 2)
    within = grid.draw(shapely.Polygon(rotated(corners, -yaw)))
    for rim in (hollow.rim, (hollow.rim + hollow.floor) / 2 + LEVEL):  # dividers may be lower than the rim
        pixels = region.to_pixels(rotated(grid.centres(), yaw), rim)
        with np.errstate(invalid="ignore"):
            walls = sampled(region.mask & (region.heights > rim - LEVEL), pixels) > 0.5
        walls &= within
        if walls.sum() * grid.cell**2 < _DIVIDER * 2 * resolution:
            continue
        hidden = sampled(grown(~region.mask | np.isnan(region.heights), 1), pixels) > 0.5
        side = round(_DIVIDER / grid.cell) | 1
        walls |= _continued(walls, hidden, side) | _continued(walls.T, hidden.T, side).T
        walls |= sampled(hull_of(grown(hollow.pixels, 2)), pixels) < 0.5  # the outside of the near wall is low, too
        free = (
            grown(grown(within & ~walls, -(slim := max(round(_NARROWEST / 4 / grid.cell), 1))), slim + 1)
            & within
            & ~walls
        )
        parts = [part.convex_hull for part in shapely.get_parts(grid.trace(free)) if part.area > _NARROWEST**2]
        whole = sum(part.area for part in parts)
        # What lies in a bowl, and was not told from it, cuts it into no such neat parts.
        if (
            len(parts) > 1
            and 0.4 * opening.area < whole < 1.08 * free.sum() * grid.cell**2
            and all(box_fill(part) > 0.74 for part in parts)
        ):
            return tuple(
                _cavity(region, hollow, shapely.transform(part, lambda xy: rotated(xy, yaw)), resolution)
                for part in parts
            )
    return ()


def _continued(walls: Mask, hidden: Mask, side: int) -> Mask:
    """The hidden cells that are in one run with a wall that goes along the rows."""
    long = (
        cv2.morphologyEx(np.ascontiguousarray(walls).view(np.uint8), cv2.MORPH_OPEN, np.ones((1, side), np.uint8)) > 0
    )
    passable = np.pad(walls | hidden, ((0, 0), (1, 0)))
    runs = np.cumsum(~passable.ravel()).reshape(passable.shape)[:, 1:]
    return hidden & np.isin(runs, runs[long])


def _cavity(region: Region, hollow: Hollow, part: shapely.Polygon, resolution: float) -> Cavity:
    heights = region.points[shapely.contains_xy(part.buffer(-2 * resolution), *region.points[:, :2].T), 2]
    floor = float(np.percentile(heights, 25)) if len(heights) > 10 else hollow.floor
    edge = shapely.orient_polygons(part.simplify(0.5 * resolution)).exterior.coords[:-1]
    return Cavity(as_polygon(edge), floor if floor > hollow.floor + LEVEL else hollow.floor)


def _edge(mask: Mask) -> Floats:
    return cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))[:, 0].astype(float)
