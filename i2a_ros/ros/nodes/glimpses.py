"""The camera's latest colour picture, for people to watch. Perception's frames never wait for it."""

from __future__ import annotations

import time
from contextlib import ExitStack
from threading import Lock
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup

from i2a_msgs.srv import Capture
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame
from i2a_ros.core.profile import CameraProfile
from i2a_ros.ros.convert.values import error_to_ros, frame_to_ros
from i2a_ros.ros.drivers.camera_feed import DriverCamera, stamp_of
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.proxies.camera import GLIMPSE

_LINGER_SECONDS = 0.3  # that the subscriptions outlast a request: they serve a film, and between stills a driver rests
_QUEUED = 8  # callbacks


class Glimpses(DriverCamera):
    def __init__(self, shell: Shell) -> None:
        camera = shell.profile().camera
        topics = CameraProfile(color=camera.color, info=camera.info) if shell.options.simulated else camera
        super().__init__(shell.link("glimpses"), topics, lambda _: None, shell.timeouts.camera)
        self._lock, self._subscriptions = Lock(), ExitStack()
        self._heard: dict[str, Any] = {}
        self._shown: float | None = None  # the stamp of the last picture
        self._until: float | None = None  # of the subscriptions; None while there are none
        group = MutuallyExclusiveCallbackGroup()
        shell.node.create_service(Capture, GLIMPSE, self._answer, callback_group=group)
        shell.repeat(self._rest)

    def _answer(self, _: Capture.Request, __: Capture.Response) -> Capture.Response:
        """A fault is the watcher's to show. In the node's log it would stand once a second."""
        with self._lock:
            try:
                return Capture.Response(frame=frame_to_ros(self._next()))
            except Fault as fault:
                return Capture.Response(error=error_to_ros(fault))
            finally:
                self._until = time.monotonic() + _LINGER_SECONDS

    def _next(self) -> Frame:
        color, info, deadline = self._camera.color, self._camera.info, time.monotonic() + self._seconds
        if self._until is None:
            self._heard.clear()
            self._listen(info, deadline)
            self._listen(color, deadline)
        self._link.drain(_QUEUED)

        def fresh() -> bool:
            return self._heard.keys() == {color, info} and stamp_of(self._heard[color]) != self._shown

        if not self._link.wait(fresh, deadline - time.monotonic()):
            raise Fault(f"No new picture came on {self._name(color)} for {self._seconds:g} s. Check the camera.")
        self._shown = stamp_of(self._heard[color])
        return Frame((self.view(self._heard[color], None, self._heard[info]),), self._shown)

    def _listen(self, topic: str, deadline: float) -> None:
        self._subscribe(topic, lambda message: self._heard.update({topic: message}), self._subscriptions, deadline)

    def _rest(self) -> float:
        with self._lock:
            if self._until is not None and time.monotonic() > self._until:
                self._subscriptions.close()
                self._until = None
        return _LINGER_SECONDS / 3
