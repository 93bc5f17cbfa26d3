"""Settings for telling which object is meant."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class RecognitionSettings(Section):
    pass
