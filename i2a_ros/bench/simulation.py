"""The whole system in one process, on the simulated tabletop."""

from __future__ import annotations

from contextlib import ExitStack
from functools import partial

from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.motion.arm import SkillArm
from i2a_ros.motion.builtin import BuiltinPlanner
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.planning.choose import choose_planner
from i2a_ros.runtime.runner import Runner
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop


class Simulation(ExitStack):
    """A context manager. `run` is `Runner.run`; `tabletop` holds the truth, for scoring only."""

    def __init__(self, scene: Scene, settings: Settings, seed: int = 0, gui: bool = False) -> None:
        super().__init__()
        profile = load_profile(settings.robot)
        self.tabletop = self.enter_context(Tabletop(scene, settings, seed, gui))
        self.arm = SkillArm(profile, BuiltinPlanner(profile), self.tabletop.driver, settings.robot)
        self.perceiver = TablePerceiver(self.tabletop.camera, settings, profile.workspace)
        planners = partial(choose_planner, settings.planning)
        self.runner = Runner(self.perceiver, self.arm, planners, settings, self.tabletop.footage)
        self.run = self.runner.run
