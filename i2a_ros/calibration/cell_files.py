"""What `i2a calibrate` and `i2a teach` find out about one cell, kept in the user's data folder.

A cell is a profile's name in a namespace. The profile itself is never rewritten: it is the user's, or is shipped.
"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, Field

from i2a_ros.calibration.files import Calibration
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Vec3
from i2a_ros.core.profile import Profile
from i2a_ros.core.resources import data_folder
from i2a_ros.core.settings.robot import Point
from i2a_ros.core.yaml_files import Section, load


class _Places(Section):
    version: Literal[1] = 1
    places: dict[str, Point] = Field(default_factory=dict)


class CellFiles:
    def __init__(self, profile: Profile, namespace: str) -> None:
        folder = data_folder() / "cells" / namespace.strip("/") / profile.name
        self._profile = profile
        self.places = folder / "places.yaml"
        self.left = folder / "left.json"  # what the arm has left at the places
        self.landmarks = folder / "landmarks.npz"  # what the camera showed when it was calibrated
        self.calibration = profile.camera.calibration or folder / "calibration.yaml"

    def profile(self) -> Profile:
        """The profile, with the taught places and the saved calibration."""
        camera = self._profile.camera
        if self.calibration.exists():
            camera = camera.model_copy(update={"calibration": self.calibration})
        return self._profile.model_copy(
            update={"camera": camera, "places": _with(self._profile.places, self._taught())}
        )

    def teach(self, name: str, position: Vec3) -> None:
        places = _Places(places=_with(self._taught(), {name: position}))
        _save(self.places, places, "Places saved by `i2a teach`: the tool's tip in the base frame, in metres.")

    def _taught(self) -> dict[str, Vec3]:
        return load(_Places, self.places).places if self.places.exists() else {}


def save_calibration(path: Path, calibration: Calibration, remarks: str) -> None:
    _save(path, calibration, f"The camera's pose in `frame`: metres, and a quaternion x, y, z, w.\n{remarks}")


def _with(places: dict[str, Vec3], newer: dict[str, Vec3]) -> dict[str, Vec3]:
    """Instructions name places in any letter case."""
    replaced = {name.lower() for name in newer}
    return {name: at for name, at in places.items() if name.lower() not in replaced} | newer


def _save(path: Path, content: BaseModel, remarks: str) -> None:
    """Replaces the file whole, and keeps the last one beside it."""
    text = "".join(f"# {line}\n" for line in remarks.splitlines())
    text += yaml.safe_dump(
        content.model_dump(mode="json", exclude_none=True), sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    draft = path.with_name(f"{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            shutil.copyfile(path, path.with_name(f"{path.name}.old"))
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. It would have held:\n{text}") from error
