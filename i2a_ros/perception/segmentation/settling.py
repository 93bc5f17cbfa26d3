"""Settling a blob with SAM.

SAM offers parts, wholes and groups for each prompt, and does not say which is which. So the masks that
it is surest of are laid down first, and a larger mask replaces those that it covers unless the
scores, or a seam between them, say that they are separate things.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Protocol

import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.parts import Division, creases, share_out
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Region, count, grown, shrunk

_PROMPT_SPACING = 0.035  # metres between point prompts on a part
_MOST_POINTS = 24
_SMALLEST = 0.012  # metres, the side of the smallest square that is worth a prompt
_WEAKEST = 0.4  # the score below which a mask is ignored, and which a pixel without a mask counts for
_PART_SCORE = 0.75  # what a part from cheap evidence counts for
_SEAM_REACH = 0.008  # metres; real depth blurs a crease over about this much
# Score that a mask gains for pieces that run smoothly into each other, and loses for a seam between them.
_PRINTED = (0.35, 0.05)  # SAM is surer of a label than of the can that bears it
_PLAIN = (0.05, 0.4)


class Segmenter(Protocol):
    """What `perception.segmenter` names. It is made once, from the perception settings."""

    def masks(self, rgb: Rgb, points: Floats, boxes: Floats) -> Iterable[tuple[Mask, float]]:
        """Any number of masks as large as the image, each with a score from 0 to 1.

        The prompts, each on its own, are pixels (n, 2) as u, v and boxes (m, 4) as u0, v0, u1, v1.
        """


@dataclass(frozen=True, eq=False)
class _Option:
    mask: Mask
    score: float


def settle(blob: Blob, division: Division, rgb: Rgb, segmenter: Segmenter) -> list[Mask]:
    """The objects among the doubtful parts of a blob of the image `rgb`."""
    blob = replace(blob, mask=np.any(division.doubtful, axis=0))
    least = min(max((_SMALLEST / blob.pixel) ** 2, 6), count(blob.mask) / 2)
    options = _ask(blob, division, rgb, segmenter, least)
    if not division.palette.busy and not blob.vague:
        options += [_Option(part, _PART_SCORE) for part in division.doubtful if count(part) >= least]
    chosen = _choose(options, blob, division.palette.busy, least)
    if not chosen:
        return [] if blob.vague else [blob.mask]
    return _fitted(chosen, blob, division, least)


def _ask(blob: Blob, division: Division, rgb: Rgb, segmenter: Segmenter, least: float) -> list[_Option]:
    crop = regions.padded(blob.window, round(0.08 * max(blob.mask.shape)), rgb.shape)
    corner = np.array([blob.window[1].start - crop[1].start, blob.window[0].start - crop[0].start])
    parts = sorted((part for part in division.doubtful if count(part) >= least), key=count, reverse=True)
    framed = [blob.mask, *(parts[: _MOST_POINTS // 3] if len(parts) > 1 and not division.palette.busy else ())]
    windows = (regions.tight(mask, regions.whole(mask.shape)).window for mask in framed)
    boxes = np.array([(columns.start, rows.start, columns.stop, rows.stop) for rows, columns in windows], float)
    points = np.array(_points(blob, parts), float)
    options = []
    for mask, score in segmenter.masks(rgb[crop], points + corner, boxes + np.tile(corner, 2)):
        inside = Region(crop, mask).within(blob.window)
        if score >= _WEAKEST and count(inside & grown(blob.mask, 2)) >= max(0.7 * count(mask), least):
            inside = regions.without_specks(inside, count(inside) / 20)
            options.append(_Option(inside, score))
    return options


def _points(blob: Blob, parts: list[Mask]) -> list[tuple[int, int]]:
    """One in each part, then more wherever the blob is still far from all of them."""
    points = [regions.innermost(part) for part in parts[: _MOST_POINTS * 2 // 3] or [blob.mask]]
    inner = np.argwhere(regions.thickness(blob.mask) > min(4, regions.thickness(blob.mask).max() / 2))[:, ::-1]
    gaps = np.linalg.norm(inner[:, None] - np.array(points), axis=-1).min(axis=1)
    while len(points) < _MOST_POINTS and gaps.max() * blob.pixel > _PROMPT_SPACING:
        u, v = inner[np.argmax(gaps)].tolist()
        points.append((u, v))
        gaps = np.minimum(gaps, np.linalg.norm(inner - (u, v), axis=1))
    return points


def _choose(options: list[_Option], blob: Blob, busy: bool, least: float) -> list[_Option]:
    distinct: list[_Option] = []
    for option in sorted(options, key=lambda option: -option.score):
        if all(regions.iou(option.mask, other.mask) < 0.9 for other in distinct):
            distinct.append(option)
    seams = None if blob.depth is None else grown(creases(blob, _SEAM_REACH) | (blob.depth <= 0), 2)
    chosen: list[_Option] = []
    for option in sorted(distinct, key=lambda option: count(option.mask)):
        shared = [count(option.mask & other.mask) / count(other.mask) for other in chosen]
        rivals = [other for other, share in zip(chosen, shared, strict=True) if share > 0.3]
        if not rivals or _replaces(option, rivals, blob, seams, busy, least):
            chosen = [other for other in chosen if other not in rivals] + [option]
    return chosen


def _replaces(option: _Option, rivals: list[_Option], blob: Blob, seams: Mask | None, busy: bool, least: float) -> bool:
    """Whether one mask explains its area better than the smaller ones in it do."""
    taken = np.any([rival.mask for rival in rivals], axis=0)
    area = (taken | option.mask) & blob.mask
    worth = np.full(area.shape, _WEAKEST, np.float32)
    for rival in sorted(rivals, key=lambda rival: rival.score):
        worth[rival.mask] = rival.score
    gain = float(np.where(option.mask, option.score, _WEAKEST)[area].mean() - worth[area].mean())
    members = [rival.mask & option.mask for rival in rivals]
    rest = regions.without_specks(regions.opened(option.mask & blob.mask & ~taken, 2), least)
    members += [rest] if rest.any() else []
    if len(members) == 1:
        return gain > 0
    parted = _parted(members, seams)
    bonus, penalty = _PRINTED if busy else _PLAIN
    return gain + bonus * (1 - parted) - penalty * parted > 0


def _parted(members: list[Mask], seams: Mask | None) -> float:
    """How plainly the pieces are separate things, from 0 to 1. The most telling large pair decides."""
    members = sorted(members, key=count, reverse=True)[:4]
    members = [member for member in members if count(member) > 0.04 * count(members[0])]
    evidence = {}
    for i, j in combinations(range(len(members)), 2):
        a, b = members[i], members[j] & ~members[i]
        contact = grown(a, 3) & grown(b, 3)
        if count(contact) < 6 or not b.any():
            evidence[i, j] = 1.0
            continue
        # Two things touch along less than their width; the parts of one thing are joined across all of it.
        width = 2 * min(regions.thickness(regions.hull(mask)).max() for mask in (a, b))
        pinched = float(np.clip((0.9 - count(grown(a) & grown(b)) / 2 / width) / 0.4, 0, 1))
        creased = 0.0 if seams is None else float(np.clip((seams[contact].mean() - 0.3) / 0.4, 0, 1))
        evidence[i, j] = max(pinched, creased, 0.4 if seams is None else 0.0)
    # The weakest link that still holds all the pieces together.
    joined, worst = {0}, 0.0
    while len(joined) < len(members):
        value, pair = min((v, p) for p, v in evidence.items() if (p[0] in joined) != (p[1] in joined))
        joined, worst = joined | set(pair), max(worst, value)
    return worst


def _fitted(chosen: list[_Option], blob: Blob, division: Division, least: float) -> list[Mask]:
    """SAM's outlines are a few pixels off, so each pixel near one goes by its own colour and height."""
    taken, cores = np.zeros_like(blob.mask), []
    for option in sorted(chosen, key=lambda option: count(option.mask)):
        own = option.mask & ~taken
        taken |= option.mask
        core = next((inner for r in (2, 1) if count(inner := shrunk(own, r)) > count(own) / 3), own)
        if blob.depth is not None:
            core = core & ~regions.without_specks(~blob.mask & (blob.depth > 0), least)
        if core.any():
            cores.append(core)
    missed = regions.opened(blob.mask & ~grown(taken), 2)
    for piece in regions.pieces(missed, least):
        # What no mask covers is a part of its neighbour (a handle, a label) unless it is about as large.
        if piece.area > 0.3 * min(map(count, cores), default=0):
            cores.append(piece.within(regions.whole(missed.shape)))
    area = blob.mask | (taken & regions.closed(blob.mask | np.any(cores, axis=0), 2))
    return share_out(cores, area, blob.pixel, division.palette, division.surface) if cores else [blob.mask]
