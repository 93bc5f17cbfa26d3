"""The bridge's film of the arm, as `Footage`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from i2a_msgs.srv import Footage
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Rgb
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.convert.images import rgb_from_ros
from i2a_ros.ros.link import Peer


class RemoteFootage:
    """A lost film costs the report its animation, and never changes how a run ends."""

    def __init__(self, peer: Peer, timeouts: Timeouts) -> None:
        self.peer, self._timeouts = peer, timeouts
        self._footage = peer.client(Footage, "bridge/footage")

    def start(self) -> None:
        self._ask(finish=False)

    def finish(self) -> Sequence[Rgb]:
        return list(chain.from_iterable(iter(lambda: self._ask(finish=True), [])))

    def _ask(self, finish: bool) -> list[Rgb]:
        with suppress(Fault):
            answer = self.peer.call(self._footage, Footage.Request(finish=finish), self._timeouts.answer)
            return [rgb_from_ros(picture) for picture in answer.pictures]
        return []
