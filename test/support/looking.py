"""A perceiver in front of simulated tables that a test lays one after another."""

from i2a_ros import assembly
from i2a_ros.core.frames import Picture, View
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.objects import Query
from i2a_ros.core.settings import Settings
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop


def item(words, x=0.5, y=0.0, **fields):
    color, shape = words.split()
    return SceneItem.model_validate({"name": f"{words} {x} {y}", "color": color, "shape": shape, "at": (x, y)} | fields)


def photo(thing, **options):
    return Picture("it", (View("picture", photograph(thing, **options)),))


class Watcher:
    @staticmethod
    def settings_with(sim=None, recognition=None, **more):
        recognition = {"words": "measured", "encoder": "none"} | (recognition or {})
        return Settings.model_validate(
            {"perception": {"sam": "never"}, "recognition": recognition, "sim": sim or {}} | more
        )

    def __init__(self, *items, ground="wood", **settings):
        self.settings, self._ground = self.settings_with(**settings), ground
        self.perceiver, self._shots = assembly.perceiver(self, self.settings, Workspace()), 0
        self.look(*items)

    def capture(self):
        return self.frame

    def shoot(self, *items):
        self._shots += 1
        with Tabletop(Scene(table=self._ground, objects=items), self.settings, self._shots) as table:
            return table.camera.capture()

    def look(self, *items, expected=()):
        return self.look_at(self.shoot(*items), expected)

    def look_at(self, frame, expected=()):
        self.frame = frame
        seen = self.perceiver.look(expected)
        self.objects, self.obstacles = seen.objects, seen.obstacles
        self.ids = [obj.id for obj in self.objects]
        return self.objects

    def read(self, *items):
        return self.perceiver.read(Picture("goal", (View("picture", self.shoot(*items).main.rgb),)))

    def of(self, thing, objects=None):
        alike = [obj for obj in objects or self.objects if obj.color == thing.color]
        return min(alike, key=lambda obj: planar_distance(obj.center, thing.at))

    def find(self, what, aspect="all"):
        return self.perceiver.find(Query(what, aspect), self.ids)

    def best(self, what, aspect="all"):
        return set(self.find(what, aspect).best)

    def ids_of(self, *things):
        return {self.of(thing).id for thing in things}
