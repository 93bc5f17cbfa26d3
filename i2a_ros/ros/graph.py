"""The one description of the graph, for `i2a up`, `i2a run --ros` and the launch files. It imports no ROS."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from i2a_ros.core.errors import Fault, suggest
from i2a_ros.core.settings import Settings, load_settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.yaml_files import AnyCase, FilePath, Section
from i2a_ros.ros.worlds import BENCHMARKS, served

NODES = ("bridge", "camera", "perception", "executor", "planner")  # each is a module of `nodes`
_OWN_WORLDS = ("real", "tabletop")  # any other is a benchmark, and has a folder of that name
NOT_FOR_NODES = {"namespace", "rviz", "console"}  # of the options
WORLDS = (*_OWN_WORLDS, *BENCHMARKS)
MOST_RESTARTS = 5  # of one node that keeps being killed; a node that ends on an error stops the graph


class Options(Section):
    """What a graph is started with: the launch arguments, which every node gets as parameters."""

    scene: FilePath | None = Field(None, description="A scene file; empty for the demo scene")
    config: FilePath | None = Field(None, description="A settings file")
    profile: str = Field("", description="A shipped robot profile's name, or a file; empty for the settings' own")
    seed: int | None = Field(None, ge=0, lt=2**63, description="Seeds the camera noise and the demo scene's layout")
    gui: bool = Field(False, description="Open PyBullet's window")
    namespace: str = Field("", description="The namespace of every node, topic, service and action")
    motion: Annotated[Literal["builtin", "moveit"], AnyCase] = Field("builtin", description="Who plans the moves")
    # A node that is started by hand takes the arm to be real: it moves slowly and asks first.
    world: Annotated[str, AnyCase] = Field("real", description=f"What the arm works in: {', '.join(WORLDS)}")
    task: str = Field("1", description="In a benchmark, the task's name or number")
    level: int | None = Field(None, ge=1, le=4, description="In a benchmark that has levels; empty for the first")
    nodes: str = Field("", description="The nodes to start on this machine, with commas between; empty for all")
    rviz: bool = Field(False, description="Open RViz")
    console: bool = Field(False, description="Serve the operator's page; its address is in the log")
    record: FilePath | None = Field(None, description="The folder for a run's record; empty for a new one each run")

    @field_validator("namespace")
    @classmethod
    def _ros_name(cls, value: str) -> str:
        return checked_namespace(value)

    @field_validator("profile")
    @classmethod
    def _name_or_path(cls, value: str) -> str:
        return value and RobotSettings(profile=value).profile

    @field_validator("world")
    @classmethod
    def _known_world(cls, value: str) -> str:
        if value not in WORLDS:
            raise ValueError(f"there is no world {value!r}. {suggest(value, WORLDS)}")
        return value

    @field_validator("task")
    @classmethod
    def _known_task(cls, value: str, info: ValidationInfo) -> str:
        world = info.data.get("world", "real")
        return value if world in _OWN_WORLDS else resolve_name(f"i2a_ros.bench.{world}.catalog:task_named")(value)

    @field_validator("nodes")
    @classmethod
    def _known_nodes(cls, value: str) -> str:
        names = value.lower().replace(",", " ").split()
        for name in names:
            if name not in NODES:
                raise ValueError(f"there is no node {name!r}. {suggest(name, NODES)}")
        return ",".join(names)

    def starts(self, node: str) -> bool:
        return node in (self.nodes.split(",") if self.nodes else NODES) and (node != "bridge" or self.simulated)

    @property
    def simulated(self) -> bool:
        return self.world != "real"

    @property
    def benchmark(self) -> bool:
        return self.world not in _OWN_WORLDS

    @property
    def plans_moves(self) -> bool:
        """Whether the world takes whole skills, so that the graph has no arm to drive."""
        return self.benchmark and served(self.world).PLANS_MOVES

    def in_world(self, settings: Settings) -> Settings:
        return served(self.world).settings(self, settings) if self.benchmark else settings

    def settings(self) -> Settings:
        settings = load_settings(self.config)
        robot = settings.robot.model_copy(update={"profile": self.profile})
        return settings.model_copy(update={"robot": robot}) if self.profile else settings


@dataclass(frozen=True)
class Process:
    name: str
    arguments: tuple[str, ...]  # of `i2a-node`


def processes(options: Options) -> list[Process]:
    """The nodes to start. Each ends by itself when the calling process does."""
    arguments = ["--parent", str(os.getpid()), "--ros-args", "--remap", f"__ns:={options.namespace or '/'}"]
    for name, value in options.model_dump(mode="json", exclude_none=True, exclude=NOT_FOR_NODES).items():
        arguments += ["--param", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # ROS reads it as YAML
    return [Process(name, (name, *arguments)) for name in NODES if options.starts(name)]


def checked_namespace(name: str) -> str:
    """The namespace as ROS wants it: absolute, or else empty."""
    name = name.strip("/ ")
    if name and not re.fullmatch(r"[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII):
        raise ValueError(f"{name!r} is no ROS name: use letters, digits and underscores, and begin with a letter")
    return name and f"/{name}"


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise Fault(
            "This needs ROS 2, and rclpy is not installed. Source your ROS installation, or run `make setup` in a "
            "checkout of i2a_ros and use .venv/bin/i2a. `i2a run` without --ros needs no ROS."
        )
    messages = find_spec("i2a_msgs")
    if messages is None or messages.origin is None:  # the source folder passes for an empty package
        raise Fault("The package i2a_msgs is not built. Run `make setup`, or `colcon build` and source its result.")
