"""From a goal to the skill that reaches it: the exact spot, and the height of what is there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from i2a_ros.core import resting
from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Cell, PickPlace, Push, Skill
from i2a_ros.skills import packing, piling, space
from i2a_ros.skills.goals import Goal, Place
from i2a_ros.skills.table import Table

FLAT = 0.004  # metres; anything lower is a mark on the table, and in nothing's way
_MARGINS = {"gripper": (0.04, 0.03, 0.02, 0.012)}  # metres between neighbours, the roomiest first
_CUP_MARGINS = (0.024, 0.016, 0.010, 0.006, 0.003)
_GRAZE = 0.03  # share of a footprint; this much overlap is the error of two outlines
_CARRIED = 0.6  # share of the smaller footprint that must overlap for one object to bear another
_LOW_HEAP = 0.05  # metres; a heap this low needs no wall
_TIPPY = 1.6  # height in widths, from which a pushed thing topples, or may be a stack
_CUBIC = 1.3  # the same, up to which a block whose height is a guess is surely one block
_PLATFORM = 2.0  # widths of an object; on something wider it is laid, not stacked
_ALIKE = 0.2  # the share by which two like containers may be measured apart: one is partly hidden


def skill_for(goal: Goal, table: Table, cell: Cell, company: Sequence[SceneObject] = ()) -> Skill:
    """`company` is what the program will send to the same target later, and needs room too."""
    source = table.present(goal.source)
    if (riders := table.riders(source)) and not (goal.pushed and (source.opening or not cell.avoids_objects)):
        where = "in" if source.opening else "on"
        raise Infeasible(f"The {riders[0].label} is {where} the {source.label}. Move that one first.")
    if cell.avoids_objects and not len(source.points):
        _check_standing(source, table)
    if goal.pushed and isinstance(goal.target, tuple):
        if cell.avoids_objects:
            _check_push(source, table)
        return Push(source, goal.target)
    if cell.avoids_objects and source.shape == "block" and not len(source.points):
        _check_single(source)
    turned = source.moved(source.center, goal.turn)
    if isinstance(goal.target, Place):
        lying = [
            one
            for pile in table.left_at.values()
            for one in pile
            if not one.dropped or pile is table.left_at.get(goal.place)
        ]
        x, y, z = piling.release_point(turned, goal.place, goal.target.at, lying, cell.tool)
        return PickPlace(source, (x, y, z + source.height / 2), goal.turn)
    others = [obj for obj in (*table.scene, *table.things) if obj.id != source.id]
    fitting = 0.0
    if isinstance(goal.target, SceneObject):
        target = table.present(goal.target)
        if goal.offset is None:
            spot, fitting = _spot_on(turned, target, company, table, cell, bool(goal.turn))
        else:
            spot = (target.position[0] + goal.offset[0], target.position[1] + goal.offset[1])
    else:
        spot = goal.target
    if not cell.workspace.contains(spot):
        raise Infeasible(
            f"The {source.label} cannot go to ({spot[0]:.2f}, {spot[1]:.2f}): "
            f"that is outside the arm's workspace, {cell.workspace}."
        )
    meant = {source.support}
    if isinstance(goal.target, SceneObject):  # in a full container, things lie on each other as they fall
        meant = {target.id, *(obj.id for obj in others if target.opening and space.lies_in(obj, target))}
    bearer, z = _bearer(turned.moved((*spot, source.center[2]), fitting), others, meant, source)
    return PickPlace(source, (*spot, z + source.height / 2), goal.turn + fitting, max(bearer, 0))


def aimed(goal: Goal, skill: Skill, table: Table) -> Goal:
    """The goal with its spot fixed. Anywhere in a container will do, but a stack must be true."""
    if not isinstance(goal.target, SceneObject) or goal.target.opening or goal.offset is not None:
        return goal
    source, target = skill.source, table.present(goal.target)
    if target.width > _PLATFORM * source.width or any(
        len(one.points) and not space.is_flat(one) for one in (source, target)
    ):
        return goal  # it may roll or tip, and is on its target all the same
    x, y = target.position
    return replace(goal, offset=(skill.to[0] - x, skill.to[1] - y))


def check_heap(goal: Goal, skill: Skill, table: Table) -> None:
    """A container's contents may be heaped a little above its rim, and no higher."""
    if isinstance(goal.target, SceneObject) and goal.target.opening and isinstance(skill, PickPlace):
        target, bearer = table.present(goal.target), table.objects.get(skill.onto)
        if bearer is not None and bearer.bottom >= max(target.top, target.floor + _LOW_HEAP):
            raise Infeasible(f"The {target.label} has no room left for the {skill.source.label}.")


def in_the_way(placed: SceneObject, others: Sequence[SceneObject]) -> list[SceneObject]:
    """The objects that a footprint would touch, but for those whose opening takes it whole."""
    return [
        obj
        for obj in others
        if obj.id != placed.id and obj.top > FLAT and space.overlap(placed, obj) > _GRAZE and not _inside(placed, obj)
    ]


def _check_push(source: SceneObject, table: Table) -> None:
    bearer = table.objects.get(source.support)
    if bearer is not None and bearer.top > FLAT and not bearer.opening and bearer.width <= _PLATFORM * source.width:
        raise Infeasible(
            f"The {source.label} stands on the {bearer.label}, which a push would disturb. Pick and place it instead."
        )
    if source.height > _TIPPY * source.width:
        raise Infeasible(
            f"The {source.label} is {source.height * 100:.0f} cm tall and {source.width * 100:.0f} cm wide, or is the "
            "top of a stack: a push would topple it. Pick and place it instead."
        )


def _check_standing(source: SceneObject, table: Table) -> None:
    if any(
        thing.top > source.top and space.share_within(source, space.footprint(thing)) > _CARRIED
        for thing in table.things
    ):
        raise Infeasible(
            f"The {source.label} may be a part of a stack. Without depth, the tool could ram it or take two."
        )


def _check_single(block: SceneObject) -> None:
    if block.height > _CUBIC * block.width:
        raise Infeasible(
            f"The {block.label} is taller than it is wide, and may be a stack. "
            "Without depth, the tool could ram it or take two."
        )


def _inside(obj: SceneObject, container: SceneObject) -> bool:
    return bool(container.opening) and space.share_within(obj, space.opening(container)) > 1 - 3 * _GRAZE


def _spot_on(
    obj: SceneObject, target: SceneObject, company: Sequence[SceneObject], table: Table, cell: Cell, turned: bool
) -> tuple[Vec2, float]:
    """Where the object goes, and the further turn that makes it fit. A `turned` one keeps its given angle."""
    others = [other for other in (*table.scene, *table.things) if other.id != obj.id]
    riders = resting.riders(target, others)
    present = [other for other in others if other in riders or _inside(other, target)]
    walled = bool(target.opening) and not packing.is_hole(target)
    margins, may_turn = _MARGINS.get(cell.tool, _CUP_MARGINS), walled and not turned
    if target.cavities:
        if found := packing.in_pocket(obj, target, present, margins, may_turn):
            return found
        raise Infeasible(f"The {target.label} has no free pocket that the {obj.label} fits into.")
    too_large = walled and not packing.goes_in(obj, target)
    if (present or company or too_large) and (
        found := packing.placed(obj, target, present, company, margins, may_turn)
    ):
        return found
    tight = walled and not space.opening(target).contains(space.footprint(space.at(obj, target.position)))
    if walled and (present or tight) and (found := packing.turned_to_fit(obj, target, present, margins, may_turn)):
        return found
    if too_large and not packing.may_overhang(obj, target):
        raise Infeasible(f"The {obj.label} does not fit into the {target.label}.")
    if not present:
        seat = _same_seat(obj, table.objects.get(obj.support), target)
        within = tight and space.closest(space.centers_within(obj, space.opening(target)), target.position)
        return seat or within or target.position, 0.0
    if not target.opening:
        raise Infeasible(f"The {present[0].label} is on the {target.label} already, and leaves no room.")
    if any(len(one.points) and not space.is_flat(one) for one in (obj, *present)):
        return packing.on_heap(obj, target, present), 0.0
    tops = [other for other in present if not table.riders(other)]  # the floor is full, so start another layer
    for other in sorted(tops, key=lambda other: (other.top, -space.footprint(other).area)):
        heaped, taller = space.at(obj, other.position), [one for one in present if one.top > other.top + FLAT]
        if _inside(heaped, target) and all(space.gap(heaped, one) > 0 for one in taller):
            return other.position, 0.0
    return target.position, 0.0


def _same_seat(obj: SceneObject, origin: SceneObject | None, target: SceneObject) -> Vec2 | None:
    """From one container to another like it, an object keeps its place within: there it is known to fit."""
    if origin is None or not (origin.opening and target.opening):
        return None
    if max(abs(origin.width / target.width - 1), abs(origin.length / target.length - 1)) > _ALIKE:
        return None
    x, y = (target.position[axis] + obj.position[axis] - origin.position[axis] for axis in (0, 1))
    within = space.share_within(space.at(obj, (x, y)), space.opening(target))
    return (x, y) if within > space.share_within(obj, space.opening(origin)) - _ALIKE else None


def _floor_under(placed: SceneObject, container: SceneObject) -> float:
    rooms = packing.pockets(container) or [container]
    floors = [room.floor for room in rooms if _inside(placed, room)]
    return max(floors[0], space.surface_under(placed, container, floors[0])) if floors else container.top


def _bearer(
    placed: SceneObject, others: Sequence[SceneObject], meant: set[int], source: SceneObject
) -> tuple[int, float]:
    """The id of what the object would come to rest on, and the height of that surface."""
    surfaces = [(0, 0.0)]
    surfaces += [(obj.id, _floor_under(placed, obj)) for obj in others if _inside(placed, obj)]
    surfaces += [(obj.id, obj.top) for obj in others if obj.top <= FLAT and space.overlap(placed, obj) > _CARRIED]
    heaped = len(surfaces) > 1 and len(meant) > 1  # among a container's contents, it comes down on whatever it meets
    floor = max(z for _, z in surfaces)  # what its container stands on is in nothing's way
    touched = sorted((obj for obj in in_the_way(placed, others) if obj.top >= floor), key=lambda obj: -obj.top)
    if touched and touched[0].id not in meant and (touched[0].id < 0 or space.overlap(placed, touched[0]) < _CARRIED):
        raise Infeasible(f"The {touched[0].label} is in the way of the {placed.label}. Move that one first.")
    grazed = [obj for obj in others if obj.id in meant and not obj.opening and space.overlap(placed, obj) > 0]
    surfaces += [(obj.id, obj.top) for obj in (*touched, *(grazed if heaped else ()))]
    if placed.position == source.position:  # turned in place: whatever bears it now does so again
        surfaces.append((source.support, source.bottom))
    return max(reversed(surfaces), key=lambda surface: surface[1])
