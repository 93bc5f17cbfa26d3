"""Asking other nodes, with every wait bounded on the monotonic clock."""

from __future__ import annotations

import time
from collections.abc import Callable
from threading import Event
from typing import Any
from uuid import UUID, uuid4

import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer
from rclpy.client import Client
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID as GoalId

from i2a_msgs.msg import Heartbeat
from i2a_ros.core.errors import Fault
from i2a_ros.ros.convert.values import raise_from_ros
from i2a_ros.ros.ports import unused_port

LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_RECENT = 1.0  # seconds; a node takes longer than this to restart
_QUEUED = 24  # callbacks, more than wait on any link
_POLL_SECONDS = 0.02  # the longest that a wait leaves its condition, such as a cancel, unread


def create_node(name: str, **options: Any) -> Node:
    with unused_port():
        return rclpy.create_node(name, **options)


def destroy(node: Node) -> None:
    """Fast DDS gives its shared memory back only when the last node is gone, and an action keeps its node alive."""
    for waitable in list(node.waitables):
        if isinstance(waitable, ActionClient | ActionServer):
            waitable.destroy()
    node.destroy_node()


class Link:
    """A hidden node that only its caller spins, and only while it waits.

    So an idle graph spends no Python on joint states or images, a callback may block on a link,
    and no answer can overtake the bookkeeping of its request, as it can between rclpy's threads.
    """

    def __init__(self, name: str, namespace: str = "") -> None:
        self.node = create_node(
            f"_{name}",
            namespace=namespace,
            start_parameter_services=False,
            enable_rosout=False,
            parameter_overrides=[Parameter("use_sim_time", value=False)],  # it has no use for /clock's many messages
        )
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)

    def drain(self, callbacks: int) -> None:
        """Take what has queued up since the last wait."""
        for _ in range(callbacks):
            self._executor.spin_once(0)

    def wait(self, done: Callable[[], object], seconds: float) -> bool:
        """Spin until `done()`, and say whether that came in time."""
        deadline = time.monotonic() + seconds
        while not done():
            late = time.monotonic() > deadline  # read first: after a stall of our own, listen once more
            self._executor.spin_once(_POLL_SECONDS)
            if late:
                return bool(done())
        return True

    def close(self) -> None:
        self._executor.shutdown(timeout_sec=0)
        destroy(self.node)


class Peer:
    """Another node of the graph, known to be alive by its heartbeat."""

    def __init__(self, link: Link, name: str, silence: float) -> None:
        self.link, self.name = link, name
        self.session = 0  # 0 until it is first heard
        self._silence = silence
        self._heard = -float("inf")  # when a heartbeat was last read
        self._arrived = 0.0  # when that one came, on the system's clock
        self._offers: list[Callable[[], bool]] = []
        hear: Callable[..., None] = self._hear  # rclpy's annotation omits the form that takes the message's info
        link.node.create_subscription(Heartbeat, f"{name}/heartbeat", hear, LATEST)

    def client(self, kind: type, service: str) -> Client:
        client = self.link.node.create_client(kind, service)
        self._offers.append(client.service_is_ready)
        return client

    def action_client(self, kind: type, action: str) -> ActionClient:
        client = ActionClient(self.link.node, kind, action)
        self._offers.append(client.server_is_ready)
        return client

    def require(self) -> None:
        """Raise `Fault` unless a new heartbeat comes, and all that we are a client of is offered."""
        self.link.drain(_QUEUED)  # a dead node's last heartbeat may still wait, behind those of other peers
        asked = time.monotonic()
        self.reach(lambda: self._heard > asked and self.ready())

    def ready(self) -> bool:
        return bool(self.session) and all(offered() for offered in self._offers)

    def call(self, client: Client, request: Any, seconds: float) -> Any:
        """The response. The error that it carries, if any, is raised."""
        self.reach(client.service_is_ready)
        future = client.call_async(request)
        try:
            response = self.outcome(future, seconds, client.srv_name)
        finally:
            client.remove_pending_request(future)
        if hasattr(response, "error"):
            raise_from_ros(response.error)
        return response

    def act(
        self,
        client: ActionClient,
        goal: Any,
        seconds: float,
        cancel: Event,
        on_feedback: Callable[[Any], None] | None = None,
        goal_id: UUID | None = None,
    ) -> Any:
        """The result of an action. The goal is cancelled when `cancel` is set, or when we give up on it."""
        self.reach(client.server_is_ready)
        sent = client.send_goal_async(
            goal,
            (lambda message: on_feedback(message.feedback)) if on_feedback else None,
            GoalId(uuid=list((goal_id or uuid4()).bytes)),
        )
        try:
            handle = self.outcome(sent, seconds, "a goal")
        except Fault:
            sent.add_done_callback(lambda late: late.result().cancel_goal_async())
            raise
        cancels: list[Future] = []

        def pass_on_cancel() -> None:
            if cancel.is_set() and not cancels:
                cancels.append(handle.cancel_goal_async())

        try:
            answer = self.outcome(handle.get_result_async(), seconds, "a goal", pass_on_cancel)
        except BaseException:
            handle.cancel_goal_async()
            raise
        if answer.status == GoalStatus.STATUS_UNKNOWN:
            raise Fault(f"The {self.name} node does not know the goal that it took. Is a second one running?")
        return answer.result

    def reach(self, ready: Callable[[], bool]) -> None:
        """A dead node's services are still listed for a while, so its last heartbeat must be recent too."""
        self.link.drain(_QUEUED)
        if not self.link.wait(lambda: time.time() - self._arrived < _RECENT and ready(), self._silence):
            if self.session and ready():
                raise self._silence_fault()
            raise Fault(f"The {self.name} node has not started yet, or cannot be reached. See its log.")
        self._heard = time.monotonic()  # nobody listened until now, so silence counts from here

    def outcome(self, future: Future, seconds: float, what: str, meanwhile: Callable[[], None] = lambda: None) -> Any:
        session = self.session

        def over() -> bool:
            meanwhile()
            return future.done() or self.session != session or self._silent()

        deadline = time.monotonic() + seconds
        while self.link.wait(over, deadline - time.monotonic()):
            if future.done():
                return future.result()
            if self.session != session:
                raise Fault(f"The {self.name} node restarted before it answered. Try again.")
            self.link.drain(8)  # the silence may have been our own
            if self._silent() and not future.done():
                raise self._silence_fault()
        raise Fault(f"The {self.name} node did not answer {what} within {seconds:g} s. See its log.")

    def _silent(self) -> bool:
        return time.monotonic() - self._heard > self._silence

    def _silence_fault(self) -> Fault:
        return Fault(
            f"The {self.name} node has been silent for {self._silence:g} s. Check that it runs, and the network to it."
        )

    def _hear(self, beat: Heartbeat, info: dict[str, int]) -> None:
        self._arrived = info["received_timestamp"] / 1e9 or time.time()  # not every middleware gives one
        self.session, self._heard = beat.session, time.monotonic()
