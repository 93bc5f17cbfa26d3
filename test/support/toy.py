"""A table of boxes with exact senses, for testing the runtime's logic apart from perception and physics."""

from dataclasses import replace
from zlib import crc32

import cv2
import numpy as np

from i2a_ros.core.errors import Cancelled, Infeasible
from i2a_ros.core.frames import Frame, Intrinsics, View
from i2a_ros.core.geometry import Workspace, planar_distance, wrapped
from i2a_ros.core.objects import Answer, ModelUse, Observation, SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Cell, Execution
from i2a_ros.runtime.runner import Runner
from i2a_ros.skills.api import BUILT_IN

OVERHEAD = Pose(np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]]), np.array([0.5, 0, 1.0]))
VIEW = View(
    "top", np.zeros((480, 640, 3), np.uint8), np.ones((480, 640), np.float32), Intrinsics(700, 700, 320, 240), OVERHEAD
)


def _square(x, y, size):
    return tuple((x + a * size / 2, y + b * size / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


def block(key, color, x, y, size=0.04, height=None, z=0.0, **more):
    height = size if height is None else height
    u, v = VIEW.to_pixels((x, y, 0)).round().astype(int).tolist()
    fields = {"length": size, "width": size, "symmetry": 4, "color": color, "shape": "block", "pixel": (u, v)} | more
    return SceneObject(key, (x, y, z + height / 2), height, _square(x, y, size), (x, y, z + height), **fields)


def flat(obj):
    """The object with the points of a level top, as depth shows it."""
    steps = np.linspace(-0.5, 0.5, 8) * obj.width
    return replace(
        obj, points=np.array([(obj.center[0] + x, obj.center[1] + y, obj.top) for x in steps for y in steps])
    )


def tray(key, color, x, y, size=0.16, height=0.02):
    return block(key, color, x, y, size, height, shape="tray", opening=_square(x, y, size - 0.016), floor=0.005)


def drawn(objects):
    """The view of the objects' tops and floors, each in a colour of its own, and its labels."""
    rgb, depth, labels = VIEW.rgb.copy(), VIEW.depth.copy(), np.zeros(VIEW.rgb.shape[:2], np.int32)
    for obj in sorted(objects, key=lambda obj: obj.floor if obj.opening else obj.top):
        color = tuple((crc32(obj.color.encode()) | 0x400000).to_bytes(4, "big")[1:])
        for outline, z in filter(lambda face: face[0], ((obj.outline, obj.top), (obj.opening, obj.floor))):
            corners = [VIEW.to_pixels([(*corner, z) for corner in outline]).round().astype(np.int32)]
            for image, value in ((rgb, color), (depth, 1.0 - z), (labels, max(obj.id, 0))):
                cv2.fillPoly(image, corners, value)
    return replace(VIEW, rgb=rgb, depth=depth), labels


class Toy:
    """Both the perceiver and the arm. `mishaps` are applied to the outcomes of skills, one to each."""

    def __init__(self, *objects, mishaps=(), pictured=(), **runtime):
        self.objects = {obj.id: obj for obj in objects}
        self.known = {obj.id: obj for obj in (*objects, *pictured)}
        self.mishaps, self.pictured = list(mishaps), tuple(pictured)
        self.done, self.unreachable, self.resting = [], lambda skill: False, True
        self.planner, self.doubtful, self._runtime = None, {}, runtime
        self.obstacles, self.unmasked = [], []  # the second: ids of objects that perception overlooks
        self.held, self.scenes = False, []  # the tool's signal, and what the arm was told of at each move
        self.having(BUILT_IN)

    def having(self, skills):
        self.runner = Runner(self, self, lambda request: self.planner, Settings(runtime=self._runtime), skills=skills)
        return self

    def run(self, program, record=False, cancel=None, on_progress=lambda progress: None, approve=None, **request):
        request = Request(request.pop("instruction", "Do it."), program=program, **request)
        return self.runner.run(request, cancel, on_progress, approve, record)

    def look(self, expected=()):
        objects = self.objects.values()
        seen = [
            obj
            for obj in objects
            if Workspace().contains(obj.center)
            and not any(
                o.top > obj.top and o.width >= obj.width and planar_distance(o.center, obj.center) < 0.01
                for o in objects
            )
        ]
        self.known.update({obj.id: obj for obj in seen})
        view, labels = drawn([*(obj for obj in objects if Workspace().contains(obj.center)), *self.obstacles])
        seen = tuple(obj for obj in seen if obj.id not in self.unmasked)
        for key in self.objects.keys() - {obj.id for obj in seen}:
            labels[labels == key] = 0
        return Observation(Frame((view,)), seen, labels, tuple(self.obstacles))

    def read(self, picture):
        return self.pictured

    def find(self, query, among):
        words = set(query.what.split()) if isinstance(query.what, str) else {"?"}
        fitting = tuple(key for key in among if words <= set(self.known[key].label.split()))
        return Answer(fitting, fitting, doubtful=self.doubtful.get(query.what, ()))

    def match(self, wanted, among):
        left = list(among)
        partners = [
            next((k for k in left if self.known[k].label == self.known[w].label and not left.remove(k)), 0)
            for w in wanted
        ]
        return tuple(partners)

    def angle(self, start, end):
        return wrapped(self.known[end].yaw - self.known[start].yaw, self.known[start].symmetry)

    def forget(self):
        pass

    def use(self):
        return ModelUse()

    def cell(self):
        return Cell(Workspace(), "suction", "toy", places={"bin": (0.1, 0.6, 0.15), "shelf": (0.1, -0.6, 0.0)})

    def check(self, skill, scene):
        if self.unreachable(skill):
            raise Infeasible("It is out of reach.")

    def execute(self, skill, scene, cancel):
        if cancel.is_set():
            raise Cancelled("Stopped.")
        self.done.append(skill)
        self.scenes.append(scene)
        outcome = replace(skill.outcome, support=getattr(skill, "onto", 0))
        mishap = self.mishaps.pop(0) if self.mishaps else None
        self.objects[outcome.id] = mishap(self, skill, outcome) if mishap else outcome
        return Execution(5.0, held=self.held)

    def at_rest(self):
        return self.resting

    def clear_view(self, scene, cancel):
        self.resting = True
        return Execution(1.0)


def missed(toy, skill, outcome):
    return skill.source
