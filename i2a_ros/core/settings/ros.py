"""Settings for the ROS graph."""

from __future__ import annotations

import math
from typing import Self

from pydantic import Field, model_validator

from i2a_ros.core.settings.robot import Point
from i2a_ros.core.yaml_files import Section


class CameraSettings(Section):
    """What a camera's own topics do not say. The robot's profile names those topics."""

    position: Point | None = None  # of the optical frame in the base frame; None: read the topic camera/pose
    orientation: tuple[float, float, float, float] | None = None  # the same frame's quaternion: x, y, z, w
    rectified: bool = False  # whether the driver has already taken the lens's distortion out
    latency: float = Field(0.1, ge=0, le=5)  # the most seconds from an exposure to its arrival

    @model_validator(mode="after")
    def _whole_pose(self) -> Self:
        if (self.position is None) != (self.orientation is None):
            raise ValueError("give both position and orientation, or neither")
        if self.orientation and not math.isclose(math.hypot(*self.orientation), 1, abs_tol=0.02):
            raise ValueError("orientation is a quaternion x, y, z, w of length 1")
        return self


class Timeouts(Section):
    """Seconds, on the monotonic clock."""

    heartbeat: float = Field(3.0, ge=1)  # of silence, after which a node counts as lost
    joint_states: float = Field(1.0, gt=0)
    stall: float = Field(3.0, gt=0)  # that the arm may stand still short of its goal
    camera: float = Field(10.0, gt=0)  # for a fresh frame
    answer: float = Field(180.0, gt=0)  # for a living node to answer; SAM on a small CPU is slow
    skill: float = Field(600.0, gt=0)  # for one skill, even at a low speed scale
    approval: float = Field(300.0, gt=0)
    startup: float = Field(1800.0, gt=0)  # the first start downloads the models


class RosSettings(Section):
    loopback: bool = True  # False lets other hosts reach the graph, and so move the arm
    camera: CameraSettings = CameraSettings()
    timeouts: Timeouts = Timeouts()
    click_seconds: float = Field(120.0, gt=0)  # how long a click waits for a goal to use it
    sim_frame_rate: float = Field(8.0, gt=0, le=60)  # the most frames a second, drawn only for a subscriber
