"""The displays and the seen objects: latched, and made only for a subscriber, on a thread that no run waits for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from rclpy.publisher import Publisher
from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from i2a_msgs.msg import SceneObjects
from i2a_ros.core.drawing import annotate
from i2a_ros.core.objects import Observation
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Progress, Result
from i2a_ros.core.skills import Skill
from i2a_ros.ros.convert.images import rgb_to_ros
from i2a_ros.ros.convert.values import objects_to_ros
from i2a_ros.ros.displays import markers
from i2a_ros.ros.displays.frames import Frames
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.shell import Shell

_PERIOD, _FRAMES_PERIOD = 0.1, 0.5  # seconds


class Displays:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._profile = shell, shell.profile()
        self._image = shell.node.create_publisher(Image, "display/image", LATCHED)
        self._objects, self._plan, self._status, cell = (
            shell.node.create_publisher(MarkerArray, f"display/{name}", LATCHED)
            for name in ("objects", "plan", "status", "cell")
        )
        self._due: dict[Publisher, Callable[[], Any]] = {cell: lambda: self._array(markers.cell_markers(self._profile))}
        self._seen: Observation | None = None
        self._chosen: frozenset[int] = frozenset()
        self._moves: tuple[tuple[Skill, ...], int] | None = None
        self._listed = shell.node.create_publisher(SceneObjects, "objects", LATCHED)
        # A simulated cell keeps its TF in its namespace. Real cells share theirs, and so need names of their own.
        simulated, self._poses = shell.options.simulated, dict[str, Pose]()
        self._frames = Frames(shell.node, "tf" if simulated else "/tf", 10, self._profile.base_link)
        self._prefix = "" if simulated else f"{shell.node.get_namespace()}/".lstrip("/")
        self.tell("", None)
        shell.repeat(self._publish)
        shell.repeat(self._restamp)

    @property
    def blank(self) -> bool:
        """Whether somebody watches a table that has not been looked at yet."""
        watched = (self._image, self._objects, self._listed)
        return self._seen is None and any(one.get_subscription_count() for one in watched)

    def show(self, seen: Observation) -> None:
        self._seen, chosen = seen, self._chosen

        def image() -> Image:
            message = rgb_to_ros(annotate(seen.frame.main.rgb, seen.labels, seen.objects, chosen))
            message.header.frame_id = self._profile.base_link
            return message

        self._due[self._image] = image
        self._due[self._objects] = lambda: self._array(markers.object_markers(seen, chosen))
        self._due[self._listed] = lambda: SceneObjects(
            frame_id=self._profile.base_link, objects=objects_to_ros(seen.objects)
        )
        self._poses = {f"{self._prefix}object_{one.id}": Pose.upright(one.center, one.yaw) for one in seen.objects}

    def tell(self, instruction: str, state: Progress | Result | None) -> None:
        """A run's progress or its result; None before the first run."""
        area = self._profile.workspace
        self._due[self._status] = lambda: self._array(markers.status_markers(instruction, state, area))
        if isinstance(state, Result):
            chosen = frozenset(candidate.id for candidate in state.candidates)
            # What a dry run would do stays on show.
            moves = (self._moves[0] if self._moves and state.status == "succeeded" and not state.motions else (), 0)
        else:
            moves = (state.planned, state.step) if state else ((), 0)
            chosen = frozenset(skill.source.id for skill in moves[0])
        if moves != self._moves:
            self._moves = moves
            self._due[self._plan] = lambda: self._array(markers.plan_markers(*moves))
        if chosen != self._chosen:
            self._chosen = chosen
            if self._seen:
                self.show(self._seen)

    def _publish(self) -> float:
        for publisher in list(self._due):
            if publisher.get_subscription_count():
                try:
                    publisher.publish(self._due.pop(publisher)())
                except Exception as error:  # a picture is not worth ending a run for
                    self._shell.log.warning(f"{publisher.topic_name} was not drawn. {self._shell.explained(error)}")
        return _PERIOD

    def _restamp(self) -> float:
        """Not as static frames, which could never be withdrawn."""
        self._frames.publish(self._poses)
        return _FRAMES_PERIOD

    def _array(self, drawn: Iterable[Marker]) -> MarkerArray:
        """With no stamps, so that RViz need not wait for a transform of that moment."""
        everything = [Marker(action=Marker.DELETEALL), *drawn]
        for number, marker in enumerate(everything):
            marker.header.frame_id, marker.id = self._profile.base_link, number
        return MarkerArray(markers=everything)
