"""`i2a approve`: answer a goal that waits for approval."""

from __future__ import annotations

from typing import Annotated

import typer

from i2a_ros.cli import graph_options, options, output


def command(
    no: Annotated[bool, typer.Option("--no", help="Decline: the goal ends as cancelled.")] = False,
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
) -> None:
    """Let the goal that waits for approval go ahead."""
    with graph_options.connect(namespace, config) as cell:
        cell.approve(not no)
    output.say("Declined." if no else "Approved.")
