"""Reading a user's OBJ, GLB, PLY, STL or one-link URDF: surfaces with their look, in the file's own units, z up."""

from __future__ import annotations

import logging
import math
import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import SimpleMaterial

from i2a_ros.core.geometry import Floats
from i2a_ros.sim.forms import Skin

_MOST_BYTES = 50_000_000
_Y_UP = trimesh.transformations.rotation_matrix(math.pi / 2, (1, 0, 0))
_FORMATS = "Use OBJ, GLB, PLY, STL or URDF"
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Model:
    skins: list[Skin]
    hulls: list[Floats] | None = None  # the points of each convex part, where the file gives them
    mass: float | None = None
    balance: Floats | None = None  # its centre of mass


def read_model(path: Path, look: bool = True, up: str | None = None) -> Model:
    """Without `look`, textures are not read, and so may be missing. Raises `ValueError`."""
    if path.suffix.lower() == ".urdf":
        return _read_urdf(path, look, _upright(path, up))
    return Model([_skin(mesh.apply_transform(_upright(path, up)), look) for mesh in _meshes(path, look)])


def read_hulls(path: Path, up: str | None = None) -> list[Floats]:
    """The points of each object in a collision file, or of each connected part where it names none."""
    if path.suffix.lower() == ".urdf":
        if hulls := read_model(path, False, up).hulls:
            return hulls
        raise ValueError(f"{path} has no <collision>")
    meshes = _meshes(path, False, split_objects=True, split_groups=True, group_material=False)
    if len(meshes) == 1:
        meshes[0].merge_vertices(merge_tex=True, merge_norm=True)
        meshes = list(meshes[0].split(only_watertight=False, repair=False))
    return [trimesh.transform_points(mesh.triangles.reshape(-1, 3), _upright(path, up)) for mesh in meshes]


def _upright(path: Path, up: str | None) -> Floats:
    return _Y_UP if up == "y" or (up is None and path.suffix.lower() in (".glb", ".gltf")) else np.eye(4)


def _check(path: Path) -> None:
    if not path.is_file():
        raise ValueError(f"the mesh file {path} does not exist")
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{path} is larger than the limit of {_MOST_BYTES:,} bytes. Simplify the mesh")


class _Companions(trimesh.resolvers.FilePathResolver):
    """Notes the material and texture files that cannot be used: trimesh passes over them in silence."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._folder = path.parent
        self.problems: list[str] = []
        self.textures: list[str] = []

    def get(self, name: str) -> bytes:
        # Exporters leave texture options, backslashes and their own machine's folders in these names.
        plain = re.sub(r"^(-\w+(\s+(-?[\d.]+|on|off))+\s+)+", "", name.strip()).strip('"').replace("\\", "/")
        path = next((p for p in (self._folder / plain, self._folder / Path(plain).name) if p.is_file()), None)
        if path is None:
            self.problems.append(f"{plain}, which does not exist")
            raise FileNotFoundError(plain)
        _check(path)
        if path.suffix.lower() not in (".mtl", ".bin"):
            self.textures.append(plain)
            try:
                Image.open(path).close()
            except OSError:
                self.problems.append(f"{plain}, which is not a picture")
        return path.read_bytes().removeprefix(BOM_UTF8)


def _meshes(path: Path, look: bool, **options: Any) -> list[trimesh.Trimesh]:
    _check(path)
    companions = _Companions(path)
    try:
        data, kind = BytesIO(path.read_bytes().removeprefix(BOM_UTF8)), path.suffix[1:].lower()
        scene = trimesh.load_scene(data, kind, resolver=companions, skip_materials=not look, process=False, **options)
        meshes = [mesh for mesh in scene.dump() if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces)]
    except Exception as error:  # each of trimesh's readers fails in its own way
        raise ValueError(f"{path} cannot be read as a mesh ({error}). {_FORMATS}") from error
    mapped = any(getattr(mesh.visual, "uv", None) is not None for mesh in meshes)
    if companions.textures and not any(_picture(mesh) for mesh in meshes):
        companions.problems.append(f"{companions.textures[0]}, but no face has that material and texture coordinates")
    if look and companions.problems and (mapped or companions.textures):  # a CAD export needs no .mtl
        _log.warning(
            "%s is drawn plain: it takes its look from %s. Mend that, or give it a `color`.",
            path,
            companions.problems[0],
        )
    if not meshes:
        raise ValueError(f"{path} holds no faces. A point cloud must be meshed first. {_FORMATS}")
    if not all(np.isfinite(mesh.vertices).all() for mesh in meshes):
        raise ValueError(f"{path} has a vertex that is not a number")
    return meshes


def _picture(mesh: trimesh.Trimesh) -> Image.Image | None:
    if not isinstance(mesh.visual, TextureVisuals) or mesh.visual.uv is None:
        return None
    material = mesh.visual.material
    image = getattr(material, "image" if isinstance(material, SimpleMaterial) else "baseColorTexture", None)
    return image if image is not None and max(image.size) > 2 else None  # trimesh's stand-in is 2 by 2


def _skin(mesh: trimesh.Trimesh, look: bool, color: Floats | None = None) -> Skin:
    """`color` (0 to 1) is a URDF's, for a mesh without a texture."""
    triangles, visual = np.array(mesh.triangles), mesh.visual
    texture, uv = None, np.zeros((len(triangles), 3, 2))
    if look and isinstance(visual, TextureVisuals):
        material = visual.material
        if image := _picture(mesh):
            texture, uv = np.asarray(image.convert("RGB")), visual.uv[mesh.faces]
        elif "color" in visual.vertex_attributes:
            mesh.visual = visual = trimesh.visual.ColorVisuals(mesh, vertex_colors=visual.vertex_attributes["color"])
        elif color is None and (material.main_color != trimesh.visual.DEFAULT_COLOR).any():
            color = material.main_color[:3] / 255
    if look and isinstance(visual, trimesh.visual.ColorVisuals) and visual.defined:
        side = math.ceil(math.sqrt(len(triangles)))  # the renderer has no vertex colours: each face gets a texel
        texture = np.resize(visual.face_colors[:, :3], (side, side, 3))
        row, column = np.divmod(np.arange(len(triangles)), side)
        uv = uv + np.column_stack([column + 0.5, side - row - 0.5])[:, None] / side
        return Skin(triangles, uv, texture, per_face=True)
    if look and texture is None and color is not None:
        texture = np.full((1, 1, 3), np.round(255 * color), np.uint8)
    return Skin(triangles, uv, texture)


def _read_urdf(path: Path, look: bool, upright: Floats) -> Model:
    _check(path)
    try:
        robot = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise ValueError(f"{path} cannot be read as URDF ({error})") from error
    links = robot.findall("link")
    if len(links) != 1:
        raise ValueError(f"{path} has {len(links)} links. An object is one rigid link")
    palette = {material.get("name"): material.find("color") for material in robot.findall("material")}
    skins, hulls = [], []
    for visual in links[0].findall("visual") or links[0].findall("collision"):
        material = visual.find("material")
        paint = None if material is None else next(material.iter("color"), palette.get(material.get("name")))
        color = None if paint is None else _numbers(paint, "rgba", (1, 1, 1, 1), path)[:3].clip(0, 1)
        shape, frame = _geometry(visual, path)
        frame = frame @ _upright(shape, None) if isinstance(shape, Path) else frame
        for mesh in _meshes(shape, look) if isinstance(shape, Path) else [shape]:
            skins.append(_skin(mesh.apply_transform(upright @ frame), look, color))
    for collision in links[0].findall("collision"):
        shape, frame = _geometry(collision, path)
        parts = read_hulls(shape) if isinstance(shape, Path) else [shape.vertices]
        hulls += [trimesh.transform_points(part, upright @ frame) for part in parts]
    if not skins:
        raise ValueError(f"{path} has no <visual>")
    mass = float(_numbers(links[0].find("inertial/mass"), "value", (0,), path)[0])
    centre = _numbers(links[0].find("inertial/origin"), "xyz", (0, 0, 0), path)
    return Model(skins, hulls or None, mass if mass > 0 else None, upright[:3, :3] @ centre if centre.any() else None)


def _numbers(element: ElementTree.Element | None, key: str, default: tuple[float, ...], path: Path) -> Floats:
    text = None if element is None else element.get(key)
    try:
        return np.asarray_chkfinite(default if text is None else text.split(), float).reshape(len(default))
    except ValueError as error:
        raise ValueError(f'{path}: {key}="{text}" must be {len(default)} numbers') from error


def _geometry(element: ElementTree.Element, path: Path) -> tuple[Path | trimesh.Trimesh, Floats]:
    """The file or solid of a <visual> or <collision>, and its place and scale in the link."""
    origin, shape = element.find("origin"), element.find("geometry/*")
    frame = trimesh.transformations.compose_matrix(
        scale=_numbers(shape, "scale", (1, 1, 1), path),
        angles=_numbers(origin, "rpy", (0, 0, 0), path),
        translate=_numbers(origin, "xyz", (0, 0, 0), path),
    )
    radius, length = (float(_numbers(shape, key, (0,), path)[0]) for key in ("radius", "length"))
    match None if shape is None else shape.tag:
        case "box":
            return trimesh.creation.box(_numbers(shape, "size", (0, 0, 0), path)), frame
        case "sphere":
            return trimesh.creation.icosphere(3, radius), frame
        case "cylinder":
            return trimesh.creation.cylinder(radius, length), frame
        case "mesh" if shape is not None:
            name = Path(re.sub(r"^(package|model|file)://", "", shape.get("filename", "")))
            # A package's name stands for some folder above the URDF.
            places = [folder / tail for folder in path.parents for tail in (name, Path(*name.parts[1:]))]
            return next((place for place in places if place.is_file()), path.parent / name), frame
    raise ValueError(f"{path}: a <{element.tag}> needs a mesh, a box, a sphere or a cylinder")
