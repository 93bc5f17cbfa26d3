"""The skills as sequences of moves, over any planner. Nothing here moves the arm."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

import numpy as np
import shapely

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, planar_distance, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.skills import PickPlace, Push, Trajectory
from i2a_ros.motion.grasping.grasps import Grasp, cup_grasp, finger_grasps, push_contact
from i2a_ros.motion.moves import Moves
from i2a_ros.motion.solids import Load, Solid, region_of, shrunk, solids_in, solids_of
from i2a_ros.motion.timing import backwards, joined, slowed

_SIDE_SLACK = 0.002  # metres by which measured outlines may overlap while the objects only touch
_HEIGHT_SLACK = 0.005  # the same for heights
_RELEASE_GAP = {"suction": 0.0003, "gripper": 0.001}  # metres above its place at which an object is let go
_DROP_STEP, _HIGHEST_DROP = 0.01, 0.12  # metres, into a container that the tool or its load does not fit down
_COVERED = 0.1  # the share of its own area with which an object must overlap another to lie on it
_MOST_GRASPS = 24
_RUN_UP = 0.012  # metres behind an object at which the tool comes down to push
_PUSH_HEIGHT = 0.004  # metres above the underside; a low push does not tip things over
_PUSH_SLOWDOWN = 2.0

Option = TypeVar("Option")
Planned = TypeVar("Planned")


@dataclass(frozen=True)
class Hold:
    """An object in the tool, as it lay when it was taken."""

    thing: SceneObject
    grasp: Grasp


@dataclass(frozen=True)
class Visit:
    """A free move to a pose above a spot, and the straight way down to it."""

    over: Trajectory
    down: Trajectory

    @property
    def up(self) -> Trajectory:
        return backwards(self.down)

    @property
    def end(self) -> Floats:
        return self.down.positions[0]


@dataclass(frozen=True)
class PickPlacePlan:
    hold: Hold
    pick: Visit
    place: Visit


@dataclass(frozen=True)
class SlidePlan:
    hold: Hold
    pick: Visit
    slide: Trajectory
    up: Trajectory


@dataclass(frozen=True)
class PushPlan:
    opening: float
    behind: Visit
    slide: Trajectory
    back_off: Trajectory
    up: Trajectory


def plan_pick_place(moves: Moves, start: Floats, skill: PickPlace, scene: Sequence[SceneObject]) -> PickPlacePlan:
    source = skill.source
    riders = _riders(source, scene)
    if riders and not source.opening:
        raise Infeasible(f"The {riders[0].label} lies on it. Move that first.")
    others = [thing for thing in scene if thing.id != source.id]
    staying = [thing for thing in others if thing not in riders]

    def with_grasp(grasp: Grasp) -> tuple[Hold, Trajectory, Trajectory]:
        hold = Hold(source, grasp)
        down = _reaching_for(moves, hold, others)
        return hold, down, _setting_down(moves, hold, skill, staying, down.positions[0])

    # A free move that fails is slow to do so, and another grasp would hardly help it.
    hold, pick_down, place_down = _first(_grasps(moves, skill), with_grasp)
    empty = Load(opening=hold.grasp.width)
    pick = Visit(moves.free(start, pick_down.positions[0], [*others, source], empty), pick_down)
    place = Visit(moves.free(pick.end, place_down.positions[0], staying, carrying(hold)), place_down)
    return PickPlacePlan(hold, pick, place)


def plan_put_back(moves: Moves, start: Floats, hold: Hold, scene: Sequence[SceneObject], blind: bool) -> Visit:
    """Set a held object down where it was taken from. `scene` is without it; `blind` if the table is not known."""
    skill = PickPlace(hold.thing, hold.thing.center, onto=hold.thing.support)
    down = _setting_down(moves, hold, skill, scene, start)
    if blind and (higher := moves.rise(down.positions[0], (), carrying(hold))):
        down = joined([backwards(higher[0]), down])
    return Visit(moves.free(start, down.positions[0], scene, carrying(hold)), down)


def plan_slide(moves: Moves, start: Floats, skill: Push, scene: Sequence[SceneObject]) -> SlidePlan:
    """A push with a hold on the object, which then cannot veer off or turn. It is never lifted."""
    source = skill.source
    others = [thing for thing in scene if thing.id != source.id]
    riders = _riders(source, others)
    in_the_way = solids_in(thing for thing in others if thing not in riders)

    def with_grasp(grasp: Grasp) -> tuple[Hold, Trajectory, Trajectory, Trajectory]:
        hold, empty = Hold(source, grasp), Load(opening=grasp.width)
        down = _reaching_for(moves, hold, others)
        x, y = np.subtract(skill.to, source.position) + grasp.pose.position[:2]
        end = grasp.pose.at((x, y, grasp.pose.position[2]))
        load = Load(shrunk(solids_of(source), _SIDE_SLACK, _HEIGHT_SLACK), grasp.width, grasp.pose)
        slide = moves.straight(down.positions[-1], end, in_the_way, load)
        hovers = moves.hovers(end, [*others, skill.outcome], Load())
        up = _first(hovers, lambda hover: moves.straight(slide.positions[-1], hover, in_the_way, empty))
        return hold, down, slide, up

    hold, down, slide, up = _first(_grasps(moves, PickPlace(source, skill.outcome.center)), with_grasp)
    over = moves.free(start, down.positions[0], [*others, source], Load(opening=hold.grasp.width))
    return SlidePlan(hold, Visit(over, down), slide, up)


def plan_push(moves: Moves, start: Floats, skill: Push, scene: Sequence[SceneObject]) -> PushPlan:
    """A push from behind."""
    source, profile = skill.source, moves.profile
    others = [thing for thing in scene if thing.id != source.id]
    riders = _riders(source, others)
    in_the_way = solids_in(thing for thing in others if thing not in riders)
    travel = np.subtract(skill.to, source.position)
    heading = math.atan2(travel[1], travel[0])
    contact, opening = push_contact(source, skill.to, profile.tool)
    run_up, empty = rotated((_RUN_UP, 0), heading), Load(opening=opening)

    def at_height(z: float) -> PushPlan:
        def pose(point: Floats) -> Pose:
            return Pose.downward((float(point[0]), float(point[1]), z), yaw)

        x, y = (contact + travel / 2).tolist()
        easy = moves.kinematics.easy_yaw((x, y, z))
        yaw = easy if profile.tool.kind == "suction" else easy + math.remainder(heading - easy, math.pi)
        behind, end = pose(contact - run_up), pose(contact + travel)
        hovers = moves.hovers(behind, [*others, source], Load(solids_of(source), opening, behind))
        down = _first(hovers, lambda hover: _descent(moves, hover, behind, solids_in([*others, source]), empty))
        pushed = Load(shrunk(solids_of(source), _SIDE_SLACK, _HEIGHT_SLACK), opening, pose(contact))
        slide = moves.straight(down.positions[-1], end, in_the_way, pushed)
        away = pose(contact + travel - run_up / 2)
        back_off = moves.straight(slide.positions[-1], away, in_the_way, empty)
        hovers = moves.hovers(away, [*others, skill.outcome], Load(solids_of(source), opening, behind))
        up = _first(hovers, lambda hover: moves.straight(back_off.positions[-1], hover, in_the_way, empty))
        over = moves.free(start, down.positions[0], [*others, source], empty)
        return PushPlan(opening, Visit(over, down), slowed(slide, _PUSH_SLOWDOWN), back_off, up)

    low = max(source.bottom + _PUSH_HEIGHT, profile.lowest_height)
    if low >= source.top:
        raise Infeasible("It is too flat to be pushed.")
    palm_clear = source.top - profile.tool.finger_length + _HEIGHT_SLACK
    return _first([low, *([palm_clear] if palm_clear > low else [])], at_height)


def carrying(hold: Hold) -> Load:
    return Load(solids_of(hold.thing), hold.grasp.width, hold.grasp.pose)


def _grasps(moves: Moves, skill: PickPlace) -> Iterator[Grasp]:
    """The grasps to try, each turned so that the wrist stays near the middle of its range."""
    source, easy_yaw = skill.source, moves.kinematics.easy_yaw
    easy = easy_yaw(source.center)
    twist = math.remainder(skill.turn - (easy_yaw(skill.to) - easy), math.tau)  # of the wrist, from pick to place
    if moves.profile.tool.kind == "suction":
        grasp = cup_grasp(source, moves.profile)
        yield replace(grasp, pose=Pose.downward(grasp.pose.position, easy - twist / 2))
        return
    for grasp in islice(finger_grasps(source, moves.profile), _MOST_GRASPS):
        yaw = easy - twist / 2 + math.remainder(grasp.pose.yaw - easy + twist / 2, math.pi)
        yield replace(grasp, pose=Pose.downward(grasp.pose.position, yaw))


def _reaching_for(moves: Moves, hold: Hold, others: Sequence[SceneObject]) -> Trajectory:
    """The straight way down to a grasp, from high enough to lift the object clear."""
    source, grasp = hold.thing, hold.grasp
    # The tool is meant to touch its object; only the wall of one that it reaches into is in its way.
    inside = moves.profile.tool.kind == "suction" and source.grasp[2] < source.top - 2 * _HEIGHT_SLACK
    around = [*solids_in(others), *(solids_of(source)[:1] if inside and source.opening else ())]
    hovers = moves.hovers(grasp.pose, others, carrying(hold))
    return _first(hovers, lambda hover: _descent(moves, hover, grasp.pose, around, Load(opening=grasp.width)))


def _setting_down(
    moves: Moves, hold: Hold, skill: PickPlace, scene: Sequence[SceneObject], after: Floats
) -> Trajectory:
    """The straight way down that ends with the object at its target, or as low in its container as it goes."""
    source, grasp = hold.thing, hold.grasp
    x, y = rotated(np.subtract(grasp.pose.position[:2], source.position), skill.turn) + skill.to[:2]
    z = grasp.pose.position[2] + skill.to[2] - source.center[2] + _RELEASE_GAP[moves.profile.tool.kind]
    target = Pose.downward((float(x), float(y), max(z, moves.profile.lowest_height)), grasp.pose.yaw + skill.turn)
    load = Load(shrunk(solids_of(source), _SIDE_SLACK, _HEIGHT_SLACK), grasp.width, grasp.pose)

    def dropping(drop: float) -> Trajectory:
        pose = target.at_height(target.position[2] + drop)
        hovers = moves.hovers(pose, scene, carrying(hold))
        return _first(hovers, lambda hover: _descent(moves, hover, pose, solids_in(scene), load, after[-1]))

    outline = region_of(skill.outcome.outline).buffer(-_SIDE_SLACK)
    rims = [thing.top for thing in scene if thing.opening and region_of(thing.opening).contains(outline)]
    highest = min(max([0.0, *(rim - skill.outcome.bottom for rim in rims)]), _HIGHEST_DROP)
    return _first(np.arange(0, highest + _DROP_STEP / 2, _DROP_STEP).tolist(), dropping)


def _descent(
    moves: Moves, hover: Pose, pose: Pose, obstacles: list[Solid], load: Load, wrist: float | None = None
) -> Trajectory:
    return moves.straight(moves.kinematics.reach(hover, wrist), pose, obstacles, load)


def _riders(source: SceneObject, scene: Iterable[SceneObject]) -> list[SceneObject]:
    """The objects that lie on or in this one."""
    riders = []
    for thing in scene:
        if thing.id == source.id or planar_distance(thing.center, source.center) > source.length + thing.length > 0:
            continue
        if thing.bottom < source.bottom + min(_SIDE_SLACK, source.height / 2) or thing.top <= source.bottom:
            continue
        region = region_of(thing.outline)
        beneath = [solid.region for solid in solids_of(source) if thing.bottom > solid.top - _HEIGHT_SLACK]
        smaller = min(region.area, region_of(source.outline).area)
        if (shapely.union_all(beneath) & region).area > _COVERED * smaller:
            riders.append(thing)
    return riders


def _first(options: Iterable[Option], plan: Callable[[Option], Planned]) -> Planned:
    """The plan of the first option that has one. If none has, the reason is that of the preferred option."""
    reasons = []
    for option in options:
        try:
            return plan(option)
        except Infeasible as reason:
            reasons.append(reason)
    raise reasons[0]
