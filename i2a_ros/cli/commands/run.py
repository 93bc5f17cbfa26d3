"""`i2a run`: one instruction in the simulator."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from i2a_ros.cli import options, output
from i2a_ros.core.errors import BadInput
from i2a_ros.core.runs import Result
from i2a_ros.core.settings import load_settings

if TYPE_CHECKING:
    pass


def command(
    text: options.Text = "",
    scene: options.Scene = None,
    seed: options.Seed = None,
    image: options.Images = None,
    point: options.Points = None,
    planner: options.Planner = None,
    program: options.Program = None,
    no_cache: options.NoCache = False,
    dry_run: options.DryRun = False,
    ros: Annotated[bool, typer.Option("--ros", help="Run through a ROS graph, started and stopped here.")] = False,
    gui: options.Gui = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the run's record in this folder.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Do one instruction in the simulator. Exits 0 only if it succeeded."""
    from i2a_ros.ros.client import interruption, run_on_new_graph
    from i2a_ros.session import SimulatedSession, true_states
    from i2a_ros.sim.scene import demo_scene, load_scene
    from i2a_ros.sim.tabletop import Tabletop

    settings = load_settings(config)
    layout = load_scene(scene) if scene else demo_scene(seed)
    try:
        request = options.make_request(text, image, point, planner, program, no_cache, dry_run)
    except BadInput as error:
        with Tabletop(layout, settings, seed or 0) as tabletop:
            result, truth = Result("refused", str(error)), tabletop.truth()
    else:
        if ros:
            output.say("Starting the graph. The first start downloads the models.", "dim", output.errors)
            result, truth = run_on_new_graph(
                request, scene, config, seed, gui, record, output.show_progress, output.ask_approval
            )
        else:
            with (
                interruption() as cancel,
                SimulatedSession(layout, settings, seed or 0, gui, record=record or True) as robot,
            ):
                approve = output.ask_approval if settings.runtime.approval else None
                result = robot.submit(request, cancel, output.show_progress, approve)
                truth = robot.tabletop.truth()

    if as_json:
        output.print_json({**asdict(result), "world": true_states(truth)})
    else:
        output.show_result(result)
    raise typer.Exit(result.status != "succeeded")
