"""A description's collision shapes as convex pieces of few corners.

PyBullet collides with nothing else, and MoveIt is slow to load and to check the dense meshes that makers ship.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from scipy.spatial import ConvexHull

from i2a_ros.core.description import Description, numbers, origin_of
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Floats

_DETAIL = 0.0003  # metres that a mesh may stand out of its piece: well within the margin that Bullet adds
_SLICE = 0.006  # metres along the tool's axis
_SWELLING = 1.1  # slices become one piece while that is no more than this many times their volume
_JOGGLED = "QJ"  # so that a flat mesh has a hull too
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


@lru_cache(maxsize=8)
def mesh_pieces(description: Description) -> dict[str, list[Floats]]:
    """For each link, the corners (n, 3) in its frame of the pieces that enclose its collision meshes.

    A mesh of the arm is one piece. One of the tool is cut across the tool's axis, which parts a jaw from its palm.
    """
    in_tip, pieces = description.in_tip({}), dict[str, list[Floats]]()
    for link in description.tree().findall("link"):
        name = link.attrib["name"]
        pieces[name] = []
        for collision in link.findall("collision"):
            for mesh in collision.findall("geometry/mesh"):
                origin, scale = origin_of(collision), numbers(mesh, "scale", "1 1 1")
                for part in _triangles(Path(mesh.attrib["filename"].removeprefix("file://"))):
                    placed = (part * scale) @ origin[:3, :3].T + origin[:3, 3]
                    clouds = _sliced(placed, in_tip[name][2, :3]) if name in in_tip else [placed.reshape(-1, 3)]
                    pieces[name] += map(_corners, clouds)
    return pieces


def outline_points(description: Description) -> dict[str, Floats]:
    """For each link that has collision shapes, their outermost points (n, 3) in its frame."""
    points = {}
    for link in description.tree().findall("link[collision]"):
        name = link.attrib["name"]
        points[name] = np.vstack([*mesh_pieces(description)[name], *map(_of_a_solid, link.findall("collision"))])
    return points


def with_pieces(description: Description, prefix: str) -> tuple[Element, dict[str, bytes]]:
    """The URDF with the pieces in place of its collision meshes, and their files by name. It adds `prefix` to each."""
    robot, files = description.tree(), dict[str, bytes]()
    for link in robot.findall("link"):
        without_meshes(link, "collision")
        for piece in mesh_pieces(description)[link.attrib["name"]]:
            files[name := f"{len(files)}.stl"] = _stl(piece)
            SubElement(SubElement(SubElement(link, "collision"), "geometry"), "mesh", filename=prefix + name)
    return robot, files


def without_meshes(link: Element, tag: str) -> bool:
    """Takes the meshes out of a link's <visual> or <collision> shapes, and says whether it had any."""
    shapes = [shape for shape in link.findall(tag) if shape.find("geometry/mesh") is not None]
    for shape in shapes:
        link.remove(shape)
    return bool(shapes)


def _stl(corners: Floats) -> bytes:
    hull = ConvexHull(corners, qhull_options=_JOGGLED)
    triangles = corners[hull.simplices]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    inverted = (normals * hull.equations[:, :3]).sum(axis=1) < 0
    triangles[inverted] = triangles[inverted, ::-1]
    faces = np.zeros(len(triangles), _STL_FACE)
    faces["normal"], faces["corners"] = hull.equations[:, :3], triangles
    return bytes(80) + len(faces).to_bytes(4, "little") + faces.tobytes()


def _of_a_solid(collision: Element) -> Floats:
    points, angles = np.empty((0, 3)), np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    for shape in collision.findall("geometry/*"):
        radius, length = numbers(shape, "radius", "0"), numbers(shape, "length", "0")[0]
        if shape.tag == "box":
            points = np.array(list(product((-0.5, 0.5), repeat=3))) * numbers(shape, "size", "0 0 0")
        elif shape.tag == "sphere":
            points = radius * np.vstack([np.insert(ring * cos, 2, sin, axis=1) for cos, sin in ring])
        elif shape.tag != "mesh":
            points = np.vstack([np.insert(radius * ring, 2, end * length, axis=1) for end in (-0.5, 0.5)])
    origin = origin_of(collision)
    return points @ origin[:3, :3].T + origin[:3, 3]


def _triangles(path: Path) -> list[Floats]:
    """Those (n, 3, 3) of each part of a file. As in ROS, COLLADA's unit counts and its up axis does not."""
    import trimesh
    from collada import Collada
    from collada.common import DaeBrokenRefError, DaeUnsupportedError

    try:
        if path.suffix.lower() == ".dae":
            file = Collada(str(path), ignore=[DaeUnsupportedError, DaeBrokenRefError])
            shapes = [shape for geometry in file.scene.objects("geometry") for shape in geometry.primitives()]
            sets = [shape.triangleset() if hasattr(shape, "triangleset") else shape for shape in shapes]
            solid = [one.vertex[one.vertex_index] for one in sets if len(one) and one.vertex_index.shape[1] == 3]
            parts = [np.vstack(solid, dtype=float) * (file.assetInfo.unitmeter or 1.0)]
        else:
            scene = trimesh.load_scene(path, process=False, skip_materials=True, split_objects=True)
            parts = [part.triangles for part in scene.dump() if isinstance(part, trimesh.Trimesh) and len(part.faces)]
        if not sum(map(len, parts)) > 1:
            raise ValueError("it has no faces")
    except Exception as error:  # each reader fails in its own way
        raise BadInput(f"Cannot read the collision mesh {path} ({error}). It must be STL, OBJ or COLLADA.") from error
    return [part for part in parts if len(part) > 1]


def _sliced(triangles: Floats, axis: Floats) -> list[Floats]:
    """Sets of points whose hulls together enclose the mesh."""
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, 1, axis=1).reshape(-1, 3)
    low, high = starts @ axis, ends @ axis

    def cut(level: float) -> Floats:
        met = (low - level) * (high - level) < 0
        return starts[met] + (ends[met] - starts[met]) * ((level - low[met]) / (high[met] - low[met]))[:, None]

    pieces: list[tuple[Floats, float]] = []
    for bottom, top in pairwise(np.linspace(low.min(), low.max(), int(np.ptp(low) / _SLICE) + 2)):
        points = np.vstack([starts[(low >= bottom) & (low <= top)], cut(bottom), cut(top)])
        if len(points) < 4:
            continue
        hull = ConvexHull(points, qhull_options=_JOGGLED)
        piece = (points[hull.vertices], hull.volume)
        if pieces:
            both, volume = np.vstack([pieces[-1][0], piece[0]]), pieces[-1][1] + piece[1]
            if ConvexHull(both, qhull_options=_JOGGLED).volume <= _SWELLING * volume:
                piece = (both, volume)
                pieces.pop()
        pieces.append(piece)
    return [points for points, _ in pieces]


def _corners(points: Floats) -> Floats:
    """Few of the points, whose hull all of them lie in or near."""
    points = np.unique(points, axis=0)
    points = points[ConvexHull(points, qhull_options=_JOGGLED).vertices]
    kept = np.unique([*points.argmin(axis=0), *points.argmax(axis=0), *np.linspace(0, len(points) - 1, 4).astype(int)])
    while True:
        planes = ConvexHull(points[kept], qhull_options=_JOGGLED).equations
        beyond = points @ planes[:, :3].T + planes[:, 3]
        more = np.setdiff1d(beyond.argmax(axis=0)[beyond.max(axis=0) > _DETAIL], kept)
        if not len(more):
            return points[kept]
        kept = np.union1d(kept, more)
