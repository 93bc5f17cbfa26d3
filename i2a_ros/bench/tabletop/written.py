"""Tasks from a file: instructions in anybody's words, each with the table that should result."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from pydantic import Field

from i2a_ros.bench.tabletop.scoring import At, Beside, Expectation, In, On
from i2a_ros.bench.tabletop.tasks import Task
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.yaml_files import FilePath, Section, load
from i2a_ros.sim.scene import Scene, SceneItem, load_scene
from i2a_ros.skills.relations import Side

_WITHIN = 0.015  # metres from a spot that a writer worked out from the scene file


class _Outcome(Section):
    item: str
    into: str = ""
    onto: str = ""
    beside: str = ""
    side: Side | None = None
    at: Vec2 | None = None
    turned: float | None = None  # degrees, clockwise


class _Case(Section):
    say: str
    photos: dict[str, str] = Field(default_factory=dict)
    clicks: dict[str, str | Vec2] = Field(default_factory=dict)
    expect: tuple[_Outcome, ...]


class _Cases(Section):
    version: Literal[1] = 1
    scene: FilePath
    cases: tuple[_Case, ...]


def load_tasks(path: Path) -> tuple[Scene, list[Task]]:
    written = load(_Cases, path)
    scene = load_scene(written.scene)
    items = {item.name: item for item in scene.objects}

    def named(name: str) -> SceneItem:
        if name not in items:
            raise BadInput(f"{path} names {name!r}, which is not in its scene. {suggest(name, items)}")
        return items[name]

    def expectation(outcome: _Outcome) -> Expectation:
        item = named(outcome.item)
        if outcome.into:
            return In(item, named(outcome.into))
        if outcome.onto:
            return On(item, named(outcome.onto))
        if outcome.beside:
            return Beside(item, named(outcome.beside), outcome.side)
        yaw = None if outcome.turned is None else item.yaw - outcome.turned
        return At(item, outcome.at or item.at, yaw, within=_WITHIN)

    return scene, [
        Task(
            case.say,
            tuple(map(expectation, case.expect)),
            photos={key: named(name) for key, name in case.photos.items()},
            clicks={key: named(at) if isinstance(at, str) else at for key, at in case.clicks.items()},
            moves=0,
        )
        for case in written.cases
    ]
