"""Finding the files that a robot's description names, with or without a ROS installation."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

HOW_TO_FIND = "Source the workspace that holds its package, or put the folder of its checkout on ROS_PACKAGE_PATH."


def search_paths() -> tuple[str, str]:
    """The sourced installations, and the folders of checkouts."""
    return os.environ.get("AMENT_PREFIX_PATH", ""), os.environ.get("ROS_PACKAGE_PATH", "")


def package_folders(name: str, near: Iterable[Path]) -> Iterator[Path]:
    """The folders of that name: in or above those `near`, then in the sourced installations, then in the checkouts."""
    installed, checkouts = ([Path(one) for one in paths.split(os.pathsep) if one] for paths in search_paths())
    places = [above / name for folder in near for above in (folder, *folder.parents)]
    places += [prefix / "share" / name for prefix in installed]
    for folder in checkouts:  # a package, a folder of packages, or one of repositories that hold several
        places += [folder] if folder.name == name else [folder / name, *sorted(folder.glob(f"*/{name}"))]
    return (place.absolute() for place in places if place.is_dir())


def find_file(name: str, near: list[Path]) -> Path | None:
    """The file of a `package://` or `file://` address or of a path, which may start in or above those `near`."""
    if name.startswith("package://"):
        package, _, inside = name.removeprefix("package://").partition("/")
        places = [folder / inside for folder in package_folders(package, near)]
        places += [folder / package for folder in near if not inside]  # as CAD exporters write it
    else:
        places = [above / name.removeprefix("file://") for folder in near for above in (folder, *folder.parents)]
    return next((place.resolve() for place in places if place.is_file()), None)
