"""Settings for the planners."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class PlanningSettings(Section):
    pass
