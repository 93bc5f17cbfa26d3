"""Things that lie on something of their own colour, where there is no depth.

Such a thing shows only by its shadow and its sides: dark marks on an even floor. A shadow runs round
about half of what casts it, so the rest of the outline is a guess, by symmetry. SAM seldom finds
it, because there is no edge to see.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask
from i2a_ros.perception.geometry.dividers import dividers_in, is_boxy, lines_across
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import Palette
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import count, grown, shrunk

_WALL = 0.009  # metres from the outline within which marks are a container's own wall
_NARROWEST_HOST = 0.026  # metres, half a width
_CONTAINER = 0.04  # metres, half the width of the smallest
_SMALLEST = 0.016  # metres, the side of a square
_FAINTEST = 0.045  # the share of the light that a mark takes away, at least
_DEVIATIONS = 4.0  # of the floor's own noise, likewise
_EVEN = 0.45  # the least share of a floor that has no mark
_SIDES = 0.3  # of its outline
_ROUND = 0.045  # of the radius: how far an arc's pixels stray from its circle


def uncovered(masks: list[Mask], blob: Blob, colors: Palette, discs_only: bool = False) -> list[Mask]:
    """The masks, with such things cut out of them and added. A disc is the one outline that an arc settles."""
    if blob.surface is not None or colors.busy:
        return masks
    found: list[Mask] = []
    for mask in masks:
        things = _things_on(mask, blob, colors, discs_only)
        found += [mask & ~np.any(things, axis=0), *things] if things else [mask]
    return found


def is_divided(part: Mask, blob: Blob, colors: Palette) -> bool:
    """Whether it is a tray with dividers. SAM would take the floor of each pocket for a thing."""
    floor = part & (regions.thickness(regions.hull(part)) * blob.pixel > _CONTAINER / 2)
    if colors.busy or count(floor) * blob.pixel**2 < _CONTAINER**2:
        return False
    return is_boxy(part) and bool(dividers_in(blob.rgb.sum(axis=-1, dtype=np.float32), floor, blob.pixel).any())


def _things_on(host: Mask, blob: Blob, colors: Palette, discs_only: bool) -> list[Mask]:
    least, inset = (_SMALLEST / blob.pixel) ** 2, regions.thickness(regions.hull(host))
    floor = shrunk(host, 2) & (inset * blob.pixel > _WALL)
    if (
        inset.max() * blob.pixel < _NARROWEST_HOST
        or not floor.any()
        or np.bincount(colors.colors[floor]).max() < 0.9 * count(floor)
    ):
        return []
    light = cv2.GaussianBlur(blob.rgb.sum(axis=-1, dtype=np.float32), (3, 3), 0.6)
    usual = float(np.quantile(light[floor], 0.7))
    noise = 1.48 * float(np.median(np.abs(light - cv2.medianBlur(light, 5))[floor]))
    faintest = max(_FAINTEST * usual, _DEVIATIONS * noise)
    even = floor & (np.abs(light - usual) < faintest)
    if count(even) < _EVEN * count(floor):  # a curved thing has shading of its own
        return []
    dark = host & (light < usual - faintest)
    if inset.max() * blob.pixel < _CONTAINER:  # the side walls of a solid run along much of its outline
        for piece in regions.pieces(dark):
            if count(piece.mask & ~shrunk(host, 2)[piece.window]) > _SIDES * count(host & ~shrunk(host, 2)):
                dark[piece.window] &= ~piece.mask
    else:
        dark &= ~grown(lines_across(grown(dark), floor, blob.pixel), 2)
    marks = _without_walls(regions.without_specks(floor & dark, 3), inset, blob.pixel)
    guesses, loads = [], grown(blob.mask & ~host, 5)
    for piece in regions.pieces(grown(marks), np.sqrt(least) * 3):
        mark = piece.within(regions.whole(marks.shape)) & marks
        if count(mark & loads) > 0.4 * count(mark):  # the shadow of something that is known
            continue
        thing = _embraced(mark, least, discs_only)
        if thing is not None and count(thing & even) > 0.6 * count(thing) and count(thing & loads) < 0.3 * count(thing):
            guesses.append(thing & host)
    same = [(a, b) for a, b, _ in regions.neighbours(guesses, 1) if (guesses[a] & guesses[b]).any()]
    return [thing for thing in regions.grouped(guesses, same) if _is_compact(thing, least, 0.42 * count(host))]


def _is_compact(thing: Mask, least: float, most: float) -> bool:
    """What is left of a wall's mark embraces a long, thin stretch of floor."""
    return least < count(thing) < most and np.pi * regions.thickness(thing).max() ** 2 > 0.58 * count(thing)


def _without_walls(marks: Mask, inset: NDArray, pixel: float) -> Mask:
    """A container's wall makes a long mark that keeps to the outline."""
    if inset.max() * pixel < _CONTAINER:
        return marks
    for piece in regions.pieces(marks):
        depths = inset[piece.window][piece.mask]
        if np.hypot(*piece.mask.shape) > 1.3 * inset.max() or np.quantile(depths, 0.8) * pixel < 2 * _WALL:
            marks[piece.window] &= ~(piece.mask & (inset[piece.window] < np.quantile(depths, 0.75) + 4))
    return marks


def _embraced(mark: Mask, least: float, discs_only: bool) -> Mask | None:
    """The thing that a crescent or an angle reaches round."""
    hull = regions.hull(mark)
    inside = regions.pieces(regions.opened(hull & ~mark), least / 5, 4)
    if not inside:
        return None
    half = max(inside, key=lambda piece: piece.area).within(regions.whole(mark.shape))
    edge = np.argwhere(grown(half) & mark).astype(float)
    opening = np.argwhere(grown(half, 2) & ~hull)
    solution = np.linalg.lstsq(np.c_[2 * edge, np.ones(len(edge))], np.square(edge).sum(axis=1), rcond=None)[0]
    radii = np.linalg.norm(edge - solution[:2], axis=1)
    if radii.std() < max(_ROUND * radii.mean(), 0.5) and len(edge) > 2 * radii.mean():
        return np.linalg.norm(np.moveaxis(np.indices(mark.shape), 0, -1) - solution[:2], axis=-1) < radii.mean()
    if discs_only:
        return None
    if len(opening) < max(0.3 * len(edge), 3):  # the marks run nearly all round it
        return grown(half)
    ends = opening[[np.argmin(along := opening @ np.linalg.eigh(np.cov(opening.T))[1][:, 1]), np.argmax(along)]]
    turn = np.array([[-1, 0, ends[:, 1].sum()], [0, -1, ends[:, 0].sum()]], float)
    other = cv2.warpAffine(regions.as_bytes(half), turn, mark.shape[::-1], flags=cv2.INTER_NEAREST)
    return regions.closed(half | (other > 0), 3)
