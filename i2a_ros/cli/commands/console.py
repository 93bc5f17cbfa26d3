"""`i2a console`: the operator's web page."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Annotated

import typer

from i2a_ros.cli import cell_options, graph_options, options, output
from i2a_ros.core.errors import BadInput

_POLL_SECONDS = 0.2


def command(
    scene: options.Scene = None,
    ros: Annotated[bool, typer.Option("--ros", help="Join a running graph, in place of the simulator.")] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="In place of console.port; 0 for any.")] = None,
    namespace: graph_options.Namespace = "",
    wait: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="With --ros, for the graph.")] = 20.0,
    profile: cell_options.Profile = "",
    config: options.Config = None,
) -> None:
    """Serve the operator's page until Ctrl-C. It prints the address, with its key."""
    if (scene and ros) or (namespace and not ros):
        raise BadInput("--scene is for the simulator, and --ros and --namespace are for a running graph. Choose one.")
    output.reserve_stdout()
    from i2a_ros.console import server
    from i2a_ros.console.desk import Desk
    from i2a_ros.console.store import Store
    from i2a_ros.core.resources import data_folder
    from i2a_ros.ros.client import interruption
    from i2a_ros.ros.session import ConnectedSession

    cell = cell_options.cell(profile, namespace, config)
    settings, key = cell.settings(), server.new_key()
    host = settings.console.host
    store = Store(data_folder() / "console" / (f"ros{cell.namespace.replace('/', '-')}" if ros else "simulator"))
    # A second Ctrl-C ends the wait for the last look, which may be downloading a model. The arm is at rest by then.
    with ExitStack() as afterwards, interruption() as stop:
        listener = afterwards.enter_context(server.listen(host, settings.console.port if port is None else port))
        scenes = {} if ros else server.scenes(scene, settings)
        robot = ConnectedSession(cell.namespace, settings, wait, stop) if ros else next(iter(scenes.values()))()
        afterwards.callback((desk := Desk(robot, store, scenes)).close)
        with server.serving(desk, listener, host, key) as address:
            output.print_line(address)
            output.say("Open that address in a browser. Ctrl-C ends the console.", "dim", output.errors)
            while not stop.wait(_POLL_SECONDS):
                pass
