"""An object's colours and pattern, measured so that shade and shadow count for little."""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.outlines import Shades, grown, inset

# Degrees of hue at which each name ends.
_HUES = ((13, "red"), (42, "orange"), (70, "yellow"), (160, "green"), (196, "cyan"), (254, "blue"))
_HUES_ON = ((302, "purple"), (343, "pink"), (360, "red"))
_NEUTRALS = {"grey": 1, "black": 2, "white": 2}  # in this order they yield: red and white stripes make a red thing
_DARK_LEVEL = 16  # grey levels added before dividing, so that noise gives black no hue
_SHADE_WEIGHT = 0.3  # of log brightness beside chroma: a shadow then counts half as much as red against orange
_DISTINCT = 0.3  # the distance between two tints that are two colours and not one in two lights
_FAINT = 0.09  # the same for the two colours of a regular pattern
_LEAST_SHARE = 0.06  # of a face, for a pattern; less is a highlight or a frayed mask
_LEAST_PATCH = 0.14  # the same for a second colour that forms no pattern
_SAMPLED = 300  # pixels
_LOW, _HIGH, _BINS = (-0.85, -0.85, -0.9), (0.85, 0.85, 0.05), (22, 22, 10)


@dataclass(frozen=True, eq=False)
class Paint:
    colors: tuple[str, ...]  # one or two names, the main one first
    pattern: str  # "plain", "striped", "dotted", "checked", or "" for any other
    tint: Floats  # of the main colour
    lightness: float  # of the main colour, 0 to 1
    brightness: float  # of the whole, 0 to 1
    histogram: Shades  # of unit length: the dot product of two is their likeness
    whole: Shades  # the same with the walls, for views from different sides


def color_name(rgb: Floats) -> str:
    """The everyday name of a colour whose channels run to 255."""
    turn, saturation, value = colorsys.rgb_to_hsv(*(rgb / 255))
    hue = 360 * turn
    if value < 0.13 or (value < 0.3 and saturation * value < 0.13):
        return "black"
    if saturation < 0.13 or (saturation < 0.24 and 165 < hue < 260) or saturation * value < 0.08:
        return "white" if value > 0.68 else "grey"  # daylight and cameras tint white blue
    name = next(name for end, name in _HUES + _HUES_ON if hue <= end)
    if name == "red" and saturation < 0.5 and value > 0.6:
        return "pink"
    if name == "orange" and (value < 0.62 or (saturation < 0.5 and value < 0.85)):
        return "brown"
    if name == "red" and 6 < hue < 20 and value < 0.5 and saturation < 0.7:
        return "brown"
    if name == "yellow" and hue > 55 and value < 0.55:
        return "green"  # olive
    return "purple" if name == "pink" and ((value < 0.55 and hue < 330) or (value < 0.72 and hue < 322)) else name


def share_of(color: str, pixels: Rgb) -> float:
    """How much of some pixels (n, 3) has this name."""
    sample = pixels[:: len(pixels) // _SAMPLED + 1].astype(float)
    return sum(color_name(pixel) == color for pixel in sample) / max(len(sample), 1)


def tints(rgb: Rgb | Floats | Shades) -> Shades:
    """Colours (..., 3) as two axes of chroma, which shade leaves alone, and one of brightness."""
    lifted = np.asarray(rgb, dtype=np.float32) + _DARK_LEVEL
    red, green, blue = lifted[..., 0], lifted[..., 1], lifted[..., 2]
    value = np.maximum(np.maximum(red, green), blue)
    chroma = ((2 * red - green - blue) / value / 6**0.5, (green - blue) / value / 2**0.5)
    return np.stack([*chroma, _SHADE_WEIGHT * np.log(value / (255 + _DARK_LEVEL))], axis=-1).astype(np.float32)


def histogram(pixels: Rgb | Shades) -> Shades:
    counts = np.histogramdd(tints(pixels), _BINS, list(zip(_LOW, _HIGH, strict=True)))[0]
    smooth = ndimage.gaussian_filter(counts.astype(np.float32), (0.7, 0.7, 0.9), mode="nearest", truncate=3)
    return np.sqrt(smooth.ravel() / smooth.sum())


def paint_of(rgb: Rgb, mask: Mask, face: Mask) -> Paint:
    """`face` marks the pixels to judge by: the top, without walls."""
    core = grown(face, -1)  # edge pixels are mixed with the background
    face = core if core.sum() > 0.3 * face.sum() else face
    pixels = rgb[face].astype(np.float32)
    second, contrast = _second_color(tints(pixels))
    pattern, shades = "plain", [_lit(pixels)]
    if contrast > _FAINT:
        marks = np.zeros_like(face)
        marks[face] = second
        two = [_lit(pixels[~second]), _purest(pixels[second], pixels[~second])]
        two_names = color_name(two[0]) != color_name(two[1])
        # Shadows and walls can be as strong as a faint pattern, but they are not regular, and keep to the edge.
        depths = inset(face)
        spread = depths[marks].mean() > 0.8 * depths[face].mean()
        bold = contrast > _DISTINCT and two_names
        regular = _pattern(marks, face) if (spread or bold) and _two_toned(tints(pixels), second) else ""
        if regular or (bold and second.mean() > _LEAST_PATCH):
            pattern, shades = regular, two
            if second.mean() > (0.3 if regular or color_name(two[1]) not in _NEUTRALS else 0.5):
                shades.sort(key=lambda shade: (_yielding(shade), shade.max() * (regular == "checked")))
    names = list(dict.fromkeys(map(color_name, shades)))
    lightness = float(shades[0].max() + shades[0].min()) / 510
    brightness = float(pixels.mean(axis=0) @ (0.299, 0.587, 0.114)) / 255
    tint = tints(shades[0]).astype(float)
    return Paint(tuple(names), pattern, tint, lightness, brightness, histogram(pixels), histogram(rgb[mask]))


def _yielding(shade: Floats) -> float:
    """How readily a colour leaves the naming to another. Bare metal takes a faint hue from its surroundings."""
    return _NEUTRALS.get(color_name(shade), 0.5 * (shade.min() > 0.65 * shade.max()))


def _lit(pixels: Shades) -> Floats:
    """The colour of the better lit part, short of the highlights."""
    order = np.argsort(pixels.max(axis=1))
    return np.median(pixels[order[int(0.45 * len(order)) : int(0.9 * len(order)) + 1]], axis=0).astype(float)


def _purest(marks: Shades, ground: Shades) -> Floats:
    """The colour of small marks, most of whose pixels are blends with the ground."""
    apart = np.linalg.norm(marks - _lit(ground), axis=1)
    return _lit(marks[apart >= np.median(apart)])


def _second_color(points: Shades) -> tuple[Mask, float]:
    """The points of the rarer of two colours, and how far apart the two are."""
    offsets = points - points.mean(axis=0)
    side = offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, -1] > 0
    for _ in range(4):
        if len(points) < 20 or side.all() or not side.any():
            return side, 0.0
        one, other = points[side].mean(axis=0), points[~side].mean(axis=0)
        side = (points - (one + other) / 2) @ (one - other) > 0
    side = ~side if side.mean() > 0.5 else side
    return side, float(np.linalg.norm(one - other)) if side.mean() > _LEAST_SHARE else 0.0


def _two_toned(points: Shades, second: Mask) -> bool:
    """Whether all is one colour, the other, or a blend of them, as a printed label is not."""
    step = points[second].mean(axis=0) - points[~second].mean(axis=0)
    offsets = points - points.mean(axis=0)
    aside = offsets - np.outer(offsets @ step, step) / (step @ step)
    return bool(np.percentile(np.linalg.norm(aside, axis=1), 85) < 0.22 * np.linalg.norm(step) + 0.02)


def _pattern(marks: Mask, face: Mask) -> str:
    weight = cv2.GaussianBlur(face.astype(np.float32), (0, 0), 0.9)
    soft = cv2.GaussianBlur(marks.astype(np.float32), (0, 0), 0.9) / np.maximum(weight, 1e-3)
    slopes = (cv2.Scharr(soft, -1, 1, 0) + 1j * cv2.Scharr(soft, -1, 0, 1))[face]
    strength, direction = np.abs(slopes) ** 2, np.angle(slopes)
    one_way, two_ways = (abs((strength * np.exp(1j * n * direction)).sum()) / (strength.sum() + 1e-6) for n in (2, 4))
    sizes = cv2.connectedComponentsWithStats(marks.astype(np.uint8), connectivity=4)[2][1:, cv2.CC_STAT_AREA]
    grounds = cv2.connectedComponentsWithStats((face & ~marks).astype(np.uint8), connectivity=4)[2][1:, -1]
    spots, share = sizes[sizes > 0.15 * sizes.max()], marks.sum() / face.sum()
    if one_way > 0.65 and len(spots) + len(grounds) >= 3:
        return "striped"
    if one_way < 0.5 and two_ways > 0.3 and share > 0.38:
        return "checked"
    whole_ground = grounds.max() > 0.8 * grounds.sum()
    alike = spots.max() < min(3.0 * np.median(spots), 0.45 * sizes.sum())
    if len(spots) < 3 or not alike or not whole_ground or one_way > 0.5:
        return ""
    plump = spots.max() < 12 or math.pi * inset(marks).max() ** 2 > 0.55 * spots.max()  # not a streak of shadow
    return "dotted" if plump else ""
