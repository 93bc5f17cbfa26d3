"""Settings for VIMABench."""

from __future__ import annotations

from pydantic import Field

from i2a_ros.core.yaml_files import FilePath, Section


class VimaSettings(Section):
    path: FilePath | None = None  # the checkout; None: the variable I2A_VIMA_PATH
    # The episode that a ROS graph serves.
    task: str = "visual_manipulation"
    level: int | None = Field(None, ge=1, le=4)  # None: the first that has the task
    seed: int = Field(0, ge=0)
