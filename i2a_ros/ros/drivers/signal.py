"""A tool's sensor, read on demand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from rclpy.qos import QoSProfile, ReliabilityPolicy

from i2a_ros.core.errors import Fault
from i2a_ros.ros.link import Link

_QUEUE = 4  # an arm's driver may share the topic, and must not crowd the tool's messages out

Reading = TypeVar("Reading")


class Signal(Generic[Reading]):
    """`read` takes the reading out of a message, or gives None for a message that has none."""

    def __init__(
        self, link: Link, kind: type, topic: str, read: Callable[[Any], Reading | None], seconds: float, lack: str = ""
    ) -> None:
        """`lack` says what such a message lacks."""
        self._link, self._read, self._seconds, self._lack = link, read, seconds, lack
        self._heard = False
        self._latest: Reading | None = None
        qos = QoSProfile(depth=_QUEUE, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._topic = link.node.create_subscription(kind, topic, self._hear, qos).topic_name

    def fresh(self) -> Reading:
        """A reading that arrived after this call began."""
        self._link.drain(_QUEUE + 1)
        self._heard, self._latest = False, None
        self._link.wait(lambda: self._latest is not None, self._seconds)
        if self._latest is not None:
            return self._latest
        if self._heard:
            raise Fault(
                f"The tool's signal {self._topic} has no {self._lack}. Mend tool.driver in the robot's profile."
            )
        raise Fault(f"The tool's signal {self._topic} has been silent for {self._seconds:g} s. Check its driver.")

    def _hear(self, message: Any) -> None:
        self._heard = True
        if (reading := self._read(message)) is not None:
            self._latest = reading
