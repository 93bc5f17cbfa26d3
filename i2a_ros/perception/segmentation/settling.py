"""Settling the doubtful parts of a blob with SAM: prompt it, choose among its masks, fit them to the edges."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.models.segmenters import Segmenter
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.choosing import WEAKEST, Option, choose, distinct
from i2a_ros.perception.segmentation.parts import Division, share_out
from i2a_ros.perception.segmentation.proposals import MARGIN, Blob
from i2a_ros.perception.segmentation.regions import Region, count, grown, shrunk
from i2a_ros.perception.segmentation.weighing import weigh

_SPACING = 0.025  # metres between point prompts
_SPACING_ON_BODIES = 0.05  # where depth shows the bodies, and each has its own prompts
_MOST_POINTS = 36
_MOST_BOXES = 16
_SMALLEST = 0.012  # metres, the side of the smallest square that is worth a prompt
_SIZEABLE = 0.4  # the share of its neighbour's area past which a piece that SAM missed is a thing of its own
_PART_SCORE = 0.75  # what a part from cheap evidence counts for


def settle(blob: Blob, division: Division, rgb: Rgb, segmenter: Segmenter) -> list[Mask]:
    """The objects among the doubtful parts of a blob of the image `rgb`."""
    settled = blob.mask & ~np.any(division.doubtful, axis=0)
    blob = replace(blob, mask=blob.mask & ~settled)
    vague = blob.vague is not None and blob.vague[blob.mask].mean() > 0.5
    least = min(max((_SMALLEST / blob.pixel) ** 2, 6), count(blob.mask) / 2)
    options = _ask(blob, _seeds(blob, division, least), settled, rgb, segmenter, least)
    plain = [] if division.palette.busy else [part for part in division.doubtful if count(part) >= least]
    options = distinct(options + [Option(part, _PART_SCORE) for part in plain])
    if blob.surface is None:
        chosen = choose(options, blob, division, least)
    else:
        flat, borders = [part for part in plain if blob.surface.is_flat_topped(part)], np.zeros_like(blob.mask)
        for a, b, _ in regions.neighbours(flat, 1):  # plain things of one height meet without a seam
            borders |= grown(flat[a]) & flat[b]
        chosen = weigh(options, blob.surface, least, borders)
    if not chosen:
        return [] if vague else [blob.mask]
    return [mask & ~settled for mask in _fitted(chosen, blob, division, least)]


def _seeds(blob: Blob, division: Division, least: float) -> list[Mask]:
    """The patches that each get a prompt, largest first."""
    parts = list(division.doubtful)
    if division.palette.busy and blob.surface is not None:
        parts = [
            body.within(regions.whole(blob.mask.shape)) & blob.mask for body in blob.surface.bodies(least)
        ] or parts
    return sorted((part for part in parts if count(part) >= least), key=count, reverse=True)


def _ask(blob: Blob, parts: list[Mask], settled: Mask, rgb: Rgb, segmenter: Segmenter, least: float) -> list[Option]:
    window = regions.tight(blob.mask, blob.window).window
    crop = regions.padded(window, MARGIN + round(0.08 * max(regions.shape_of(window))), rgb.shape)
    corner = np.array([blob.window[1].start - crop[1].start, blob.window[0].start - crop[0].start])
    sizeable = [part for part in parts[:_MOST_BOXES] if count(part) > 3 * least]
    framed = [blob.mask, *(sizeable if len(parts) > 1 else ())]
    windows = (regions.tight(mask, regions.whole(mask.shape)).window for mask in framed)
    boxes = np.array([(columns.start, rows.start, columns.stop, rows.stop) for rows, columns in windows], float)
    points = np.array(_points(blob, parts), float)
    near, options = grown(blob.mask, 2), []
    excused = settled if blob.surface is None else settled | blob.surface.missing & blob.tinted & ~near
    for mask, score in segmenter.masks(rgb[crop], points + corner, boxes + np.tile(corner, 2)):
        if score < WEAKEST:
            continue
        inside = Region(crop, mask).within(blob.window)
        own = inside & ~settled
        if count(own & near) >= max(0.7 * (count(mask) - count(inside & excused)), 0.3 * count(mask), least):
            options.append(Option(regions.without_specks(own, count(own) / 20), score))
    return options


def _points(blob: Blob, parts: list[Mask]) -> list[tuple[int, int]]:
    """One in each part, then more wherever the blob is still far from all of them."""
    points = [regions.innermost(part) for part in parts[: _MOST_POINTS * 2 // 3] or [blob.mask]]
    inset = regions.thickness(blob.mask)
    inner = np.argwhere(inset > min(_SMALLEST / 2 / blob.pixel, inset.max() / 2))[::3, ::-1]
    gaps = np.linalg.norm(inner[:, None] - np.array(points), axis=-1).min(axis=1)
    spacing = _SPACING if blob.surface is None else _SPACING_ON_BODIES
    while len(points) < _MOST_POINTS and gaps.max() * blob.pixel > spacing:
        u, v = inner[np.argmax(gaps)].tolist()
        points.append((u, v))
        gaps = np.minimum(gaps, np.linalg.norm(inner - (u, v), axis=1))
    return points


def _fitted(chosen: list[Option], blob: Blob, division: Division, least: float) -> list[Mask]:
    """SAM's outlines are a few pixels off, so each pixel near one goes by its own colour and height."""
    taken, cores, table = np.zeros_like(blob.mask), [], np.zeros_like(blob.mask)
    if blob.surface is not None:
        table = regions.without_specks(~blob.mask & ~blob.tinted & ~blob.surface.missing, least)
    for option in sorted(chosen, key=lambda option: count(option.mask)):
        own = option.mask & ~taken
        taken |= option.mask
        core = next((inner for r in (2, 1) if count(inner := shrunk(own, r)) > count(own) / 3), own)
        core = core & ~table
        if core.any():
            cores.append(core)
    if not cores:
        return [blob.mask]
    area = blob.mask | (taken & regions.closed(blob.mask | np.any(cores, axis=0), 2))
    missed = regions.opened(blob.mask & ~grown(taken), 2)
    for piece in regions.pieces(missed, least):
        left = piece.within(regions.whole(missed.shape))
        neighbour = max((count(core) for core in cores if (grown(left, 6) & core).any()), default=0)
        if piece.area > _SIZEABLE * neighbour and regions.thickness(left).max() * blob.pixel > _SMALLEST * 0.75:
            cores.append(left)
            taken |= left
    if division.palette.busy and blob.surface is not None:
        # A depth camera's outlines are fat. Past SAM's, only what is thick and unlike the table stays.
        taken = regions.closed(taken, 3)
        area &= (
            taken
            | regions.holes(taken)
            | regions.touching(grown(regions.opened(missed & blob.tinted, 3), 2), grown(taken, 2))
        )
    return share_out(cores, area, blob.pixel, division.palette, blob.surface.height if blob.surface else None)
