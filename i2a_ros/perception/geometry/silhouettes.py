"""Footprints without depth.

The mask of an upright object is its top face, swept along the side walls that the camera sees. The
top face is what is left when the mask is slid back along that sweep and cut with itself. How far
to slide follows from a known height, else from the crease where the shading changes, else from a
guess by width.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Mask
from i2a_ros.core.geometry import Floats, as_polygon, rotated
from i2a_ros.core.objects import Cavity
from i2a_ros.perception.geometry.completion import completed
from i2a_ros.perception.geometry.dividers import dividers_in, is_boxy
from i2a_ros.perception.geometry.footprints import Footprint, grasp_cell, seen_on
from i2a_ros.perception.geometry.hollows import FLOOR
from i2a_ros.perception.geometry.outlines import Grid, Shades, grown, hull_of, inset, largest, sampled, without_holes
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.recognition.colors import paint_of, tints

TALLEST = 0.45  # metres: a lamp or a vase. What has no known height is taken to be no taller
SLENDER = 4.0  # widths: the most that a thing is tall, if it stands without being fixed
_LEANING = 1.5  # widths: a mask that is longer, and points away from the camera, may be of a wall
_ROUND = 1.1  # widths: a rounded mask that is longer in that direction is no bowl
_DEEPEST = 0.12  # metres, of a container
_NARROWEST_CONTAINER = 0.075  # metres
_NARROWEST_POCKET = 0.02  # metres; a narrower strip is the top of a wall, or its lit side
_USUAL_HEIGHT = 0.5  # of the width, for a part of which nothing else is known
_TALLEST_GUESS = 0.04  # metres
_LARGEST_CUBE = 0.06  # metres: a smaller square is taken for a cube
_WALL = 0.04  # of a container's width
_CREASE = 0.07  # the least step in log brightness between a top face and a wall
_SHORTEST_SWEEP = 2.0  # pixels of wall that show a crease
_BLURRED = 0.6  # pixels of a wall that blend with its top and with the table
_UNSWEPT = 0.015  # of the mask: how much of it a sweep may leave unexplained
_HOLLOW_SHADING = 0.035  # the least step in log brightness from a floor to the wall around it
_EVEN = 0.15  # in tint: a floor may lie half in shadow, but has no pattern
_SEARCH_SIDE = 64  # pixels: masks are shrunk to this for the search, and the result is scaled back


@dataclass(frozen=True)
class Build:
    """What is known of an object's third dimension from elsewhere."""

    bottom: float = 0.0
    height: float | None = None
    hollow: bool | None = None
    floor: float = FLOOR  # above the underside
    skirt: float = 0.0  # how far its mask reaches below it: a stack of one colour is one mask
    headroom: float = 0.0  # how much more than `height` is plausible


def with_hidden(mask: Mask, hidden: Mask) -> Mask:
    return mask | hidden & without_holes(mask | hidden) & hull_of(mask)


def may_hold(region: Region, whole: Mask, level: float) -> bool:
    """Whether it is wide and convex enough for a container."""
    narrow = region.view.calibrated and _width(whole) * region.pixel_size(level) < _NARROWEST_CONTAINER
    return not narrow and bool(whole.sum() >= 0.93 * hull_of(whole).sum())


def estimate(region: Region, hidden: Mask, build: Build) -> Footprint:
    """`hidden` marks the pixels of the window that show something lying on or in the object."""
    whole = with_hidden(region.mask, hidden)
    width = _width(whole) * region.pixel_size(build.bottom)
    hollow = (
        may_hold(region, whole, build.bottom) and _looks_hollow(region, whole) if build.hollow is None else build.hollow
    )
    round_ = _roundness(whole) > 0.9
    top, headroom, sweep = 0.0, build.headroom, np.zeros(2)
    if region.view.calibrated:
        guess = min((0.2 if hollow and not round_ else _USUAL_HEIGHT) * width, _TALLEST_GUESS)
        if not hollow and width < _LARGEST_CUBE and _is_square(whole):
            guess = width  # a tool that stops too high tries again; one that goes too low rams the thing
        if not (height := build.height):
            height, most = (
                (guess, min(_USUAL_HEIGHT * width, _DEEPEST))
                if hollow
                else _height(region, whole, build.bottom, guess, width)
            )
            headroom = most - height
        top = build.bottom + height
    elif not hollow:
        sweep = _free_sweep(region, whole)

    resolution = region.pixel_size(top)
    corners = region.to_table(np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * region.mask.shape[::-1], top)
    grid = Grid.around(corners, max(resolution / 3, float(np.ptp(corners, axis=0).max()) / 220), margin=2)
    above = region.to_pixels(grid.centres(), top)
    # A bowl narrows downwards, so its mask is its rim and has no wall to take off.
    below = above if hollow and round_ else region.to_pixels(grid.centres(), build.bottom - build.skirt) + sweep
    soft = cv2.GaussianBlur(whole.astype(np.float32), (3, 3), 0.6)
    material = np.logical_and.reduce([sampled(soft, above + (below - above) * part) > 0.5 for part in (0, 0.5, 1)])
    notched = not hollow and material.any() and material.sum() < 0.93 * hull_of(material).sum()
    if notched and paint_of(region.rgb, region.mask, region.mask).pattern in ("plain", ""):
        material &= ~_walls_in_notches(region, material, above, sampled(soft, above) > 0.5)
    if grid.trace(material).area < resolution**2:
        material = sampled(whole, above) > 0.25
        material |= not material.any()  # it shows above the horizon, and so stands over no one spot of the table
    covering = seen_on(grid, region, hidden, top)
    visible = grid.trace(material & ~covering)
    if visible.is_empty:
        visible = grid.trace(grown(material, 2))
    shape, edge, covered = completed(visible, grid.trace(grown(covering, 3)), resolution)
    free = material & ~covering
    x, y = grid.points(grasp_cell(grid, free if free.any() else material, shape)).tolist()
    if not hollow:
        return Footprint(shape, top, (x, y, top), resolution, edge, covered=covered, headroom=headroom)
    floor = build.bottom + build.floor if region.view.calibrated else 0.0
    solid = largest(type(shape)(shape.exterior))
    wall = _WALL * width
    found = Footprint(solid, top, (x, y, floor), resolution, edge, wall, floor, covered, flat=False, headroom=headroom)
    return found if round_ or not region.view.calibrated else replace(found, cavities=_pockets(region, grid, found))


def _pockets(region: Region, grid: Grid, tray: Footprint) -> tuple[Cavity, ...]:
    level, room = (tray.top + tray.floor) / 2, grid.draw(tray.material.buffer(-tray.wall, join_style="mitre"))
    shown = room & seen_on(grid, region, grown(region.mask, -1), level)
    if not shown.any() or paint_of(region.rgb, region.mask, region.mask).pattern != "plain":
        return ()  # stripes are no dividers
    light = sampled(region.rgb.sum(axis=-1), region.to_pixels(grid.centres(), level))
    free = grid.trace(room & ~grown(dividers_in(light, shown, grid.cell), 1))
    parts = [part.convex_hull for part in shapely.get_parts(free) if not part.buffer(-_NARROWEST_POCKET / 2).is_empty]
    edges = (shapely.orient_polygons(part.simplify(tray.resolution)).exterior.coords[:-1] for part in parts)
    return tuple(Cavity(as_polygon(edge), tray.floor) for edge in edges) if len(parts) > 1 else ()


def _walls_in_notches(region: Region, face: Mask, pixels: Floats, silhouette: Mask) -> Mask:
    """A wall can fill a notch from side to side, and only its shade then tells it from a plain top."""
    brightness, walls = sampled(_brightness(region), pixels), grown(silhouette & ~face, -1) & grown(silhouette, -3)
    if walls.sum() < 0.03 * face.sum() or not (core := grown(face, -3)).any():
        return np.zeros_like(face)
    lit, shaded = np.percentile(brightness[core], 60), np.median(brightness[walls])
    alike = np.abs(brightness - lit) < _CREASE / 2
    if lit - shaded < 2 * _CREASE or alike[core].mean() < 0.6 or (brightness[core] > lit + _CREASE).mean() > 0.03:
        return np.zeros_like(face)
    parts = cv2.connectedComponents((silhouette & (brightness < (lit + shaded) / 2)).astype(np.uint8))[1]
    return (parts > 0) & np.isin(parts, np.unique(parts[walls]))


def _width(mask: Mask) -> float:
    return min(cv2.minAreaRect(cv2.findNonZero(mask.astype(np.uint8)))[1]) + 1


def _is_square(mask: Mask) -> bool:
    short, long = sorted(side + 1 for side in cv2.minAreaRect(cv2.findNonZero(mask.astype(np.uint8)))[1])
    return long < 1.2 * short and bool(mask.sum() > 0.88 * short * long)


def _roundness(mask: Mask) -> float:
    """The share of its own best ellipse that coincides with the mask's hull."""
    outline = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))
    if len(outline) < 8:
        return 0.0
    ellipse, hull = (
        cv2.ellipse(np.zeros(mask.shape, np.uint8), cv2.fitEllipse(outline), 1, cv2.FILLED) > 0,
        hull_of(mask),
    )
    return float((ellipse & hull).sum() / (ellipse | hull).sum())


def _brightness(region: Region) -> Shades:
    return np.log(region.rgb.max(axis=-1).astype(np.float32) + 10)


def _looks_hollow(region: Region, whole: Mask) -> bool:
    """Whether a wide, convex thing is shaded like a floor with a wall around it."""
    box = np.prod(cv2.minAreaRect(cv2.findNonZero(whole.astype(np.uint8)))[1])
    if whole.sum() < 0.85 * box and _roundness(whole) < 0.92:
        return False
    if region.view.calibrated and not is_boxy(whole) and np.divide(*_spans(region, whole)) > _ROUND:
        return False  # a can or a column, whose shaded side reaches towards the camera
    depths = inset(whole)
    own = grown(region.mask, -max(2 if region.view.calibrated else 3, round(0.05 * depths.max())))
    # JPEG and YUV cameras blur colour across an edge, which would look like a shaded wall. They keep luma sharp.
    luma = cv2.cvtColor(region.rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    brightness = cv2.GaussianBlur(np.log(luma + 10), (3, 3), 0.7)
    core = own & (depths > 0.5 * depths.max())
    if whole.sum() > 1.05 * region.mask.sum() and region.view.calibrated:
        return True  # wide, with something in it
    if not core.any() or depths.max() < 12:
        return False
    band = np.argwhere(own & (depths <= 0.5 * depths.max()))
    offsets = band - np.argwhere(whole).mean(axis=0)
    sectors = ((np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau + 0.5) * 12).astype(int) % 12
    if not len(band):
        return False
    steps = np.abs(brightness[tuple(band.T)] - np.median(brightness[core]))
    shaded = sum(np.percentile(steps[sectors == sector], 96) > _HOLLOW_SHADING for sector in np.unique(sectors))
    shades = tints(region.rgb[core])
    even = np.percentile(np.linalg.norm(shades - np.median(shades, axis=0), axis=1), 88) < _EVEN
    # A solid shows walls on about half of its edge at most.
    if not even or (shaded < (5 if region.view.calibrated else 10) and not _has_groove(brightness, own, depths.max())):
        return False
    return paint_of(region.rgb, region.mask, region.mask).pattern in ("plain", "")


def _has_groove(brightness: Shades, own: Mask, radius: float) -> bool:
    """Whether a long dark line has light on both sides: an inner wall, between the rim and the floor."""
    side = 2 * round(0.08 * radius) + 3
    within = np.where(own, brightness, 0).astype(np.float32)
    dips = cv2.morphologyEx(within, cv2.MORPH_BLACKHAT, np.ones((side, side), np.uint8))
    lines = cv2.connectedComponentsWithStats((own & (dips > _CREASE)).astype(np.uint8))[2][1:]
    return bool((lines[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]] > radius).any())


def _height(region: Region, whole: Mask, bottom: float, guess: float, width: float) -> tuple[float, float]:
    """The likeliest height, and the greatest that is plausible."""
    middle = np.argwhere(whole).mean(axis=0)[::-1]
    step = (middle - region.to_pixels(region.to_table(middle, bottom), bottom + guess)) / guess  # pixels a metre
    speed = max(float(np.linalg.norm(step)), 1e-6)
    lengths = np.arange(1.0, min(3 * width * speed, 0.8 * max(whole.shape)), max(0.5, width * speed / 20))
    search = _Search(whole, _brightness(region))
    creases = []
    for length in lengths:
        if (crease := search.crease(step / speed * length)) is None:
            break
        creases.append(crease)
    if creased := max(creases, default=0.0) > _CREASE:
        length = float(lengths[np.argmax(creases)])
        # The shortest sweeps stand for all shorter ones too, and so are long enough.
        height = (length + _BLURRED * (length > _SHORTEST_SWEEP + 1)) / speed
        most = min(height + 2 / speed, max(height, SLENDER * width))  # a crease is placed to two pixels
    else:
        most = min(SLENDER * width, float(lengths[len(creases)] / speed) if len(creases) < len(lengths) else math.inf)
        height = min(guess, most)
    along, across = _spans(region, whole)
    if along > (SLENDER if creased else _LEANING) * across:  # what stands looks like what lies
        most = max(most, float(along / speed))
    return height, max(height, min(most, TALLEST))


def _spans(region: Region, whole: Mask) -> Floats:
    """Its pixels along the way in which what stands there leans in the picture, and across that."""
    pixels = np.argwhere(whole)[:, ::-1]
    middle = pixels.mean(axis=0)
    du, dv = region.to_pixels(region.to_table(middle, 0.0), _TALLEST_GUESS) - middle
    return np.ptp(rotated(pixels, -math.atan2(dv, du)), axis=0) + 1


def _free_sweep(region: Region, whole: Mask) -> Floats:
    """From top face to underside in pixels, in a picture whose camera is unknown."""
    scale = min(_SEARCH_SIDE / max(whole.shape), 1.0)
    small, brightness = (
        cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for image in (whole.astype(np.float32), _brightness(region))
    )
    search, best, sweep = _Search(small > 0.5, brightness), _CREASE, np.zeros(2)
    for angle in np.arange(24) * math.tau / 24:
        for length in np.arange(2.0, 0.45 * max(small.shape)):
            trial = length * np.array([math.cos(angle), math.sin(angle)])
            if (crease := search.crease(trial)) is None:
                break
            if crease > best and search.is_shaded(trial):
                best, sweep = crease, trial
    return sweep / scale


class _Search:
    """Tries sweeps on one mask."""

    def __init__(self, mask: Mask, brightness: Shades) -> None:
        self._mask, self._soft, self._brightness = mask, mask.astype(np.float32), brightness
        self._inner = grown(mask, -1)

    def crease(self, sweep: Floats) -> float | None:
        """How much darker the walls are than the top face, just across their border; None if they cannot be."""
        face = self._mask & (self._slid(self._soft, sweep) > 0.5)
        soft, length = face.astype(np.float32), float(np.linalg.norm(sweep))
        swept = face.copy()
        for part in np.linspace(0, 1, 2 + int(length / 4))[1:]:
            swept |= self._slid(soft, -sweep * part) > 0.1
        if face.sum() < 0.25 * self._mask.sum() or (self._inner & ~swept).sum() > _UNSWEPT * self._mask.sum():
            return None
        ahead = sweep / length
        border = face & self._inner & (self._slid(soft, ahead) < 0.5)
        if length < _SHORTEST_SWEEP or border.sum() < 6:
            return 0.0
        steps = (self._slid(self._brightness, -0.5 * ahead) - self._slid(self._brightness, 1.3 * ahead))[border]
        # The mean peaks sharply at the right sweep; the quartile keeps a pattern's edges from passing for a crease.
        # Of two creases, the one that runs round more of the top is the likelier.
        reach = math.sqrt(border.sum() / math.sqrt(face.sum()))
        return float(np.clip(steps, -0.5, 0.5).mean()) * reach if np.percentile(steps, 25) > _CREASE / 3 else 0.0

    def is_shaded(self, sweep: Floats) -> bool:
        """Whether the walls are darker than the top in all of its colours, as they are not beyond a stripe's edge."""
        face = self._slid(self._soft, sweep) > 0.5
        if not (self._inner & face).any() or not (self._inner & ~face).any():
            return False
        top, walls = (np.percentile(self._brightness[self._inner & part], (15, 70)) for part in (face, ~face))
        return bool((top - walls).min() > _CREASE / 3)

    @staticmethod
    def _slid(image: Shades, by: Floats) -> Shades:
        """Each pixel takes the value that lies `by` (u, v) further on."""
        return cv2.warpAffine(image, np.array([[1, 0, -by[0]], [0, 1, -by[1]]]), image.shape[::-1])
