"""The file of a set of instructions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field, RootModel

from i2a_ros.bench.harness.judging import Want
from i2a_ros.bench.household.scans import read_scans
from i2a_ros.bench.tabletop.scoring import At, Beside, Expectation, In, On
from i2a_ros.bench.tabletop.tasks import Task
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.yaml_files import FilePath, Section, read_yaml, validate
from i2a_ros.sim.scene import Scene, SceneItem, load_scene
from i2a_ros.skills.relations import Side

_WITHIN = 0.015  # metres from a spot that a writer worked out from the scene file
_SCAN_WITHIN = 0.04  # round things roll up to 3 cm as they settle

T = TypeVar("T")


class Outcome(Section):
    """With `item` alone, it is to lie where it lay at the start."""

    item: str
    into: str = ""
    onto: str = ""
    beside: str = ""
    side: Side | None = None
    at: Vec2 | None = None
    turned: float | None = None  # degrees, clockwise


class Turn(Section):
    say: str
    program: str | None = None  # with this the turn only leads up to the next, and is not scored
    photos: dict[str, str] = Field(default_factory=dict)
    clicks: dict[str, str | Vec2] = Field(default_factory=dict)
    expect: tuple[Outcome, ...] = ()  # all else must stay
    answer: tuple[str, ...] = ()  # patterns, each of which the answer must hold as whole words
    declines: bool = False  # the right thing is to move nothing


class Case(Turn):
    table: str = ""  # one of the file's `tables`, in place of its scene
    then: tuple[Turn, ...] = ()


class _Scanned(Section):
    scan: str
    at: Vec2
    yaw: float = 0.0


class _Table(Section):
    robot: str = "ur5e"
    table: str = "wood"
    objects: tuple[_Scanned | SceneItem, ...]


class _Tables(RootModel[dict[str, _Table]]):
    pass


class Cases(Section):
    version: Literal[1] = 1
    scene: FilePath | None = None
    tables: FilePath | None = None  # a file of named tables, whose scans come from a folder
    cases: tuple[Case, ...]

    def setting(self, case: Case, folder: Path | None) -> tuple[Scene, str | None]:
        """The case's scene, and its robot if it names one."""
        if not case.table:
            if self.scene is None:
                raise BadInput(f"{case.say!r} names no table, and its file no scene.")
            return load_scene(self.scene), None
        tables = validate(_Tables, read_yaml(self.tables), str(self.tables)).root if self.tables else {}
        table = _named(case.table, tables)
        if folder is None:
            raise BadInput(f"The table {case.table!r} has scans on it. Name their folder with --path.")
        items = [
            _named(one.scan, read_scans(folder)).item(one.at, one.yaw) if isinstance(one, _Scanned) else one
            for one in table.objects
        ]
        return validate(Scene, {"table": table.table, "objects": items}, f"The table {case.table}"), table.robot


def task_of(turn: Turn, scene: Scene) -> tuple[Task, tuple[Want, ...]]:
    """What is to lie in a container is a `Want` where a scan is involved, which may lie any way up."""
    named = partial(_named, known={item.name: item for item in scene.objects})
    expected: list[Expectation] = []
    wants = []
    for outcome in turn.expect:
        item = named(outcome.item)
        if outcome.into and (item.mesh or named(outcome.into).mesh):
            wants.append(Want((item.name,), named(outcome.into).name))
        elif outcome.into:
            expected.append(In(item, named(outcome.into)))
        elif outcome.onto:
            expected.append(On(item, named(outcome.onto)))
        elif outcome.beside:
            expected.append(Beside(item, named(outcome.beside), outcome.side))
        else:
            yaw = None if outcome.turned is None else item.yaw - outcome.turned
            expected.append(At(item, outcome.at or item.at, yaw, within=_SCAN_WITHIN if item.mesh else _WITHIN))
    photos = {key: named(name) for key, name in turn.photos.items()}
    clicks = {key: named(at) if isinstance(at, str) else at for key, at in turn.clicks.items()}
    return Task(turn.say, tuple(expected), photos=photos, clicks=clicks, moves=0), tuple(wants)


def _named(name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise BadInput(f"A case names {name!r}, which is not there. {suggest(name, known)}")
    return known[name]
