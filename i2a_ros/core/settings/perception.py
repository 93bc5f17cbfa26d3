"""Settings for finding objects in a frame."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class PerceptionSettings(Section):
    pass
