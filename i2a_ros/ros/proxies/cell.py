"""A running graph, as its user meets it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable
from threading import Event, Lock
from typing import ClassVar, Self
from uuid import uuid4

import rclpy
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from i2a_msgs import srv
from i2a_msgs.action import Instruct
from i2a_ros.core.errors import Fault, NotFound, suggest
from i2a_ros.core.frames import Labels, Picture, Rgb
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.runs import Progress, Request, Result
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.convert import images, runs, values
from i2a_ros.ros.link import Link, Peer

_DISCOVERY_SECONDS = 10.0  # for a process that has just started to find the graph
_LONGEST_RUN = 24 * 3600.0  # seconds; the planner bounds each step, and its heartbeat shows that it lives


def emptied_service(place: str | None) -> str:
    """What a ROS name cannot hold becomes an underscore: "Bay 2" has emptied/bay_2."""
    if place is None:
        return "emptied"
    name = "".join(letter if letter.isascii() else f"u{ord(letter):x}" for letter in place.lower())
    return "emptied/" + re.sub(r"^(?=\d)|[^a-z0-9]+", "_", name)


class RemoteCell:
    """Starts ROS in this process, with the environment as it is now, unless it runs; the last to close ends it."""

    _keeping_ros: ClassVar[set[RemoteCell]] = set()

    def __init__(self, namespace: str, timeouts: Timeouts) -> None:
        if self._keeping_ros or not rclpy.ok():
            self._keeping_ros.add(self)
        if not rclpy.ok():
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._timeouts, own = timeouts, secrets.token_hex(4)
        self._triggering, self.goal_id = Lock(), uuid4()  # of the last goal
        # A link serves one thread, and a stop or a question must not wait for a goal.
        self._links = [Link(f"i2a_{purpose}_{own}", namespace) for purpose in ("client", "stopper", "scorer")]
        self.link, stopper, scorer = self._links
        self.planner, self.perception = (
            Peer(self.link, name, timeouts.heartbeat) for name in ("planner", "perception")
        )
        self.executor, self.bridge = (
            Peer(stopper, "executor", timeouts.heartbeat),
            Peer(scorer, "bridge", timeouts.heartbeat),
        )
        self._see = self.perception.client(srv.See, "see")
        self._instruct = self.planner.action_client(Instruct, "instruct")
        self._approve = self.planner.client(srv.Approve, "approve")
        self._stop, self._reset = (self.executor.client(Trigger, name) for name in ("stop", "reset"))
        self._describer = Peer(self.link, "executor", timeouts.heartbeat)  # it may be slow to answer
        self._cell = self._describer.client(srv.DescribeCell, "executor/cell")
        self._truth = self.bridge.client(srv.Truth, "bridge/truth")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for link in self._links:
            link.close()
        if self._keeping_ros == {self}:
            rclpy.try_shutdown()
        self._keeping_ros.discard(self)

    def send(
        self,
        request: Request,
        cancel: Event,
        on_progress: Callable[[Progress], None],
        approve: Callable[[Progress], bool] | None = None,
    ) -> Result:
        """Without `approve`, approval is left to somebody else. Raises `Fault` if the goal was not sent."""
        goal_id = self.goal_id = uuid4()
        steps, heard = [0], runs.Feedback()

        def hear(feedback: Instruct.Feedback) -> None:
            progress = heard.from_ros(feedback)
            steps.append(progress.step)
            on_progress(progress)
            if progress.stage == "approve" and approve:
                self._approve.call_async(srv.Approve.Request(approved=approve(progress), goal=list(goal_id.bytes)))

        goal = runs.request_to_ros(request)
        self.planner.require()
        try:
            return runs.result_from_ros(self.planner.act(self._instruct, goal, _LONGEST_RUN, cancel, hear, goal_id))
        except Fault as fault:
            if request.dry_run:
                return Result("refused", str(fault))
            return Result("failed", f"{fault} How far the goal got is unknown: look at the table.", motions=max(steps))

    def see(self, find: str | None, like: Picture | None) -> tuple[tuple[SceneObject, ...], list[int], Labels, Rgb]:
        """The objects, the ids of those that fit best, the ids by pixel, and the annotated picture."""
        request = srv.See.Request(find=values.text(find or ""))
        if like:
            request.like = images.rgb_to_ros(like.views[0].rgb)
        self.link.wait(self.perception.ready, _DISCOVERY_SECONDS)
        seen = self.perception.call(self._see, request, self._timeouts.answer)
        best = [seen.found] if seen.found else list(seen.candidates)
        labels, image = images.labels_from_ros(seen.labels), images.rgb_from_ros(seen.annotated)
        return values.objects_from_ros(seen.objects), best, labels, image

    def approve(self, approved: bool) -> None:
        self.link.wait(self.planner.ready, _DISCOVERY_SECONDS)
        self.planner.call(self._approve, srv.Approve.Request(approved=approved), self._timeouts.answer)

    def stop(self) -> str:
        return self._trigger(self._stop)

    def reset(self) -> str:
        return self._trigger(self._reset)

    def emptied(self, place: str | None = None) -> str:
        """Say that a named place has been cleared, or all of them."""
        self.link.wait(self.planner.ready, _DISCOVERY_SECONDS)
        if place is not None:
            self.link.wait(self._describer.ready, _DISCOVERY_SECONDS)
            cell = self._describer.call(self._cell, srv.DescribeCell.Request(), self._timeouts.answer).cell
            if place.lower() not in map(str.lower, cell.place_names):
                raise NotFound(f"There is no place named {place!r}. {suggest(place, cell.place_names)}")
        client = self.planner.client(Trigger, emptied_service(place))
        answer = self.planner.call(client, Trigger.Request(), self._timeouts.answer)
        if not answer.success:
            raise Fault(answer.message)
        return answer.message

    def truth(self) -> srv.Truth.Response:
        """For scoring only. Another thread may be inside `send` meanwhile."""
        return self.bridge.call(self._truth, srv.Truth.Request(), self._timeouts.answer)

    def _trigger(self, client: rclpy.client.Client) -> str:
        with self._triggering:
            self.executor.link.wait(self.executor.ready, _DISCOVERY_SECONDS)
            answer = self.executor.call(client, Trigger.Request(), self._timeouts.answer)
        if not answer.success:
            raise Fault(answer.message)
        return answer.message
