"""A cell's drivers, reached straight from a command, with or without the graph running."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Self

import rclpy
from rclpy.signals import SignalHandlerOptions

from i2a_ros.calibration.cell_files import CellFiles
from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import load_profile
from i2a_ros.ros.drivers.action_driver import connect_arm
from i2a_ros.ros.drivers.joints import Joints
from i2a_ros.ros.drivers.tools import Tool, connect_tool
from i2a_ros.ros.drivers.topic_driver import TopicDriver
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import Link

_DISCOVERY_SECONDS = 5.0  # for a process that has just started to find the arm
_LATECOMERS_SECONDS = 1.5  # more, for the other participants' topics to become known


class Drivers:
    """Starts ROS in this process, with the environment as it is now, and ends it again."""

    def __init__(self, options: Options) -> None:
        self.settings = options.settings()
        self.timeouts = self.settings.ros.timeouts
        self.files = CellFiles(load_profile(self.settings.robot), options.namespace)
        self.profile = self.files.profile()
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._namespace = options.namespace
        self._links: list[Link] = []
        self._watch = self.link("watch")
        self._watch.wait(lambda: self.publishers(self.profile.controller.joint_states), _DISCOVERY_SECONDS)
        self._watch.wait(lambda: False, _LATECOMERS_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for link in self._links:
            link.close()
        rclpy.try_shutdown()

    def link(self, purpose: str) -> Link:
        self._links.append(Link(f"i2a_{purpose}_{os.getpid()}", self._namespace))
        return self._links[-1]

    def name(self, topic: str) -> str:
        return self._watch.node.resolve_topic_name(topic)

    def publishers(self, topic: str) -> int:
        return self._watch.node.count_publishers(self.name(topic))

    @cached_property
    def simulated(self) -> bool:
        """Whether the drivers are the bridge's."""
        return bool(self.publishers("bridge/heartbeat"))

    def require_no_graph(self) -> None:
        if self.publishers("executor/heartbeat"):
            raise Fault(
                "The graph is running, or a calibration, and two must not command one arm. End it, and leave the "
                "drivers running."
            )

    def joints(self) -> Joints:
        seconds = self.timeouts.heartbeat  # longer than in a move: the subscription is new
        return Joints(self.link("joints"), self.profile, seconds)

    @cached_property
    def tool(self) -> Tool:
        return connect_tool(self.link("tool"), self.profile, self.settings, self.simulated)

    def arm(self) -> TopicDriver:
        """For moves alone: its tool is neither needed nor touched."""
        return connect_arm(self.link("arm"), self.profile, _NoTool(), self.timeouts)


class _NoTool:
    def require(self) -> None:
        pass

    def command(self, opening: float | None) -> None:
        raise Fault("The tool is not operated while a cell is set up.")

    def holding(self) -> None:
        return None
