"""What a program asks of one object, and whether the table shows it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Vec2, Vec3, planar_distance
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.skills import Skill
from i2a_ros.skills import packing, piling, space
from i2a_ros.skills.table import Table

FLATWARE = ("plate", "paper plate", "saucer")  # they have an opening, but things are said to lie on them
_INSIDE = 0.75  # share of a footprint; parallax and a bowl's slope blur the rest
_WHOLLY = 0.92  # the same for what is off the floor, where only the error of two outlines is allowed for
_OVER = 0.6  # the same for what is longer than its bowl or plate, and has shifted as it settled
_PUSH_SLACK = 2.0  # a pushed object slides off the line, so its tolerance is this many times wider


@dataclass(frozen=True)
class Place:
    """A named place outside the camera's view. `at` is where the underside is let go."""

    name: str
    at: Vec3


@dataclass(frozen=True)
class Goal:
    source: SceneObject
    target: SceneObject | Vec2 | Place
    turn: float = 0.0
    offset: Vec2 | None = None  # from a target object's centre; None leaves the spot open
    pushed: bool = False

    @property
    def place(self) -> str:
        return self.target.name if isinstance(self.target, Place) else ""

    def step(self) -> float:
        """The distance, if the target is the object's own position and a stated step from it; else 0.

        Two measured positions are never a round distance apart.
        """
        if not isinstance(self.target, tuple):
            return 0.0
        tenths = planar_distance(self.target, self.source.position) * 1e4  # of a millimetre
        return round(tenths) / 1e4 if math.isclose(tenths, round(tenths), abs_tol=1e-5) else 0.0

    def reached(self, skill: Skill, table: Table) -> Table:
        """The table once the skill has done as planned."""
        table = table.after(skill)
        if not isinstance(self.target, Place):
            return table
        pile = piling.joined(table.left_at.get(self.place, ()), skill.outcome, self.target.at)
        return replace(table.without(skill.source.id), left_at={**table.left_at, self.place: pile})

    def __str__(self) -> str:
        source, target = self.source.label, self.target
        turn = f"{abs(math.degrees(self.turn)):.0f} degrees {'counter-' if self.turn > 0 else ''}clockwise"
        if isinstance(target, SceneObject):
            where = f"{'into' if target.opening and target.name not in FLATWARE else 'onto'} the {target.label}"
        elif isinstance(target, Place):
            where = f"to {target.name}"
        elif self.turn and target == self.source.position:
            return f"turn the {source} {turn}"
        else:
            where = f"to ({target[0]:.2f}, {target[1]:.2f})"
        turned = f", turned {turn}" if abs(self.turn) > math.radians(0.5) else ""
        return f"{'push' if self.pushed else 'move'} the {source} {where}{turned}"


@dataclass(frozen=True)
class Tolerance:
    distance: float  # metres
    angle: float  # radians
    height: float  # metres; infinite without depth

    @staticmethod
    def of(view: View, center: Vec2) -> Tolerance:
        """How far from its goal a move may end: tight, but no finer than this camera can tell."""
        pixel = view.to_pixels((*center, 0.0))
        size = math.dist(view.to_plane(pixel), view.to_plane(pixel + 1)) / math.sqrt(2)
        if view.depth is None:
            return Tolerance(max(0.012, 5 * size), math.radians(8), math.inf)
        return Tolerance(max(0.007, 3 * size), math.radians(4), 0.012)


# A request smaller than this is taken to hold already.
NO_MOVE = Tolerance(0.003, math.radians(1), math.inf)


def shortfall(goal: Goal, table: Table, tolerance: Tolerance) -> str:
    """What keeps the goal's position from holding; empty if it holds. The turn is judged apart."""
    obj, target = table.objects.get(goal.source.id), goal.target
    if isinstance(target, Place):
        return f"the {goal.source.label} is still on the table" if obj else ""
    if obj is None:
        return f"the {goal.source.label} is nowhere in view"
    if isinstance(target, SceneObject):
        if target.id not in table.objects:
            return f"the {target.label} is nowhere in view"
        target = table.objects[target.id]
        if goal.offset is None:
            return "" if _received(obj, target, table, tolerance) else _astray(obj, target)
        target = (target.position[0] + goal.offset[0], target.position[1] + goal.offset[1])
    error = planar_distance(obj.position, target)
    if error <= tolerance.distance * (_PUSH_SLACK if goal.pushed else 1):
        return ""
    return f"the {obj.label} is {error * 1000:.0f} mm from where it should be"


def _astray(obj: SceneObject, target: SceneObject) -> str:
    if space.lies_in(obj, target):
        return f"the {obj.label} lies across {'a divider' if target.cavities else 'the rim'} of the {target.label}"
    return f"the {obj.label} is not in or on the {target.label}"


def _received(obj: SceneObject, target: SceneObject, table: Table, tolerance: Tolerance) -> bool:
    if not target.opening:
        return obj in table.riders(target) and space.overlap(obj, target) >= 0.5
    for room in packing.pockets(target) or [target]:
        share = space.share_within(obj, space.opening(room))
        # What is held up over the edge lies across the rim or a divider; a slope or a heap holds up what is within.
        low = obj.top < target.top or obj.bottom < room.floor + min(tolerance.height, (target.top - room.floor) / 2)
        if share >= (_INSIDE if low or math.isinf(tolerance.height) else _WHOLLY):
            return True
    if target.cavities:
        return False
    if packing.is_hole(target):
        return not packing.goes_in(obj, target) and space.overlap(obj, target) >= _INSIDE
    return packing.may_overhang(obj, target) and space.share_within(obj, space.footprint(target)) >= _OVER
