"""The arm at the level of skills: plans each one whole, then drives it and listens to the tool."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import numpy as np

from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.geometry import Floats, planar_distance
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Driver
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.skills import Cell, Execution, PickPlace, Skill, Trajectory
from i2a_ros.motion.grasping.ranking import GraspRanker
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.memory import HoldMemory
from i2a_ros.motion.moves import Moves
from i2a_ros.motion.planner import MotionPlanner
from i2a_ros.motion.pushes import PushPlan, SlidePlan, plan_push, plan_slide
from i2a_ros.motion.skills import Hold, PickPlacePlan, Visit, plan_pick_place, plan_put_back
from i2a_ros.motion.solids import Load

_AT_REST = 0.02  # radians from the rest pose


class SkillArm:
    """Fills the `Arm` protocol over any planner and any driver.

    A `real` arm moves at the profile's speed scale unless the settings give another. `memory` is a
    file that notes what the tool holds, so that the next process can put it back.
    """

    def __init__(
        self,
        profile: Profile,
        planner: MotionPlanner,
        driver: Driver,
        settings: RobotSettings,
        real: bool = False,
        memory: Path | None = None,
    ) -> None:
        self._profile, self._planner, self._driver = profile, planner, driver
        self._kinematics = Kinematics(profile)
        speed_scale = settings.speed_scale or (profile.speed_scale if real else 1.0)
        self._guards = Guards(profile, self._kinematics, speed_scale)
        self._moves = Moves(profile, planner, self._kinematics, self._guards)
        self._ranker = GraspRanker(profile, self._kinematics)
        self._memory = HoldMemory(memory)
        self._opening = profile.tool.max_opening  # the most that the fingers may be parted by now
        self._may_slide = settings.push == "holding"
        self._slipped: int | None = None  # the object that the last slide got no hold on; it is pushed from behind
        self._seconds = 0.0
        self._followed: tuple[Trajectory, ...] = ()

    def cell(self) -> Cell:
        profile, closer = self._profile, self._profile.camera.closer_looks
        return Cell(
            profile.workspace, profile.tool.kind, self._planner.name, places=profile.places, looks_closer=closer
        )

    def check(self, skill: Skill, scene: Sequence[SceneObject]) -> None:
        with _explained(skill):
            plan = self._plan(self._kinematics.rest, skill, scene)
            after = [*(thing for thing in scene if thing.id != skill.source.id), skill.outcome]
            end = (plan.place if isinstance(plan, PickPlacePlan) else plan).up.positions[-1]
            opening = plan.opening if isinstance(plan, PushPlan) else plan.hold.grasp.width
            opening = plan.parting if isinstance(plan, PickPlacePlan) else opening
            self._moves.home(end, after, Load(opening=opening))

    def execute(self, skill: Skill, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        with _explained(skill):
            if self._holds():
                raise Infeasible("The tool still holds something from a stopped run.")
            start = self._driver.positions()
            rise = self._moves.rise(start, scene, Load(opening=self._opening))
            plan = self._plan(rise[-1].positions[-1] if rise else start, skill, scene)
        self._seconds, self._followed = 0.0, ()
        self._follow(cancel, *rise)
        if isinstance(plan, PickPlacePlan):
            miss = self._pick_place(plan, cancel)
        else:
            miss = self._slide(plan, cancel) if isinstance(plan, SlidePlan) else self._push(plan, cancel)
        sensed = not isinstance(plan, PushPlan) and self._driver.holding() is not None
        return Execution(self._seconds, miss, held=sensed and not miss, trajectories=self._followed)

    def carry_camera(self, shift: Pose, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        if self._holds():
            raise Infeasible("The tool still holds something from a stopped run.")
        goal, load = self._kinematics.reach(shift @ self._kinematics.home), Load(opening=self._opening)
        way = self._moves.free(self._driver.positions(), goal, scene, load)
        self._moves.free(goal, self._kinematics.rest, scene, load)  # there must be a way back
        self._seconds, self._followed = 0.0, ()
        self._follow(cancel, way)
        return Execution(self._seconds, trajectories=self._followed)

    def at_rest(self) -> bool:
        return self._near_rest(self._driver.positions()) and not self._holds()

    def clear_view(self, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        self._seconds, self._followed = 0.0, ()
        hold = self._memory.hold
        if hold is None and self._driver.holding():
            raise Fault("The tool holds something, and it is not known where that belongs. Take it out by hand.")
        if hold is not None and self._driver.holding() is False:
            self._release(hold.grasp.width)  # it never took hold, or has lost it since
        elif hold is not None:
            scene = self._put_back(hold, scene, cancel)
        start, load = self._driver.positions(), Load(opening=self._opening)
        if not self._near_rest(start):
            try:
                way = self._moves.home(start, scene, load)
            except Infeasible as reason:
                raise Fault(
                    f"The arm cannot return to its rest pose. {reason} {self._guards.way_to_rest(start)}"
                ) from reason
            self._follow(cancel, *way)
        return Execution(self._seconds, trajectories=self._followed)

    def _plan(self, start: Floats, skill: Skill, scene: Sequence[SceneObject]) -> PickPlacePlan | SlidePlan | PushPlan:
        self._guards.admit_skill(skill)
        if isinstance(skill, PickPlace):
            return plan_pick_place(self._moves, self._ranker, start, skill, scene)
        if self._may_slide and skill.source.id != self._slipped:
            with suppress(Infeasible):
                return plan_slide(self._moves, self._ranker, start, skill, scene)
        return plan_push(self._moves, start, skill, scene)

    def _pick_place(self, plan: PickPlacePlan, cancel: Event) -> str:
        label, opening = plan.hold.thing.label, plan.hold.grasp.width
        self._take(plan.hold, plan.pick, cancel)
        self._follow(cancel, plan.pick.up)
        if self._driver.holding() is False:
            self._release(opening)
            return f"The tool did not get hold of the {label}."
        self._follow(cancel, plan.place.over)
        if self._driver.holding() is False:
            self._release(opening)
            return f"The {label} fell from the tool on the way."
        lost = self._set_down(plan.place, plan.parting, cancel)
        return f"The {label} came off the tool while it was being lowered." if lost else ""

    def _slide(self, plan: SlidePlan, cancel: Event) -> str:
        self._take(plan.hold, plan.pick, cancel)
        if self._driver.holding() is False:
            self._slipped = plan.hold.thing.id
            self._release(plan.hold.grasp.width)
            self._follow(cancel, plan.pick.up)
            return f"The tool did not get hold of the {plan.hold.thing.label}."
        self._follow(cancel, plan.slide)
        lost = self._driver.holding() is False
        self._release(plan.hold.grasp.width)
        self._follow(cancel, plan.up)
        return f"The {plan.hold.thing.label} came off the tool on the way." if lost else ""

    def _take(self, hold: Hold, visit: Visit, cancel: Event) -> None:
        self._part_fingers(hold.grasp.width, cancel)
        self._follow(cancel, visit.over, visit.down)
        _heed(cancel)
        self._memory.keep(hold)
        self._seconds += self._driver.grip()

    def _push(self, plan: PushPlan, cancel: Event) -> str:
        self._slipped = None
        self._part_fingers(plan.opening, cancel)
        self._follow(cancel, plan.behind.over, plan.behind.down, plan.slide, plan.back_off, plan.up)
        return ""

    def _put_back(self, hold: Hold, scene: Sequence[SceneObject], cancel: Event) -> list[SceneObject]:
        """Returns the scene with the object in its old place."""
        thing = hold.thing
        # After a restart ids mean nothing, so the object is also known by where it was.
        others = [
            other
            for other in scene
            if (other.id, other.label) != (thing.id, thing.label)
            and not (planar_distance(other.center, thing.center) < 0.005 and other.top > thing.center[2] > other.bottom)
        ]
        start = self._driver.positions()
        try:
            rise = self._moves.rise(start, others, hold.load)
            visit = plan_put_back(self._moves, rise[-1].positions[-1] if rise else start, hold, others, not scene)
        except Infeasible as reason:
            raise Fault(f"Cannot put back the {thing.label}, which the tool still holds. {reason}") from reason
        self._follow(cancel, *rise, visit.over)
        self._set_down(visit, hold.grasp.width, cancel)
        return [*others, thing]

    def _set_down(self, visit: Visit, opening: float, cancel: Event) -> bool:
        """Says whether the load was lost before its release.

        One that has slipped or tilted between the fingers lands early, and holds a compliant arm up until it is let go.
        """
        tool = self._profile.tool
        self._follow(cancel, visit.down, short=tool.finger_length if tool.kind == "gripper" else 0.0)
        lost = self._driver.holding() is False
        self._release(opening)
        self._guards.check_end(visit.down, self._driver.positions)
        self._follow(cancel, visit.up)
        return lost

    def _follow(self, cancel: Event, *trajectories: Trajectory, short: float = 0.0) -> None:
        for trajectory in trajectories:
            _heed(cancel)
            self._guards.check_start(trajectory, self._driver.positions())
            self._seconds += self._driver.follow(trajectory, cancel)
            self._followed += (trajectory,)
            self._guards.check_end(trajectory, self._driver.positions, short)

    def _part_fingers(self, opening: float, cancel: Event) -> None:
        _heed(cancel)
        if self._profile.tool.kind == "gripper" or self._memory.hold:
            self._release(opening)

    def _release(self, opening: float) -> None:
        self._seconds += self._driver.release(opening)
        self._opening = opening
        self._memory.keep(None)

    def _holds(self) -> bool:
        signal = self._driver.holding()
        return self._memory.hold is not None if signal is None else signal

    def _near_rest(self, positions: Floats) -> bool:
        return bool(np.abs(positions - self._kinematics.rest).max() < _AT_REST)


def _heed(cancel: Event) -> None:
    if cancel.is_set():
        raise Cancelled("The arm was stopped on request.")


@contextmanager
def _explained(skill: Skill) -> Iterator[None]:
    try:
        yield
    except Infeasible as reason:
        verb = "move" if isinstance(skill, PickPlace) else "push"
        raise Infeasible(f"Cannot {verb} the {skill.source.label}. {reason}") from reason
