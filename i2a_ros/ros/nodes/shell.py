"""What every node has: settings, services that answer with errors, a heartbeat and an orderly end."""

from __future__ import annotations

import ctypes
import gc
import secrets
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from threading import Event, Lock, Thread
from typing import Any

import rclpy
from rclpy.callback_groups import CallbackGroup, ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.signals import SignalHandlerOptions

from i2a_msgs.msg import Heartbeat
from i2a_ros.calibration.cell_files import CellFiles
from i2a_ros.core.errors import Fault, I2AError
from i2a_ros.core.profile import Profile, load_profile
from i2a_ros.ros.convert.values import error_to_ros
from i2a_ros.ros.link import LATEST, Link, Peer, create_node, destroy
from i2a_ros.ros.nodes.health import Health
from i2a_ros.ros.nodes.parameters import read_parameters
from i2a_ros.ros.worlds import served

_BEAT_SECONDS = 0.2  # also the longest that the executor waits to hear that a goal's sender lives
_SPIN_SECONDS = 0.25  # between looks at whether the node is to end
_THREADS = 6  # a running goal, a second one that is refused, a cancel and a stop must not wait for each other
_LINGER_SECONDS = 5.0  # at shutdown, for the planner to end first
_REMINDER_SECONDS = 30.0  # between log lines about what a starting node waits for


def give_memory_back() -> None:
    """Frames hang in cycles, which Python collects by number and not by size; and glibc hoards for each thread."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)


class Shell:
    def __init__(self, name: str, life: Future[None]) -> None:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self.name, self._life = name, life
        self.node = create_node(name, automatically_declare_parameters_from_overrides=True)
        self.log = self.node.get_logger()
        self.session = secrets.randbits(63) + 1
        self.closing, self._stopped = Event(), Event()
        self.cleanup = ExitStack()  # unwound at the end, while ROS and the node's threads still work
        self.afterwards = ExitStack()  # unwound once they have stopped
        self.anytime = ReentrantCallbackGroup()  # other callbacks run one at a time
        self._spinning = Lock()
        self._links: list[Link] = []
        self._executor = MultiThreadedExecutor(_THREADS)
        self._executor.add_node(self.node)
        self.options, given = read_parameters(self.node)
        self.settings = self.options.in_world(given)
        self.timeouts = self.settings.ros.timeouts
        self.health = Health(self.node)
        self.repeat(self.health.publish)

    def files(self) -> CellFiles:
        return CellFiles(load_profile(self.settings.robot), self.node.get_namespace())

    def profile(self) -> Profile:
        profile = self.files().profile()
        if self.options.benchmark:
            return served(self.options.world).profile(profile)
        if self.options.simulated and not self.settings.sim.depth:
            return profile.model_copy(update={"camera": profile.camera.model_copy(update={"depth": ""})})
        return profile

    def link(self, purpose: str) -> Link:
        self._links.append(Link(f"{self.name}_{purpose}"))
        return self._links[-1]

    def peer(self, name: str) -> Peer:
        return Peer(self.link(name), name, self.timeouts.heartbeat)

    def serve(
        self,
        kind: Any,
        name: str,
        answer: Callable[[Any], Any],
        group: CallbackGroup | None = None,
        vouches: bool = True,
    ) -> None:
        """Offer a service whose response has an `error`. An answer of None is an empty response.

        If it `vouches` for the node, an answer ends the last fault's stay on /diagnostics.
        """

        def respond(request: Any, empty: Any) -> Any:
            try:
                response = answer(request) or empty
            except Exception as error:
                return kind.Response(error=error_to_ros(self.explained(error)))
            if vouches:
                self.health.worked()
            return response

        self.node.create_service(kind, name, respond, callback_group=group)

    def explained(self, error: Exception) -> I2AError:
        """The error itself if it is meant for users; else a `Fault` that stands for it. Faults are logged."""
        if not isinstance(error, I2AError):
            self.log.error("".join(traceback.format_exception(error)))
            error = Fault(f"The {self.name} node met an unexpected {type(error).__name__}: {error}. See its log.")
        if isinstance(error, Fault):
            self.health.failed(error)
        return error

    def insist(self, attempt: Callable[[], object]) -> None:
        """While starting: repeat the attempt until it raises no `Fault`. Drivers may be started in any order."""
        while True:
            try:
                attempt()
                return
            except Fault as fault:
                self.health.caveat = f"Waiting. {fault}"
                self.log.warning(f"Waiting. {fault}", throttle_duration_sec=_REMINDER_SECONDS, skip_first=True)
                self.closing.wait(_BEAT_SECONDS)

    def repeat(self, step: Callable[[], float]) -> None:
        """Call `step` in a thread of its own, resting for the seconds that it returns. An error ends the node."""

        def loop() -> None:
            try:
                while not self._stopped.wait(step()):
                    pass
            except Exception as error:
                if not self._life.done():
                    self._life.set_exception(error)

        Thread(target=loop, daemon=True).start()

    def announce(self, caveat: str = "") -> None:
        """Begin the heartbeat, which says that the node is ready."""
        publisher = self.node.create_publisher(Heartbeat, f"{self.name}/heartbeat", LATEST)

        def beat() -> float:
            publisher.publish(Heartbeat(session=self.session))
            return _BEAT_SECONDS

        self.health.caveat = caveat
        self.repeat(beat)
        if self.name not in ("planner", "executor"):
            self.cleanup.callback(self._outlive_planner)

    def _outlive_planner(self) -> None:
        """Under `ros2 launch`, Ctrl-C reaches every node at once, and a goal needs the others to end in order."""
        topic, deadline = self.node.resolve_topic_name("planner/heartbeat"), time.monotonic() + _LINGER_SECONDS
        while not self._life.done() and self.node.count_publishers(topic) and time.monotonic() < deadline:
            time.sleep(_BEAT_SECONDS / 4)

    def spin(self) -> None:
        with self._spinning:
            while not self._stopped.is_set():
                try:
                    self._executor.spin_once(_SPIN_SECONDS)
                except rclpy_implementation.RCLError as error:  # as when a client has gone before its answer
                    self.log.warning(str(error))

    def close(self) -> None:
        self.closing.set()
        self.cleanup.close()
        self._stopped.set()
        self.afterwards.close()
        with self._spinning:
            self._executor.shutdown(0)
        for link in self._links:
            link.close()
        destroy(self.node)
        rclpy.try_shutdown()
