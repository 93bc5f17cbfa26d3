"""The executor's watch on the planner. Without a planner, nobody could cancel a move."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from i2a_msgs.msg import Heartbeat
from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.protocols import Driver
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.link import LATEST
from i2a_ros.ros.nodes.shell import Shell

_WATCH_SECONDS, _POLL_SECONDS = 0.1, 0.01
_DOUBT_SECONDS = 0.5  # of silence: two missed beats. A pause costs little, so it comes long before the verdict


class Watchdog:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._seconds = shell, shell.timeouts.heartbeat
        self._planner = (0, 0.0)  # its session, and when that was last heard
        self._moving: tuple[int, Event] | None = None  # the running goal's caller and cancel event
        shell.node.create_subscription(Heartbeat, "planner/heartbeat", self._hear, LATEST, callback_group=shell.anytime)
        shell.repeat(self._watch)

    @contextmanager
    def guarding(self, caller: int, cancel: Event) -> Iterator[None]:
        """Sets `cancel` if the planner whose session is `caller` falls silent or restarts."""
        asked = time.monotonic()
        while self._planner[0] != caller or self._planner[1] < asked:  # a goal can outlive its sender
            if time.monotonic() - asked > self._seconds:
                raise Infeasible("The planner that asked for this move is silent, so it was not started.")
            time.sleep(_POLL_SECONDS)
        self._moving = (caller, cancel)
        try:
            yield
        except Cancelled as stopped:
            if self._moving is None:
                raise Fault("The executor lost the planner's heartbeat, and stopped the arm.") from stopped
            raise
        finally:
            self._moving = None

    def wait_while_in_doubt(self, cancel: Event) -> None:
        while time.monotonic() - self._planner[1] > _DOUBT_SECONDS and not cancel.is_set():
            time.sleep(_POLL_SECONDS)

    def _hear(self, beat: Heartbeat) -> None:
        self._planner = (beat.session, time.monotonic())

    def _watch(self) -> float:
        moving, (session, heard) = self._moving, self._planner
        if moving and (session != moving[0] or time.monotonic() - heard > self._seconds):
            self._shell.log.error("The planner is gone. Stopping the arm.")
            self._moving = None
            moving[1].set()
        return _WATCH_SECONDS


class WatchedDriver:
    """A `Driver` that starts no trajectory while the planner's heartbeat is late."""

    def __init__(self, driver: Driver, watchdog: Watchdog) -> None:
        self._driver, self._watchdog = driver, watchdog
        self.positions, self.holding = driver.positions, driver.holding
        self.grip, self.release = driver.grip, driver.release

    def follow(self, trajectory: Trajectory, cancel: Event) -> float:
        self._watchdog.wait_while_in_doubt(cancel)
        return self._driver.follow(trajectory, cancel)
