"""Settings for the ROS graph."""

from __future__ import annotations

from pydantic import Field

from i2a_ros.core.yaml_files import Section


class Timeouts(Section):
    """Seconds, on the monotonic clock."""

    heartbeat: float = Field(3.0, ge=1)  # of silence, after which a node counts as lost
    joint_states: float = Field(1.0, gt=0)
    stall: float = Field(3.0, gt=0)  # that the arm may stand still short of its goal
    camera: float = Field(10.0, gt=0)  # for a fresh frame
    answer: float = Field(180.0, gt=0)  # for a living node to answer; SAM on a small CPU is slow
    skill: float = Field(3600.0, gt=0)  # for one skill, even at a low speed scale under a slider at 2%
    approval: float = Field(300.0, gt=0)
    startup: float = Field(1800.0, gt=0)  # the first start downloads the models


class RosSettings(Section):
    loopback: bool = True  # False lets other hosts reach the graph, and so move the arm
    timeouts: Timeouts = Timeouts()
    click_seconds: float = Field(120.0, gt=0)  # how long a click waits for a goal to use it
    sim_frame_rate: float = Field(8.0, gt=0, le=60)  # the most frames a second, drawn only for a subscriber
