"""The planner node's memory of its places, and the services that say that one has been emptied."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from threading import Lock

from std_srvs.srv import Trigger

from i2a_ros.core.errors import I2AError
from i2a_ros.core.resources import data_folder
from i2a_ros.ros.link import Peer
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.proxies.cell import emptied_service
from i2a_ros.runtime.places import PlaceMemory


def place_memory(shell: Shell, bridge: Peer | None) -> PlaceMemory:
    """A simulated table lasts as long as its bridge does."""
    node = shell.node
    if bridge is None:
        return PlaceMemory(shell.files().left)
    cell = f"{node.context.get_domain_id()}{node.get_namespace().replace('/', '-')}"
    path = data_folder() / "simulated" / f"{cell}-left.json"
    shell.afterwards.callback(path.unlink, missing_ok=True)
    return PlaceMemory(path, lambda: bridge.session)


def serve_emptied(shell: Shell, emptied: Callable[[str | None], str], busy: Lock) -> None:
    def answer(place: str | None, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        if not busy.acquire(blocking=False):
            return Trigger.Response(
                success=False, message="A goal is running, and may add to the place. Say so after it."
            )
        try:
            return Trigger.Response(success=True, message=emptied(place))
        except I2AError as error:
            return Trigger.Response(success=False, message=str(error))
        finally:
            busy.release()

    for place in (None, *shell.profile().places):
        shell.node.create_service(Trigger, emptied_service(place), partial(answer, place), callback_group=shell.anytime)
