"""Single guarded moves, from which the skills are put together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import ArrayLike

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.geometry import Floats, Vec3
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import Trajectory
from i2a_ros.motion.guards import Guards
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.planner import MotionPlanner
from i2a_ros.motion.solids import Load, Solid, fixed_solids, solids_in

_APPROACH = 0.05  # metres: the shortest straight way down to an object
_HEADROOM = 0.035  # metres between what the tool carries and the objects that it passes over
_TALL = 0.15  # metres; the planner finds a way past taller things, so that not every move climbs over them
_NEARBY = 0.12  # metres round the tip within which a tool may stand among objects
_AT_WORK = math.radians(45)  # no skill tilts the tool this far from pointing down
_UNSEEN = 0.3  # metres: how tall a thing outside the workspace is taken to be, if the tool rests higher
_WRIST_ROOM = 0.2  # metres round its frame that a link of the wrist takes up
_OWN_ROOM = 0.33  # metres round the base, in which the shoulder and the elbow turn
_EDGE = 0.03  # metres past the workspace's edge that a hold on something within it may lie
_ARRIVED = 0.001  # metres

Option = TypeVar("Option")
Planned = TypeVar("Planned")


class Moves:
    def __init__(self, profile: Profile, planner: MotionPlanner, kinematics: Kinematics, guards: Guards) -> None:
        self.profile, self.kinematics = profile, kinematics
        self._planner, self._guards = planner, guards
        self._fixed = fixed_solids(profile)
        self._unseen_top = float(np.clip(kinematics.home.position[2] - _HEADROOM * 2 / 3, _HEADROOM, _UNSEEN))

    def free(self, start: Floats, goal: Floats, scene: Iterable[SceneObject], load: Load) -> Trajectory:
        self._planner.set_scene([*self._fixed, *solids_in(scene), *self._unseen(start, goal, load)], load)
        trajectory = self._planner.free(start, goal)
        return self._guards.admit(trajectory, start, lambda end: self._guards.same_pose(end, goal))

    def straight(self, start: Floats, goal: Pose, obstacles: Iterable[Solid], load: Load) -> Trajectory:
        def arrived(end: Floats) -> bool:
            return math.dist(self.kinematics.tool_pose(end).position, goal.position) < _ARRIVED

        self._planner.set_scene([*self._fixed, *obstacles], load)
        return self._guards.admit(self._planner.straight(start, goal), start, arrived)

    def home(self, start: Floats, scene: Sequence[SceneObject], load: Load) -> list[Trajectory]:
        way = self.rise(start, scene, load)
        return [*way, self.free(way[-1].positions[-1] if way else start, self.kinematics.rest, scene, load)]

    def hovers(self, pose: Pose, scene: Sequence[SceneObject], load: Load, *far: Vec3) -> Iterator[Pose]:
        """Poses over this one to approach it from: above all low objects, or else just above those beneath.

        If it, or the `far` end of the way, is outside the workspace, the first is above what may stand there.
        """
        point, z = shapely.Point(pose.position[:2]), pose.position[2]
        solids = solids_in(scene)
        beneath = max((s.top for s in solids if s.region.envelope.contains(point)), default=0.0)
        everywhere = max([beneath, *(solid.top for solid in solids if solid.top < _TALL)])
        rises = (solid.top - load.taken_at.position[2] + _HEADROOM * 2 / 3 for solid in load.held)
        approach = max([_APPROACH, *rises])  # the empty tool must clear its object too
        high, low = (max(z + approach, top + _HEADROOM + load.hang) for top in (everywhere, beneath))
        outside = not all(self.profile.workspace.contains(end, -_EDGE) for end in (pose.position, *far))
        if outside and (highest := self._unseen_top + _HEADROOM + load.hang) > high:
            yield self.kinematics.eased(pose.at_height(highest))
        yield self.kinematics.eased(pose.at_height(high))
        if low < high:
            yield self.kinematics.eased(pose.at_height(low))

    def backed_off(self, pose: Pose, hover: Pose) -> Pose:
        """The pose drawn back along the tool's own axis, to the height of the hover."""
        back = (hover.position[2] - pose.position[2]) / pose.rotation[2, 2]
        return self.kinematics.eased(pose @ Pose.of((0, 0, back)))

    def rise(self, start: Floats, scene: Sequence[SceneObject], load: Load) -> list[Trajectory]:
        """The way straight up from among the objects, if a stopped run left the tool there."""
        pose = self.kinematics.tool_pose(start)
        if pose.tilt < math.pi - _AT_WORK:
            return []
        point, solids = shapely.Point(pose.position[:2]), solids_in(scene)
        among = [
            solid
            for solid in solids
            if solid.region.envelope.distance(point) <= (_NEARBY if solid.top < _TALL else 0.0)
        ]
        # With nothing known of the table, as after a restart, anything low may stand on it.
        unknown = 0.0 if scene else _TALL
        if pose.position[2] < self._unseen_top and not self.profile.workspace.contains(pose.position, -_EDGE):
            unknown = self._unseen_top
        clear = max([unknown, *(solid.top for solid in among)]) + load.hang + _HEADROOM
        if pose.position[2] > clear - _HEADROOM / 2:
            return []
        # Nothing overhangs, so going up hits none of these, though the tool or its load may touch them now.
        others = [solid for solid in solids if solid not in among]

        def up_to(z: float) -> list[Trajectory]:
            above = pose.at_height(z)
            above = self.kinematics.eased(above) if load.held else self.backed_off(pose, above)
            return [self.straight(start, above, others, Load(opening=load.opening))]

        # Far out, or with five joints, it may not get that high, and goes as high as it can.
        return first(np.arange(clear, pose.position[2], -_HEADROOM).tolist(), up_to)

    def _unseen(self, start: Floats, goal: Floats, load: Load) -> list[Solid]:
        """What may stand round the workspace, out of the camera's view. The ends of a move are taken to be free."""
        (left, right), (low, high) = self.profile.workspace.x, self.profile.workspace.y
        known = [shapely.box(left, low, right, high).buffer(_EDGE, join_style="mitre"), _disc((0, 0), _OWN_ROOM)]
        taken = shapely.Point(load.taken_at.position[:2])
        radius = _EDGE + max([0.0, *(taken.hausdorff_distance(solid.region) for solid in load.held)])
        links = self.kinematics.links(np.array([start, goal]))
        for end, tip in enumerate(links[self.profile.tool.link][:, :3, 3]):
            if tip[2] - load.hang < self._unseen_top + _HEADROOM / 2:
                origins = np.array([frames[end, :3, 3] for frames in links.values()])
                wrist = origins[(origins[:, 2] < self._unseen_top + _NEARBY) & (np.hypot(*origins[:, :2].T) > _NEARBY)]
                known += [shapely.multipoints(wrist[:, :2]).convex_hull.buffer(_WRIST_ROOM, 3), _disc(tip[:2], radius)]
        region = shapely.box(-2, -2, 2, 2) - shapely.union_all(known)
        return [Solid("whatever may stand outside the workspace", region, 0.0, self._unseen_top)]


def first(options: Iterable[Option], plan: Callable[[Option], Planned]) -> Planned:
    """The plan of the first option that has one. If none has, the reason is that of the preferred option."""
    reasons = []
    for option in options:
        try:
            return plan(option)
        except Infeasible as reason:
            reasons.append(reason)
    raise reasons[0]


def _disc(center: ArrayLike, radius: float) -> shapely.Polygon:
    return shapely.Point(np.asarray(center)).buffer(radius, quad_segs=3)
