"""A blob divided by cheap evidence: creases in depth, changes of material, and necks in the outline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import SAME_COLOR, Palette, color_gap, materials, palette, uniform
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import count, grown

_CREASE_REACH = 0.004  # metres to either side at which a surface's bend is measured
_CREASE_DEPTH = 0.002  # metres by which a crease lies behind the line between those two sides
_STEEPEST = 3.0  # metres of depth for each metre across, past which neighbouring pixels are not joined
_STEP = 0.005  # metres of height that set one thing off from another
_NECK = 0.72  # a waist narrower than this share of what lies on both sides may be a contact
_SMALLEST_PART = 0.007  # metres, the side of a square
_MOST_BODIES = 16  # in a printed blob
_COLOR_WORTH = 0.012  # metres of distance that a change of colour counts for when pixels are shared out


@dataclass(frozen=True, eq=False)
class Division:
    sure: tuple[Mask, ...]  # whole objects, beyond reasonable doubt
    doubtful: tuple[Mask, ...]  # the rest of the blob, in parts that may be objects, pieces or groups
    palette: Palette
    surface: NDArray[np.float32] | None  # heights, smoothed and without gaps


def divide(blob: Blob, overhead: bool) -> Division:
    """`overhead` says that the camera looks down, so that a step in depth is a step in height."""
    least = max((_SMALLEST_PART / blob.pixel) ** 2, 4)
    colors = palette(blob.rgb, blob.mask, least / 2)
    surface, faces = None, [blob.mask]
    if blob.height is not None and blob.depth is not None:
        surface = mended(blob.height, blob)
        convex = blob.mask & ~creases(blob, _CREASE_REACH) & ~_overhung(blob)
        faces = [face.within(regions.whole(convex.shape)) for face in regions.pieces(convex, least / 2, 4)] or faces
    if colors.busy:  # its colours are print, and say nothing of where one thing ends
        bodies = sorted(faces, key=count, reverse=True)[:_MOST_BODIES]
        bodies = [body for body in bodies if count(body) > min(10 * least, count(bodies[0]) / 2)]
        parts = share_out(bodies, blob.mask, blob.pixel, None, surface)
        return Division((), tuple(parts), colors, surface)
    cores = [
        piece.within(regions.whole(face.shape))
        for face in faces
        for material in materials(colors, face, blob.pixel)
        for piece in regions.pieces(material, least / 2)
        if piece.area > count(face) / 2 or regions.shrunk(np.pad(piece.mask, 1)).any()
    ] or [blob.mask]
    cores = _joined(cores, blob, colors, surface)
    parts = share_out(cores, blob.mask, blob.pixel, colors, surface)
    lobes = [_lobes(part, blob, least) for part in parts]
    clear = [len(own) == 1 and not blob.vague for own in lobes]
    if surface is None and len(parts) == 1 and clear[0]:
        clear[0] = uniform(colors, blob.mask, blob.pixel)
    for a, b in combinations(range(len(parts)), 2):
        if (clear[a] or clear[b]) and not (overhead and _apart(parts[a], parts[b], colors, surface)):
            clear[a] = clear[b] = False
    sure = tuple(part for part, is_clear in zip(parts, clear, strict=True) if is_clear)
    doubtful = tuple(lobe for own, is_clear in zip(lobes, clear, strict=True) if not is_clear for lobe in own)
    return Division(sure, doubtful, colors, surface)


def mended(values: NDArray[np.float32], blob: Blob) -> NDArray[np.float32]:
    """Without noise, and with the nearest of the blob's measurements where depth is missing."""
    assert blob.depth is not None
    missing, known = blob.depth <= 0, blob.mask & (blob.depth > 0)
    if missing.any() and known.any():
        values = np.where(missing, values[nearest_in(known)[1]], values)
    return np.asarray(cv2.medianBlur(np.ascontiguousarray(values), 3), np.float32)


def nearest_in(mask: Mask) -> tuple[NDArray, tuple[NDArray, ...]]:
    distance, indices = ndimage.distance_transform_edt(~mask, return_indices=True)
    return distance, tuple(indices)


def creases(blob: Blob, reach: float) -> Mask:
    """Where the surface bends inwards or passes behind another. One convex body has no such place."""
    assert blob.depth is not None
    depth = mended(blob.depth, blob)
    step = max(2, round(reach / blob.pixel))
    slant = max(1, round(step / 1.4))
    around = np.pad(np.where(blob.mask, depth, np.float32(np.inf)), step, constant_values=np.inf)
    height, width = depth.shape
    nearest = np.full_like(depth, np.inf)
    for down, right in ((0, step), (step, 0), (slant, slant), (slant, -slant)):
        sides = (around[step + k * down :, step + k * right :][:height, :width] for k in (1, -1))
        nearest = np.minimum(nearest, sum(sides) / 2)
    return blob.mask & (depth - nearest > max(_CREASE_DEPTH * reach / _CREASE_REACH, 2 * blob.noise))


def _overhung(blob: Blob) -> Mask:
    """The far side of a jump in depth. It closes a crease where a ledge is too narrow to show one."""
    assert blob.depth is not None
    depth = np.where(blob.mask & (blob.depth > 0), blob.depth, np.float32(1e3))
    nearest = cv2.erode(depth, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return (blob.depth > 0) & (depth - nearest > _STEEPEST * blob.pixel + 3 * blob.noise)


def _joined(cores: list[Mask], blob: Blob, colors: Palette, surface: NDArray | None) -> list[Mask]:
    """Cores of one material that are one thing: a floor and its wall, or two ends of what something lies across."""
    if surface is None or len(cores) == 1:
        return cores
    step = max(_STEP, 4 * blob.noise)
    highest = cv2.dilate(surface, np.ones((5, 5), np.uint8))
    hulls = [regions.hull(core) for core in cores]
    tops = [float(np.quantile(surface[core], 0.85)) for core in cores]
    group = list(range(len(cores)))

    def join(a: int, b: int) -> None:
        group[:] = [group[b] if member == group[a] else member for member in group]

    for index, core in enumerate(cores):
        alike = [other for other, c in enumerate(cores) if other != index and color_gap(core, c, colors) < 0.3]
        near = surface[grown(core, 3) & ~core & blob.mask]
        sunken = len(near) and np.quantile(near, 0.15) > np.median(surface[core]) - step
        if sunken and not _drops(core, surface, step):  # a floor, unlike a load, stands above nothing
            walls = [other for other in alike if tops[other] > tops[index]]
            around = [other for other in walls if count(core & grown(hulls[other], 2)) > 0.7 * count(core)]
            if around:
                join(index, max(around, key=lambda other: count(hulls[other])))
        for other in alike:
            if other > index and abs(tops[other] - tops[index]) < step / 2:
                between = regions.hull(core | cores[other]) & ~hulls[index] & ~hulls[other]
                unbroken = count(between & (surface > tops[index] - step)) > 0.75 * count(between)
                if unbroken and count(between & (highest > tops[index] + step)) > 0.3 * count(between):
                    join(index, other)
    return [np.any([c for c, g in zip(cores, group, strict=True) if g == name], axis=0) for name in sorted(set(group))]


def _drops(core: Mask, surface: NDArray, step: float) -> bool:
    edge = core & ~regions.shrunk(core)
    return bool(np.mean(surface[edge] - cv2.erode(surface, np.ones((5, 5), np.uint8))[edge] > step) > 0.25)


def share_out(
    cores: Sequence[Mask], area: Mask, pixel: float, colors: Palette | None = None, surface: NDArray | None = None
) -> list[Mask]:
    """Give each pixel of an area to the core that it continues best, by distance, colour and height."""
    if len(cores) == 1:
        return [area | cores[0]]
    open_ = area & ~np.any(cores, axis=0)
    farthest = regions.thickness(~np.any(cores, axis=0))[open_].max(initial=0) + 2 * _COLOR_WORTH / pixel
    owner, lowest = np.full(area.shape, -1), np.full(area.shape, np.inf)
    for index, core in enumerate(cores):
        near = regions.padded(regions.bounds(core), int(farthest) + 1, area.shape)
        distance, indices = nearest_in(core[near])
        here = np.nonzero(open_[near])
        source = tuple(axis[here] for axis in indices)
        cost = distance[here] * pixel
        if colors is not None:
            foreign = np.bincount(colors.colors[core], minlength=colors.colors.max() + 1) < 0.1 * count(core)
            change = np.linalg.norm(colors.shades[near][here] - colors.shades[near][source], axis=-1) / SAME_COLOR
            cost += _COLOR_WORTH * (foreign[colors.colors[near][here]] + 0.2 * np.minimum(change, 1))
        if surface is not None:
            cost += np.minimum(np.abs(surface[near][here] - surface[near][source]) / 2, _COLOR_WORTH)
        owner[near][here] = np.where(cost < lowest[near][here], index, owner[near][here])
        lowest[near][here] = np.minimum(cost, lowest[near][here])
    return [core | (owner == index) for index, core in enumerate(cores)]


def _lobes(part: Mask, blob: Blob, least: float) -> list[Mask]:
    """The part, cut at its necks. A star, a cross or a letter has none."""
    radii = regions.thickness(part | regions.holes(part))
    best: list[Mask] = []
    level, smallest = 0.9, max(np.sqrt(least) * 0.7, 2.5)
    while level < _NECK * radii.max():
        found, labels = cv2.connectedComponents(regions.as_bytes(radii > level))
        if found > 2:
            wide = np.unique(labels[radii >= max(level / _NECK, level + 1.2, smallest)])
            best = max(best, [labels == index for index in wide], key=len)
        level = max(level + 0.5, level * 1.1)
    if len(best) < 2:
        return [part]
    # Each lobe gets back the discs that fit in it, and only the rest goes by distance.
    reach = []
    for core in best:
        distance = nearest_in(core & (radii > 0.8 * radii[core].max()))[0]
        reach.append(distance - radii[core].max())
    owner = np.argmin(reach, axis=0)
    return [lobe for index in range(len(best)) if (lobe := part & (owner == index)).any()]


def _apart(a: Mask, b: Mask, colors: Palette, surface: NDArray | None) -> bool:
    """Whether two parts are plainly two things, as seen from above."""
    if surface is None:
        return False
    if not (a & grown(b)).any():
        return True
    tops = [np.quantile(surface[near], 0.8) for near in (a & grown(b, 6), b & grown(a, 6))]
    if abs(tops[0] - tops[1]) < _STEP:
        return False
    upper, lower = (a, b) if tops[0] > tops[1] else (b, a)
    if color_gap(a, b, colors) > 0.25 or color_gap(b, a, colors) > 0.25:
        return True
    level = np.mean(np.abs(surface[upper] - np.quantile(surface[upper], 0.7)) < _STEP / 2) > 0.5
    return bool(level) and count(upper & regions.hull(lower)) > 0.5 * count(upper)
