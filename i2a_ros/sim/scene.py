"""The scene file: what lies on the simulated table."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import shapely
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from i2a_ros.core.errors import suggest
from i2a_ros.core.geometry import Vec2, Workspace, rotated
from i2a_ros.core.limits import MAX_OBJECTS
from i2a_ros.core.resources import share
from i2a_ros.core.settings.robot import Metres
from i2a_ros.core.yaml_files import AnyCase, FilePath, Section, load
from i2a_ros.sim import forms
from i2a_ros.sim.outlines import FLAT, LETTERS

TABLE = Workspace(x=(-0.35, 1.0), y=(-0.8, 0.8))
COLORS = {
    "red": (205, 38, 36),
    "orange": (243, 132, 24),
    "yellow": (240, 214, 40),
    "green": (42, 160, 66),
    "cyan": (44, 196, 208),
    "blue": (38, 84, 208),
    "purple": (130, 56, 182),
    "pink": (246, 142, 186),
    "brown": (116, 72, 40),
    "white": (244, 244, 242),
    "gray": (128, 128, 130),
    "black": (30, 30, 32),
}
CONTAINERS = ("bowl", "tray", "bin")
SHAPES = (*FLAT, "letter", *CONTAINERS, "mesh")
PATTERNS = ("plain", "striped", "dotted", "checked")

_ALIASES = {"grey": "gray", "cube": "block", "stripes": "striped", "dots": "dotted", "checkered": "checked"}
SIZES = {"block": 0.04, "cylinder": 0.04, "frame": 0.1, "bowl": 0.16, "tray": 0.16, "bin": 0.18}  # metres
_HEIGHTS = {"bowl": 0.04, "tray": 0.022, "bin": 0.09}
_FLAT_SIZE, _FLAT_HEIGHT = 0.06, 0.02  # of every other shape
_SMALLEST, _LARGEST = 0.004, 0.8  # metres; thinner objects fall through one another
_LIGHTEST, _HEAVIEST = 0.0001, 20.0  # kilograms
_SMALLEST_POCKET = 0.01
_ARM_FOOT = shapely.Point(0, 0).buffer(0.05)  # of the smallest arm; the physics knows the true one
_TOUCHING = 0.0005  # metres of overlap that count as touching, so that rounded positions pass


def _object_sized(value: float) -> float:
    if value > _LARGEST:
        raise ValueError(f"{value:g} is more than {_LARGEST} m. Sizes are in metres ({value:g} mm is {value / 1000:g})")
    if value < _SMALLEST:
        raise ValueError(f"{value:g} is less than the smallest size, {_SMALLEST} m")
    return value


def _object_weighted(value: float) -> float:
    if not _LIGHTEST <= value <= _HEAVIEST:
        raise ValueError(f"{value:g} is not between {_LIGHTEST} and {_HEAVIEST:g}. Masses are in kilograms")
    return value


def _in_package(path: Any) -> Any:
    if not (isinstance(path, str) and (found := re.fullmatch(r"package://(\w+)/(.+)", path.strip()))):
        return path
    if not (package := find_spec(found[1])) or not package.submodule_search_locations:
        raise ValueError(f"no Python package {found[1]} is installed")
    return Path(package.submodule_search_locations[0], found[2])


MeshPath = Annotated[FilePath, BeforeValidator(_in_package)]
Size = Annotated[float, AfterValidator(_object_sized)]


def _with_on(item: dict[Any, Any]) -> dict[Any, Any]:
    # YAML reads a bare `on` as true, even as a key.
    return {"on" if key is True or key == "in" else key: value for key, value in item.items()}


class SceneItem(Section):
    name: str = Field(min_length=1, max_length=100)
    shape: Annotated[str, AnyCase]
    color: Annotated[str, AnyCase] = "gray"  # a mesh that is given none keeps its own look
    at: tuple[Metres, Metres]  # the centroid of its outline
    yaw: float = 0.0  # degrees, counter-clockwise from above
    size: Size | None = None  # its width
    length: Size | None = None  # along x at yaw 0, if that differs from its width
    height: Size | None = None
    letter: str = ""
    pattern: Annotated[str, AnyCase] = "plain"
    pockets: tuple[Annotated[int, Field(ge=1, le=12)], Annotated[int, Field(ge=1, le=12)]] = (1, 1)  # rows, columns
    mesh: MeshPath | None = None
    up: Annotated[Literal["y", "z"], AnyCase] | None = None  # a mesh's axis, if not y in glTF and z in all else
    collision: MeshPath | None = None  # a mesh's convex parts, in its frame; without this they are made
    mass: Annotated[float, AfterValidator(_object_weighted)] | None = None
    on: str = ""  # the name of the object that it starts on or in

    @model_validator(mode="before")
    @classmethod
    def _other_spellings(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = _with_on(data)
        shape = data.get("shape", "mesh" if data.get("mesh") else "")
        if not isinstance(shape, str):
            return data
        shape = shape.strip()
        if named := re.fullmatch(r"(?:letter[-_ ])?([a-z])", shape, re.IGNORECASE):
            return data | {"shape": "letter", "letter": named[1]}
        if Path(shape).suffix:
            return data | {"shape": "mesh", "mesh": shape}
        return data | {"shape": shape} if shape else data

    @field_validator("shape", "color", "pattern")
    @classmethod
    def _known_word(cls, value: str, info: ValidationInfo) -> str:
        choices = {"shape": SHAPES, "color": tuple(COLORS), "pattern": PATTERNS}[str(info.field_name)]
        value = _ALIASES.get(value, value)
        if value not in choices:
            raise ValueError(f"unknown {info.field_name} {value!r}. {suggest(value, choices)}")
        return value

    @field_validator("letter")
    @classmethod
    def _capital(cls, value: str) -> str:
        return value.strip().upper()

    @model_validator(mode="after")
    def _buildable(self) -> Self:
        if (self.shape == "letter" or self.letter) and (self.shape != "letter" or self.letter not in LETTERS):
            raise ValueError("a letter is written `shape: letter, letter: L`, with one of A to Z")
        if (self.shape == "mesh") != (self.mesh is not None):
            raise ValueError("a mesh is written `shape: mesh, mesh: FILE`")
        if (self.collision or self.up) and not self.mesh:
            raise ValueError("only a mesh has `collision` or `up`")
        if self.pockets != (1, 1) and self.shape not in ("tray", "bin"):
            raise ValueError("only a tray or a bin has pockets")
        left, low, right, high = self.form.footprint.bounds
        if not _SMALLEST - 1e-9 <= max(right - left, high - low, self.form.height) <= _LARGEST + 1e-9:
            raise ValueError(f"the mesh is {max(right - left, high - low):g} m wide. Give its `size` in metres")
        return self

    @property
    def form(self) -> forms.Form:
        if self.mesh is not None:
            stamps = tuple(path.stat().st_mtime_ns for path in (self.mesh, self.collision) if path and path.is_file())
            look = "color" not in self.model_fields_set and self.pattern == "plain"
            return _mesh_form(self.mesh, stamps, self.size, self.height, look, self.collision, self.up)
        return _form(self.shape, self.size, self.length, self.height, self.letter, self.pockets)

    @property
    def weight(self) -> float:
        """Kilograms: its `mass`, or else its form's."""
        return self.mass or self.form.mass

    def placed(self, region: shapely.Geometry) -> shapely.Geometry:
        """A region of its form, where it lies on the table."""
        return shapely.transform(region, lambda points: rotated(points, math.radians(self.yaw)) + self.at)

    @property
    def footprint(self) -> shapely.Geometry:
        """What it covers of the table."""
        return self.placed(self.form.footprint)


@lru_cache(maxsize=512)
def _form(
    shape: str, size: float | None, length: float | None, height: float | None, letter: str, pockets: tuple[int, int]
) -> forms.Form:
    size = size or SIZES.get(shape, _FLAT_SIZE)
    height = height or (size if shape in ("block", "cylinder") else _HEIGHTS.get(shape, _FLAT_HEIGHT))
    if shape not in CONTAINERS:
        return forms.solid(shape, size, length, height, letter)
    pitch = min(((length or size) - forms.WALL) / pockets[0], (size - forms.WALL) / pockets[1])
    if pitch < forms.WALL + _SMALLEST_POCKET or height < forms.FLOOR + _SMALLEST:
        raise ValueError(f"the {shape} is too small to be hollow. Give it a larger size or height")
    return forms.bowl(size, length, height) if shape == "bowl" else forms.box(size, length or size, height, pockets)


@lru_cache(maxsize=64)
def _mesh_form(
    path: Path,
    stamps: tuple[int, ...],
    size: float | None,
    height: float | None,
    look: bool,
    collision: Path | None,
    up: str | None,
) -> forms.Form:
    from i2a_ros.sim.meshes import read_mesh  # trimesh takes half a second to import

    return read_mesh(path, size, height, look, collision, up)


class Scene(Section):
    version: Literal[1] = 1
    table: Annotated[Literal["plain", "wood", "cloth"], AnyCase] = "plain"
    objects: tuple[SceneItem, ...] = ()

    @field_validator("objects", mode="before")
    @classmethod
    def _listed(cls, objects: Any) -> Any:
        """Holds the limit before any shape is built, and centres an object on an earlier one if it has no `at`."""
        if not isinstance(objects, list | tuple):
            return () if objects is None else objects
        if len(objects) > MAX_OBJECTS:
            raise ValueError(f"there are {len(objects)} objects; the limit is {MAX_OBJECTS}")
        items = [_with_on(item) if isinstance(item, dict) else item for item in objects]
        spots: dict[object, object] = {}
        for item in (item for item in items if isinstance(item, dict)):
            if isinstance(item.get("on"), str | int) and item["on"] in spots:
                item.setdefault("at", spots[item["on"]])
            if isinstance(item.get("name"), str | int) and "at" in item:
                spots[item["name"]] = item["at"]
        return items

    @model_validator(mode="after")
    def _possible(self) -> Self:
        names = [item.name for item in self.objects]
        for item in self.objects:
            if names.count(item.name) > 1:
                raise ValueError(f"two objects are named {item.name!r}")
            if item.on and item.on not in names:
                raise ValueError(f"{item.name!r} is on {item.on!r}, which is no object. {suggest(item.on, names)}")
            where = f"{item.name!r} at [{item.at[0]:g}, {item.at[1]:g}]"
            if not all(TABLE.contains(corner) for corner in np.reshape(item.footprint.bounds, (2, 2))):
                raise ValueError(f"{where} lies off the table, which covers {TABLE}. The workspace is {Workspace()}")
            if item.footprint.intersects(_ARM_FOOT):
                raise ValueError(f"{where} overlaps the foot of the arm. The workspace is {Workspace()}")
        self.undersides()
        return self

    def undersides(self) -> dict[str, float]:
        """The height at which each object starts. One that lies wholly inside a container is in it."""
        heights: dict[str, float] = {}
        layers: list[tuple[SceneItem, shapely.Geometry, float]] = []
        for item in self._bottom_up():
            core = item.footprint.buffer(-_TOUCHING)
            below = [(other, top) for other, region, top in layers if region.intersects(core)]
            if item.on and item.on not in [other.name for other, _ in below]:
                raise ValueError(f"{item.name!r} is not over {item.on!r}. Move it there, or take out its `on`")
            for other, top in () if item.on else below:
                if other.shape not in CONTAINERS or top > heights[other.name] + forms.FLOOR + 1e-9:
                    raise ValueError(
                        f"{item.name!r} and {other.name!r} overlap. Move them apart, "
                        f"or add `on: {other.name}` to start {item.name!r} on top"
                    )
            z = heights[item.name] = max((top for _, top in below), default=0.0)
            layers += [(item, item.placed(layer.region), z + layer.high) for layer in item.form.layers]
        return heights

    def _bottom_up(self) -> list[SceneItem]:
        free = [item for item in self.objects if not item.on]
        ordered = sorted(free, key=lambda item: -item.form.footprint.area if item.shape in CONTAINERS else 0)
        waiting = [item for item in self.objects if item.on]
        while waiting:
            ready = next((item for item in waiting if any(item.on == other.name for other in ordered)), None)
            if ready is None:
                raise ValueError(f"{waiting[0].name!r} rests on itself, by way of `on`")
            waiting.remove(ready)
            ordered.append(ready)
        return ordered


def load_scene(path: Path) -> Scene:
    return load(Scene, path)


def demo_scene(seed: int | None = None) -> Scene:
    """A red block and a green bowl among other things. A seed shuffles the layout."""
    scene = load_scene(share() / "config" / "scenes" / "demo.yaml")
    if seed is None:
        return scene
    random = np.random.default_rng(seed)
    items: list[SceneItem] = []
    for item in scene.objects:
        while True:
            at: Vec2 = (round(random.uniform(0.33, 0.66), 3), round(random.uniform(-0.31, 0.31), 3))
            moved = item.model_copy(update={"at": at, "yaw": round(random.uniform(-180, 180), 1)})
            if all(moved.footprint.distance(other.footprint) > 0.04 for other in items):
                items.append(moved)
                break
    return Scene(table=scene.table, objects=tuple(items))
