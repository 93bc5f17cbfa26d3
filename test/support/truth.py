"""An arm in the simulator that is told the true scene, so that motion is tested without perception."""

import math
from contextlib import contextmanager
from threading import Event

import shapely

from i2a_ros.core.geometry import as_polygon, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.polygons import corners
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import PickPlace
from i2a_ros.motion.arm import SkillArm
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.sim.forms import FLOOR, WALL
from i2a_ros.sim.scene import CONTAINERS, Scene
from i2a_ros.sim.tabletop import Tabletop


def true_object(number, item, pose):
    def placed(points):
        return as_polygon(rotated(points, pose.yaw) + pose.position[:2])

    form, material = item.form, item.form.footprint
    outer, bottom = shapely.Polygon(material.exterior), pose.position[2] - form.height / 2
    hollow = item.shape in CONTAINERS
    holes = [outer.buffer(-WALL)] if hollow else [shapely.Polygon(ring) for ring in material.interiors]
    spot = shapely.maximum_inscribed_circle(material, 1e-4).coords[0]
    return SceneObject(
        id=number,
        center=pose.position,
        height=form.height,
        outline=placed(corners(outer)),
        grasp=(*placed([spot])[0], bottom + (FLOOR if hollow else form.height)),
        opening=placed(corners(holes[0])) if holes else (),
        floor=bottom + FLOOR * hollow,
        color=item.color,
        shape=item.shape,
    )


class Cell:
    def __init__(self, tabletop, settings):
        self.tabletop, self.settings = tabletop, settings
        self.arm = self.new_arm()

    def new_arm(self, planner=None, driver=None, **options):
        profile = self.tabletop.profile
        planner, driver = planner or BuiltinPlanner(profile), driver or self.tabletop.driver
        return SkillArm(profile, planner, driver, self.settings.robot, **options)

    def __getitem__(self, name):
        return self.objects()[[item.name for item in self.tabletop.scene.objects].index(name)]

    def objects(self):
        truth = self.tabletop.truth()
        return [true_object(k, item, truth[item.name]) for k, item in enumerate(self.tabletop.scene.objects, 1)]

    def onto(self, name, other, turn=0.0):
        source, target = self[name], self[other]
        z = (target.floor if target.opening else target.top) + source.height / 2
        return PickPlace(source, (*target.position, z), turn, target.id)

    def to(self, name, x, y, turn=0.0):
        return PickPlace(self[name], (x, y, self[name].height / 2), turn)

    def do(self, skill):
        """The skill and the way back to rest. Returns the arm's seconds and its word on a miss."""
        done = self.arm.execute(skill, self.objects(), Event())
        return done.seconds + self.arm.clear_view(self.objects(), Event()).seconds, done.miss

    def error(self, name, to, yaw=None):
        """Metres from a point, and degrees from a yaw in radians."""
        pose = self.tabletop.truth()[name]
        turned = 0.0 if yaw is None else abs(math.degrees(math.remainder(pose.yaw - yaw, math.tau)))
        return math.dist(pose.position[: len(to)], to), turned


@contextmanager
def cell_with(*objects, robot="ur5e", seed=0, cell=Cell, **sim):
    robot = robot if isinstance(robot, dict) else {"profile": robot}
    settings = Settings(robot=robot, sim=sim)
    with Tabletop(Scene(objects=objects), settings, seed) as tabletop:
        yield cell(tabletop, settings)


def thing(name, shape, x, y, color="red", **more):
    return {"name": name, "shape": shape, "at": (x, y), "color": color, **more}
