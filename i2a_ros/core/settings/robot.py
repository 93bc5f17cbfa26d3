"""Settings for the arm and its motion."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class RobotSettings(Section):
    pass
