"""A perceiver whose every look is put on show."""

from __future__ import annotations

from collections.abc import Sequence

from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.displays.topics import Displays
from i2a_ros.ros.link import Peer
from i2a_ros.ros.proxies.perceiver import RemotePerceiver


class ShownPerceiver(RemotePerceiver):
    def __init__(self, peer: Peer, timeouts: Timeouts, displays: Displays) -> None:
        super().__init__(peer, timeouts)
        self._displays = displays

    def look(self, expected: Sequence[SceneObject] = ()) -> Observation:
        seen = super().look(expected)
        self._displays.show(seen)
        return seen
