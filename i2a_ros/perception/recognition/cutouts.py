"""Ways to cut the one object of a picture out of its background."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import cv2
import numpy as np
from scipy.spatial import KDTree

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.perception.geometry.outlines import Shades, grown, hull_of, without_holes
from i2a_ros.perception.models.segmenters import Segmenter
from i2a_ros.perception.recognition.colors import tints

OTHER_HUE = 0.15  # in chroma: more than the grain of wood or the weave of a cloth
_LEAST_CONTRAST = 0.035  # in tint: less is noise or JPEG
_SHADOW = 0.2  # in the brightness of a tint: a shadow halves the light at most
_SMALLEST = 0.002  # of the picture
_TRUSTED = 0.5  # the segmenter's score


def by_color(rgb: Rgb) -> Iterator[tuple[float, Mask]]:
    """Masks that may be the object, each with a handicap that rises with what it assumes.

    The background is what the border shows; failing that, the corners; failing that, there is none.
    """
    border = _usual(rgb, border_of(rgb))
    apart = apart_from(rgb, border)
    if (main := _main_blob(apart)) is not None:
        yield from _on_background(rgb, border, apart, main)
        central = np.abs(np.argwhere(apart).mean(axis=0) / main.shape - 0.5).max() < 0.15
        surrounded = not (main & border_of(rgb)).any() and not _fills(main)
        if (surrounded or central) and border.sum() > 0.8 * border_of(rgb).sum():
            return
    corners = _corners(rgb)
    backgrounds = [corners]
    for quarter in itertools.product(*((np.s_[: n // 2], np.s_[n // 2 :]) for n in corners.shape)):
        backgrounds.append(np.zeros_like(corners))
        backgrounds[-1][quarter] = corners[quarter]
    for background in backgrounds:
        mask = _main_blob(apart_from(rgb, _usual(rgb, background)))
        yield from [(0.1, mask)] if mask is not None and _fills(mask) else []
    offsets = tints(rgb) - np.median(tints(rgb).reshape(-1, 3), axis=0)
    for axes in (2, 3):  # all of the commonest hue, or only its lit face
        mask = _main_blob(np.linalg.norm(offsets[..., :axes], axis=-1) < OTHER_HUE / (axes - 1))
        yield from [(0.15, mask)] if mask is not None and _fills(mask) and mask[corners].mean() < 0.8 else []
    yield 0.2, np.ones(corners.shape, bool)


def _on_background(rgb: Rgb, border: Mask, apart: Mask, main: Mask) -> Iterator[tuple[float, Mask]]:
    """A pattern can have a colour that passes for the background, and grey passes for a shadow on it."""

    def covering(handicap: float, mask: Mask | None) -> Iterator[tuple[float, Mask]]:
        if mask is not None and (mask & apart).sum() > 0.9 * apart.sum():
            yield handicap, mask

    faint = _faint(rgb, border)
    pale = faint & ~grown(apart, 2) & (rgb.min(axis=-1) > 0.9 * np.median(rgb[border]))  # no shadow is so light
    yield from covering(0.4 if pale.sum() > 0.2 * apart.sum() else 0.0, main)
    yield from covering(0.1, _main_blob(faint))
    for shadows in (0.06, 0.03, 0.0):
        yield from covering(0.15, _main_blob(apart_from(rgb, border, shadows)))
    for mask in (faint, apart):
        yield from covering(0.25, _joined(mask))
    hull = hull_of(apart)
    if (
        cv2.connectedComponents(grown(hull & ~apart, -1).view(np.uint8))[0] > 6
        or cv2.connectedComponents(apart.view(np.uint8))[0] > 3
    ):
        yield 0.5, hull  # with many small bites out of it
    yield from [(0.6, main)] if main.sum() > 0.6 * apart.sum() else []  # bits of other things show


def by_segmenter(rgb: Rgb, segmenter: Segmenter) -> Mask | None:
    """The surest mask that is wide and leaves the corners out."""
    height, width = rgb.shape[:2]
    # SAM has never seen a box that fills its image, so the picture gets a blurred surround.
    pad = max(round(0.2 * max(height, width)), 1)
    padded = cv2.GaussianBlur(cv2.copyMakeBorder(rgb, pad, pad, pad, pad, cv2.BORDER_REPLICATE), (0, 0), pad / 2)
    padded[pad:-pad, pad:-pad] = rgb
    points = pad + np.array([[0.5, 0.5], [0.5, 0.7]]) * (width, height)
    box = pad + np.array([[0.07, 0.07, 0.93, 0.93]]) * (width, height, width, height)
    corners, options = _corners(rgb, 0.22), []
    for mask, score in segmenter.masks(padded, points, box):
        inner = mask[pad:-pad, pad:-pad]
        if score > _TRUSTED and inner[corners].mean() < 0.55 and (blob := _main_blob(inner)) is not None:
            extent = np.prod(cv2.boundingRect(blob.view(np.uint8))[2:]) / blob.size
            options.append((score * extent**0.35 * (1 - 0.5 * inner[corners].mean()), blob))
    return max(options, key=lambda option: option[0])[1] if options else None


def border_of(rgb: Rgb) -> Mask:
    return ~grown(np.ones(rgb.shape[:2], bool), -2)


def middle_of(rgb: Rgb) -> Mask:
    return np.hypot(*(np.indices(rgb.shape[:2]) / np.reshape(rgb.shape[:2], (2, 1, 1)) - 0.5)) < 0.42


def _usual(rgb: Rgb, pixels: Mask) -> Mask:
    """Those of the pixels that have their usual colour, give or take the grain. The object may reach among them."""
    points = tints(rgb[pixels])
    offsets = points - np.median(points, axis=0)
    usual = (np.linalg.norm(offsets[:, :2], axis=1) < OTHER_HUE / 2) & (np.abs(offsets[:, 2]) < _SHADOW / 3)
    kept = pixels.copy()
    kept[pixels] = usual if usual.any() else np.arange(len(usual)) == 0
    return kept


def _corners(rgb: Rgb, reach: float = 0.05) -> Mask:
    rows, columns = np.abs(np.indices(rgb.shape[:2]) / (np.reshape(rgb.shape[:2], (2, 1, 1)) - 1) - 0.5)
    return rows + columns > 1 - reach


def apart_from(rgb: Rgb, background: Mask, shadows: float = _SHADOW) -> Mask:
    """The pixels whose colours the background does not have, in light or in a shadow up to so deep."""
    points = tints(cv2.GaussianBlur(rgb, (3, 3), 0.6))
    distances = _distances(points, points[background][:: max(background.sum() // 300, 1)], shadows)
    clear = grown(grown(distances > _LEAST_CONTRAST, -1), 1)
    if shadows and not grown(clear, -3).any():  # a grey thing on white passes for a shadow, if there is nothing else
        return apart_from(rgb, background, shadows=0) | (False if clear.any() else _faint(rgb, background))
    # The edge is where a pixel is half object. Lower would take in the blur; a pale part stays by being wide.
    return clear & (distances > 0.45 * cv2.dilate(distances, np.ones((7, 7), np.uint8))) | grown(grown(clear, -4), 2)


def _faint(rgb: Rgb, background: Mask) -> Mask:
    """All that differs from a background so even that off-white shows on white."""
    steps = np.abs(cv2.GaussianBlur(rgb, (3, 3), 0.6) - np.median(rgb[background], axis=0)).max(axis=-1)
    return grown(grown(steps > 4 + 2 * np.percentile(steps[background], 98), -2), 1)


def _joined(mask: Mask) -> Mask:
    """The main blob, once the gaps that a pattern leaves are closed."""
    reach = max(max(mask.shape) // 40, 1)
    closed = grown(grown(np.pad(mask, reach), reach), -reach)[reach:-reach, reach:-reach]
    blob = _main_blob(closed)
    if blob is None:
        return np.zeros_like(mask)
    holes = cv2.connectedComponents((without_holes(blob) & ~blob).astype(np.uint8))[0] - 1
    return without_holes(blob) if holes > 2 else blob


def _distances(points: Shades, samples: Shades, shadows: float) -> Shades:
    shades = np.linspace(0, shadows, 6 if shadows else 1)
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


def accounts_for(rgb: Rgb, mask: Mask) -> bool:
    """Whether all that is outside the mask can be background, so that the mask is not a mere part or label."""
    outside = ~grown(mask, 4)
    if outside.sum() < 0.02 * mask.size:
        return True
    points = tints(cv2.GaussianBlur(rgb, (3, 3), 0.6))[outside]
    offsets = points - np.median(points, axis=0)
    foreign = (np.linalg.norm(offsets[:, :2], axis=1) > OTHER_HUE) | (np.abs(offsets[:, 2]) > 1.3 * _SHADOW)
    return bool(foreign.sum() < min(0.12 * outside.sum(), 0.25 * mask.sum()))


def by_grabcut(rgb: Rgb) -> Mask | None:
    """GrabCut, for a photo that colour alone does not divide."""
    corners, hint = _corners(rgb), _main_blob(apart_from(rgb, border_of(rgb)))
    loose = hint is not None and not _fills(hint) and accounts_for(rgb, hint)
    likely = hint if hint is not None and loose else middle_of(rgb)
    state = np.where(likely, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    state[border_of(rgb) if loose else corners] = cv2.GC_BGD
    cv2.setRNGSeed(0)
    cv2.grabCut(rgb, state, None, np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    mask = _main_blob(state == cv2.GC_PR_FGD)
    return mask if mask is not None and mask.sum() > 0.3 * likely.sum() else None
