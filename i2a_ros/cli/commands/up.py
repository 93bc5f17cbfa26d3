"""`i2a up`: the simulated graph."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Annotated, Literal

import typer

from i2a_ros.cli import graph_options, options, output
from i2a_ros.core.errors import Cancelled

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
        Literal["tabletop", "vima"], typer.Option(case_sensitive=False, help="What to simulate.")
    ] = "tabletop",
    task: Annotated[str, typer.Option(metavar="NAME", help="With --world vima, the task, or its number.")] = "1",
    level: Annotated[int | None, typer.Option(min=1, max=4, help="With --world vima, the level.")] = None,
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
    output.say("Starting the graph. The first start downloads the models.", "dim", output.errors)
    with client.interruption() as stop, suppress(Cancelled), client.new_graph(chosen, stop) as (_, graph):
        if chosen.starts("planner"):
            where = f" --namespace {chosen.namespace}" if chosen.namespace else ""
            output.say(f"Ready: {chosen.namespace}/instruct takes goals. In another terminal, try", "bold green")
            text = "THE TASK, AS THE BRIDGE LOGGED IT" if world == "vima" else "Put the red block into the green bowl."
            output.say(f'    i2a send "{text}"{where}')
        else:
            output.say(f"Ready: {chosen.nodes}.", "bold green")
        while not stop.is_set():
            for name in graph.tend():
                output.say(f"The {name} node was ended from outside, and is starting again.", "yellow", output.errors)
            time.sleep(_TEND_SECONDS)
