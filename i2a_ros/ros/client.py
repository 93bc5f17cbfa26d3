"""Reaching a graph from the command line, or starting one. ROS is imported only once it is known to be there."""

from __future__ import annotations

import os
import secrets
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from i2a_ros.core.errors import Cancelled, Fault
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Progress, Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import validate
from i2a_ros.ros import network
from i2a_ros.ros.graph import Options, require_ros
from i2a_ros.ros.supervisor import Supervisor

if TYPE_CHECKING:
    from i2a_ros.ros.proxies.cell import RemoteCell

_POLL_SECONDS = 0.2


def simulated(**arguments: object) -> Options:
    return validate(Options, {"world": "tabletop", **arguments}, "The graph's options")


@contextmanager
def interruption() -> Iterator[Event]:
    """Ctrl-C, SIGTERM and a closed terminal set the event, so that the arm is stopped before we go."""
    event = Event()
    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            restore.callback(signal.signal, number, signal.signal(number, lambda *_: event.set()))
        yield event


def connect(namespace: str, settings: Settings) -> RemoteCell:
    namespace = simulated(namespace=namespace).namespace
    require_ros()
    os.environ.update(network.environment(settings.ros.loopback))
    from i2a_ros.ros.proxies.cell import RemoteCell

    return RemoteCell(namespace, settings.ros.timeouts)


@contextmanager
def new_graph(options: Options, cancel: Event) -> Iterator[tuple[RemoteCell, Supervisor]]:
    """A graph that is ready for a goal, and is stopped afterwards."""
    settings = options.settings()
    require_ros()
    with (
        Supervisor(options, network.environment(settings.ros.loopback)) as graph,
        connect(options.namespace, settings) as cell,
    ):

        def ready() -> bool:
            """The planner that answers could be another graph's, so our own nodes must have started too."""
            return graph.has_started() and (cell.planner.ready() or not options.starts("planner"))

        deadline = time.monotonic() + settings.ros.timeouts.startup
        while not cell.link.wait(ready, _POLL_SECONDS):
            graph.tend()
            if cancel.is_set():
                raise Cancelled("Stopped while the graph was starting.")
            if time.monotonic() > deadline:
                raise Fault(f"The graph was not ready within {settings.ros.timeouts.startup:g} s. See the log above.")
        yield cell, graph


@contextmanager
def private_graph(options: Options, cancel: Event) -> Iterator[tuple[RemoteCell, Supervisor]]:
    """The same on a domain of its own. The namespace keeps out the last nodes of the domain's previous graph."""
    with network.private_domain() as domain:
        os.environ["ROS_DOMAIN_ID"] = str(domain)
        with new_graph(options.model_copy(update={"namespace": f"/run_{secrets.token_hex(4)}"}), cancel) as started:
            yield started


def run_on_new_graph(
    request: Request,
    scene: Path | None,
    config: Path | None,
    seed: int | None,
    gui: bool,
    record: Path | None,
    on_progress: Callable[[Progress], None],
    approve: Callable[[Progress], bool] = lambda progress: False,
) -> tuple[Result, dict[str, Pose]]:
    """One instruction through a simulated graph that nothing else hears, and where the objects are afterwards."""
    options = simulated(scene=scene, config=config, seed=seed, gui=gui, record=record)
    try:
        with interruption() as cancel, private_graph(options, cancel) as (cell, _):
            result = cell.send(request, cancel, on_progress, approve)
            with suppress(Fault):
                return result, true_poses(cell)
            return replace(result, notices=(*result.notices, "The simulator has ended, and its truth with it.")), {}
    except (Fault, Cancelled) as error:
        return Result("refused" if isinstance(error, Fault) else "cancelled", str(error)), _untouched(options)


def true_poses(cell: RemoteCell) -> dict[str, Pose]:

    truth = cell.truth()
    poses = zip(truth.names, truth.positions, truth.orientations, strict=True)
    return {name: Pose.of_quaternion((at.x, at.y, at.z), (q.x, q.y, q.z, q.w)) for name, at, q in poses}


def _untouched(options: Options) -> dict[str, Pose]:
    from i2a_ros.sim.scene import demo_scene, load_scene
    from i2a_ros.sim.tabletop import Tabletop

    scene = load_scene(options.scene) if options.scene else demo_scene(options.seed)
    with Tabletop(scene, options.settings()) as table:
        return table.truth()
