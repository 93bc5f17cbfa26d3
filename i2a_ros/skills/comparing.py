"""The skills that compare objects, and say where they are."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

from i2a_ros.core.frames import Click
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import doubts, relations
from i2a_ros.skills.declaring import skill
from i2a_ros.skills.goals import Place
from i2a_ros.skills.relations import Measure, Side
from i2a_ros.skills.robot import Pass, Robot
from i2a_ros.skills.values import Examples, Obj, Point, Position


@skill
def angle_between(robot: Robot, start: Obj, end: Obj) -> float:
    """The clockwise turn that makes start look like end."""
    return -math.degrees(robot.run.angle(start, end))


@skill
def most(robot: Robot, objects: list[Obj], measure: Measure | Examples) -> Obj:
    """The largest, tallest, leftmost and so on. Examples are (more, less) pairs. Raises on a tie."""
    return _extreme(robot.run, objects, measure, 1)


@skill
def least(robot: Robot, objects: list[Obj], measure: Measure | Examples) -> Obj:
    return _extreme(robot.run, objects, measure, -1)


@skill
def ranked(robot: Robot, objects: list[Obj], measure: Measure) -> list[Obj]:
    """Sorted, most first."""
    return sorted(objects, key=lambda item: -relations.measured(item.obj, measure))


@skill
def nearest(robot: Robot, objects: list[Obj], to: Obj | Position | Point | Place) -> Obj:
    others, at = [item for item in objects if item != to], robot.run.position(to)
    return _choose(robot.run, others, "nearest", lambda pool: relations.by_distance(pool, at, -1))


@skill
def farthest(robot: Robot, objects: list[Obj], to: Obj | Position | Point | Place) -> Obj:
    at = robot.run.position(to)
    return _choose(robot.run, objects, "farthest", lambda pool: relations.by_distance(pool, at, 1))


@skill
def related(
    robot: Robot, relation: Side | Literal["in", "on", "under", "near"], anchor: Obj, among: list[Obj] | None = None
) -> list[Obj]:
    """All that are left of, in, on ... the anchor, nearest first. With earlier snapshots as anchor
    and `among`: as they stood then."""
    pool = robot.run.pool(among)
    here = anchor.obj if among is not None or anchor.obj.picture else robot.run.table.present(anchor.obj)
    if relation in ("in", "on") and not here.picture:
        robot.run.references.notice(doubts.left_in(here, robot.run.table, robot.run.mover.cell.workspace))
    return [pool[obj.id] for obj in relations.related(relation, here, [item.obj for item in pool.values()])]


@skill
def to_table(robot: Robot, pixel: Point | Position) -> Position:
    return robot.run.references.on_table(pixel if isinstance(pixel, Click) else Click(*pixel))


@skill
def free_spot(robot: Robot, obj: Obj, near: Obj | Position | None = None, side: Side | None = None) -> Position:
    """Bare table with room for obj, closest to `near`; with `side`, on that side of it. Use it for
    "next to", "left of", "aside" and "out of"."""
    run = robot.run
    source = run.table.present(obj.obj)
    anchor = source if near is None else run.located(near.obj) if isinstance(near, Obj) else near
    others = [other for other in (*run.table.scene, *run.table.things) if other.id != source.id or anchor is source]
    return relations.free_spot(source, others, run.mover.cell, anchor, side)


def _choose(run: Pass, items: list[Obj], how: str, pick: Callable[[list[SceneObject]], SceneObject]) -> Obj:
    pool = run.pool(items)
    return run.references.chosen(how, pool[pick([item.obj for item in pool.values()]).id])


def _extreme(run: Pass, items: list[Obj], measure: Measure | Examples, sign: int) -> Obj:
    if isinstance(measure, list):
        subject = run.references.subject
        measure, way = relations.shown_by([(subject(more), subject(less)) for more, less in measure])
        sign *= way
    how = f"{'most' if sign > 0 else 'least'} {measure}"
    chosen = _choose(run, items, how, lambda pool: relations.extreme(pool, measure, sign))
    if sign < 0 and not chosen.obj.picture:
        doubts.check_least(chosen.obj, measure, run.table, run.mover.cell.workspace)
    return chosen
