"""The only wiring: the commands, the nodes, the benchmarks and the Python API all get their parts here.

A part's module is imported when the part is asked for, since each node needs one and would pay for all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from i2a_ros.core.geometry import Workspace
from i2a_ros.core.profile import Profile, load_profile
from i2a_ros.core.protocols import Arm, Camera, Driver, Footage, Perceiver
from i2a_ros.core.settings import Settings

if TYPE_CHECKING:
    from i2a_ros.motion.arm import SkillArm
    from i2a_ros.motion.planner import MotionPlanner
    from i2a_ros.perception.perceiver import TablePerceiver
    from i2a_ros.runtime.places import PlaceMemory
    from i2a_ros.runtime.runner import Runner
    from i2a_ros.sim.scene import Scene


def perceiver(camera: Camera, settings: Settings, workspace: Workspace | None = None) -> TablePerceiver:
    """With a workspace, the camera is that of the settings' cell, and may show its arm."""
    from i2a_ros.perception.obstacles.resting_arm import RestingArm
    from i2a_ros.perception.perceiver import TablePerceiver

    return TablePerceiver(camera, settings, workspace, RestingArm(load_profile(settings.robot)) if workspace else None)


def arm(
    profile: Profile,
    driver: Driver,
    settings: Settings,
    planner: MotionPlanner | None = None,
    real: bool = False,
    memory: Path | None = None,
) -> SkillArm:
    from i2a_ros.motion.arm import SkillArm
    from i2a_ros.motion.builtin.planner import BuiltinPlanner

    return SkillArm(profile, planner or BuiltinPlanner(profile), driver, settings.robot, real=real, memory=memory)


def runner(
    perceiver: Perceiver,
    arm: Arm,
    settings: Settings,
    footage: Footage | None = None,
    skills: Iterable[Callable[..., Any]] = (),
    places: PlaceMemory | None = None,
    scene: Scene | None = None,
    seed: int | None = None,
) -> Runner:
    """`skills` are the user's own, beside those that the settings name. `scene` and `seed` are for the records."""
    from i2a_ros.planning.choose import choose_planner
    from i2a_ros.runtime.records.recorder import Origin
    from i2a_ros.runtime.runner import Runner
    from i2a_ros.skills.api import load_skills

    return Runner(
        perceiver,
        arm,
        partial(choose_planner, settings.planning),
        settings,
        footage,
        load_skills(settings.skills, skills),
        places,
        Origin(scene.model_dump(mode="json", exclude_defaults=True) if scene else None, seed),
    )
