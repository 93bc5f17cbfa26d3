"""The camera node, as a `Camera`."""

from __future__ import annotations

from i2a_msgs.srv import Capture
from i2a_ros.core.frames import Frame
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.convert.values import frame_from_ros
from i2a_ros.ros.link import Peer

GLIMPSE = "camera/glimpse"


class RemoteCamera:
    def __init__(self, peer: Peer, timeouts: Timeouts) -> None:
        self.peer, self._timeouts = peer, timeouts
        self._capture = peer.client(Capture, "camera/capture")

    def capture(self) -> Frame:
        # Longer than the node's own wait, so that its account of the cause arrives.
        seconds = 2 * self._timeouts.camera + self._timeouts.heartbeat
        return frame_from_ros(self.peer.call(self._capture, Capture.Request(), seconds).frame)
