"""Blobs that hold more than one object, divided by their holes and by the objects that pictures have shown."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from i2a_ros.bench.vima.perceiver.resemblance import foreign, is_grey
from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.imprints import Imprint, locate
from i2a_ros.perception.geometry.outlines import grown, inset
from i2a_ros.perception.segmentation.lifting import Piece, is_whole, lift
from i2a_ros.perception.segmentation.necks import parted, shared

_MOST_COPIES = 6
_LEAST_COPY = 40  # pixels; fewer show no shape
_BETTER = 0.03  # of the intersection over union with a blob, which one more copy must gain
_FOREIGN = 0.15  # the share of a blob's pixels that may have colours which a close-up of it lacks


def divided(rgb: Rgb, found: Sequence[Mask], examples: Sequence[Imprint], pixel: float) -> list[Piece]:
    pieces = [Piece(part, part) for blob in found for part in parted(blob, pixel)]
    for example in sorted(examples, key=lambda example: example.area):
        if (lifted := lift(example, rgb, pieces, pixel, not is_grey(example))) is not None:
            pieces = lifted
        else:  # a close-up, then, which tells the shape but not the size
            prints = [Imprint.of(rgb, piece.shape, piece.shown, pixel) for piece in pieces]
            for piece, own in zip(list(pieces), prints, strict=True):
                alike = own.area < example.area / 2 and foreign(own, example) < _FOREIGN
                if alike and not any(is_whole(other, own, not is_grey(other)) for other in examples):
                    pieces.remove(piece)
                    pieces += _copies(example, piece)
    return pieces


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
            best, parts = cover, shared(piece.shape, [grown(shape, -1) for shape in shapes], cv2.DIST_L2)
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
