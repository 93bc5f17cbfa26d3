"""The renderer, in a process of its own: it holds the GIL, and must never hold up physics or a stop."""

from __future__ import annotations

import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Lock
from typing import Any

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Rgb, View
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.rendering import Renderer
from i2a_ros.sim.scene import Scene

_DRAWING_SECONDS = 120.0
_UNSEEN = 5  # decimals of a metre or radian; a smaller change alters no pixel


class RenderProcess:
    """Stands in for a `Renderer`. The process ends when its pipe closes, however ours ends."""

    def __init__(self, scene: Scene, profile: Profile, settings: SimSettings, seed: int) -> None:
        self._pipe, theirs = Pipe()
        self._lock = Lock()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            self._process = subprocess.Popen(command, pass_fds=[theirs.fileno()])
        self._pipe.send((scene, profile, settings, seed))

    def view(self, snapshot: Snapshot) -> View:
        return self._ask("view", (snapshot,), {})

    def picture(self, snapshot: Snapshot) -> Rgb:
        """What the camera shows, without its noise."""
        return self._ask("picture", (snapshot,), {})

    def draw(self, *arguments: Any, **options: Any) -> Any:
        return self._ask("draw", arguments, options)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _ask(self, *call: object) -> Any:
        with self._lock, suppress(EOFError, OSError):
            self._pipe.send(call)
            if self._pipe.poll(_DRAWING_SECONDS):
                return self._pipe.recv()
        raise Fault("The simulator's renderer has stopped.")


class _ThriftyRenderer(Renderer):
    """A camera on a still scene needs new noise only."""

    _drawn: tuple[object, Any] = (None, None)

    def picture(self, snapshot: Snapshot) -> Rgb:
        return self.draw(snapshot, self.lens, shadow_pixels=self.shadow_pixels)[0]

    def draw(self, snapshot: Snapshot, *arguments: Any, **options: Any) -> Any:
        key = (snapshot.joints.round(_UNSEEN).tolist(), snapshot.poses.round(_UNSEEN).tolist(), arguments, options)
        if key != self._drawn[0]:
            self._drawn = key, super().draw(snapshot, *arguments, **options)
        return self._drawn[1]


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal's Ctrl-C is for our parent
    with suppress(EOFError, ConnectionError):
        renderer = _ThriftyRenderer(*pipe.recv())
        while True:
            method, arguments, options = pipe.recv()
            pipe.send(getattr(renderer, method)(*arguments, **options))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
