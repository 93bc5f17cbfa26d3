"""The one settings model behind YAML files, ROS parameters and the command line."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from i2a_ros.core.settings.console import ConsoleSettings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.core.settings.recognition import RecognitionSettings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import RosSettings
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.core.settings.vima import VimaSettings
from i2a_ros.core.yaml_files import FilePath, Section, load


class Settings(Section):
    version: Literal[1] = 1
    pictures: FilePath | None = None  # a folder in which `{name}`s and taught words are looked up
    skills: tuple[str, ...] = ()  # modules with the user's own skills
    perception: PerceptionSettings = PerceptionSettings()
    recognition: RecognitionSettings = RecognitionSettings()
    planning: PlanningSettings = PlanningSettings()
    runtime: RuntimeSettings = RuntimeSettings()
    robot: RobotSettings = RobotSettings()
    sim: SimSettings = SimSettings()
    vima: VimaSettings = VimaSettings()
    ros: RosSettings = RosSettings()
    console: ConsoleSettings = ConsoleSettings()


def load_settings(path: Path | None = None) -> Settings:
    return Settings() if path is None else load(Settings, path)
