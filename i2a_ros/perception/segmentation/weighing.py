"""Which of SAM's masks are whole objects, where there is depth.

SAM offers parts, wholes and groups alike. A whole object ends where depth shows a seam, and has none across it.
So a label or a face loses by the outline that it has on smooth surface, and a group by the seams within it.
Small masks are laid down first, and a larger one replaces those that it covers if it is worth more. SAM's mask
of a container covers its load, so a load is cut out instead.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.choosing import Option
from i2a_ros.perception.segmentation.regions import count, grown, shrunk
from i2a_ros.perception.segmentation.surfaces import STEP, Surface

# A mask's worth is SAM's score, with these added.
_AGREED = 0.12  # times the logarithm of the prompts that gave it
_MOST_VOTES = 8  # a large thing has more prompts on it than a small one can
_LOOSE = -0.8  # times the share of its outline on smooth surface
_CUT = -0.4  # times the share that seams cut off
_SEAMED = -0.12  # times the length of those seams, up to one and a half widths
_WHOLE = 0.12  # if it replaces several: SAM is surer of a label than of the can that bears it
_STACKED = -0.45  # instead, if two of those look like one thing on another

_UNCLAIMED = 0.3  # the worth of a pixel without a mask
_SOUND = 0.55  # the worth from which a mask may be a thing of its own
_FAR_BETTER = 0.3  # of worth: such a mask is kept, though a larger one claims it
_BEARING = 0.3  # the share of a thing that is as high as the place of its load, at least
_NOTCH = 0.12  # of the smaller one's area: the corners that two things leave open between them
_BULKY = 0.045  # metres across; handles, necks and caps are made for a hand, and so are thinner
_HANDLE = 0.02  # metres across
_ALOFT = 0.03  # metres above what is round it, from which a thin thing cannot be lying there


def weigh(options: list[Option], surface: Surface, least: float, borders: Mask) -> list[Option]:
    """The objects, each with its worth as its score.

    `least` is the area of the smallest. `borders` are where things may end though depth shows no seam.
    """
    scales = _Scales(surface, borders)
    chosen: list[Option] = []
    for option in sorted(options, key=lambda option: option.area):
        covered = [other for other in chosen if count(option.mask & other.mask) > 0.3 * other.area]
        kept = [other for other in covered if _sticks_out(other, option) or scales.is_load(other, option)]
        whole = scales.weighed(option, kept)
        minor = (other for other in covered if other not in kept and other.area < 0.6 * whole.area)
        if better := [other for other in minor if other.score > whole.score + _FAR_BETTER]:
            kept += better
            whole = scales.weighed(option, kept)
        rivals = [other for other in covered if other not in kept]
        if whole.area >= least and scales.replaces(whole, rivals):
            chosen = [other for other in chosen if other not in rivals] + [whole]
    hosts: list[Option] = []
    for option in sorted(chosen, key=lambda option: -option.area):
        index = next((index for index, host in enumerate(hosts) if scales.is_piece(option, host)), None)
        if index is None:
            hosts.append(option)
        else:
            hosts[index] = Option(hosts[index].mask | option.mask, hosts[index].score)
    return hosts


def _sticks_out(option: Option, host: Option) -> bool:
    """Whether it is a sound mask that the host only runs into."""
    return option.score > _SOUND and count(option.mask & host.mask) < 0.5 * option.area


class _Scales:
    def __init__(self, surface: Surface, borders: Mask) -> None:
        self._surface = surface
        self._inside = shrunk(surface.mask, surface.slack)
        self._borders = grown(borders, surface.slack)
        self._ends = grown(borders | surface.seams | surface.missing | ~surface.mask, surface.slack)

    def weighed(self, option: Option, without: list[Option]) -> Option:
        mask = option.mask & ~np.any([other.mask for other in without], axis=0) if without else option.mask
        if not mask.any():
            return Option(mask, 0.0)
        near = regions.padded(regions.bounds(mask), 1, mask.shape)
        own = mask[near]
        outline = own & ~shrunk(own)
        # Any part of a thing has an outline against the table, so that says less than one within the blob.
        telling = 0.4 * count(outline) + 0.6 * count(outline & self._inside[near])
        loose = count(outline & ~self._ends[near]) / max(telling, 1)
        cut, length = self._surface.division(mask)
        apart, depth = 1 - regions.label(own)[1].max() / count(own), self._surface.depth[near]
        gap = regions.hull(own) & ~own
        if apart and gap.any() and np.median(depth[gap]) < np.median(depth[own]):
            cut = max(cut - apart, 0)  # something nearer hides what joins its pieces
        votes = _AGREED * math.log(min(option.votes, _MOST_VOTES))
        return Option(mask, option.score + votes + _LOOSE * loose + _CUT * cut + _SEAMED * min(length, 1.5))

    def replaces(self, whole: Option, rivals: list[Option]) -> bool:
        worth, area = np.full(whole.mask.shape, _UNCLAIMED, np.float32), whole.mask.copy()
        for rival in sorted(rivals, key=lambda rival: rival.score):
            worth[rival.mask] = rival.score
            area |= rival.mask
        area &= self._surface.mask
        gain = (np.where(whole.mask[area], whole.score, _UNCLAIMED) - worth[area]).sum() / max(count(area), 1)
        parts = [rival.mask for rival in rivals if rival.area > 0.1 * whole.area]
        if any(self._is_stack(parts[a], parts[b], whole.mask, near) for a, b, near in regions.neighbours(parts, 3)):
            return bool(gain + _STACKED > 0)
        return bool(gain + _WHOLE * (len(parts) > 1) > 0)

    def _is_stack(self, a: Mask, b: Mask, whole: Mask, near: regions.Window) -> bool:
        """SAM is as sure of a stack as of a bottle. But the parts of one thing are seldom bulky, convex and set off."""
        a, b, surface = a[near], b[near], self._surface
        contact = grown(a, 3) & grown(b, 3)
        step = abs(np.median(surface.height[near][a]) - np.median(surface.height[near][b]))
        if step > 2 * STEP and self._borders[near][contact].mean() > 0.6:  # plain, flat tops on two levels
            return True
        hulls = regions.hull(a), regions.hull(b)
        if (
            any(count(hull & whole[near]) < 0.85 * count(hull) for hull in hulls)
            or min(map(self._width, (a, b))) < _BULKY
        ):
            return False
        lower, upper = sorted(np.quantile(surface.height[near][part], (0.1, 0.9)).tolist() for part in (a, b))
        if upper[0] < lower[1] - 2 * STEP:
            return False
        unseen = whole[near] & surface.missing[near]  # a side without depth is no notch
        notch = count(regions.hull(a | b) & ~hulls[0] & ~hulls[1] & ~unseen) / min(count(a), count(b))
        return notch > _NOTCH or count(contact & grown(surface.seams[near], surface.slack)) > 0.6 * count(contact)

    def is_load(self, option: Option, host: Option) -> bool:
        """Whether a mask within another is a thing that lies in or on the rest, and no label, lid or wall."""
        if option.score < _SOUND or option.area > 0.8 * host.area:
            return False
        surface, slack = self._surface, self._surface.slack
        near = regions.padded(regions.bounds(option.mask | host.mask), 2 * slack, option.mask.shape)
        mask, height = option.mask[near], surface.height[near]
        rest = regions.opened((host.mask & surface.mask)[near] & ~mask, 2)
        ring, contact = grown(mask, slack + 2) & ~grown(mask, slack), mask & grown(rest, 2)
        around = ring & rest
        if not around.any() or count(contact & self._ends[near]) <= 0.6 * count(contact):
            return False
        beside = cv2.dilate(np.where(mask, height, np.float32(0)), np.ones((4 * slack + 3,) * 2, np.uint8))
        if np.mean(beside[around] > height[around] + STEP) < 0.6:
            return False
        # What bears a load does not fall away all round it, as a bottle does below its cap and a cup below its rim.
        if np.mean(height[rest] > np.median(height[around]) - STEP) < _BEARING or (
            count(rest & regions.hull(mask)) > 0.5 * count(rest)
        ):
            return False
        enclosed = count(around) / count(ring)
        if enclosed > 0.75:
            return True
        # The front of a cup stands above the inside that it hides, but the two have one rim and one outline.
        tops = [np.quantile(height[part], 0.98) for part in (mask, rest)]
        if abs(tops[0] - tops[1]) < 2 * STEP and regions.solidity(host.mask[near]) > 0.9:
            return False
        if enclosed > 0.3 and (surface.mouth(host.mask & ~option.mask) & option.mask).any():
            return True
        return enclosed > 0.2 and all(self._width(part) > _BULKY for part in (mask, rest))

    def is_piece(self, option: Option, host: Option) -> bool:
        """Whether a mask that SAM left out of its neighbour is a face, a tip or a handle of it all the same."""
        contact, surface = option.mask & grown(host.mask, 3), self._surface
        if option.area > 0.3 * host.area or not contact.any():
            return False
        if self._ends[contact].mean() < 0.5 and (option.score < _SOUND or option.area < 0.12 * host.area):
            return True
        if self._width(option.mask) > _HANDLE or count(option.mask & regions.hull(host.mask)) > 0.5 * option.area:
            return False
        around = grown(option.mask, 3 * surface.slack) & ~grown(option.mask | host.mask, surface.slack)
        below = np.quantile(surface.raw_height[around], 0.8) if around.any() else np.inf
        return bool(np.median(surface.height[option.mask]) > below + _ALOFT)

    def _width(self, mask: Mask) -> float:
        return 2 * float(regions.thickness(mask).max()) * self._surface.pixel
