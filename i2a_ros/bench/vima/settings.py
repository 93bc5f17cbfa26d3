"""The section `vima` of the settings."""

from __future__ import annotations

from pathlib import Path

from i2a_ros.core.yaml_files import FilePath, Section


class OwnSettings(Section):
    path: FilePath | None = None  # the checkout; None: the variable I2A_VIMA_PATH


def checkout_in(settings: Section) -> Path | None:
    return dict(settings)["vima"].path
