"""Everyday shapes for the arm, with the points that a camera straight above each would see."""

import math
from dataclasses import replace

import numpy as np
import shapely
import trimesh
from support.truth import Cell, cell_with, true_object

from i2a_ros.core.geometry import as_polygon
from i2a_ros.core.polygons import corners
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.perception.geometry.clouds import thinned

BOWL_RIM, BOWL_FLOOR = 0.077, 0.004  # the inner radius, and the thickness


def _box(size, at):
    return trimesh.creation.box(size).apply_translation((*at, size[2] / 2))


def _ramp():
    corners = _box((0.06, 0.06, 0.05), (0, 0)).vertices.copy()
    corners[:, 2] *= 1 - (corners[:, 0] > 0) * 0.06 * math.tan(math.radians(25)) / 0.05
    return trimesh.convex.convex_hull(corners)


def _carton():
    """A little narrower across its roof than along it, with eaves that the fingertips only just pass."""
    ridge = [(0, y, 0.14) for y in (-0.03, 0.03)]
    return trimesh.convex.convex_hull([*_box((0.052, 0.06, 0.104), (0, 0)).vertices, *ridge])


MESHES = {
    "ball": lambda: trimesh.creation.icosphere(3, 0.033),
    "cone": lambda: trimesh.creation.cone(0.04, 0.03),
    "spike": lambda: trimesh.creation.cone(0.02, 0.06),
    "ramp": _ramp,
    "carton": _carton,
    # Its wall leans out by 30 degrees.
    "dish": lambda: trimesh.creation.revolve(
        [(0, 0), (0.05, 0), (0.08, 0.052), (BOWL_RIM, 0.052), (0.049, BOWL_FLOOR), (0, BOWL_FLOOR)], sections=24
    ),
    "mallet": lambda: _box((0.09, 0.09, 0.02), (0, 0)) + _box((0.12, 0.02, 0.02), (0.1, 0)),
}


def everyday(kind, x, y, folder, **more):
    """An entry of a scene, named by its kind."""
    MESHES[kind]().export(path := folder / f"{kind}.stl")
    return {"name": kind, "mesh": path, "at": (x, y), "mass": 0.08, **more}


def seen_object(number, item, pose):
    thing, triangles = true_object(number, item, pose), pose.apply(item.form.triangles)
    mesh = trimesh.Trimesh(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3), process=False)
    points, faces = trimesh.sample.sample_surface(mesh, round(mesh.area * 6e5), seed=0)
    thing = replace(thing, points=thinned(points[mesh.face_normals[faces, 2] > 0.25]), name=item.name)
    if item.name == "dish":
        opening = as_polygon(corners(shapely.Point(thing.position).buffer(BOWL_RIM, 6)))
        thing = replace(thing, opening=opening, floor=thing.bottom + BOWL_FLOOR)
    return thing


class SeenCell(Cell):
    def objects(self):
        truth = self.tabletop.truth()
        return [seen_object(k, item, truth[item.name]) for k, item in enumerate(self.tabletop.scene.objects, 1)]


def seen_cell(*objects, **options):
    return cell_with(*objects, cell=SeenCell, **options)


def watched(cell):
    """The tool's pose at each grip, and the objects' true poses at each release of one."""
    driver, kinematics, grips, releases = cell.tabletop.driver, Kinematics(cell.tabletop.profile), [], []
    grip, release = driver.grip, driver.release

    def gripping():
        grips.append(kinematics.tool_pose(driver.positions()))
        return grip()

    def releasing(opening=0.0):
        if driver.holding():
            releases.append(cell.tabletop.truth())
        return release(opening)

    driver.grip, driver.release = gripping, releasing
    return grips, releases


def lean(pose):
    return 180 - math.degrees(pose.tilt)
