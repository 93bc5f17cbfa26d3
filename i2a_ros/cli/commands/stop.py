"""`i2a stop`: the latched stop."""

from __future__ import annotations

from i2a_ros.cli import graph_options, options, output


def command(namespace: graph_options.Namespace = "", config: options.Config = None) -> None:
    """Stop the arm and keep it stopped until `i2a reset`. This is no emergency stop."""
    with graph_options.connect(namespace, config) as cell:
        output.say(cell.stop())
