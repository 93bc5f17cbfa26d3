"""Which pixels of a blob are of one material: a colour under any shading, or a pattern of colours."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Labels, Mask, Rgb
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import count, grown

SAME_COLOR = 0.15  # in `shades`: about half of the way from red to orange, or a factor of 2.4 in brightness
TONE = 0.48  # in `brightness`: a factor of 1.6, which is more than a shadow indoors makes

_BLACK_LEVEL = 16.0  # grey levels added to each channel, so that noise does not give black a hue
_BRIGHTNESS_WEIGHT = 0.17
_FLAT_SCATTER = 0.02  # in `shades`: how far the hue of flat paint strays, with sensor noise
_MOST_COLORS = 10
_TRIED = 48  # pixels that are tried as the next colour
_SAMPLES = 1500
_SIDE_FACE = 0.012  # metres from the outline within which shading may be the thing's own side
_FAINTEST_SHADOW = 0.12  # as a share of the brightness
_REPEATS = 3  # patches of one colour that make a pattern
_WIDEST_MOTIF = 0.02  # metres; a wider patch may be an object


@dataclass(frozen=True, eq=False)
class Palette:
    shades: NDArray[np.float32]  # (height, width, 4), in which distance ignores most of the shading
    colors: Labels  # from 1 within the blob, 0 outside
    pure: Mask  # where a pixel is close to its colour, and no blend of two
    busy: bool  # a few flat colours do not explain it, as with print or a photograph


def shades(rgb: Rgb) -> NDArray[np.float32]:
    lifted = rgb.astype(np.float32) + _BLACK_LEVEL
    length = np.linalg.norm(lifted, axis=-1, keepdims=True)
    return np.concatenate([lifted / length, _BRIGHTNESS_WEIGHT * np.log(length)], axis=-1)


def palette(rgb: Rgb, mask: Mask, least: float) -> Palette:
    """The colours that cover at least `least` pixels each."""
    described = shades(np.asarray(cv2.medianBlur(np.ascontiguousarray(rgb), 3), np.uint8))
    inner = regions.shrunk(mask)
    inner = inner if count(inner) > count(mask) / 4 else mask
    # Pixels on an edge are mixtures, and no colour of their own.
    even = cv2.morphologyEx(described, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=-1) < SAME_COLOR / 2
    pure = inner & even if count(inner & even) > count(inner) / 4 else inner
    step = 1 + count(pure) // _SAMPLES
    samples, total = described[pure][::step], count(pure) / step
    centers: list[NDArray] = []
    while len(samples) and len(centers) < _MOST_COLORS:
        near = _distances(samples, samples[:: 1 + len(samples) // _TRIED]) < 0.6 * SAME_COLOR
        members = samples[near[:, np.argmax(near.sum(axis=0))]]
        if centers and len(members) * step < least:
            break
        centers.append(members.mean(axis=0))
        samples = samples[_distances(samples, centers[-1][None])[:, 0] > SAME_COLOR]
    colors = np.zeros(mask.shape, np.int32)
    gaps = _distances(described[mask], np.array(centers))
    colors[mask] = np.argmin(gaps, axis=1) + 1
    close = mask.copy()
    close[mask] = gaps.min(axis=1) < 0.7 * SAME_COLOR
    scatter = np.linalg.norm(described[pure][:, :3] - np.array(centers)[colors[pure] - 1, :3], axis=1)
    busy = len(samples) > 0.04 * total or (len(centers) > 1 and np.median(scatter) > _FLAT_SCATTER)
    return Palette(described, colors, close & inner, bool(busy))


def _distances(a: NDArray, b: NDArray) -> NDArray:
    return np.sqrt(np.maximum(np.square(a).sum(axis=1)[:, None] + np.square(b).sum(axis=1) - 2 * a @ b.T, 0))


def materials(palette: Palette, surface: Mask, pixel: float) -> list[Mask]:
    """The surface, divided by colour, except that the colours of a pattern stay together."""
    colors = palette.colors
    present = np.flatnonzero(np.bincount(colors[surface]))
    areas = [surface & (colors == color) for color in present]
    if len(areas) == 1:
        return areas
    links, patterned = [], np.zeros_like(surface)
    for index, area in enumerate(areas):
        motifs = _motifs(area, palette.pure, pixel)
        if motifs is None:
            continue
        around = grown(motifs) & ~area
        contacts = [count(around & other) for other in areas]
        if max(contacts) > 0.2 * count(around):  # motifs lie in a ground; the speckle of a steep side does not
            links.append((index, int(np.argmax(contacts))))
            patterned |= motifs
    if not links:
        return areas
    # A pattern covers its thing evenly. A wide plain stretch in one of its colours is something else.
    reach = max(2, round(_WIDEST_MOTIF / 2 / pixel))
    patterned = grown(regions.closed(patterned, reach))
    found = []
    for area in regions.grouped(areas, links):
        plain = area & ~patterned
        plain = regions.touching(plain, regions.thickness(plain) > reach + 1)
        found += [piece for piece in (area & ~plain, plain) if piece.any()]
    return found


def color_gap(a: Mask, b: Mask, palette: Palette) -> float:
    """The share of `a` that has colours which `b` lacks."""
    colors = palette.colors
    mine, theirs = (np.bincount(colors[mask], minlength=colors.max() + 1) / max(count(mask), 1) for mask in (a, b))
    return float(mine[theirs < 0.1].sum())


def brightness(palette: Palette) -> NDArray[np.float32]:
    """As a logarithm, so that a difference is a ratio."""
    return palette.shades[..., 3] / _BRIGHTNESS_WEIGHT


def uniform(palette: Palette, mask: Mask, pixel: float) -> bool:
    """Whether a material looks the same all over, with no patch or shadow that may be another thing on it."""
    inset, sizes = regions.thickness(mask), np.bincount(palette.colors[mask & palette.pure])
    areas = [mask & (palette.colors == color) for color in np.flatnonzero(sizes > max(10, 0.04 * sizes.sum()))]
    if len(areas) > 1:
        return len(areas) == 2 and max(regions.thickness(area).max() for area in areas) * pixel < _WIDEST_MOTIF / 2
    middle = brightness(palette)[inset > max(_SIDE_FACE / pixel, 0.3 * inset.max())]
    return not len(middle) or bool(np.ptp(np.quantile(middle, (0.01, 0.99))) < _FAINTEST_SHADOW)


def tones(palette: Palette, mask: Mask, top: Mask, pixel: float) -> list[Mask]:
    """The mask, or the two wide patches of its level top if they differ by more than shadows do, as white and grey."""
    inner, light = regions.shrunk(top), brightness(palette)
    if not inner.any() or np.ptp(palette.colors[inner]) or np.ptp(ends := np.quantile(light[inner], (0.1, 0.9))) < TONE:
        return [mask]
    patches = [regions.opened(top & (dark == (light < ends.mean()))) for dark in (True, False)]
    return patches if all(regions.thickness(patch).max() * pixel > _WIDEST_MOTIF / 2 for patch in patches) else [mask]


def _motifs(area: Mask, pure: Mask, pixel: float) -> Mask | None:
    """The stripes, dots or checks of one colour, if it comes as such."""
    for patches in (area, regions.shrunk(area)):  # checks touch at their corners
        labels, sizes = regions.label(patches, connectivity=4)
        widths = np.zeros(len(sizes), np.float32)
        np.maximum.at(widths, labels[patches], regions.thickness(area)[patches])
        narrow = (np.bincount(labels[pure & patches], minlength=len(sizes)) >= 3) & (
            2 * widths - 1 <= max(_WIDEST_MOTIF / pixel, 5)
        )
        if narrow.sum() >= _REPEATS and np.sort(sizes[narrow])[:-1].sum() > 0.25 * sizes[narrow].sum():
            return grown(narrow[labels]) & area
    return None
