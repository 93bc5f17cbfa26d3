"""The one settings model behind YAML files, ROS parameters and the command line."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import create_model

from i2a_ros.core.settings.console import ConsoleSettings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.core.settings.recognition import RecognitionSettings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import RosSettings
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.core.yaml_files import FilePath, Section, load

if TYPE_CHECKING:
    _Benchmarks = Section
else:  # a benchmark's folder may bring a section, which has the folder's name
    _folders = sorted(path.parent.name for path in Path(__file__).parents[2].glob("bench/*/settings.py"))
    _sections = {name: import_module(f"i2a_ros.bench.{name}.settings").OwnSettings for name in _folders}
    _Benchmarks = create_model(
        "_Benchmarks", __base__=Section, **{name: (own, own()) for name, own in _sections.items()}
    )


class Settings(_Benchmarks):
    version: Literal[1] = 1
    pictures: FilePath | None = None  # a folder in which `{name}`s and taught words are looked up
    skills: tuple[str, ...] = ()  # modules with the user's own skills
    perception: PerceptionSettings = PerceptionSettings()
    recognition: RecognitionSettings = RecognitionSettings()
    planning: PlanningSettings = PlanningSettings()
    runtime: RuntimeSettings = RuntimeSettings()
    robot: RobotSettings = RobotSettings()
    sim: SimSettings = SimSettings()
    ros: RosSettings = RosSettings()
    console: ConsoleSettings = ConsoleSettings()


def load_settings(path: Path | None = None) -> Settings:
    return Settings() if path is None else load(Settings, path)
