"""A running graph, as a `Session`."""

from __future__ import annotations

from collections.abc import Callable
from threading import Event

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Picture
from i2a_ros.core.runs import Progress, Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.ros import client
from i2a_ros.session import Approver, Config, Look, Session, settings_of
from i2a_ros.skills.values import Obj


class ConnectedSession(Session):
    """The conversation is the graph's, and so is shared with its other clients."""

    def __init__(self, namespace: str, settings: Settings, wait: float, cancel: Event | None = None) -> None:
        super().__init__()
        cell = self._cell = self._open.enter_context(client.connect(namespace, settings))
        if not cell.link.wait(lambda: cell.planner.ready() or (cancel and cancel.is_set()), wait):
            action = cell.link.node.resolve_service_name("instruct")
            self.close()
            raise Fault(
                f"No graph offered {action} within {wait:g} s. Start one with `i2a up`, or check ROS_DOMAIN_ID and "
                "the namespace. For another host, set ros.loopback to false."
            )

    def stop(self) -> None:
        """Bring the arm to rest, whoever moves it, and refuse all moves until `reset`. It is no emergency stop."""
        self._cell.stop()

    def reset(self) -> None:
        self._cell.reset()

    def emptied(self, place: str | None = None) -> str:
        return self._cell.emptied(place)

    def _do(self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None) -> Result:
        if cancel.is_set():
            return Result("cancelled", "Stopped before the goal was sent.")
        try:
            return self._cell.send(request, cancel, tell, ask)
        except Fault as fault:
            return Result("refused", str(fault))

    def _look(self, find: str | None, like: Picture | None) -> Look:
        objects, best, labels, image = self._cell.see(find, like)
        return Look(tuple(map(Obj, objects)), tuple(Obj(obj) for obj in objects if obj.id in best), labels, image)


def connect(namespace: str = "", config: Config = None, *, wait: float = 20.0) -> ConnectedSession:
    """Join a running graph. Raises `Fault` if none answers within `wait` seconds."""
    return ConnectedSession(namespace, settings_of(config), wait)
