"""A running graph, as a `Session`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from threading import Event
from typing import TYPE_CHECKING

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Picture, Rgb
from i2a_ros.core.objects import Observation
from i2a_ros.core.runs import Progress, Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Cell
from i2a_ros.ros import client
from i2a_ros.session import Approver, Config, Look, Session, settings_of
from i2a_ros.skills.values import Obj

if TYPE_CHECKING:
    from i2a_ros.findings import Finding


class ConnectedSession(Session):
    """The conversation is the graph's, and so is shared with its other clients."""

    def __init__(self, namespace: str, settings: Settings, wait: float, cancel: Event | None = None) -> None:
        super().__init__(settings)
        cell = self._graph = self._open.enter_context(client.connect(namespace, settings))
        from i2a_ros.ros.proxies.watch import RemoteWatch  # it needs ROS, which has now been found

        self._watch = self._open.enter_context(
            closing(RemoteWatch(cell.link.node.get_namespace(), settings.ros.timeouts))
        )
        if not cell.link.wait(lambda: cell.planner.ready() or (cancel and cancel.is_set()), wait):
            action = cell.link.node.resolve_service_name("instruct")
            self.close()
            raise Fault(
                f"No graph offered {action} within {wait:g} s. Start one with `i2a up`, or check ROS_DOMAIN_ID and "
                "the namespace. For another host, set ros.loopback to false."
            )

    def approve(self, approved: bool = True) -> None:
        self._watch.approve(self._graph.goal_id, approved)

    def stop(self) -> None:
        self._graph.stop()
        self._watch.stopped(known=True)

    def reset(self) -> None:
        self._graph.reset()
        self._watch.stopped(known=False)

    @property
    def stopped(self) -> bool:
        return self._watch.stopped()

    def camera(self) -> Rgb:
        return self._watch.camera()

    def words(self) -> list[str]:
        return self._watch.words()

    def _do(self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None) -> Result:
        if cancel.is_set():
            return Result("cancelled", "Stopped before the goal was sent.")
        try:
            return self._graph.send(request, cancel, tell, ask)
        except Fault as fault:
            return Result("refused", str(fault))

    def _look(self, find: str | None, like: Picture | None) -> Look:
        objects, best, labels, image = self._graph.see(find, like)
        return Look(tuple(map(Obj, objects)), tuple(Obj(obj) for obj in objects if obj.id in best), labels, image)

    def _seen(self, again: bool) -> Observation | None:
        return self._watch.seen(again)

    def _emptied(self, place: str | None) -> str:
        return self._graph.emptied(place)

    def _cell(self) -> Cell:
        return self._watch.cell()

    def _teach(self, word: str, example: Picture | None) -> None:
        self._watch.keep_word(word, example)

    def _states(self) -> list[Finding]:
        return self._watch.diagnostics()

    def _model_notices(self) -> Sequence[str]:
        return self._watch.model_notices()


def connect(namespace: str = "", config: Config = None, *, wait: float = 20.0) -> ConnectedSession:
    """Join a running graph. Raises `Fault` if none answers within `wait` seconds."""
    return ConnectedSession(namespace, settings_of(config), wait)
