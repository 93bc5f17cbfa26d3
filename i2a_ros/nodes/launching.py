"""The graph as a launch description. Only this module imports ROS's launch system."""

from __future__ import annotations

import shutil
import sys
from typing import Any

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown

from i2a_ros.core.yaml_files import validate
from i2a_ros.nodes import network
from i2a_ros.nodes.graph import MOST_RESTARTS, Options, processes
from launch import LaunchContext, LaunchDescription

_GRACE_SECONDS = "10"  # for a node to stop the arm, keep the record and end


def describe(**arguments: str) -> LaunchDescription:
    """`arguments` are the `Options` that the launch file offers, with their defaults."""

    def start(context: LaunchContext) -> list[ExecuteProcess]:
        given = {name: value for name in arguments if (value := context.launch_configurations[name])}
        options = validate(Options, given, "The launch arguments")
        # The script names the Python that built the package, which need not be the one that runs `ros2`.
        script = shutil.which("i2a-node")
        return [
            ExecuteProcess(
                cmd=[*([script] if script else [sys.executable, "-P", "-m", "i2a_ros.nodes"]), *process.arguments],
                name=process.name,
                additional_env=network.environment(options.settings().ros.loopback),
                output="screen",
                respawn=True,
                respawn_delay=0.5,
                respawn_max_retries=MOST_RESTARTS,
                sigterm_timeout=_GRACE_SECONDS,
                on_exit=_end_on_error,
            )
            for process in processes(options)
        ]

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=Options.model_fields[name].description)
        for name, default in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _end_on_error(event: Any, _: LaunchContext) -> Shutdown | None:
    return Shutdown(reason=f"{event.process_name} ended on an error") if event.returncode > 0 else None
