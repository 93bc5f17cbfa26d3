"""`i2a emptied`: say that a place has been cleared."""

from __future__ import annotations

from typing import Annotated

import typer

from i2a_ros.cli import graph_options, options, output


def command(
    place: Annotated[str | None, typer.Argument(help="Such as outbox. Without it, every place.")] = None,
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
) -> None:
    """Tell a running graph that what the arm left at a named place has been taken away."""
    with graph_options.connect(namespace, config) as cell:
        output.say(cell.emptied(place))
