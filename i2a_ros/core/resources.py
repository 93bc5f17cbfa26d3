"""Files that travel with the package, and the folders that it writes to."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from i2a_ros.core.errors import Fault


def share() -> Path:
    """The folder that holds `config/`, `launch/` and `urdf/`, in a checkout or an installation."""
    above = Path(__file__).resolve().parents[2:]
    for folder in (above[0], *(prefix / "share" / "i2a_ros" for prefix in above)):
        if (folder / "package.xml").is_file():
            return folder
    raise Fault("The config and URDF files of i2a_ros are missing. Install the package again.")


def cache_folder() -> Path:
    """For what can be made again."""
    return user_cache_path("i2a_ros")


def data_folder() -> Path:
    """For what a user would miss."""
    return user_data_path("i2a_ros")
