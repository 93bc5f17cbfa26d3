"""The executor node, as an `Arm`."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Event

from i2a_msgs import srv
from i2a_msgs.action import Execute
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.core.skills import Cell, Execution, Skill
from i2a_ros.ros.convert import values
from i2a_ros.ros.convert.trajectories import trajectory_from_ros
from i2a_ros.ros.link import Peer

STOPPED_TOPIC, IS_STOPPED = "stopped", "executor/is_stopped"
STOPPED = "The arm is stopped, and stays so until `i2a reset` or the reset service."


class RemoteArm:
    """`caller` is the session of this process's heartbeat, without which the executor does not move."""

    def __init__(self, peer: Peer, timeouts: Timeouts, caller: int, node: str = "executor") -> None:
        self.peer, self._timeouts, self._caller = peer, timeouts, caller
        self._cell = peer.client(srv.DescribeCell, f"{node}/cell")
        self._check = peer.client(srv.Check, f"{node}/check")
        self._at_rest = peer.client(srv.AtRest, f"{node}/at_rest")
        self._execute = peer.action_client(Execute, f"{node}/execute")

    def cell(self) -> Cell:
        return values.cell_from_ros(self.peer.call(self._cell, srv.DescribeCell.Request(), self._timeouts.answer).cell)

    def check(self, skill: Skill, scene: Sequence[SceneObject]) -> None:
        request = srv.Check.Request(skill=values.skill_to_ros(skill), scene=values.objects_to_ros(scene))
        self.peer.call(self._check, request, self._timeouts.answer)

    def execute(self, skill: Skill, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        return self._move([skill], scene, cancel)

    def carry_camera(self, shift: Pose, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        return self._move([], scene, cancel, shift)

    def at_rest(self) -> bool:
        return self.peer.call(self._at_rest, srv.AtRest.Request(), self._timeouts.answer).at_rest

    def clear_view(self, scene: Sequence[SceneObject], cancel: Event) -> Execution:
        return self._move([], scene, cancel)

    def _move(self, skills: list[Skill], scene: Sequence[SceneObject], cancel: Event, *shift: Pose) -> Execution:
        goal = Execute.Goal(
            caller=self._caller,
            skill=[values.skill_to_ros(skill) for skill in skills],
            shift=[values.pose_to_ros(one) for one in shift],
            scene=values.objects_to_ros(scene),
        )
        result = self.peer.act(self._execute, goal, self._timeouts.skill, cancel)
        values.raise_from_ros(result.error)
        return Execution(result.seconds, result.miss, result.held, tuple(map(trajectory_from_ros, result.trajectories)))
