"""The graph as a launch description. Only this module imports ROS's launch system."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.utilities import prefix_namespace

from i2a_ros.core.description import description_of
from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.core.resources import share
from i2a_ros.core.yaml_files import validate
from i2a_ros.motion.moveit.planner import require_moveit
from i2a_ros.ros import network
from i2a_ros.ros.graph import MOST_RESTARTS, NODES, NOT_FOR_NODES, Options
from launch import Action, LaunchContext, LaunchDescription

_GRACE_SECONDS = "10"  # for a node to stop the arm, keep the record and end


def describe(**arguments: str) -> LaunchDescription:
    """`arguments` are the `Options` that the launch file offers, with their defaults."""

    def start(context: LaunchContext) -> list[Action]:
        given = {name: value for name in arguments if (value := context.launch_configurations[name])}
        options = validate(Options, given, "The launch arguments")
        if options.motion == "moveit" and options.starts("executor") and not options.plans_moves:
            require_moveit()
        # Only what is given is passed on, so that an including file's namespace and parameters hold.
        inside = not given.get("namespace", "").strip().startswith("/")
        namespace = (options.namespace.lstrip("/") or None) if inside else options.namespace or "/"
        clock = context.launch_configurations["use_sim_time"]
        shared = {"use_sim_time": ParameterValue(clock, value_type=bool)} if clock else {}

        def node(parameters: dict[str, Any], **rest: Any) -> Node:
            typed = {name: ParameterValue(value, value_type=type(value)) for name, value in parameters.items()}
            return Node(namespace=namespace, parameters=[typed | shared], additional_env=environment, **rest)

        environment = network.environment(options.settings().ros.loopback)
        whole_namespace = prefix_namespace(context.launch_configurations.get("ros_namespace"), namespace)
        console = [_console(options, whole_namespace or "")] if options.console else []
        return [*_our_nodes(options, given.keys(), node), *_viewers(options, node), *console]

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=Options.model_fields[name].description)
        for name, default in arguments.items()
    ]
    sim_time = DeclareLaunchArgument("use_sim_time", default_value="", description="Follow a simulator's /clock")
    return LaunchDescription([*declared, sim_time, OpaqueFunction(function=start)])


def _our_nodes(options: Options, given: Iterable[str], node: Callable[..., Node]) -> Iterator[Action]:
    """They are given no name, which would also rename the hidden nodes of each process."""
    on_exit, passed = partial(_judge_exit, Counter()), {"world", *given} - NOT_FOR_NODES
    for name in filter(options.starts, NODES):
        yield node(
            options.model_dump(mode="json", include=passed),
            executable=sys.executable,
            arguments=["-P", "-m", "i2a_ros.ros.nodes", name, "--parent", str(os.getpid())],
            exec_name=name,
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


def _console(options: Options, namespace: str) -> Action:
    """It is a client of the graph, and no node of it."""
    wait = options.settings().ros.timeouts.startup
    given = {"namespace": namespace, "profile": options.profile, "config": options.config, "wait": wait}
    arguments = [f"--{name}={value}" for name, value in given.items() if value]
    return ExecuteProcess(
        cmd=[sys.executable, "-P", "-m", "i2a_ros.cli", "console", "--ros", *arguments],
        name="console",
        output="screen",
        sigterm_timeout=_GRACE_SECONDS,
    )


def _viewers(options: Options, node: Callable[..., Node]) -> Iterator[Action]:
    """A real arm's driver brings its own robot_state_publisher."""
    profile = load_profile(options.in_world(options.settings()).robot)
    # Two simulated cells have frames of the same names, so each keeps its TF in its namespace.
    frames = [("/tf", "tf"), ("/tf_static", "tf_static")] if options.simulated else []
    if options.starts("bridge") and not options.plans_moves:
        yield node(
            {"robot_description": description_of(profile).urdf},
            package="robot_state_publisher",
            executable="robot_state_publisher",
            remappings=[
                *frames,
                ("joint_states", profile.controller.joint_states),
                ("robot_description", "~/robot_description"),  # the bridge publishes it
            ],
            ros_arguments=["--log-level", "error"],
        )
    if options.rviz:
        arguments = ["-d", str(share() / "config" / "rviz" / "i2a.rviz"), "-f", profile.base_link]
        yield node({}, package="rviz2", executable="rviz2", arguments=arguments, remappings=frames)
