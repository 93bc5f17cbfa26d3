"""An object that a picture has shown, found within a larger mask and lifted out of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.imprints import Imprint, Spot, locate, overlay
from i2a_ros.perception.geometry.outlines import grown, hull_of, inset, without_holes

_WHOLE = 0.1  # the most misfit at which an example is a mask as it stands
_MISSES = 0.2  # the share of an example's pixels that may meet other colours
_STANDS_OUT = 0.4  # the share of the pixels round an example that must have other colours, if it has no print


@dataclass(frozen=True, eq=False)
class Piece:
    shape: Mask  # hidden parts included
    shown: Mask


def lift(example: Imprint, rgb: Rgb, pieces: Sequence[Piece], pixel: float, painted: bool = True) -> list[Piece] | None:
    """The pieces, with the example as one of them. None if it is in none."""
    scale, prints = example.pixel / pixel, [Imprint.of(rgb, piece.shape, piece.shown, pixel) for piece in pieces]
    if any(is_whole(example, own, painted) for own in prints):
        return list(pieces)
    holders = [piece for piece, own in zip(pieces, prints, strict=True) if own.area > 1.25 * example.area]
    spots = [(spot, piece) for piece in holders if (spot := _within(example, rgb, piece, scale))]
    if not spots:
        return None
    spot, holder = min(spots, key=lambda item: item[0].cost + 10 * item[0].color)
    others = [piece for piece in pieces if piece is not holder]
    return others + _lifted(example.laid(spot.at, spot.turn, rgb.shape, scale), holder)


def is_whole(example: Imprint, own: Imprint, painted: bool = True) -> bool:
    sized = 0.8 < own.area / example.area < 1.25
    return sized and overlay(example, own, example.pixel / own.pixel, painted).misfit < _WHOLE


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
