"""Settings for the ROS graph."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class RosSettings(Section):
    pass
