"""What may be asked of a graph from any thread, even while a goal runs."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal
from uuid import UUID

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from i2a_msgs import srv
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Picture, Rgb
from i2a_ros.core.objects import Observation
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.core.skills import Cell
from i2a_ros.ros.convert import values
from i2a_ros.ros.link import LATCHED, Link, Peer
from i2a_ros.ros.proxies.arm import STOPPED_TOPIC
from i2a_ros.ros.proxies.camera import GLIMPSE

if TYPE_CHECKING:
    from i2a_ros.findings import Finding

LAST_LOOK, NEW_LOOK, KEEP_WORD, WORDS = "planner/seen", "planner/look", "perception/keep_word", "perception/words"
# Each service has a link of its own, so that none waits for another.
_SERVICES = {
    GLIMPSE: ("camera", srv.Capture),
    LAST_LOOK: ("planner", srv.Look),
    NEW_LOOK: ("planner", srv.Look),
    "approve": ("planner", srv.Approve),
    "executor/cell": ("executor", srv.DescribeCell),
    "perception/model_use": ("perception", srv.ModelUse),
    KEEP_WORD: ("perception", srv.Teach),
    WORDS: ("perception", Trigger),
}
_CHECKS = {"camera": "camera node", "executor": "arm", "perception": "perception", "planner": "planner"}  # by node
_LEVELS: dict[bytes, Literal["ok", "warning"]] = {DiagnosticStatus.OK: "ok", DiagnosticStatus.WARN: "warning"}
_QUEUED = 32  # callbacks


class RemoteWatch:
    def __init__(self, namespace: str, timeouts: Timeouts) -> None:
        self._namespace, self._timeouts = namespace, timeouts
        self._lock, self._closed = Lock(), False
        self._links: dict[str, tuple[Link, Lock]] = {}
        self._clients: dict[str, tuple[Peer, Any]] = {}
        self._stopped = False
        with self._link(STOPPED_TOPIC) as link:
            link.node.create_subscription(Bool, STOPPED_TOPIC, self._hear_stop, LATCHED)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for link, in_use in self._links.values():
            with in_use:
                link.close()

    def stopped(self, known: bool | None = None) -> bool:
        """`known` is what the executor has just answered, which its topic may not have brought yet."""
        with self._link(STOPPED_TOPIC) as link:
            link.drain(2)
            self._stopped = self._stopped if known is None else known
            return self._stopped

    def camera(self) -> Rgb:
        seconds = self._timeouts.camera + self._timeouts.heartbeat
        return values.frame_from_ros(self._call(GLIMPSE, seconds).frame).main.rgb

    def seen(self, again: bool) -> Observation | None:
        answer = self._call(NEW_LOOK if again else LAST_LOOK)
        return values.observation_from_ros(answer) if answer.frame.views else None

    def approve(self, goal: UUID, approved: bool) -> None:
        self._call("approve", approved=approved, goal=list(goal.bytes))

    def cell(self) -> Cell:
        return values.cell_from_ros(self._call("executor/cell").cell)

    def model_notices(self) -> tuple[str, ...]:
        return values.use_from_ros(self._call("perception/model_use")).notices

    def keep_word(self, word: str, example: Picture | None) -> None:
        self._call(KEEP_WORD, word=values.text(word), picture=[values.picture_to_ros(example)] if example else [])

    def words(self) -> list[str]:
        return self._call(WORDS).message.splitlines()

    def diagnostics(self) -> list[Finding]:
        """What each node says of itself, within the next second."""
        from i2a_ros.findings import Finding  # it brings the motion planner and the LLM's client, which no node needs

        heard: dict[str, DiagnosticStatus] = {}
        with self._link("diagnostics") as link, ExitStack() as listening:
            names = {f"i2a_ros: {link.node.resolve_topic_name(node)}": node for node in _CHECKS}

            def hear(report: DiagnosticArray) -> None:
                heard.update({names[status.name]: status for status in report.status if status.name in names})

            subscription = link.node.create_subscription(DiagnosticArray, "/diagnostics", hear, _QUEUED)
            listening.callback(link.node.destroy_subscription, subscription)
            link.wait(lambda: len(heard) == len(names), self._timeouts.heartbeat)
        return [
            Finding(check, _LEVELS.get(heard[node].level, "failed"), heard[node].message)
            if node in heard
            else Finding(check, "failed", f"The {node} node is silent. Check that it runs, and the network to it.")
            for node, check in _CHECKS.items()
        ]

    def _call(self, service: str, seconds: float | None = None, **fields: object) -> Any:
        node, kind = _SERVICES[service]
        with self._link(service) as link:
            if service not in self._clients:
                peer = Peer(link, node, self._timeouts.heartbeat)
                self._clients[service] = peer, peer.client(kind, service)
            peer, client = self._clients[service]
            request = kind.Request(**fields)
            if hasattr(request, "session"):
                peer.reach(client.service_is_ready)
                request.session = peer.session
            return peer.call(client, request, seconds or self._timeouts.answer)

    @contextmanager
    def _link(self, purpose: str) -> Iterator[Link]:
        with self._lock:
            if purpose not in self._links and not self._closed:
                self._links[purpose] = Link(f"i2a_watch_{secrets.token_hex(4)}", self._namespace), Lock()
            link, in_use = self._links.get(purpose, (None, Lock()))
        with in_use:
            if link is None or self._closed:
                raise Fault("The session is closed.")
            yield link

    def _hear_stop(self, stopped: Bool) -> None:
        self._stopped = stopped.data
