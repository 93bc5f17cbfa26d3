"""Loads that were left in their tray's mask. Noise can hide the edge of one, but not the mean height of its top."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import count, grown, shrunk
from i2a_ros.perception.segmentation.surfaces import STEP, Surface

_NARROWEST = 0.07  # metres, the side of a square: a smaller vessel has no floor to speak of
_AVERAGED = 0.008  # metres, the side of the square over which heights are averaged
_FLOOR = 0.35  # the share of a tray that lies at the level of its floor, at least
_COMPACT = 0.7  # the share of its hull that a load fills; a broad rim or a grid of dividers fills less


def unloaded(masks: list[Mask], surface: Surface) -> list[Mask]:
    """The masks, with each level top that stands on a level floor cut out as a thing of its own."""
    found: list[Mask] = []
    for mask in masks:
        loads = _plateaus(mask, surface) if count(mask) * surface.pixel**2 > _NARROWEST**2 else []
        found += [mask & ~np.any(loads, axis=0), *loads] if loads else [mask]
    return found


def _plateaus(mask: Mask, surface: Surface) -> list[Mask]:
    own, side = mask & ~surface.missing, max(round(_AVERAGED / surface.pixel), 3) | 1
    if not own.any():
        return []
    weight = cv2.blur(own.astype(np.float32), (side, side))
    height = cv2.blur(np.where(own, surface.raw_height, np.float32(0)), (side, side)) / np.maximum(weight, 1e-3)
    even = STEP / 4 + 2 * surface.noise / side
    floor, within = np.quantile(height[own], 0.25), shrunk(mask | regions.holes(mask), side)
    rim = own & ~within
    if np.mean(np.abs(height[own] - floor) < even) < _FLOOR or np.quantile(height[rim], 0.8) < floor + STEP:
        return []
    level = cv2.morphologyEx(height, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) < 2 * even
    tops = regions.opened(own & level & (height > floor + max(0.6 * STEP, 4 * surface.noise / side)), side // 2)
    loads = []
    for piece in regions.pieces(tops, side**2):
        core = piece.within(regions.whole(mask.shape))
        if within[core].all() and regions.solidity(core) > _COMPACT:
            top = np.median(height[core])
            load = regions.touching(mask & grown(core, side) & (np.abs(height - top) < (top - floor) / 2), core)
            around = own & grown(load, side) & ~grown(load, side // 2)
            if count(around & (np.abs(height - floor) < even)) > count(around) / 2:  # a plate's brim has slopes
                loads.append(load)
    return loads
