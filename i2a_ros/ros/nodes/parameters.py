"""A node's parameters: the launch arguments, and each setting by its dotted name."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import validate
from i2a_ros.ros.graph import NOT_FOR_NODES, Options

_ROS_OWN = {"use_sim_time", "start_type_description_service"}
_NOT_A_NODES = {*NOT_FOR_NODES, "nodes"}  # they say what is started, and where
_MISSPELT = 0.8  # how like one of our names a parameter must be to be taken for it


def read_parameters(node: Node) -> tuple[Options, Settings]:
    """Parameters override the settings file. Afterwards each shows the value in force, and cannot be set.

    The node must declare its overrides by itself. Those that a launch file sets for all its nodes are let be.
    """
    parameters: dict[str, Any] = node.get_parameters_by_prefix("")
    overrides = {name: parameter.value for name, parameter in parameters.items() if name not in _ROS_OWN}
    own = Options.model_fields.keys() - {"console"}  # that launch argument has the name of a section of the settings
    known = [*own, *Settings.model_fields]
    ours = {name for name in overrides if get_close_matches(name.partition(".")[0], known, cutoff=_MISSPELT)}
    given = {name: overrides[name] for name in ours if overrides[name] not in (None, "")}
    source = f"The parameters of the {node.get_name()} node"
    if misspelt := sorted({name.partition(".")[0] for name in given} - set(known)):
        raise BadInput(f"{source}: unknown key {misspelt[0]!r}. {suggest(misspelt[0], known)}")
    options = validate(Options, {name: given[name] for name in given.keys() & own}, source)
    merged = options.settings().model_dump(exclude_unset=True)
    for name in given.keys() - own:
        *sections, key = name.split(".")
        section = merged
        for part in sections:
            section = section.setdefault(part, {})
        section[key] = given[name]
    settings = validate(Settings, merged, source)

    for name, value in options.model_dump(mode="json", exclude=_NOT_A_NODES).items():
        _fix(node, name, value, f"{Options.model_fields[name].description}.")
    for name, value in _flat(settings.model_dump(mode="json")):
        _fix(node, name, value, f"The setting {name}, as docs/settings.md describes. It overrides the file `config`.")
    for name in overrides:
        if not node.describe_parameter(name).read_only:
            _fix(node, name, None, "This node does not use it.")
    return options, settings


def _flat(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _fix(node: Node, name: str, value: Any, description: str) -> None:
    descriptor = ParameterDescriptor(
        description=f"{description} Read once, at the start.", read_only=True, dynamic_typing=True
    )
    if node.has_parameter(name):
        node.set_descriptor(name, descriptor)
    else:
        node.declare_parameter(name, "" if value in (None, []) else value, descriptor)
