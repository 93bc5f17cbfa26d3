"""The one object that a picture is of, on whatever background, however tightly it is cropped."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.perception.colors import tints
from i2a_ros.perception.outlines import Shades, grown, hull_of, without_holes
from i2a_ros.perception.regions import Region
from i2a_ros.perception.sightings import Crop, Sighting, sight
from i2a_ros.perception.silhouettes import Build, estimate

_SIDE = 200  # pixels: the picture is scaled so that its object is about this wide
_LEAST_CONTRAST = 0.035  # in tint: less is noise or JPEG
_OTHER_HUE = 0.15  # in chroma: more than the grain of wood or the weave of a cloth
_SHADOW = 0.2  # in the brightness of a tint: a shadow halves the light at most
_MOST_ZOOM = 1.5  # more would only widen the blur at the edges
_CLEAR_OUTLINE = 0.012  # a mismatch with a named outline that ends the search
_DOUBT = 0.002  # in mismatch: what a later reading, or one with a pattern, must be better by
_SMALLEST = 0.002  # of the picture


def subject_of(view: View) -> Sighting:
    """The background is what the border shows; failing that, the corners; failing that, there is none."""
    rgb = _scaled(_zoomed(view.rgb), _SIDE)
    readings = []
    for mask in _readings(rgb):
        reading = _read(view.name, rgb, mask)
        if reading.simple and _accounts_for(rgb, mask):
            if reading.form.misfit < _CLEAR_OUTLINE and not reading.hollow and not readings:
                return reading
            readings.append(
                (reading.form.misfit + _DOUBT * (len(readings) + 2 * (reading.paint.pattern != "plain")), reading)
            )
    if readings:
        return min(readings, key=lambda pair: pair[0])[1]
    reading = _read(view.name, rgb, mask := _cut(rgb))
    if _fills(mask):  # a tight crop: the encoder is better off with all of it than with a doubtful mask
        reading = replace(reading, crop=Crop(rgb, mask))
    return replace(reading, footprint=replace(reading.footprint, flat=False))


def _read(name: str, rgb: Rgb, mask: Mask) -> Sighting:
    region = Region.of(View(name, rgb), mask)
    return sight(region, estimate(region, np.zeros_like(region.mask), Build()))


def _scaled(rgb: Rgb, side: int) -> Rgb:
    scale = min(side / max(rgb.shape[:2]), _MOST_ZOOM)
    size = (max(round(rgb.shape[1] * scale), 8), max(round(rgb.shape[0] * scale), 8))
    return cv2.resize(rgb, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _zoomed(rgb: Rgb) -> Rgb:
    """The part of the picture around a small subject, which would otherwise lose its detail."""
    small = _scaled(rgb, _SIDE)
    mask = _apart_from(small, _border(small))
    if not mask.any() or not _accounts_for(small, mask):
        return rgb
    u, v, width, height = np.array(cv2.boundingRect(mask.astype(np.uint8))) * rgb.shape[0] / small.shape[0]
    margin = 0.25 * max(width, height) + 2
    return rgb[int(max(v - margin, 0)) : int(v + height + margin), int(max(u - margin, 0)) : int(u + width + margin)]


def _border(rgb: Rgb) -> Mask:
    return ~grown(np.ones(rgb.shape[:2], bool), -2)


def _corners(rgb: Rgb) -> Mask:
    rows, columns = np.abs(np.indices(rgb.shape[:2]) / (np.reshape(rgb.shape[:2], (2, 1, 1)) - 1) - 0.5)
    return rows + columns > 0.95


def _readings(rgb: Rgb) -> Iterator[Mask]:
    """Masks that may be the object, the likeliest first."""
    corners, border = _corners(rgb), _border(rgb)
    apart = _apart_from(rgb, border)
    main, rim = _main_blob(apart), tints(rgb[border])[:, :2]
    clear_border = (np.linalg.norm(rim - np.median(rim, axis=0), axis=1) > _OTHER_HUE).mean() < 0.04
    if main is not None and clear_border:
        whole = main.sum() > 0.9 * apart.sum()
        if whole:
            yield main
        # A pattern can have a colour that passes for the background, or for a shadow on it.
        if not whole or hull_of(main).sum() > 1.03 * main.sum():
            yield from filter(
                np.any, map(_joined, (_apart_from(rgb, border, shadows=False), _faint(rgb, border), apart))
            )
            yield from [hull_of(apart)] if not whole or cv2.connectedComponents((~main).view(np.uint8))[0] > 3 else []
        if not whole:
            yield main
        return
    yield from [main] if main is not None else []
    # The object reaches the border, and may reach some of the corners.
    height, width = corners.shape
    backgrounds = [corners]
    for quarter in itertools.product(*((np.s_[: n // 2], np.s_[n // 2 :]) for n in (height, width))):
        backgrounds.append(np.zeros_like(corners))
        backgrounds[-1][quarter] = corners[quarter]
    for background in backgrounds:
        mask = _main_blob(_apart_from(rgb, background))
        yield from [mask] if mask is not None and _fills(mask) else []
    yield np.ones((height, width), bool)


def _apart_from(rgb: Rgb, background: Mask, shadows: bool = True) -> Mask:
    """The pixels whose colours the background does not have, in light or in shadow."""
    points = tints(cv2.GaussianBlur(rgb, (3, 3), 0.6))
    distances = _distances(points, points[background][:: max(background.sum() // 300, 1)], shadows)
    clear = grown(grown(distances > _LEAST_CONTRAST, -1), 1)
    if shadows and not grown(clear, -3).any():  # a grey thing on white passes for a shadow, if there is nothing else
        return _apart_from(rgb, background, shadows=False) | (False if clear.any() else _faint(rgb, background))
    # The edge is where a pixel is half object. Lower would take in the blur; a pale part stays by being wide.
    return clear & (distances > 0.45 * cv2.dilate(distances, np.ones((7, 7), np.uint8))) | grown(grown(clear, -4), 2)


def _faint(rgb: Rgb, background: Mask) -> Mask:
    """All that differs from a background so even that off-white shows on white."""
    steps = np.abs(cv2.GaussianBlur(rgb, (3, 3), 0.6) - np.median(rgb[background], axis=0)).max(axis=-1)
    return grown(grown(steps > 4 + 2 * np.percentile(steps[background], 98), -2), 1)


def _joined(mask: Mask) -> Mask:
    """The main blob, once the gaps that a pattern leaves are closed."""
    reach = _SIDE // 40
    closed = grown(grown(np.pad(mask, reach), reach), -reach)[reach:-reach, reach:-reach]
    blob = _main_blob(closed)
    if blob is None:
        return np.zeros_like(mask)
    holes = cv2.connectedComponents((without_holes(blob) & ~blob).astype(np.uint8))[0] - 1
    return without_holes(blob) if holes > 2 else blob


def _distances(points: Shades, samples: Shades, shadows: bool) -> Shades:
    shades = np.linspace(0, _SHADOW, 6) if shadows else [0.0]
    known = np.concatenate([samples - np.array([0, 0, shade]) for shade in shades])
    step = _LEAST_CONTRAST / 4
    cells = np.round(points / step).astype(np.int64).reshape(-1, 3)
    _, first, inverse = np.unique(cells @ (1 << 20, 1 << 10, 1), return_index=True, return_inverse=True)
    distances = KDTree(known).query(cells[first] * step)[0]
    return distances[inverse].reshape(points.shape[:2]).astype(np.float32)


def _main_blob(mask: Mask) -> Mask | None:
    count, labels, stats, centres = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < _SMALLEST * mask.size:
        return None
    off_centre = np.linalg.norm(centres[1:] / mask.shape[::-1] - 0.5, axis=1)
    return labels == 1 + np.argmax(stats[1:, cv2.CC_STAT_AREA] * (1 - off_centre) ** 2)


def _fills(mask: Mask) -> bool:
    _, _, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return width > 0.75 * mask.shape[1] and height > 0.75 * mask.shape[0]


def _accounts_for(rgb: Rgb, mask: Mask) -> bool:
    """Whether all that is outside the mask can be background, so that the mask is not a mere part or label."""
    outside = ~grown(mask, 4)
    if outside.sum() < 0.02 * mask.size:
        return True
    points = tints(cv2.GaussianBlur(rgb, (3, 3), 0.6))[outside][:, :2]
    return bool((np.linalg.norm(points - np.median(points, axis=0), axis=1) > _OTHER_HUE).mean() < 0.12)


def _cut(rgb: Rgb) -> Mask:
    """GrabCut, for a photo that colour alone does not divide."""
    corners, hint = _corners(rgb), _main_blob(_apart_from(rgb, _border(rgb)))
    height, width = corners.shape
    rows, columns = np.indices((height, width)) / np.reshape((height, width), (2, 1, 1)) - 0.5
    radius = np.hypot(rows, columns)
    loose = hint is not None and not _fills(hint) and _accounts_for(rgb, hint)
    likely = hint if hint is not None and loose else radius < 0.42
    state = np.where(likely, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    state[_border(rgb) if loose else corners] = cv2.GC_BGD
    cv2.setRNGSeed(0)
    cv2.grabCut(rgb, state, None, np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    mask = _main_blob(state == cv2.GC_PR_FGD)
    return mask if mask is not None and mask.sum() > 0.3 * likely.sum() else likely
