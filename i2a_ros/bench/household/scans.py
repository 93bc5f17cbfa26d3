"""A folder of scans: one subfolder or mesh file for each object, and perhaps an `index.json` that names them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, Field, RootModel

from i2a_ros.core.errors import BadInput
from i2a_ros.core.yaml_files import read_small_file, validate
from i2a_ros.sim.scene import SceneItem

_SUFFIXES = (".urdf", ".obj", ".glb", ".gltf", ".ply", ".stl")  # the best first


class _Entry(BaseModel):
    name: str = ""
    groups: tuple[str, ...] = ()
    mass: float | None = Field(None, gt=0)


class _Index(RootModel[dict[str, _Entry]]):
    pass


@dataclass(frozen=True)
class Scan:
    key: str  # its folder's name, and its name in a scene
    name: str  # what a person calls it
    groups: tuple[str, ...]
    mesh: Path
    mass: float | None

    def item(self, at: tuple[float, float] = (0.5, 0.0), yaw: float = 0.0) -> SceneItem:
        fields = {"name": self.key, "mesh": self.mesh, "mass": self.mass, "at": at, "yaw": yaw}
        return validate(SceneItem, fields, f"The scan {self.key}")


@cache
def read_scans(folder: Path) -> dict[str, Scan]:
    """By key. Without an entry in the index, `011_banana` is a "banana"."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    entries: dict[str, _Entry] = {}
    if (index := folder / "index.json").exists():
        try:
            entries = validate(_Index, json.loads(read_small_file(index)), str(index)).root
        except ValueError as error:
            raise BadInput(f"{index} is not JSON: {error}.") from error
    scans = {}
    for path in sorted(folder.absolute().iterdir()):
        key, mesh = path.name if path.is_dir() else path.stem, _mesh_in(path)
        if mesh:
            entry = entries.get(key, _Entry())
            name = entry.name or re.sub(r"^[\d\W_]+|[_-]+", " ", key).strip() or key
            scans[key] = Scan(key, name, entry.groups, mesh, entry.mass)
    if missing := sorted(set(entries) - set(scans)):
        raise BadInput(f"{index} names {missing[0]!r}, but {folder} has no mesh for it.")
    if not scans:
        raise BadInput(f"{folder} holds no scans. Give each object a subfolder with a URDF, OBJ, GLB, PLY or STL.")
    return scans


def _mesh_in(path: Path) -> Path | None:
    files = [file for file in (path.rglob("*") if path.is_dir() else [path]) if file.suffix.lower() in _SUFFIXES]
    shown = [file for file in files if not re.search(r"^\.|collision|vhacd\.obj|nontextured", file.name)]
    return min(shown, key=lambda file: (_SUFFIXES.index(file.suffix.lower()), len(file.parts), file), default=None)
