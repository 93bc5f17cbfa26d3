"""Moving an object along the table: with a hold on it, or from behind. Nothing here moves the arm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, Vec2, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import ToolProfile
from i2a_ros.core.resting import riders
from i2a_ros.core.skills import PickPlace, Push, Trajectory
from i2a_ros.motion.grasping.grasp import Grasp
from i2a_ros.motion.grasping.ranking import GraspRanker, Release, carried
from i2a_ros.motion.moves import Moves, first
from i2a_ros.motion.skills import HEIGHT_SLACK, SIDE_SLACK, DownAndUp, Hold, Visit, descent, for_attempt, taking
from i2a_ros.motion.solids import Load, Solid, region_of, shrunk, solids_in, solids_of
from i2a_ros.motion.timing import backwards, slowed

_RUN_UP = 0.012  # metres behind an object at which the tool comes down to push
_PUSH_HEIGHT = 0.004  # metres above the underside; a low push does not tip things over
_STANCE = 0.4  # of an object's width: the gap between fingers that push it
_PUSH_SLOWDOWN = 2.0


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


def plan_slide(
    moves: Moves, ranker: GraspRanker, start: Floats, skill: Push, scene: Sequence[SceneObject]
) -> SlidePlan:
    """A push with a hold on the object, which then cannot veer off or turn. It is never lifted."""
    source, move = skill.source, PickPlace(skill.source, skill.outcome.center)
    others = [thing for thing in scene if thing.id != source.id]
    in_the_way = _in_the_way(source, others)

    def with_grasp(grasp: Grasp, _: Release) -> tuple[Hold, DownAndUp, Trajectory, Trajectory]:
        hold, empty, end = Hold(source, grasp), Load(opening=grasp.width), carried(move) @ grasp.pose
        pick = taking(moves, hold, others, move.to)
        slide = moves.straight(pick[0].positions[-1], end, in_the_way, hold.touching)
        outs = (moves.backed_off(end, hover) for hover in moves.hovers(end, [*others, skill.outcome], empty))
        return hold, pick, slide, first(outs, lambda out: moves.straight(slide.positions[-1], out, in_the_way, empty))

    hold, pick, slide, up = for_attempt(ranker.ranked(move, others, others), with_grasp, 0)
    over = moves.free(start, pick[0].positions[0], [*others, source], Load(opening=hold.grasp.width))
    return SlidePlan(hold, Visit(over, pick[0], backwards(pick[0])), slide, up)


def plan_push(moves: Moves, start: Floats, skill: Push, scene: Sequence[SceneObject]) -> PushPlan:
    """A push from behind."""
    source, profile = skill.source, moves.profile
    others = [thing for thing in scene if thing.id != source.id]
    in_the_way = _in_the_way(source, others)
    travel = np.subtract(skill.to, source.position)
    heading = math.atan2(travel[1], travel[0])
    contact, opening = _contact(source, skill.to, profile.tool)
    run_up, empty = rotated((_RUN_UP, 0), heading), Load(opening=opening)

    def at_height(z: float) -> PushPlan:
        def pose(point: Floats) -> Pose:
            between = Pose.downward((float(point[0]), float(point[1]), z), yaw)
            return between @ Pose.of((0, -moves.kinematics.linkage.middle(opening), 0))

        x, y = (contact + travel / 2).tolist()
        easy = moves.kinematics.easy_yaw((x, y, z))
        yaw = easy if profile.tool.kind == "suction" else easy + math.remainder(heading - easy, math.pi)
        behind, end = pose(contact - run_up), pose(contact + travel)
        hovers = moves.hovers(behind, [*others, source], Load(solids_of(source), opening, behind))
        down = first(hovers, lambda hover: descent(moves, hover, behind, solids_in([*others, source]), empty))
        pushed = Load(shrunk(solids_of(source), SIDE_SLACK, HEIGHT_SLACK), opening, pose(contact))
        slide = moves.straight(down.positions[-1], end, in_the_way, pushed)
        away = pose(contact + travel - run_up / 2)
        back_off = moves.straight(slide.positions[-1], away, in_the_way, empty)
        hovers = moves.hovers(away, [*others, skill.outcome], Load(solids_of(source), opening, behind))
        up = first(hovers, lambda hover: moves.straight(back_off.positions[-1], hover, in_the_way, empty))
        over = moves.free(start, down.positions[0], [*others, source], empty)
        return PushPlan(opening, Visit(over, down, backwards(down)), slowed(slide, _PUSH_SLOWDOWN), back_off, up)

    low = max(source.bottom + _PUSH_HEIGHT, profile.lowest_height)
    if low >= source.top:
        raise Infeasible("It is too flat to be pushed.")
    palm_clear = source.top - profile.tool.finger_length + HEIGHT_SLACK
    return first([low, *([palm_clear] if palm_clear > low else [])], at_height)


def _in_the_way(source: SceneObject, others: Sequence[SceneObject]) -> list[Solid]:
    load = riders(source, others)
    return solids_in(thing for thing in others if thing not in load)


def _contact(thing: SceneObject, to: Vec2, tool: ToolProfile) -> tuple[Floats, float]:
    """Where the tool's tip is when it touches the object from behind, and how far its fingers are parted."""
    heading = math.atan2(to[1] - thing.position[1], to[0] - thing.position[0])
    local = shapely.transform(region_of(thing.outline), lambda points: rotated(points - thing.position, -heading))
    if tool.kind == "suction":
        opening, grown, band = 0.0, local.buffer(tool.cup_radius), shapely.LineString([(-1, 0), (1, 0)])
        behind = (grown & band).bounds[0]
    else:
        # Parted fingers touch at two points, which keeps the object from sliding off to one side.
        opening = min(_STANCE * (local.bounds[3] - local.bounds[1]), tool.max_opening)
        inner, outer = opening / 2, opening / 2 + tool.finger_thickness
        bands = shapely.box(-1, inner, 1, outer) | shapely.box(-1, -outer, 1, -inner)
        behind = (local & bands).bounds[0] - tool.finger_width / 2
    if math.isnan(behind):
        raise Infeasible("It is too thin for the tool to push.")
    return rotated((behind, 0), heading) + thing.position, opening
