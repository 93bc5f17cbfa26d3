"""`i2a up`: the simulated graph."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Annotated

import typer

from i2a_ros.cli import graph_options, options, output
from i2a_ros.core.errors import BadInput, Cancelled
from i2a_ros.ros.worlds import BENCHMARKS

_TEND_SECONDS = 0.2


def command(
    scene: options.Scene = None,
    seed: options.Seed = None,
    gui: options.Gui = False,
    namespace: graph_options.Namespace = "",
    nodes: Annotated[
        str, typer.Option(metavar="NAME,...", help="Start only these; another machine runs the rest.")
    ] = "",
    world: Annotated[
        str, typer.Option(metavar="NAME", help=f"What to simulate: tabletop, or a benchmark ({', '.join(BENCHMARKS)}).")
    ] = "tabletop",
    task: Annotated[str, typer.Option(metavar="NAME", help="The benchmark's task, or its number.")] = "1",
    level: Annotated[int | None, typer.Option(min=1, max=4, help="The benchmark's level, if it has any.")] = None,
    config: options.Config = None,
) -> None:
    """Start the simulated ROS graph, and keep it running until Ctrl-C."""
    from i2a_ros.ros import client

    chosen = client.simulated(
        scene=scene,
        seed=seed,
        gui=gui,
        namespace=namespace,
        nodes=nodes,
        world=world,
        task=task,
        level=level,
        config=config,
    )
    if not chosen.simulated:
        raise BadInput("`i2a up` starts a simulated graph. A real arm's is started by real.launch.py.")
    output.say("Starting the graph. The first start downloads the models.", "dim", output.errors)
    with client.interruption() as stop, suppress(Cancelled), client.new_graph(chosen, stop) as (_, graph):
        if chosen.starts("planner"):
            where = f" --namespace {chosen.namespace}" if chosen.namespace else ""
            output.say(f"Ready: {chosen.namespace}/instruct takes goals. In another terminal, try", "bold green")
            text = "THE TASK, AS THE BRIDGE LOGGED IT" if chosen.benchmark else "Put the red block into the green bowl."
            output.say(f'    i2a send "{text}"{where}')
        else:
            output.say(f"Ready: {chosen.nodes}.", "bold green")
        while not stop.is_set():
            for name in graph.tend():
                output.say(f"The {name} node was ended from outside, and is starting again.", "yellow", output.errors)
            time.sleep(_TEND_SECONDS)
