"""The graph as a launch description. Only this module imports ROS's launch system."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.resources import share
from i2a_ros.core.yaml_files import validate
from i2a_ros.motion.moveit.description import robot_description
from i2a_ros.motion.moveit.planner import require_moveit
from i2a_ros.ros import network
from i2a_ros.ros.graph import MOST_RESTARTS, Options, processes
from launch import Action, LaunchContext, LaunchDescription

_GRACE_SECONDS = "10"  # for a node to stop the arm, keep the record and end


def describe(**arguments: str) -> LaunchDescription:
    """`arguments` are the `Options` that the launch file offers, with their defaults."""

    def start(context: LaunchContext) -> list[Action]:
        given = {name: value for name in arguments if (value := context.launch_configurations[name])}
        options = validate(Options, given, "The launch arguments")
        if options.motion == "moveit" and options.starts("executor") and not options.benchmark:
            require_moveit()
        environment = network.environment(options.settings().ros.loopback)
        return [*_our_nodes(options, environment), *_viewers(options, environment)]

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=Options.model_fields[name].description)
        for name, default in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _our_nodes(options: Options, environment: dict[str, str]) -> Iterator[Action]:
    on_exit = partial(_judge_exit, Counter())
    for process in processes(options):
        yield ExecuteProcess(
            cmd=[sys.executable, "-P", "-m", "i2a_ros.ros.nodes", *process.arguments],
            name=process.name,
            additional_env=environment,
            output="screen",
            respawn=True,
            respawn_delay=0.5,
            sigterm_timeout=_GRACE_SECONDS,
            on_exit=on_exit,
        )


def _judge_exit(exits: Counter[str], event: ProcessExited, context: LaunchContext) -> None:
    """A node that was killed starts again. Raising ends the launch, and with an exit code that says so."""
    name = event.process_name.rpartition("-")[0]
    exits[name] += 1
    if context.is_shutdown:
        return
    if event.returncode > 0:
        raise Fault(f"The {name} node ended on an error. Its message is above.")
    if exits[name] > MOST_RESTARTS:
        raise Fault(f"The {name} node keeps ending. Is the machine short of memory?")


def _viewers(options: Options, environment: dict[str, str]) -> Iterator[Action]:
    """A real arm's driver brings its own robot_state_publisher."""
    profile = load_profile(options.settings().robot)
    # Two simulated cells have frames of the same names, so each keeps its TF in its namespace.
    frames = [("/tf", "tf"), ("/tf_static", "tf_static")] if options.simulated else []
    node = partial(Node, namespace=options.namespace or "/", additional_env=environment)
    if options.starts("bridge") and not options.benchmark:
        yield node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[{"robot_description": ParameterValue(robot_description(profile), value_type=str)}],
            remappings=[
                *frames,
                ("joint_states", profile.controller.joint_states),
                ("robot_description", "~/robot_description"),  # the bridge publishes it
            ],
            ros_arguments=["--log-level", "error"],
        )
    if options.rviz:
        arguments = ["-d", str(share() / "config" / "rviz" / "i2a.rviz"), "-f", profile.base_link]
        yield node(package="rviz2", executable="rviz2", arguments=arguments, remappings=frames)
