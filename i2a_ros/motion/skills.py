"""Picking and placing as sequences of moves, over any planner. Nothing here moves the arm."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.resting import riders
from i2a_ros.core.skills import PickPlace, Trajectory
from i2a_ros.motion.grasping.grasp import Grasp
from i2a_ros.motion.grasping.ranking import GraspRanker, Release, carried, headroom
from i2a_ros.motion.moves import Moves, Planned, first
from i2a_ros.motion.solids import Load, Solid, shrunk, solids_in, solids_of
from i2a_ros.motion.timing import backwards, joined

SIDE_SLACK = 0.002  # metres by which measured outlines may overlap while the objects only touch
HEIGHT_SLACK = 0.005  # the same for heights
_RELEASE_GAP = {"suction": 0.0003, "gripper": 0.001}  # metres above its place at which an object is let go
_DROP_STEP = 0.01  # metres, by which a release is raised until the tool and its load fit
_MOST_GRASPS = 20  # that are handed to the planner
_WORTH_A_TRY = 0.15  # of the best grasp's score: rather than take a worse one, a retry begins again

DownAndUp = tuple[Trajectory, Trajectory]


@dataclass(frozen=True)
class Hold:
    """An object in the tool, as it lay when it was taken."""

    thing: SceneObject
    grasp: Grasp

    @property
    def load(self) -> Load:
        return Load(solids_of(self.thing), self.grasp.width, self.grasp.pose)

    @property
    def touching(self) -> Load:
        """For moves in which it is meant to touch things."""
        return Load(shrunk(solids_of(self.thing), SIDE_SLACK, HEIGHT_SLACK), self.grasp.width, self.grasp.pose)


@dataclass(frozen=True)
class Visit:
    """A free move to a pose above a spot, and the straight ways down to it and up again."""

    over: Trajectory
    down: Trajectory
    up: Trajectory


@dataclass(frozen=True)
class PickPlacePlan:
    hold: Hold
    pick: Visit
    place: Visit
    parting: float  # metres that the fingers open to, to let go


def plan_pick_place(
    moves: Moves, ranker: GraspRanker, start: Floats, skill: PickPlace, scene: Sequence[SceneObject]
) -> PickPlacePlan:
    source = skill.source
    load = riders(source, scene)
    if load and not source.opening:
        raise Infeasible(f"The {load[0].label} lies on it. Move that first.")
    others = [thing for thing in scene if thing.id != source.id]
    staying = [thing for thing in others if thing not in load]

    def with_grasp(grasp: Grasp, release: Release) -> tuple[Hold, Release, DownAndUp, DownAndUp]:
        hold = Hold(source, grasp)
        pick = taking(moves, hold, others, skill.to)
        return hold, release, pick, _setting_down(moves, hold, skill, release, staying, pick[1].positions[-1])

    # A free move that fails is slow to do so, and another grasp would hardly help it.
    hold, release, pick, place = for_attempt(ranker.ranked(skill, others, staying), with_grasp, skill.attempt)
    reach = moves.free(start, pick[0].positions[0], [*others, source], Load(opening=hold.grasp.width))
    carry = moves.free(pick[1].positions[-1], place[0].positions[0], staying, hold.load)
    return PickPlacePlan(hold, Visit(reach, *pick), Visit(carry, *place), release.opening)


def plan_put_back(moves: Moves, start: Floats, hold: Hold, scene: Sequence[SceneObject], blind: bool) -> Visit:
    """Set a held object down where it was taken from. `scene` is without it; `blind` if the table is not known."""
    skill = PickPlace(hold.thing, hold.thing.center, onto=hold.thing.support)
    down, up = _setting_down(moves, hold, skill, Release(0.0, hold.grasp.width), scene, start)
    if blind and (higher := moves.rise(down.positions[0], (), hold.load)):
        down = joined([backwards(higher[0]), down])
        up = joined([up, *moves.rise(up.positions[-1], (), Load(opening=hold.grasp.width))])
    return Visit(moves.free(start, down.positions[0], scene, hold.load), down, up)


def for_attempt(
    grasps: Iterable[tuple[Grasp, Release]], plan: Callable[[Grasp, Release], Planned], attempt: int
) -> Planned:
    """The plan of the best grasp that has one, and for each retry that of the next which is unlike those before."""
    tried: list[Grasp] = []
    blocked: list[Grasp] = []
    plans, reasons = [], []

    def fresh() -> Iterator[tuple[Grasp, Release]]:
        for grasp, release in grasps:
            if tried and grasp.score < _WORTH_A_TRY * tried[0].score:
                return
            if not any(map(grasp.holds_like, tried)) and not any(map(grasp.stands_like, blocked)):
                yield grasp, release

    for grasp, release in islice(fresh(), _MOST_GRASPS):
        try:
            plans.append(plan(grasp, release))
        except Infeasible as reason:
            reasons.append(reason)
            blocked.append(grasp)
            continue
        tried.append(grasp)
        if len(plans) > attempt:
            break
    if not plans:
        raise reasons[0]
    return plans[attempt % len(plans)]


def taking(moves: Moves, hold: Hold, others: Sequence[SceneObject], to: Vec3) -> DownAndUp:
    """In along the tool's axis, and straight up until the object is clear."""
    source, pose, empty = hold.thing, hold.grasp.pose, Load(opening=hold.grasp.width)
    # The tool is meant to touch its object; only the wall of one that it reaches into is in its way.
    inside = moves.profile.tool.kind == "suction" and pose.position[2] < source.top - 2 * HEIGHT_SLACK
    around = [*solids_in(others), *(solids_of(source)[:1] if inside and source.opening else ())]

    def from_height(hover: Pose) -> DownAndUp:
        down = descent(moves, moves.backed_off(pose, hover), pose, around, empty)
        if moves.kinematics.points_down(down.positions[-1]):
            return down, backwards(down)
        return down, moves.straight(down.positions[-1], hover, solids_in(others), empty)

    return first(moves.hovers(pose, others, hold.load, to), from_height)


def _setting_down(
    moves: Moves, hold: Hold, skill: PickPlace, release: Release, scene: Sequence[SceneObject], after: Floats
) -> DownAndUp:
    """Straight down until the object is at its target, or as low in its container as it goes; then out."""
    target, obstacles, load = (
        carried(skill) @ hold.grasp.pose,
        solids_in(scene),
        replace(hold.touching, opening=release.opening),
    )
    z = max(target.position[2] + _RELEASE_GAP[moves.profile.tool.kind], moves.profile.lowest_height)

    def dropping(drop: float) -> DownAndUp:
        pose = target.at_height(z + drop)

        def from_height(hover: Pose) -> DownAndUp:
            down = descent(moves, hover, pose, obstacles, load, after[-1])
            if moves.kinematics.points_down(down.positions[-1]):
                return down, backwards(down)
            out = moves.backed_off(pose, hover)
            return down, moves.straight(down.positions[-1], out, obstacles, Load(opening=load.opening))

        return first(moves.hovers(pose, scene, hold.load, skill.source.center), from_height)

    highest = max(headroom(skill.outcome, scene), release.drop)
    return first(np.arange(release.drop, highest + _DROP_STEP / 2, _DROP_STEP).tolist(), dropping)


def descent(
    moves: Moves, hover: Pose, pose: Pose, obstacles: list[Solid], load: Load, wrist: float | None = None
) -> Trajectory:
    return moves.straight(moves.kinematics.reach(hover, wrist), pose, obstacles, load)
