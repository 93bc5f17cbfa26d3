"""`i2a reset`: undo a stop."""

from __future__ import annotations

from i2a_ros.cli import graph_options, options, output


def command(namespace: graph_options.Namespace = "", config: options.Config = None) -> None:
    """Let a stopped arm move again, on the next goal."""
    with graph_options.connect(namespace, config) as cell:
        output.say(cell.reset())
