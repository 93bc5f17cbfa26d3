"""The skills that move the arm."""

from __future__ import annotations

import math
from dataclasses import replace

from i2a_ros.core.errors import NotFound
from i2a_ros.core.frames import Click
from i2a_ros.core.geometry import Vec2, wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.skills import arranging, pushing, relations
from i2a_ros.skills.declaring import skill
from i2a_ros.skills.goals import Goal, Place
from i2a_ros.skills.robot import Pass, Robot
from i2a_ros.skills.values import Number, Obj, Point, Position


@skill
def pick_place(
    robot: Robot, obj: Obj, to: Obj | Position | Point | Place, turn: Number = 0, offset: Position = (0, 0)
) -> None:
    """Put obj on or in `to`, turned clockwise. `offset` shifts it from the target's centre. Objects
    sent to one container are spread out. For a tower, put each on the one before. To turn in
    place, pass obj as `to`. Nothing may lie on or in obj."""
    mover = robot.run.mover
    source = mover.table.present(obj.obj)
    target, angle = _target(robot.run, source, to), wrapped(-math.radians(turn))
    if isinstance(target, SceneObject):
        mover.achieve(Goal(source, target, angle, offset if any(offset) else None))
    elif isinstance(target, Place):
        x, y, z = target.at
        mover.achieve(Goal(source, Place(target.name, (x + offset[0], y + offset[1], z)), angle))
    else:
        mover.achieve(Goal(source, (target[0] + offset[0], target[1] + offset[1]), angle))


@skill
def push(
    robot: Robot, obj: Obj, to: Obj | Position | Point, avoid: list[Obj] | None = None, short_of: Obj | None = None
) -> None:
    """Slide obj along the table to a position or into a flat zone, never touching `avoid` nor
    passing the line `short_of`."""
    mover = robot.run.mover
    source = mover.table.present(obj.obj)
    target = _target(robot.run, source, to)
    assert not isinstance(target, Place)
    barred, line = [item.obj for item in avoid or ()], mover.table.present(short_of.obj) if short_of else None
    mover.asked = True
    for step in pushing.steps(source, target, barred, line, lambda: mover.table, mover.cell):
        mover.achieve(step)


@skill
def arrange(robot: Robot, goal: list[Obj], relative_to: Obj | None = None) -> None:
    """Move and turn objects until they stand as in `goal`: earlier snapshots, or objects_in a
    picture. Clears what is in the way. With `relative_to`, an item of `goal`, that one stays where
    it is on the table and the others are laid out relative to it."""
    run = robot.run
    mover, table = run.mover, run.table
    wanted = run.pool([*goal, relative_to] if relative_to else goal)
    if len(wanted) <= bool(relative_to):
        raise NotFound("I see no object to arrange in the goal.")
    pictured = [item.obj for item in wanted.values() if item.obj.picture]
    spare = [key for key in table.objects if key not in wanted]
    partners = dict(zip((obj.id for obj in pictured), run.references.match(pictured, spare), strict=True))
    slots = {}
    for key, item in wanted.items():
        now = table.snapshot(table.objects[partners[key]] if item.obj.picture else table.present(item.obj))
        turned = now.turned + run.angle(now, item) if item.obj.picture else item.turned
        support = item.obj.support
        known = partners.get(support) if item.obj.picture and support else support
        if not support and item.obj.picture and arranging.is_raised(item.obj, now.obj):
            known = arranging.HIDDEN
        slots[key] = arranging.Slot(now.obj, item.obj.position, turned, known)
    layout = list(slots.values())
    if relative_to:
        anchor = slots[relative_to.id]
        scale = 1.0 if relative_to.obj.metric else anchor.obj.length / relative_to.obj.length
        layout = arranging.carried_along(layout, anchor, scale, table)
    else:
        for obj in pictured:
            run.located(obj)
    mover.asked = True
    for step in arranging.steps(layout, lambda: mover.table, mover.cell, mover.tolerance):
        mover.achieve(step)


@skill
def emptied(robot: Robot, place: Place) -> None:
    """Somebody has cleared it."""
    mover = robot.run.mover
    mover.table = replace(mover.table, left_at={**mover.table.left_at, place.name: ()})
    robot.run.done = f"The place {place.name!r} is now taken to be empty."


@skill
def go_home(robot: Robot) -> None:
    robot.run.done = "The arm is at its rest pose."  # every run begins there, and goes back after each move


def _target(run: Pass, source: SceneObject, to: Obj | Vec2 | Click | Place) -> SceneObject | Vec2 | Place:
    table, cell = run.table, run.mover.cell
    if isinstance(to, Obj):
        target = run.located(to.obj)
        return target.position if target.picture or target.id == source.id else target
    if isinstance(to, Click) and (hit := run.references.under(to)) in table.objects.keys() - {source.id}:
        return table.objects[hit]
    if isinstance(to, Place):
        if not cell.workspace.contains(to.at):
            return to
        others = [obj for obj in (*table.scene, *table.things) if obj.id != source.id]
        return relations.container_at(to.at[:2], others) or relations.free_spot(
            source, [obj for obj in others if not pushing.is_zone(obj)], cell, to.at[:2]
        )
    return run.position(to)
