"""A blob divided by cheap evidence: creases in depth, changes of material, and necks in the outline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.camouflage import is_divided, uncovered
from i2a_ros.perception.segmentation.materials import (
    SAME_COLOR,
    Palette,
    color_gap,
    materials,
    palette,
    tones,
    uniform,
)
from i2a_ros.perception.segmentation.piles import hidden_part, reunited
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Window, count, grown, nearest_in
from i2a_ros.perception.segmentation.shadows import inner_shadows
from i2a_ros.perception.segmentation.singles import is_empty_vessel, is_one_body
from i2a_ros.perception.segmentation.surfaces import STEP, Surface, is_level

_NECK = 0.72  # a waist narrower than this share of what lies on both sides may be a contact
_SMALLEST_PART = 0.007  # metres, the side of a square
_DETAIL = 0.022  # metres, the side of a square; a smaller patch of another colour may belong to its neighbour
_NOTCH = 0.2  # of the smaller part's area: the corners that two things leave open between them
_SLENDER = 3.0  # times its width: so tall a thing hardly stands by itself
_STRAY = 6  # pixels
_MOST_BODIES = 16  # in a printed blob
_COLOR_WORTH = 0.012  # metres of distance that a change of colour counts for when pixels are shared out


@dataclass(frozen=True, eq=False)
class Division:
    sure: tuple[Mask, ...]  # whole objects, beyond reasonable doubt
    doubtful: tuple[Mask, ...]  # the rest of the blob, in parts that may be objects, pieces or groups
    palette: Palette


def divide(blob: Blob, overhead: bool) -> Division:
    """`overhead` says that the camera looks down."""
    least, surface = max((_SMALLEST_PART / blob.pixel) ** 2, 4), blob.surface
    colors = palette(blob.rgb, blob.mask, least / 2)
    height, faces = None, [blob.mask]
    if surface is not None:
        if is_empty_vessel(surface, blob.rgb, colors.busy) or is_one_body(surface, colors.busy):
            return Division((blob.mask,), (), colors)
        height, convex = surface.height, blob.mask & ~surface.folds
        faces = [face.within(regions.whole(convex.shape)) for face in regions.pieces(convex, least / 2, 4)] or faces
    if colors.busy:  # its colours are print, and say nothing of where one thing ends
        bodies = sorted(faces, key=count, reverse=True)[:_MOST_BODIES]
        bodies = [body for body in bodies if count(body) > min(10 * least, count(bodies[0]) / 2)]
        return Division((), tuple(share_out(bodies, blob.mask, blob.pixel, None, height)), colors)
    cores = [
        piece.within(regions.whole(face.shape))
        for face in faces
        for material in materials(colors, face, blob.pixel)
        for piece in regions.pieces(material, least / 2)
        if piece.area > count(face) / 2 or regions.shrunk(np.pad(piece.mask, 1)).any()
    ] or [blob.mask]
    if surface is None:
        cores = regions.grouped(cores, [*_seen_through(cores, colors), *inner_shadows(cores, blob.rgb)])
    else:
        cores = [tone for core in cores for tone in tones(colors, core, surface.top(core), blob.pixel)]
        cores = regions.grouped(cores, [*_floors_and_walls(cores, surface, colors), *_sides(cores, surface)])
    parts = reunited(share_out(cores, blob.mask, blob.pixel, colors, height), blob, colors)
    parts = uncovered(parts, blob, colors, discs_only=True)
    lobes = [_lobes(part, part | hidden_part(part, parts, blob), least) for part in parts]
    if surface is not None:
        # Of plain things with flat tops, depth and colour have shown all that SAM could see.
        found = tuple(lobe for own in lobes for lobe in own)
        plain = all(map(surface.is_flat_topped, parts)) and not _may_hang(found, surface, colors)
        return Division(found, (), colors) if plain else Division((), found, colors)
    clear = [len(own) == 1 and _is_plain(part, blob, colors) for part, own in zip(parts, lobes, strict=True)]
    for a, b, near in regions.neighbours(parts, 1):
        if (clear[a] or clear[b]) and not (overhead and _apart(parts[a], parts[b], near, blob, colors)):
            clear[a] = clear[b] = False
    sure = tuple(part for part, is_clear in zip(parts, clear, strict=True) if is_clear)
    doubtful = tuple(lobe for own, is_clear in zip(lobes, clear, strict=True) if not is_clear for lobe in own)
    return Division(sure, doubtful, colors)


def _may_hang(parts: Sequence[Mask], surface: Surface, colors: Palette) -> bool:
    """Whether one is too slender to stand, beside a part of its own material. So is the handle of a mug."""

    def slender(part: Mask) -> bool:
        return bool(np.median(surface.height[part]) > _SLENDER * 2 * regions.thickness(part).max() * surface.pixel)

    pairs = (pair for a, b, _ in regions.neighbours(parts, 1) for pair in permutations((parts[a], parts[b])))
    return any(slender(one) and color_gap(one, other, colors) < 0.3 for one, other in pairs)


def _is_plain(part: Mask, blob: Blob, colors: Palette) -> bool:
    """Whether nothing in its shading hints at a second thing."""
    if blob.vague is not None and blob.vague[part].mean() > 0.5:
        return False
    return uniform(colors, part, blob.pixel) or is_divided(part, blob, colors)


def _seen_through(cores: list[Mask], colors: Palette) -> Iterator[tuple[int, int]]:
    """What shows through a ring, with the thing of its own colour that lies all round the ring."""
    hulls = [regions.hull(core) for core in cores]
    for inner, outer in permutations(range(len(cores)), 2):
        core = cores[inner]
        within = count(core & hulls[outer]) == count(core) and count(hulls[inner]) < count(hulls[outer])
        if within and max(color_gap(core, cores[outer], colors), color_gap(cores[outer], core, colors)) < 0.25:
            yield inner, outer


def _floors_and_walls(cores: list[Mask], surface: Surface, colors: Palette) -> Iterator[tuple[int, int]]:
    """Each floor, with the wall of its own material that stands round it."""
    height, step = surface.height, max(STEP, 4 * surface.noise)
    hulls = [grown(regions.hull(core), 2) for core in cores]
    tops = [float(np.quantile(height[core], 0.85)) for core in cores]
    for index, core in enumerate(cores):
        window = regions.padded(regions.bounds(core), 3, core.shape)
        own, levels = core[window], height[window]
        walls = [
            other
            for other, hull in enumerate(hulls)
            if tops[other] > tops[index]
            and count(own & hull[window]) > 0.7 * count(own)
            and color_gap(core, cores[other], colors) < 0.3
        ]
        near = levels[grown(own, 3) & ~own & surface.mask[window]]
        sunken = walls and len(near) and np.quantile(near, 0.15) > np.median(levels[own]) - step
        if sunken and not _drops(own, levels, step):  # a floor, unlike a load, stands above nothing
            yield index, max(walls, key=lambda other: count(hulls[other]))


def _sides(cores: list[Mask], surface: Surface) -> Iterator[tuple[int, int]]:
    """Each side of another colour, with the top to which it rises. What is stacked ends below that top."""
    height, flat = surface.height, [surface.is_flat_topped(core) and is_level(surface.height[core]) for core in cores]
    for a, b, _ in regions.neighbours(cores, surface.slack):
        side, top = (a, b) if flat[b] else (b, a)
        if flat[top] and not flat[side] and not surface.is_flat_topped(cores[side]):
            ceiling = np.median(height[cores[top]])
            if ceiling - 2 * STEP < np.quantile(height[cores[side]], 0.98) < ceiling + STEP / 2:
                yield side, top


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
    shares = [core | (owner == index) for index, core in enumerate(cores)]
    # A blend of a thing and the table may have the colour of another thing, far from that.
    return [core | regions.without_specks(share, _STRAY) for core, share in zip(cores, shares, strict=True)]


def _lobes(part: Mask, whole: Mask, least: float) -> list[Mask]:
    """The part, cut at the necks of the `whole`, which includes what may be hidden. A star or a cross has none."""
    window = regions.padded(regions.bounds(whole), 1, whole.shape)
    holes = regions.holes(whole[window])
    radii = regions.thickness(whole[window] | holes)
    best = _centers(radii, _NECK, least)
    if len(best) < 2 and holes.any():  # two things that touch in two places have a hole between them
        radii = regions.thickness(whole[window])
        best = _centers(radii, _NECK / 2, least)
    if len(best) < 2:
        return [part]
    # Each lobe gets back the discs that fit in it, and only the rest goes by distance.
    reach = []
    for core in best:
        distance = nearest_in(core & (radii > 0.8 * radii[core].max()))[0]
        reach.append(distance - radii[core].max())
    owner = np.full(part.shape, -1)
    owner[window] = np.argmin(reach, axis=0)
    return [lobe for index in range(len(best)) if (lobe := part & (owner == index)).any()]


def _centers(radii: NDArray, neck: float, least: float) -> list[Mask]:
    """The most patches of a distance map that only waists narrower than `neck` times their own width connect."""
    best: list[Mask] = []
    level, smallest = 0.9, max(np.sqrt(least) * 0.7, 2.5)
    while level < neck * radii.max():
        found, labels = cv2.connectedComponents(regions.as_bytes(radii > level))
        if found > 2:
            wide = np.unique(labels[radii >= max(level / neck, level + 1.2, smallest)])
            best = max(best, [labels == index for index in wide], key=len)
        level = max(level + 0.5, level * 1.1)
    return best


def _apart(a: Mask, b: Mask, near: Window, blob: Blob, colors: Palette) -> bool:
    """Whether two parts that touch are plainly two things, as seen from above and without depth."""
    recolored = color_gap(a, b, colors) > 0.25 or color_gap(b, a, colors) > 0.25
    a, b = a[near], b[near]
    if min(count(a), count(b)) * blob.pixel**2 < _DETAIL**2:
        return False
    # The two colours of one thing meet across its whole width, in an outline that runs on smoothly.
    hulls = regions.hull(a), regions.hull(b)
    nested = max(count(a & hulls[1]) / count(a), count(b & hulls[0]) / count(b)) > 0.8
    if nested:
        return True
    return recolored and count(regions.hull(a | b) & ~hulls[0] & ~hulls[1]) > _NOTCH * min(count(a), count(b))
