"""How a gripper's joints move its fingertips: sliding, on parallelograms, or one jaw against a fixed one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from i2a_ros.core.description import Description, Joint, description_of
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Floats
from i2a_ros.core.link_shapes import outline_points
from i2a_ros.core.profile import Profile

SLACK = 0.002  # metres by which a description's shapes may disagree with its profile
_EMPTY = 0.002  # metres from shut within which the fingers hold nothing
_FINGERTIP = 0.012  # metres from a finger's end over which its inner face is measured
_SAMPLES = 41  # of the stroke


@dataclass(frozen=True, eq=False)
class Linkage:
    """Tables over the fingers' stroke, from shut to open. A cup's has no joints."""

    joints: tuple[str, ...]  # the first is the one that the driver moves
    pads: tuple[tuple[str, ...], ...]  # the links of each of the two fingertips
    gaps: Floats  # (k,) metres between the fingertips, rising
    strokes: Floats  # (k, joints), each column linear in the first
    middles: Floats  # (k,) the y, in the tip link's frame, halfway between the fingertips
    ends: Floats  # (k,) the z, in that frame, at which the shorter finger ends
    reach: float = 0.0  # the furthest z of either, at any opening

    def positions(self, opening: float) -> list[float]:
        return [float(np.interp(opening, self.gaps, column)) for column in self.strokes.T]

    def opening(self, *positions: float) -> float:
        """The gap, by the positions of the first joint or of more."""
        gaps = []
        for position, stroke in zip(positions, self.strokes.T, strict=False):
            order = stroke.argsort()
            gaps.append(np.interp(position, stroke[order], self.gaps[order]))
        return float(np.mean(gaps))

    def leverage(self, opening: float) -> Floats:
        """For each joint, the metres by which the gap widens as it moves by one unit."""
        index = int(np.clip(self.gaps.searchsorted(opening), 1, len(self.gaps) - 1))
        return (self.gaps[index] - self.gaps[index - 1]) / (self.strokes[index] - self.strokes[index - 1])

    def is_shut(self, opening: float) -> bool:
        return bool(opening <= max(self.gaps[0], 0.0) + _EMPTY)

    def middle(self, opening: float) -> float:
        return float(np.interp(opening, self.gaps, self.middles))

    def shortfall(self, opening: float) -> float:
        """How far behind the tip link the fingers end. Those that swing are longest when they are nearly shut."""
        return -float(np.interp(opening, self.gaps, self.ends))


def linkage_of(profile: Profile) -> Linkage:
    """Two `fingers` that slide up from 0 each stand at half the opening. All others are measured on their shapes."""
    description, named = description_of(profile), profile.tool.fingers
    if len(named) == 1 or not all(_slides_outwards(description.joints[name]) for name in named):
        return measured_linkage(profile)
    gaps = np.array([0.0, 1.0])
    strokes = _with_followers(description, dict.fromkeys(named, gaps / 2))
    pads = tuple(_rigid_with(description, name) for name in named)
    return Linkage(description.fingers, pads, gaps, strokes, np.zeros(2), np.zeros(2))


def measured_linkage(profile: Profile) -> Linkage:
    """Raises `BadInput` if the shapes of the fingers do not do what the profile says."""
    return _measured(description_of(profile), profile.tool.fingers, profile.tool.max_opening)


def _slides_outwards(joint: Joint) -> bool:
    return joint.kind == "prismatic" and joint.limits[1] > 0 and (joint.mimic is None or joint.mimic[1:] == (1, 0))


@lru_cache(maxsize=8)
def _measured(description: Description, named: tuple[str, ...], widest: float) -> Linkage:
    driven = [name for name in named if (description.joints[name].mimic or ("",))[0] not in named]
    if not driven or any(description.joints[name].kind == "continuous" for name in driven):
        raise BadInput(f"`fingers` must name the joint that the driver moves, with limits in {description.source}.")
    first, *others = (np.linspace(*description.joints[name].limits[:2], _SAMPLES) for name in driven)
    # Nothing says which way round a second driven joint turns: the right one parts the fingers.
    ways = [[first, other[::way]] for other in others for way in (1, -1)] or [[first]]
    swept = [_swept(description, _with_followers(description, dict(zip(driven, way, strict=True)))) for way in ways]
    linkage = max(swept, key=lambda one: np.ptp(one.gaps))
    if linkage.gaps[-1] < widest - SLACK:
        raise BadInput(
            f"The fingers of {description.source} part by {max(linkage.gaps[-1], 0) * 1000:.0f} mm along y of "
            f"{description.tip!r}, and max_opening is {widest * 1000:.0f} mm. Mend that, the turn of that link, or "
            "the joints in `fingers`."
        )
    return linkage


def _with_followers(description: Description, driven: dict[str, Floats]) -> Floats:
    def stroke(name: str) -> Floats:
        mimic = description.joints[name].mimic
        return driven[name] if name in driven or mimic is None else mimic[1] * stroke(mimic[0]) + mimic[2]

    return np.transpose([stroke(name) for name in description.fingers]) if driven else np.empty((2, 0))


def _rigid_with(description: Description, joint: str) -> tuple[str, ...]:
    """The links that this joint is the last to move."""

    def mover(link: str) -> str:
        return next((one.name for one in reversed(description.chain(link)) if one.kind != "fixed"), "")

    return tuple(one.child for one in description.joints.values() if mover(one.child) == joint)


def _swept(description: Description, strokes: Floats) -> Linkage:
    """The two parts that reach furthest are the fingertips."""
    frames = [description.in_tip(dict(zip(description.fingers, row, strict=True))) for row in strokes.tolist()]
    points, parts = outline_points(description), {}
    for joint in (description.arm[-1], *description.fingers):
        if links := tuple(link for link in _rigid_with(description, joint) if link in points):
            placed = [[points[link] @ at[link][:3, :3].T + at[link][:3, 3] for link in links] for at in frames]
            parts[links] = np.array([np.vstack(clouds) for clouds in placed])  # (samples, points, 3)
    if len(parts) < 2:
        raise BadInput(f"The fingers of {description.source} have no collision shapes. Give each one.")
    pads = sorted(parts, key=lambda links: -parts[links][..., 2].max())[:2]
    tips = []
    for links in pads:
        longest = parts[links][parts[links][..., 2].max(axis=1).argmax(), :, 2]
        tips.append(parts[links][:, longest > longest.max() - _FINGERTIP])
    low, high = sorted(tips, key=lambda tip: tip[..., 1].mean())
    inner = np.array([low[..., 1].max(axis=1), high[..., 1].min(axis=1)])
    gaps, ends = inner[1] - inner[0], np.array([tip[..., 2].max(axis=1) for tip in tips])
    shut, wide = int(gaps.argmin()), int(gaps.argmax())
    rising = np.linspace(shut, wide, abs(wide - shut) + 1).round().astype(int)
    gaps, strokes, middles, shorter = (table[rising] for table in (gaps, strokes, inner.mean(axis=0), ends.min(axis=0)))
    return Linkage(description.fingers, tuple(pads), gaps, strokes, middles, shorter, float(ends.max()))
