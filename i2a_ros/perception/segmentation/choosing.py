"""Which of SAM's masks are whole objects, where there is no depth.

SAM offers parts, wholes and groups for each prompt, and does not say which is which. So small masks
are laid down first, and a larger one replaces those that it covers unless the scores, or the outline
between them, say that they are separate things. SAM's mask of a container covers its load, so loads
are cut out of the chosen masks last.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from i2a_ros.core.frames import Mask
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import TONE, brightness, color_gap
from i2a_ros.perception.segmentation.parts import Division
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import count, grown

WEAKEST = 0.4  # the score below which a mask is ignored, and which a pixel without a mask counts for

_CONFIDENT = (0.87, 0.97)  # SAM's score for a whole thing is mostly in or above this range, and for a group below
_DOUBTFUL = 0.8  # below this, a mask is more often a piece than a thing
# What is added to the score of a mask that joins two pieces, by what lies between them.
_SMOOTH = 0.2  # SAM is surer of a label than of the can that bears it
_CREASED = -0.06
_RECOLORED = -0.1  # only between flat colours
_STACKED = -0.25
_DETACHED = -0.4  # they meet in a point, or not at all
_TRUST = 0.4  # and on top of that, if SAM is fully confident of the whole
_APPENDAGE = 0.022  # metres, the side of a square; a smaller piece of a printed thing is its tip, fin or knob
_BULKY = 0.05  # metres across; handles, necks and caps are made for a hand, and so are thinner
_NOTCH = 0.08  # of the smaller piece's area: the corners that two things leave open between them
_LOAD_SCORE = 0.72
_THINNEST_LOAD = 0.0035  # metres, half a width


@dataclass(frozen=True, eq=False)
class Option:
    mask: Mask
    score: float
    votes: int = 1  # the prompts that gave it

    @cached_property
    def area(self) -> int:
        return count(self.mask)


def distinct(options: list[Option]) -> list[Option]:
    """The best of each set of masks that are nearly the same."""
    kept: list[Option] = []
    for option in sorted(options, key=lambda option: -option.score):
        for index, other in enumerate(kept):
            if 0.9 < other.area / option.area < 1.1 and regions.iou(option.mask, other.mask) >= 0.9:
                kept[index] = Option(other.mask, other.score, other.votes + 1)
                break
        else:
            kept.append(option)
    return kept


def choose(options: list[Option], blob: Blob, division: Division, least: float) -> list[Option]:
    judge = _Judge(blob, division, least)
    chosen: list[Option] = []
    for option in sorted(options, key=lambda option: option.area):
        rivals = [other for other in chosen if count(option.mask & other.mask) > 0.3 * other.area]
        if not rivals or judge.replaces(option, rivals):
            chosen = [other for other in chosen if other not in rivals] + [option]
    hosts: list[Option] = []
    for option in sorted(chosen, key=lambda option: -option.area):
        index = next((index for index, host in enumerate(hosts) if judge.is_piece(option, host)), None)
        if index is None:
            hosts.append(option)
        elif judge.is_tinted(option):  # else it is the table, within a fat outline
            hosts[index] = Option(hosts[index].mask | option.mask, hosts[index].score)
    loads: list[Option] = []
    for option in sorted(options, key=lambda option: -option.score - 0.05 * np.log(option.area)):
        host = min((h for h in hosts if _mostly_in(option, h, 0.8)), key=lambda h: h.area, default=None)
        # A mask round a load, or with a hole for it, is the container's floor.
        outline = regions.hull(option.mask)
        free = all(count(outline & load.mask) < 0.5 * load.area and not _mostly_in(option, load, 0.2) for load in loads)
        if host and free and option not in chosen and judge.is_load(option, host):
            loads.append(option)
    return hosts + loads


def _mostly_in(option: Option, other: Option, share: float) -> bool:
    return count(option.mask & other.mask) > share * option.area


class _Judge:
    def __init__(self, blob: Blob, division: Division, least: float) -> None:
        self._blob, self._palette, self._least = blob, division.palette, least

    def replaces(self, option: Option, rivals: list[Option]) -> bool:
        """Whether one mask explains its area better than the smaller ones in it do."""
        taken = np.any([rival.mask for rival in rivals], axis=0)
        area = (taken | option.mask) & self._blob.mask
        worth = np.full(area.shape, WEAKEST, np.float32)
        for rival in sorted(rivals, key=lambda rival: rival.score):
            worth[rival.mask] = rival.score
        gain = float((np.where(option.mask, option.score, WEAKEST) - worth)[area].sum()) / max(count(area), 1)
        members = [Option(rival.mask & option.mask, rival.score) for rival in rivals]
        rest = regions.without_specks(regions.opened(option.mask & self._blob.mask & ~taken, 2), self._least)
        members += [Option(rest, WEAKEST)] if rest.any() else []
        unrivalled = max(rival.score for rival in rivals) < _DOUBTFUL < _CONFIDENT[0] < option.score
        if len(members) == 1 or (unrivalled and self._palette.busy and gain > 0.15):
            return gain > 0
        return gain + self._bond(members, float(np.interp(option.score, _CONFIDENT, (0, _TRUST)))) > 0

    def is_piece(self, option: Option, host: Option) -> bool:
        """Whether a mask that SAM left out of its neighbour belongs to it all the same."""
        if not self._palette.busy or not (grown(option.mask, 3) & host.mask).any():
            return False
        if option.area >= 0.25 * host.area or self.is_load(option, host):
            return False
        small = option.area * self._blob.pixel**2 < _APPENDAGE**2
        thin = regions.thickness(option.mask & self._blob.mask).max() * self._blob.pixel < _APPENDAGE / 2.2
        doubted = option.score < _CONFIDENT[0] or not self.is_tinted(option)
        slight = small or (thin and doubted)
        return slight or count(option.mask & regions.holes(regions.closed(host.mask, 2))) > 0.8 * option.area

    def is_tinted(self, option: Option) -> bool:
        return count(option.mask & self._blob.tinted) > 0.3 * option.area

    def is_load(self, option: Option, host: Option) -> bool:
        """Whether a mask within another is a thing that lies there, and no label, face or shadow."""
        mask, rest = option.mask, host.mask & ~grown(option.mask)
        around = grown(mask, 4) & rest
        if option.score < _LOAD_SCORE or count(mask) > 0.55 * host.area or not around.any():
            return False
        if regions.thickness(mask).max() * self._blob.pixel < _THINNEST_LOAD:
            return False
        others = regions.holes(mask) & self._blob.mask
        if count(others) > self._least and color_gap(mask, rest & ~others, self._palette) < 0.25:
            return False
        if regions.label(mask)[1].max() < 0.8 * count(mask):
            return False
        enclosed = count(around) / count(grown(mask, 4) & ~grown(mask))
        if self._palette.busy or enclosed < 0.5:
            return False
        # One stripe or check of the host's pattern has its twins elsewhere, and is no wider than they are.
        if color_gap(mask, rest, self._palette) > 0.25:
            return True
        wide = regions.thickness(mask).max() * self._blob.pixel > 2 * _THINNEST_LOAD
        light = brightness(self._palette)
        darker = np.median(light[around]) - np.median(light[mask])
        shadow = 0.06 < darker < TONE and color_gap(rest, mask, self._palette) < 0.1
        return bool(wide and not shadow and enclosed > 0.8 and count(mask) < 0.38 * host.area)

    def _bond(self, members: list[Option], trust: float) -> float:
        """The weakest of the links that hold the larger pieces together."""
        members = sorted(members, key=lambda member: -member.area)[:6]
        members = [member for member in members if member.area > 0.08 * members[0].area]
        links = {(i, j): self._link(members[i], members[j], trust) for i, j in combinations(range(len(members)), 2)}
        joined, weakest = {0}, _SMOOTH + trust
        while len(joined) < len(members):
            link, pair = max((link, p) for p, link in links.items() if (p[0] in joined) != (p[1] in joined))
            joined, weakest = joined | set(pair), min(weakest, link)
        return weakest

    def _link(self, first: Option, second: Option, trust: float) -> float:
        a, b = first.mask, second.mask
        near = regions.padded(regions.bounds(a | b), 4, a.shape)
        recolored = not self._palette.busy and color_gap(b & ~a, a, self._palette) > 0.25
        a, b = a[near], b[near] & ~a[near]
        contact = grown(a, 3) & grown(b, 3)
        if count(contact) < 6 or not b.any():
            return _DETACHED
        # Two things touch along less than their width; the parts of one thing are joined across much of it.
        hulls = [regions.hull(a), regions.hull(b)]
        width = 2 * min(regions.thickness(hull).max() for hull in hulls)
        length = count(contact) / 6 - 4  # the band is 6 pixels wide, and runs on past both ends
        notch = count(regions.hull(a | b) & ~hulls[0] & ~hulls[1]) / count(b)
        if not self._palette.busy:
            nested = max(count(a & hulls[1]) / count(a), count(b & hulls[0]) / count(b)) > 0.8  # a load, if anything
            stroke = 2 * min(regions.thickness(mask | regions.holes(mask)).max() for mask in (a, b))
            waists = (0.3, 0.6) if stroke * self._blob.pixel < _APPENDAGE else (0.5, 0.9)  # a letter's strokes meet so
            pinch = float(np.interp(length / stroke, waists, (_DETACHED, _SMOOTH)))
            light = brightness(self._palette)[near]
            toned = notch > _NOTCH and abs(np.median(light[a]) - np.median(light[b])) > TONE
            if (recolored or toned) and not nested:
                return min(pinch, _RECOLORED)
            if pinch < 0:
                return pinch
        links = [
            np.interp(length / width, (0.2, 0.5), (_DETACHED / 2, _SMOOTH)),
            np.interp(notch, (0.04, 0.16), (_SMOOTH, _CREASED)),
        ]
        # SAM is as sure of a stack as of a bottle. But the parts of one thing are seldom both bulky and set apart.
        things = min(first.score, second.score) > _LOAD_SCORE
        if things and notch > _NOTCH and self._is_bulky(a, hulls[0], b) and self._is_bulky(b, hulls[1], a):
            return min(*links, float(np.interp(notch, (_NOTCH, 2 * _NOTCH), (_CREASED, _STACKED))))
        return float(min(links)) + trust

    def _is_bulky(self, mask: Mask, hull: Mask, other: Mask) -> bool:
        """Whether it is wide, and convex but for what the other hides."""
        wide = 2 * regions.thickness(mask).max() * self._blob.pixel > _BULKY
        return wide and count(hull & (mask | other)) > 0.85 * count(hull)
