"""The verdict on one move: where its object is, whether that meets the goal, and what else has changed."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import shapely

from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.skills import Cell, Execution, PickPlace, Skill
from i2a_ros.runtime.checking.bystanders import Change, Comparison, unexplained
from i2a_ros.runtime.checking.pixels import Look
from i2a_ros.skills import space
from i2a_ros.skills.goals import NO_MOVE, Goal, Place, Tolerance, shortfall
from i2a_ros.skills.table import Table, is_deep

_THINNEST = 0.004  # metres by which a flat top must have sunk for a layer to be gone
_ALIKE = 0.2  # the share by which the sizes of two look-alikes may be measured apart
_AT_PLACE = 0.15  # metres from where it was let go, within which a thing is at its named place
_RELOCATED = 0.06  # metres
_LEAST = (NO_MOVE.distance, NO_MOVE.angle)
_STRAY = 0.03  # metres round its destination, in which an object without a mask is looked for


@dataclass(frozen=True)
class Attempt:
    goal: Goal
    skill: Skill
    execution: Execution
    before: Table
    expected: Table


@dataclass(frozen=True)
class Verdict:
    table: Table
    problem: str = ""  # empty if the move is confirmed
    final: bool = False  # another try could do harm
    now: SceneObject | None = None  # the object that was meant to move, if it is on the table
    owed: float = 0.0  # radians that it has still to be turned
    unseen: str = ""  # the destination, if the camera could not see it arrive there
    peeled: bool = False  # it was the top of a stack of look-alikes, and so thinner than it was measured
    notices: tuple[str, ...] = ()


class Checker:
    """Hears of every look of a run, so that it knows how each object last looked."""

    def __init__(self, first: Observation, cell: Cell, tolerance: Tolerance) -> None:
        self._cell, self._tolerance = cell, tolerance
        self._last_seen: dict[int, Look] = {}
        self.saw(first)

    def saw(self, observation: Observation) -> None:
        self._keep(Look(observation))

    def verdict(self, attempt: Attempt, observation: Observation, staying: Collection[int]) -> Verdict:
        """`staying` are the objects that the program leaves alone."""
        look, earlier, before, source = Look(observation), self._look, attempt.before, attempt.skill.source
        if not any(obj.id in before.objects for obj in observation.objects) and look.is_blind_since(earlier):
            return Verdict(attempt.expected, "the camera no longer shows the table, and may be covered", final=True)
        comparison = Comparison(before, self._last_seen, earlier, look, self._tolerance)
        now, beneath = self._located(attempt, observation, comparison)
        changes = comparison.changes(source, [one for one in (now, beneath) if one])
        unseen = "" if now else self._hidden_by(attempt, look)
        table = self._believed(attempt, observation, changes, now, bool(unseen) and not beneath)
        verdict = replace(self._judged(attempt, table, now, beneath, unseen), peeled=bool(beneath))
        if verdict.problem and now not in (None, source, *observation.objects):
            verdict = replace(verdict, final=True)  # some pixels of its colour are too little to take it up by
        self._last_seen.pop(source.id, None)
        self._last_seen.update({now.id: look} if now else {})
        self._keep(look)
        return self._with_changes(verdict, attempt, changes, staying)

    def _keep(self, look: Look) -> None:
        self._look = look
        seen = look.observation  # of what only another camera shows, this one has seen nothing to compare with
        self._last_seen.update(
            {obj.id: look for obj in seen.objects if not seen.frame.views[1:] or obj.id in seen.labels}
        )

    def _located(
        self, attempt: Attempt, observation: Observation, comparison: Comparison
    ) -> tuple[SceneObject | None, SceneObject | None]:
        """The object as it is now, and the look-alike that it has uncovered, if perception took that for it."""
        skill, execution, target = attempt.skill, attempt.execution, attempt.goal.target
        source, planned = skill.source, attempt.expected.objects.get(skill.source.id, skill.outcome)
        now = next((obj for obj in observation.objects if obj.id == source.id), None)
        if now is None and execution.miss and comparison.patch_of(source) and not comparison.has_left(source):
            return source, None
        sent_away = isinstance(skill, PickPlace) and space.gap(source, skill.outcome) > 0
        if now is not None and not (sent_away and planar_distance(now.position, source.position) < source.width / 2):
            return now, None
        peeled = now is not None and self._is_layer_under(now, source)
        if now is not None and not peeled and execution.miss:
            return now, None
        if now is not None and peeled:  # what was taken is thinner than the stack that it was measured as
            height = source.top - now.top
            planned = replace(planned, height=height, center=(*planned.position, planned.bottom + height / 2))
        found = comparison.successor(source, [one for one in comparison.newcomers(source) if one.id > 0])
        if found is None and not isinstance(target, Place):
            near = [skill.outcome, *([attempt.before.present(target)] if isinstance(target, SceneObject) else [])]
            area = shapely.union_all([space.footprint(one) for one in near]).buffer(_STRAY)
            found = comparison.found(source, planned, area)
        return (found, now) if found or peeled else (now, None)

    def _is_layer_under(self, now: SceneObject, source: SceneObject) -> bool:
        if math.isinf(self._tolerance.height) or abs(now.size - source.size) > _ALIKE * source.size:
            return False
        return source.top - now.top > (_THINNEST if space.is_flat(source) else self._tolerance.height)

    def _hidden_by(self, attempt: Attempt, look: Look) -> str:
        """The destination, if the camera might not see the object there; else empty."""
        goal, skill = attempt.goal, attempt.skill
        if isinstance(goal.target, Place):
            return f"the place {goal.place!r}"
        placed = skill.outcome
        assert look.view.pose is not None
        camera = look.view.pose.position
        for vessel in (obj for obj in attempt.before.scene if is_deep(obj) and space.lies_in(placed, obj)):
            slant = (planar_distance(camera, vessel.position) + vessel.length / 2) / (camera[2] - vessel.top)
            # It may slip under something larger; and without depth it does not show on its like.
            blind = math.isinf(self._tolerance.height)
            heaped = any(blind or one.size > 2 * placed.size for one in attempt.before.riders(vessel))
            if heaped or (vessel.top - min(placed.top, vessel.floor + placed.width)) * slant > placed.width / 2:
                return f"all of the inside of the {vessel.label}"
        return ""

    def _believed(
        self, attempt: Attempt, observation: Observation, changes: Sequence[Change], now: SceneObject | None, hid: bool
    ) -> Table:
        """The table after the move. What has lost its mask, while its pixels stay, is kept as it was."""
        before, expected, source = attempt.before, attempt.expected, attempt.skill.source
        seen = {obj.id: obj for obj in observation.objects}
        changed = {change.was.id: change.now for change in changes if change.was}
        kept = {key: before.objects[key] for key in self._last_seen.keys() & before.objects.keys() - seen.keys()}
        kept = {key: obj for key, obj in kept.items() if key not in changed and key != source.id}
        if source.id not in seen and now and now.id == source.id:
            kept[source.id] = now
        elif hid and source.id in expected.objects:
            kept[source.id] = expected.objects[source.id]
        for key in seen.keys() & before.objects.keys() - changed.keys() - {source.id}:
            was = before.objects[key]  # a load spoils the measure of its container
            if space.lies_in(attempt.skill.outcome, was) and self._is_spoilt(seen[key], was):
                seen[key] = was

        def stands_for_kept(one: SceneObject) -> bool:
            fresh = one.id not in before.objects and one is not now
            return fresh and any(space.overlap(one, obj) > 0.7 and one.size > 0.7 * obj.size for obj in kept.values())

        objects = tuple(obj for obj in seen.values() if not stands_for_kept(obj))
        obstacles = tuple(one for one in observation.obstacles if one.support or not stands_for_kept(one))
        tumbled = {key: one.id for key, one in (changed | {source.id: now}).items() if one and 0 < key != one.id > 0}
        became = {old: tumbled.get(new, new) for old, new in before.became.items()} | tumbled
        table = replace(expected, objects={**expected.objects, **kept}, became=became).without(*tumbled)
        return table.seeing(replace(observation, objects=objects, obstacles=obstacles), kept)

    def _is_spoilt(self, now: SceneObject, was: SceneObject) -> bool:
        room = space.opening(was)
        return (
            space.opening(now).symmetric_difference(room).area > _ALIKE * room.area
            or len(now.cavities) < len(was.cavities)
            or max(now.top - was.top, now.floor - was.floor) > self._tolerance.height
        )

    def _judged(
        self, attempt: Attempt, table: Table, now: SceneObject | None, beneath: SceneObject | None, unseen: str
    ) -> Verdict:
        goal, skill, miss = attempt.goal, attempt.skill, attempt.execution.miss.rstrip(".")
        source, tolerance = skill.source, self._tolerance
        if now is None:
            problem = miss or ("" if unseen else f"the {source.label} is nowhere in view")
            return Verdict(table, problem, final=bool(problem), unseen=unseen)
        if isinstance(goal.target, Place) and planar_distance(now.position, skill.to) < _AT_PLACE and not miss:
            return Verdict(table.without(now.id))
        # Its own height tells how high its underside is; perception can only guess that.
        height = source.top - beneath.top if beneath else source.height
        height = height if height > 0 and space.is_flat(now) else now.height
        judged = replace(now, id=source.id, height=height, center=(*now.position, now.top - height / 2))
        problem = shortfall(
            goal, replace(table, objects={**table.without(now.id).objects, source.id: judged}), tolerance
        )
        owed = wrapped(skill.outcome.yaw - now.yaw, source.symmetry) if goal.turn else 0.0
        made = planar_distance(now.position, source.position), abs(wrapped(now.yaw - source.yaw, source.symmetry))
        if made[0] < tolerance.distance and made[1] < tolerance.angle:
            asked = planar_distance(skill.to, source.position), abs(wrapped(goal.turn, source.symmetry))
            idle = any(a > least and m < a / 3 for a, m, least in zip(asked, made, _LEAST, strict=True))
            if miss or (idle and not problem):  # a move within the tolerance must have been made all the same
                return Verdict(table, miss or f"the {source.label} has not moved", now=now, owed=goal.turn)
            if problem and self._may_have_taken_another(attempt):
                doubt = f"{problem}, or one like it that lay beneath it is. Another try might take a second one"
                return Verdict(table, doubt, final=True)
        if not problem and abs(owed) > tolerance.angle:
            problem = f"the {source.label} is {abs(math.degrees(owed)):.0f} degrees from where it should be"
        stacked = isinstance(goal.target, SceneObject) and not goal.target.opening and goal.offset is not None
        if not problem and stacked and judged.bottom < skill.outcome.bottom - tolerance.height:
            problem = f"the {source.label} lies lower than it should"
        return Verdict(table, problem, now=now, owed=owed)

    def _may_have_taken_another(self, attempt: Attempt) -> bool:
        """Whether, though the object seems unmoved, nothing shows that the tool came away empty."""
        unsure = attempt.execution.held or math.isinf(self._tolerance.height)
        return unsure and self._cell.avoids_objects and bool(self._hidden_by(attempt, self._look))

    def _is_target_relocated(self, change: Change, attempt: Attempt) -> bool:
        """A load that is lowered may nudge or topple its target, but does not set it up somewhere else."""
        was, now, target = change.was, change.now, attempt.goal.target
        if not (was and now and isinstance(target, SceneObject) and was.id == target.id == now.id):
            return False
        far = planar_distance(was.position, now.position) > max(was.width / 2, _RELOCATED)
        return far and isinstance(attempt.skill, PickPlace) and abs(now.top - was.top) < self._tolerance.height

    def _with_changes(
        self, verdict: Verdict, attempt: Attempt, changes: Sequence[Change], staying: Collection[int]
    ) -> Verdict:
        skill = attempt.skill
        if isinstance(attempt.goal.target, Place):  # the camera may see the edge of it
            there = shapely.Point(skill.to[:2]).buffer(_AT_PLACE)
            changes = [
                one for one in changes if one.was or not (one.now and there.contains(shapely.Point(one.now.position)))
            ]
        changes = unexplained(changes, skill, verdict.now or skill.outcome, attempt.before, staying)
        # Unless the object is seen where it belongs, whatever else came or went may have been in the tool.
        in_doubt = bool(verdict.problem or verdict.unseen)
        own = [one for one in changes if one.near(skill) or (in_doubt and not (one.was and one.now))]
        own = [one for one in own if self._cell.avoids_objects and not self._is_target_relocated(one, attempt)]
        notices = tuple(f"While the arm moved, {one}." for one in changes if one not in own)
        if not own:
            return replace(verdict, notices=notices)
        problem = "; ".join([*filter(None, [verdict.problem]), *map(str, own)])
        return replace(verdict, problem=problem, final=True, notices=notices)
