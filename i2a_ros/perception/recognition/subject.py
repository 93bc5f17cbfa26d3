"""The one object that a picture is of, on whatever background, however tightly it is cropped."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.perception.geometry.outlines import grown
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.sightings import Sighting, sight, top_face
from i2a_ros.perception.geometry.silhouettes import Build, estimate
from i2a_ros.perception.models.segmenters import Segmenter
from i2a_ros.perception.recognition import cutouts
from i2a_ros.perception.recognition.colors import tints

_SIDE = 200  # pixels: the picture is scaled so that its object is about this wide
_MOST_ZOOM = 1.5  # more would only widen the blur at the edges
_CLEAR = 0.4  # the doubt of an outline, below which no other reading is tried
_MOST_READINGS = 5
_EVEN = 0.03  # in tint: how far a flat, plain face departs from its colour


def subject_of(view: View, segmenter: Segmenter | None = None) -> Sighting:
    """Colour alone cuts out a simple figure. Anything else is left to the segmenter or, without one, to GrabCut."""
    rgb = _scaled(_zoomed(view.rgb), _SIDE)
    best, least = None, 1.0
    tried: list[Mask] = []
    for handicap, mask in cutouts.by_color(rgb):
        if least < _CLEAR or len(tried) == _MOST_READINGS:
            break
        if (
            handicap >= least
            or any((mask ^ other).sum() < 0.01 * mask.sum() for other in tried)
            or not cutouts.accounts_for(rgb, mask)
        ):
            continue
        tried.append(mask)
        reading = _read(view.name, rgb, mask)
        doubt = handicap + reading.form.doubt * (3 if reading.hollow else 1)  # any shaded blob looks hollow
        if reading.simple and _is_pure(rgb[grown(mask, -2)], reading) and doubt < least:
            best, least = reading, doubt
    if best is not None:
        return best
    cut = cutouts.by_segmenter(rgb, segmenter) if segmenter else None
    cut = cutouts.by_grabcut(rgb) if cut is None else cut
    if cut is None:  # the middle tells of colours, but its outline is not the object's
        reading = _unsure(_read(view.name, rgb, cutouts.middle_of(rgb)))
        return replace(reading.having(shape=""), form=replace(reading.form, names=(), polar=0 * reading.form.polar))
    reading = _read(view.name, rgb, cut)
    return reading if cutouts.accounts_for(rgb, cut) else _unsure(reading)


def _unsure(seen: Sighting) -> Sighting:
    """The same, but left to the encoder unless its outline finds a partner."""
    return replace(seen, footprint=replace(seen.footprint, flat=False))


def _read(name: str, rgb: Rgb, mask: Mask) -> Sighting:
    region = Region.of(View(name, rgb), mask)
    seen = sight(region, estimate(region, np.zeros_like(region.mask), Build()))
    face = grown(top_face(region, seen.footprint), -2)
    if seen.paint.pattern == "plain" and face.any():
        shades = tints(cv2.GaussianBlur(region.rgb, (5, 5), 1))[face]
        if np.percentile(np.linalg.norm(shades - np.median(shades, axis=0), axis=1), 70) > _EVEN:
            return _unsure(seen)  # shaded, so not one flat face
    return seen


def _is_pure(pixels: Rgb, seen: Sighting) -> bool:
    """Whether the mask of a plain thing has taken in nothing of another hue."""
    hues = np.linalg.norm(tints(pixels)[:, :2] - seen.paint.tint[:2], axis=1)
    return seen.paint.pattern != "plain" or (hues > cutouts.OTHER_HUE).sum() <= 0.04 * len(hues)


def _scaled(rgb: Rgb, side: int) -> Rgb:
    scale = min(side / max(rgb.shape[:2]), _MOST_ZOOM)
    size = (max(round(rgb.shape[1] * scale), 8), max(round(rgb.shape[0] * scale), 8))
    return cv2.resize(rgb, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _zoomed(rgb: Rgb) -> Rgb:
    """The part of the picture around a small subject, which would otherwise lose its detail."""
    small = _scaled(rgb, _SIDE)
    mask = cutouts.apart_from(small, cutouts.border_of(small))
    if not mask.any() or not cutouts.accounts_for(small, mask):
        return rgb
    u, v, width, height = np.array(cv2.boundingRect(mask.astype(np.uint8))) * rgb.shape[0] / small.shape[0]
    margin = 0.25 * max(width, height) + 2
    return rgb[int(max(v - margin, 0)) : int(v + height + margin), int(max(u - margin, 0)) : int(u + width + margin)]
