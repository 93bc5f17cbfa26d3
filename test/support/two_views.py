"""Our own tabletop, seen by two colour cameras and no depth."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from i2a_ros import assembly
from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver
from i2a_ros.core.frames import Frame, Picture
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.motion.arm import SkillArm
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.planning.choose import choose_planner
from i2a_ros.runtime.runner import Runner
from i2a_ros.sim.rendering import Lens
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

SETTINGS = Settings.model_validate(
    {
        "perception": {"sam": "never"},
        "recognition": {"words": "measured", "encoder": "none"},
        "sim": {"depth": False, "shadows": False, "color_noise": 1},
    }
)
# Long lenses, 2.5 mm a pixel. The one from above must see little of the walls.
_LENSES = {
    "top": Lens.aimed((0.5, 0, 5), (0.5, 0, 0), 2000, 320, 200, (0, 1, 0)),
    "front": Lens.aimed((4, 0, 3.5), (0.5, 0, 0), 2000, 320, 200, (0, 1, 0)),
}


# The table's own camera, and a second one that is dimmer. Shadows and walls show in both.
USUAL = SETTINGS.model_copy(update={"sim": SimSettings(depth=False)})
_SIDE = Lens.aimed((1.25, 0.2, 0.7), (0.5, 0, 0), 560, 512, 384, (0, 1, 0))


class Cell:
    def __init__(self, table):
        self.table = table
        self.perceiver = TwoViewPerceiver(self, SETTINGS, Workspace())

    def capture(self):
        self.table.physics.settle(0.01)
        now = self.table.physics.snapshot()
        return Frame(tuple(replace(self.table.renderer.view(now, lens), name=name) for name, lens in _LENSES.items()))

    def run(self, text, **pictures):
        profile = self.table.profile
        arm = SkillArm(profile, BuiltinPlanner(profile), self.table.driver, SETTINGS.robot)
        runner = Runner(self.perceiver, arm, partial(choose_planner, SETTINGS.planning), SETTINGS)
        named = {name: replace(shown, name=name) for name, shown in pictures.items()}
        return runner.run(Request(text, named), record=False)

    def pose(self, item):
        return self.table.truth()[item.name]


class UsualCell(Cell):
    """With the perceiver that a robot gets."""

    def __init__(self, table):
        self.table = table
        self.perceiver = assembly.perceiver(self, USUAL, Workspace())

    def capture(self):
        main = self.table.camera.capture().main
        side = self.table.renderer.view(self.table.physics.snapshot(), _SIDE)
        return Frame((main, replace(side, name="side", rgb=(0.85 * side.rgb).astype("uint8"))))


@contextmanager
def cell_with(*items):
    with Tabletop(Scene(objects=items), SETTINGS) as table:
        yield Cell(table)


@contextmanager
def usual_cell_with(*items, tilt=0):
    settings = USUAL.model_copy(update={"sim": SimSettings(depth=False, camera_tilt=tilt)})
    with Tabletop(Scene(objects=items), settings) as table:
        yield UsualCell(table)


def picture_of(*items, cell_with=cell_with):
    with cell_with(*items) as cell:
        return Picture("shown", cell.capture().views)
