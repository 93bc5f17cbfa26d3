"""Settings for VIMABench."""

from __future__ import annotations

from i2a_ros.core.yaml_files import FilePath, Section


class VimaSettings(Section):
    path: FilePath | None = None  # the checkout; None: the variable I2A_VIMA_PATH
