"""Blobs that hold more than one object, divided by their holes and by the objects that pictures have shown."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from i2a_ros.bench.vima.perceiver.imprints import Imprint, Spot, locate, overlay
from i2a_ros.bench.vima.perceiver.resemblance import foreign, is_grey
from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes

_WIDE_HOLE = 0.03  # metres, the radius of a hole that makes a frame
_NECK = 0.022  # metres, half the width up to which a part only joins two bodies
_WHOLE = 0.1  # the most misfit at which an example is a blob as it stands
_MISSES = 0.2  # the share of an example's pixels that may meet other colours
_STANDS_OUT = 0.4  # the share of the pixels round an example that must have other colours, if it has no print
_MOST_COPIES = 6
_LEAST_COPY = 40  # pixels; fewer show no shape
_BETTER = 0.03  # of the intersection over union with a blob, which one more copy must gain
_FOREIGN = 0.15  # the share of a blob's pixels that may have colours which a close-up of it lacks


@dataclass(frozen=True, eq=False)
class Piece:
    shape: Mask  # hidden parts included
    shown: Mask


def divided(rgb: Rgb, found: Sequence[Mask], examples: Sequence[Imprint], pixel: float) -> list[Piece]:
    pieces = [Piece(part, part) for blob in found for body in _bodies(blob, pixel) for part in _frames(body, pixel)]
    for example in sorted(examples, key=lambda example: example.area):
        scale = example.pixel / pixel
        prints = [Imprint.of(rgb, piece.shape, piece.shown, pixel) for piece in pieces]
        if any(_is_whole(example, own) for own in prints):
            continue
        holders = [piece for piece, own in zip(pieces, prints, strict=True) if own.area > 1.25 * example.area]
        spots = [(spot, piece) for piece in holders if (spot := _within(example, rgb, piece, scale))]
        if spots:
            spot, holder = min(spots, key=lambda item: item[0].cost + 10 * item[0].color)
            pieces.remove(holder)
            pieces += _lifted(example.laid(spot.at, spot.turn, rgb.shape, scale), holder)
        else:  # a close-up, then, which tells the shape but not the size
            for piece, own in zip(list(pieces), prints, strict=True):
                alike = own.area < example.area / 2 and foreign(own, example) < _FOREIGN
                if alike and not any(_is_whole(other, own) for other in examples):
                    pieces.remove(piece)
                    pieces += _copies(example, piece)
    return pieces


def _is_whole(example: Imprint, own: Imprint) -> bool:
    sized = 0.8 < own.area / example.area < 1.25
    return sized and overlay(example, own, example.pixel / own.pixel, not is_grey(example)).misfit < _WHOLE


def _bodies(blob: Mask, pixel: float) -> list[Mask]:
    """Thick things that touch at a neck: each pixel goes with the nearest of them."""
    if blob.sum() * pixel**2 < 2 * math.pi * _NECK**2:
        return [blob]
    depths = inset(without_holes(blob)) * pixel
    for neck in (_NECK, max(0.6 * float(depths.max()), _NECK)):  # two bowls that overlap have a wide one
        count, labels = cv2.connectedComponents((depths > neck).view(np.uint8))
        cores = [labels == index for index in range(1, count) if depths[labels == index].max() > 1.5 * neck]
        if len(cores) > 1:
            return _shared(blob, cores, cv2.DIST_L2)
    return [blob]


def _shared(blob: Mask, seeds: Sequence[Mask], metric: int) -> list[Mask]:
    nearest = np.argmin([cv2.distanceTransform((~seed).view(np.uint8), metric, 3) for seed in seeds], axis=0)
    return [part for index in range(len(seeds)) if (part := blob & (nearest == index)).any()]


def _frames(blob: Mask, pixel: float) -> list[Mask]:
    """Frames that touch: each pixel goes with the nearest wide hole."""
    holes = without_holes(blob) & ~blob
    if holes.sum() * pixel**2 < 2 * math.pi * _WIDE_HOLE**2:
        return [blob]
    labels = cv2.connectedComponents(holes.view(np.uint8), connectivity=4)[1]
    depths = inset(holes)
    widest = np.array(ndimage.maximum(depths, labels, np.arange(labels.max() + 1)))
    wide = np.flatnonzero(widest >= max(_WIDE_HOLE / pixel, widest.max() / 2))
    return _shared(blob, [labels == hole for hole in wide], cv2.DIST_C) if len(wide) > 1 else [blob]


def _within(example: Imprint, rgb: Rgb, piece: Piece, scale: float) -> Spot | None:
    own = np.zeros_like(piece.shown)
    own[piece.shown] = example.has(rgb[piece.shown])
    if own.sum() < 0.75 * example.shown.sum() * scale**2:
        return None
    u, v, width, height = cv2.boundingRect(own.view(np.uint8))
    spot = locate(example, rgb, (~own).astype(np.float32), (u, v, u + width, v + height), scale)
    shape = example.laid(spot.at, spot.turn, rgb.shape, scale)
    variance = float(example.layers[example.shown][:, :3].var(axis=0).mean())
    stands_out = (~own[grown(shape, 2) & ~grown(shape, 1)]).mean() > _STANDS_OUT
    by_print = spot.color < (0.8 if spot.cost < _MISSES / 2 else 0.5) * variance
    return spot if spot.cost < _MISSES and (by_print or (stands_out and spot.color < variance + 0.004)) else None


def _lifted(shape: Mask, holder: Piece) -> list[Piece]:
    """The object, and what it lies on, which goes on beneath it wherever that shows on both sides."""
    own = shape & holder.shown
    rest = holder.shown & ~grown(own, 1)
    if rest.sum() < 0.1 * own.sum():
        return [holder]
    reach = 2 * math.ceil(inset(without_holes(own)).max()) + 5
    closed = cv2.morphologyEx(rest.view(np.uint8), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)) > 0
    around = without_holes(grown(rest, 1)) & hull_of(rest)
    return [Piece(own, own), Piece(holder.shape & (closed | around | ~grown(own, 1)), rest)]


def _copies(example: Imprint, piece: Piece) -> list[Piece]:
    """Like objects that touch. The widest disc in the blob is about the widest disc in one of them."""
    area, solid = int(piece.shape.sum()), float(example.shape.sum())
    scale = (float(inset(piece.shape).max()) - 0.25) / float(inset(example.shape).max())
    roughly = area / (solid * scale**2)
    if not 1.45 < roughly < _MOST_COPIES:
        return [piece]
    best, parts = 0.0, [piece.shape]
    for count in range(1, min(math.ceil(roughly), area // _LEAST_COPY) + 1):
        shapes = _packed(example, piece.shape, count, math.sqrt(area / count / solid))
        union = np.any(shapes, axis=0)
        if (cover := (union & piece.shape).sum() / (union | piece.shape).sum()) > best + _BETTER:
            best, parts = cover, _shared(piece.shape, [grown(shape, -1) for shape in shapes], cv2.DIST_L2)
    return [Piece(part, part) for part in parts]


def _packed(example: Imprint, blob: Mask, count: int, scale: float) -> list[Mask]:
    """Copies laid on the blob one by one, and then each once more among the others."""
    blank = np.zeros((*blob.shape, 3), np.uint8)
    small = example.turned(example.shape, 0.0, scale) > 0.5
    plain = Imprint.of(np.zeros((*small.shape, 3), np.uint8), small, small, example.pixel / scale)
    u, v, width, height = cv2.boundingRect(blob.view(np.uint8))
    shapes = [np.zeros_like(blob)] * count
    for index in [*range(count)] * 2:
        free = blob & ~np.any([np.zeros_like(blob), *shapes[:index], *shapes[index + 1 :]], axis=0)
        spot = locate(plain, blank, (~free).astype(np.float32), (u, v, u + width, v + height))
        shapes[index] = plain.laid(spot.at, spot.turn, blob.shape)
    return shapes
