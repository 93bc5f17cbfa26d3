"""Which of SAM's masks are whole objects.

SAM offers parts, wholes and groups for each prompt, and does not say which is which. So small masks
are laid down first, and a larger one replaces those that it covers unless the scores, or a seam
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
from i2a_ros.perception.segmentation.regions import Window, count, grown, nearest_in, shrunk
from i2a_ros.perception.segmentation.surfaces import is_level

WEAKEST = 0.4  # the score below which a mask is ignored, and which a pixel without a mask counts for

_CONFIDENT = (0.87, 0.97)  # SAM's score for a whole thing is mostly in or above this range, and for a group below
_DOUBTFUL = 0.8  # below this, a mask is more often a piece than a thing
_GAP = (0.015, 0.035)  # metres of depth between two pieces, from perhaps touching to plainly apart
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
_LOAD_RISE = 0.008  # metres by which a load stands out from what is round it


@dataclass(frozen=True, eq=False)
class Option:
    mask: Mask
    score: float

    @cached_property
    def area(self) -> int:
        return count(self.mask)


def choose(options: list[Option], blob: Blob, division: Division, least: float) -> list[Option]:
    distinct: list[Option] = []
    for option in sorted(options, key=lambda option: -option.score):
        if all(
            regions.iou(option.mask, other.mask) < 0.9 for other in distinct if 0.9 < other.area / option.area < 1.1
        ):
            distinct.append(option)
    judge = _Judge(blob, division, least)
    chosen: list[Option] = []
    for option in sorted(distinct, key=lambda option: option.area):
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
    for option in sorted(distinct, key=lambda option: -option.score - 0.05 * np.log(option.area)):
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
        self._surface = self._depth = self._seams = None
        if (surface := blob.surface) is not None:
            self._surface, self._depth = surface.height, surface.depth
            self._seams = grown(surface.seams | surface.missing, 2)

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
        minor = option.area < 0.25 * host.area
        if self._surface is not None and (minor or option.score < _CONFIDENT[0]) and self._link(host, option, 0) > 0.15:
            return True  # one smooth, convex body, of which SAM saw a face or a picture
        if not minor or self.is_load(option, host):
            return False
        small = option.area * self._blob.pixel**2 < _APPENDAGE**2
        thin = regions.thickness(option.mask & self._blob.mask).max() * self._blob.pixel < _APPENDAGE / 2.2
        doubted = option.score < _CONFIDENT[0] or not self.is_tinted(option)
        slight = small or (thin and (doubted or self._sticks_out(option.mask, host.mask)))
        return slight or count(option.mask & regions.holes(regions.closed(host.mask, 2))) > 0.8 * option.area

    def _sticks_out(self, mask: Mask, host: Mask) -> bool:
        """Whether something thin is in the air, as a handle is. A pen would lie on the table, or on the host."""
        if self._surface is None or count(mask & regions.hull(host)) > 0.5 * count(mask):
            return False
        return bool(np.median(self._surface[mask & self._blob.mask]) > 1.5 * _APPENDAGE)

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
        if self._surface is not None and self._seams is not None:
            rise = np.median(self._surface[mask]) - np.median(self._surface[around])
            return bool(enclosed > 0.7 and rise > _LOAD_RISE and self._seams[around].mean() > 0.7)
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
        if not self._palette.busy and not self._is_moulded(a, b, near):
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
        if self._surface is not None and self._seams is not None and self._depth is not None:
            links.append(np.interp(self._seams[near][contact].mean(), (0.3, 0.6), (_SMOOTH, _CREASED)))
            spot = regions.padded(regions.bounds(contact), 8, a.shape)
            cores = [inner if (inner := shrunk(mask, 3)[spot]).any() else mask[spot] for mask in (a, b)]
            one, other = (self._depth[near][spot][nearest_in(core)[1]][contact[spot]] for core in cores)
            # The inside of a cup lies far behind its front, but the two have one outline and one rim.
            rims = [np.quantile(self._surface[near][mask], 0.97) for mask in (a, b)]
            if notch > _NOTCH or abs(rims[0] - rims[1]) > _GAP[0]:
                links.append(np.interp(np.quantile(np.abs(one - other), 0.1), _GAP, (_SMOOTH, _DETACHED)))
        # SAM is as sure of a stack as of a bottle. But the parts of one thing are seldom both bulky and set apart.
        things = min(first.score, second.score) > _LOAD_SCORE
        if things and notch > _NOTCH and self._is_bulky(a, hulls[0], b) and self._is_bulky(b, hulls[1], a):
            return min(*links, float(np.interp(notch, (_NOTCH, 2 * _NOTCH), (_CREASED, _STACKED))))
        return float(min(links)) + trust

    def _is_moulded(self, a: Mask, b: Mask, near: Window) -> bool:
        """Whether two pieces are curved and irregular, as a tool's are. Their colours then say little."""
        if self._surface is None or any(is_level(self._surface[near][mask]) for mask in (a, b)):
            return False
        return min(regions.solidity(a), regions.solidity(b)) < 0.85

    def _is_bulky(self, mask: Mask, hull: Mask, other: Mask) -> bool:
        """Whether it is wide, and convex but for what the other hides."""
        wide = 2 * regions.thickness(mask).max() * self._blob.pixel > _BULKY
        return wide and count(hull & (mask | other)) > 0.85 * count(hull)
