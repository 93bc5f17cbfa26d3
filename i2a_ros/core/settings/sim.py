"""Settings for the simulated tabletop."""

from __future__ import annotations

from pydantic import Field

from i2a_ros.core.yaml_files import Section


class SimSettings(Section):
    camera_width: int = Field(640, ge=64, le=4096)  # pixels
    camera_height: int = Field(480, ge=48, le=4096)
    camera_tilt: float = Field(0.0, ge=0, le=60)  # degrees from straight down, looking towards the arm
    depth: bool = True  # False makes it a colour-only camera
    marker: bool = False  # the tool carries the calibration marker, for trying `i2a calibrate`
    shadows: bool = True
    color_noise: float = Field(2.0, ge=0, le=50)  # standard deviation, in levels of 255
    depth_noise: float = Field(0.001, ge=0, le=0.05)  # standard deviation, in metres
    depth_artifacts: bool = False  # a stereo camera's holes, ragged edges and flying pixels
    grasp_failure: float = Field(0.0, ge=0, le=1)  # the share of grasps that do not take hold
    drops: float = Field(0.0, ge=0, le=1)  # the share of held objects that are lost on the way
    tool_signal: bool = True  # whether the vacuum or width signal can be read
