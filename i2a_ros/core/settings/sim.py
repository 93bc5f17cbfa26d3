"""Settings for the simulated tabletop."""

from __future__ import annotations

from i2a_ros.core.yaml_files import Section


class SimSettings(Section):
    pass
