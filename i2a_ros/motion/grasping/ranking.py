"""The grasps for one move, best first: those with room for the tool at both of its ends."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import PickPlace
from i2a_ros.motion.grasping.grasp import STEEPEST, Grasp
from i2a_ros.motion.grasping.pinches import for_linkage, pinches, swung
from i2a_ros.motion.grasping.relief import Relief, lining_under, relief_of, slope_of
from i2a_ros.motion.grasping.seals import bent, seals
from i2a_ros.motion.grasping.tool_shape import ToolShape
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.solids import region_of, solids_of

_AROUND = 0.16  # metres beyond an object's outline that the tool can reach into
_BERTH = 0.003  # metres beside the tool that a good grasp leaves free
_ABOVE = 0.001  # metres that the tool stays above what it must not touch
_SLACK = 0.002  # metres by which measured surfaces may overlap while they only touch
_PARTINGS = (0.02, 0.01, 0.004)  # metres
_HIGHEST_DROP = 0.12  # metres, into a container that the tool or its load does not fit down


@dataclass(frozen=True)
class Release:
    drop: float  # metres above the skill's target
    opening: float  # metres that the fingers part to


class _Entry(NamedTuple):
    rank: float
    number: int  # settles a tie
    grasp: Grasp
    drop: float | None = None  # None until it has been judged
    leaning: bool = False  # whether it is another grasp, leant aside


class GraspRanker:
    def __init__(self, profile: Profile, kinematics: Kinematics) -> None:
        self._profile, self._kinematics = profile, kinematics
        self._shape = ToolShape(profile, kinematics.home)

    def ranked(
        self, skill: PickPlace, before: Sequence[SceneObject], after: Sequence[SceneObject]
    ) -> Iterator[tuple[Grasp, Release]]:
        """Each grasp, with how it lets go. Raises if there is none.

        `before` stands round the object where it is, and `after` where it goes.
        """
        source, outcome = skill.source, skill.outcome
        cup = self._profile.tool.kind == "suction"
        candidates = seals(source, self._profile, skill.attempt) if cup else pinches(source, self._profile)
        here, there = _surroundings(source, before), _surroundings(outcome, after)
        berths = here.grown(_BERTH), there.grown(_BERTH), relief_of(source).grown(_BERTH)
        walls = there.grown(_SLACK)
        carry, resting, highest = carried(skill), _resting(outcome, after), headroom(outcome, after)
        reasons: list[str] = []

        def judged(grasp: Grasp) -> tuple[Grasp, float]:
            grasp = self._turned(grasp, skill)
            if not cup:
                grasp = for_linkage(grasp, source, self._profile, self._kinematics.linkage)
            taking = self._shape.at(grasp.pose, grasp.width)
            if here.overlap(taking) > 0:
                raise Infeasible(f"There is no room to take it: the tool would hit {here.culprit(taking)}.")
            # The end of the tool is meant to meet its object, and only the rest must keep off it.
            tool = self._profile.tool
            end = 3 * tool.cup_press + tool.cup_radius if cup else tool.finger_length / 2
            behind = (grasp.pose.translation - taking) @ grasp.pose.rotation[:, 2] > end
            if relief_of(source).overlap(taking[behind]) > 0:
                raise Infeasible("The tool cannot reach a hold on it without running into it.")
            leaving = carry.apply(taking)
            drop = max(resting, overlap + _ABOVE if (overlap := there.overlap(leaving)) > 0 else 0.0)
            if 0 < (wary := walls.overlap(leaving)) < highest:  # a container catches what is let go a little higher
                drop = max(drop, wary + _ABOVE)
            if drop > max(highest + _ABOVE, resting):
                raise Infeasible(f"There is no room to let go: the tool would hit {there.culprit(leaving)}.")
            tight = (berths[0].overlap(taking) > 0) + (berths[1].overlap(leaving) > drop + _BERTH)
            if grasp.width and abs(grasp.pose.rotation[2, 1]) < 0.01:  # upright pads, beside their own object
                tight += berths[2].overlap(taking) > 0
            return grasp.worse(0.5 * tight + 30 * (drop - resting)), drop

        def parting(grasp: Grasp, drop: float) -> float:
            """Wider than on the way in, where there is room: the object may have turned, or be wider than it looked."""
            for more in _PARTINGS if grasp.width else ():
                taking = self._shape.at(grasp.pose, wider := min(grasp.width + more, self._profile.tool.max_opening))
                if berths[1].overlap(carry.apply(taking)) <= drop and relief_of(source).overlap(taking) <= 0:
                    return wider
            return grasp.width

        # Judging only lowers a score, so the best is known long before all have been judged.
        numbers = count()
        waiting = [_Entry(-grasp.score, next(numbers), grasp) for grasp in candidates]
        heapq.heapify(waiting)
        found = False
        while waiting:
            _, _, grasp, drop, leaning = heapq.heappop(waiting)
            if drop is not None:
                found = True
                yield grasp, Release(drop, parting(grasp, drop))
                continue
            for other in () if leaning else bent(grasp) if cup else swung(grasp, self._profile.tool):
                if other.pose.tilt > math.pi - STEEPEST:
                    heapq.heappush(waiting, _Entry(-other.score, next(numbers), other, leaning=True))
            try:
                grasp, drop = judged(grasp)
                heapq.heappush(waiting, _Entry(-grasp.score, next(numbers), grasp, drop))
            except Infeasible as reason:
                reasons.append(str(reason))
        if not found:
            raise Infeasible(reasons[0])

    def _turned(self, grasp: Grasp, skill: PickPlace) -> Grasp:
        """About its own axis, as far as that changes nothing, so that the wrist stays near the middle of its range."""
        easy_yaw = self._kinematics.easy_yaw
        easy = easy_yaw(skill.source.center)
        twist = math.remainder(skill.turn - (easy_yaw(skill.to) - easy), math.tau)  # of the wrist, from pick to place
        spin = grasp.pose.yaw - easy + twist / 2
        if grasp.width:
            spin -= math.remainder(spin, math.pi)
        return replace(grasp, pose=grasp.pose @ Pose.upright((0, 0, 0), spin))


def carried(skill: PickPlace) -> Pose:
    """Takes whatever moves with the object from its start to its end."""
    return Pose.upright(skill.to, skill.turn) @ Pose.of(skill.source.center).inverse()


def headroom(placed: SceneObject, scene: Sequence[SceneObject]) -> float:
    """How far above its place an object may be let go: up to the rim of a container that is sure to catch it."""
    outline = region_of(placed.outline).buffer(-_SLACK)
    rims = [thing.top for thing in scene if thing.opening and region_of(thing.opening).contains(outline)]
    return min(max([0.0, *(rim - placed.bottom for rim in rims)]), _HIGHEST_DROP)


def _surroundings(thing: SceneObject, scene: Sequence[SceneObject]) -> Relief:
    radius = float(np.abs(np.subtract(thing.outline, thing.position)).max()) + _AROUND
    near = [other for other in scene if region_of(other.outline).distance(region_of(thing.outline)) < _AROUND]
    slopes = [step for other in near for step in slope_of(other)]
    return Relief([*(solid for other in near for solid in solids_of(other)), *slopes], thing.position, radius)


def _resting(placed: SceneObject, scene: Sequence[SceneObject]) -> float:
    """How far above its place an object meets the sloping inside of a container, if its underside is flat."""
    footprint = region_of(placed.outline)
    beneath = [other for other in scene if other.opening and region_of(other.opening).contains(footprint.centroid)]
    return max([0.0, *(lining_under(footprint, other) - placed.bottom for other in beneath)])
