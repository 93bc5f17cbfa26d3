"""Which imprints a description fits, by how much of them each colour covers and how finely the colours alternate.

At a few pixels to a stripe the figure of a print does not show, but those two still do.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from i2a_ros.core import vocabulary
from i2a_ros.core.frames import Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.imprints import Imprint

# What a colour's name covers: degrees of hue, saturation and value, each from and to. Neighbours overlap.
_ANY = (-180, 180)
_COLORS = {
    "red": ((-12, 10), (0.5, 1), (0.3, 1)),
    "orange": ((20, 38), (0.6, 1), (0.4, 1)),
    "yellow": ((42, 60), (0.4, 1), (0.58, 1)),
    "olive": ((54, 80), (0.6, 1), (0.2, 0.55)),
    "green": ((85, 150), (0.25, 1), (0.15, 1)),
    "cyan": ((165, 192), (0.22, 1), (0.3, 1)),
    "blue": ((202, 250), (0.3, 1), (0.15, 1)),
    "purple": ((265, 325), (0.2, 1), (0.2, 1)),
    "pink": ((330, 362), (0.2, 0.45), (0.55, 1)),
    "brown": ((18, 42), (0.25, 0.55), (0.2, 0.9)),
    "terracotta": ((5, 20), (0.3, 0.55), (0.35, 0.8)),
    "white": (_ANY, (0, 0.1), (0.6, 1)),
    "grey": (_ANY, (0, 0.2), (0.3, 0.68)),
    "black": (_ANY, (0, 1), (0, 0.2)),
    "stone": (_ANY, (0.05, 0.2), (0.6, 0.8)),
    "vivid": (_ANY, (0.85, 1), (0.45, 1)),
    "charcoal": (_ANY, (0, 0.15), (0, 0.33)),
}
_FALLOFF = (12.0, 0.12, 0.12)  # how far outside each range a name stops fitting


@dataclass(frozen=True)
class _Print:
    colors: tuple[str, ...]  # its usual ones; those that a description names take their places
    shares: tuple[float, ...]
    grain: tuple[float, float] = (0, 1)  # the share of neighbouring pixels that differ, from and to
    hues: int = 1  # how many different ones it shows at least


_PRINTS = {
    "plain": _Print(("",), (1,), grain=(0, 0.03)),
    "striped": _Print(("black", "white"), (0.5, 0.5)),
    "dotted": _Print(("black", "white"), (0.18, 0.82)),
    "checked": _Print(("charcoal", "stone"), (0.5, 0.5), grain=(0, 0.2)),
    "swirl": _Print(("black", "white"), (0.5, 0.5), grain=(0, 0.38)),
    "paisley": _Print(("black", "white"), (0.55, 0.45), grain=(0.48, 1)),
    "tiger": _Print(("orange", "black"), (0.5, 0.5)),
    "magma": _Print(("red", "black"), (0.3, 0.7)),
    "rainbow": _Print(("vivid",), (1,), grain=(0, 0.25), hues=3),
    "wooden": _Print(("brown",), (1,)),
    "brick": _Print(("terracotta",), (1,)),
    "granite": _Print(("stone",), (1,), grain=(0.22, 1)),
    "tiles": _Print(("grey", "stone"), (0.75, 0.25), grain=(0.25, 1)),
    "plastic": _Print(("white",), (1,), grain=(0, 0.1)),
}
_NAMES = {name: name for name in _PRINTS} | {"wood": "wooden", "lava": "magma", "tiled": "tiles", "swirly": "swirl"}
_STEP = 25  # grey levels between neighbours that differ
_WORST = 0.75  # the misfit past which a description does not fit
_RIVAL = 0.08  # misfits this close to the best fit as well


@dataclass(frozen=True)
class Wanted:
    colors: tuple[str, ...]
    print: str
    rest: str  # the words that are about something else


def wanted_by(text: str) -> Wanted | None:
    """None if the text names neither a colour nor a print."""
    colors, prints, rest = [], [], []
    for word in re.findall(r"[^\W_]+", text):
        key = word.lower() if word.lower() in _NAMES else vocabulary.singular(word)
        if key in vocabulary.COLORS:
            colors.append(key if key in _COLORS else vocabulary.COLORS[key])
        elif name := _NAMES.get(key) or vocabulary.PATTERNS.get(key):
            prints.append(name)
        elif key != "and":
            rest.append(word)
    if not colors and not prints:
        return None
    usual = "plain" if len(colors) == 1 else "striped"
    return Wanted(tuple(colors), prints[0] if prints else usual, " ".join(rest) or "object")


def fits(wanted: Wanted, among: Sequence[Imprint]) -> Floats:
    """Scores from 0 to 1. Beside an object that fits well, one that fits roughly does not fit."""
    misfits = np.array([misfit(wanted, imprint) for imprint in among])
    if not len(among) or misfits.min() > _WORST:
        return np.zeros(len(among))
    best = among[int(np.argmin(misfits))]
    alike = np.array([float(best.histogram @ imprint.histogram) for imprint in among])
    kept = (misfits < misfits.min() + _RIVAL) & (alike > 0.7) | (misfits < misfits.min() + 2 * _RIVAL) & (alike > 0.9)
    return np.where(kept, np.maximum(1 - 5 * (misfits - misfits.min()), 0.1), 0.0)


def misfit(wanted: Wanted, imprint: Imprint) -> float:
    """From 0 for a perfect fit to about 1 for other colours."""
    usual, pixels = _PRINTS[wanted.print], imprint.rgb[imprint.shown]
    colors = (*wanted.colors, *usual.colors[len(wanted.colors) :])
    grain = _outside(_grain(imprint), usual.grain)
    if colors == ("",):
        return 5 * grain
    belong = np.array([_belonging(pixels, color) for color in colors])
    if len(colors) == 2:
        blended, first = _blends(pixels, belong)
        belong = np.maximum(belong, blended * np.array([first, ~first]))
    shares = (belong.max(axis=0) * (belong.argmax(axis=0) == np.arange(len(colors))[:, None])).mean(axis=1)
    targets = usual.shares if len(usual.shares) == len(colors) else (1 / len(colors),) * len(colors)
    # Of two named colours, either may be the ground.
    orders = itertools.permutations(targets) if len(wanted.colors) == 2 == len(colors) else [targets]
    apart = min(np.sqrt(max(1 - np.sqrt(shares * order).sum(), 0)) for order in orders)
    return float(apart + min(1.5 * grain, 0.3) + max(1 - _hues(pixels) / usual.hues, 0))


def _belonging(pixels: Rgb, color: str) -> Floats:
    hue, saturation, value = cv2.cvtColor(pixels[None] / np.float32(255), cv2.COLOR_RGB2HSV)[0].T
    hues, saturations, values = _COLORS[color]
    hue = (hue - np.mean(hues) + 180) % 360 - 180 + np.mean(hues)
    gaps = [np.abs(x - np.clip(x, *span)) for x, span in ((hue, hues), (saturation, saturations), (value, values))]
    return np.maximum(1 - np.sum(np.square(np.transpose(gaps) / _FALLOFF), axis=1), 0)


def _blends(pixels: Rgb, belong: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Which pixels mix two colours, as those of a print finer than the camera do, and which lean to the first."""
    sure = [own > np.maximum(other, 0.8) for own, other in (belong, belong[::-1])]
    if min(own.mean() for own in sure) < 0.03:
        return np.zeros(len(pixels), bool), sure[0]
    first, second = (np.median(pixels[own], axis=0) for own in sure)
    step = second - first
    along = (pixels - first) @ step / max(step @ step, 1)
    aside = np.linalg.norm(pixels - first - along[:, None] * step, axis=1)
    return (np.abs(along - 0.5) < 0.38) & (aside < 0.15 * np.linalg.norm(step)), along < 0.5


def _hues(pixels: Rgb) -> int:
    counts = np.bincount(cv2.cvtColor(pixels[None], cv2.COLOR_RGB2HSV)[0, :, 0] // 6)  # of 12 degrees each
    return int((counts >= min(0.04 * len(pixels), counts.max())).sum())


def _grain(imprint: Imprint) -> float:
    rgb, shown = imprint.rgb.astype(np.int16), imprint.shown
    down = np.abs(rgb[1:] - rgb[:-1]).max(axis=-1)[shown[1:] & shown[:-1]]
    across = np.abs(rgb[:, 1:] - rgb[:, :-1]).max(axis=-1)[shown[:, 1:] & shown[:, :-1]]
    return float((np.concatenate([down, across, [0]]) > _STEP).mean())


def _outside(value: float, span: tuple[float, float]) -> float:
    return max(span[0] - value, value - span[1], 0.0)
