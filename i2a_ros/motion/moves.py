"""Single guarded moves, from which the skills are put together."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

import shapely

from i2a_ros.core.geometry import Floats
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
_ARRIVED = 0.001  # metres


class Moves:
    def __init__(self, profile: Profile, planner: MotionPlanner, kinematics: Kinematics, guards: Guards) -> None:
        self.profile, self.kinematics = profile, kinematics
        self._planner, self._guards = planner, guards
        self._fixed = fixed_solids(profile)

    def free(self, start: Floats, goal: Floats, scene: Iterable[SceneObject], load: Load) -> Trajectory:
        self._planner.set_scene([*self._fixed, *solids_in(scene)], load)
        trajectory = self._planner.free(start, goal)
        return self._guards.admit(trajectory, start, lambda end: self._guards.same_pose(end, goal))

    def straight(self, start: Floats, goal: Pose, obstacles: Iterable[Solid], load: Load) -> Trajectory:
        def arrived(end: Floats) -> bool:
            return math.dist(self.kinematics.tool_pose(end).position, goal.position) < _ARRIVED

        self._planner.set_scene([*self._fixed, *obstacles], load)
        return self._guards.admit(self._planner.straight(start, goal), start, arrived)

    def hovers(self, pose: Pose, scene: Sequence[SceneObject], load: Load) -> Iterator[Pose]:
        """Poses over this one to approach it from: above all low objects, or else just above those beneath."""
        point, z = shapely.Point(pose.position[:2]), pose.position[2]
        solids = solids_in(scene)
        beneath = max((s.top for s in solids if s.region.envelope.contains(point)), default=0.0)
        everywhere = max([beneath, *(solid.top for solid in solids if solid.top < _TALL)])
        high, low = (max(z + _APPROACH, top + _HEADROOM + load.hang) for top in (everywhere, beneath))
        yield pose.at_height(high)
        if low < high:
            yield pose.at_height(low)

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
        clear = max([0.0 if scene else _TALL, *(solid.top for solid in among)]) + load.hang + _HEADROOM
        if pose.position[2] > clear - _HEADROOM / 2:
            return []
        # Nothing overhangs, so going up hits none of these, though the tool or its load may touch them now.
        others = [solid for solid in solids if solid not in among]
        return [self.straight(start, pose.at_height(clear), others, Load(opening=load.opening))]
