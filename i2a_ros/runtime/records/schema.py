"""The stored form of a run: `record.json`, beside the frames and pictures that it names."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from zipfile import BadZipFile

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Click, Frame, Intrinsics, Labels, Picture, View
from i2a_ros.core.geometry import Polygon, Vec2, Vec3, Workspace
from i2a_ros.core.objects import Cavity, SceneObject
from i2a_ros.core.pictures import open_image, read_rgb
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Candidate, Request, Result, Timings, Used
from i2a_ros.core.skills import Cell, Execution, Trajectory
from i2a_ros.core.yaml_files import validate
from i2a_ros.runtime.places import StoredPiles

FORMAT = 1
INDEX = "record.json"

_TRAJECTORY_ARRAYS = ("times", "positions", "velocities")

T = TypeVar("T")
Stem = Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]  # so that a record names no file outside its folder


class _Stored(BaseModel):
    """The stored form of one of the core's values, from which `model_validate` makes it."""

    model_config = ConfigDict(from_attributes=True)


def _value(kind: type[T], stored: _Stored, **converted: object) -> T:
    return kind(**dict(stored) | converted)


def _arrays(path: Path, *names: str) -> list[Any]:
    try:
        with np.load(path) as arrays:
            return [arrays[name] for name in names]
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        raise BadInput(f"The record in {path.parent} has lost {path.name}: {error}.") from error


class StoredIntrinsics(_Stored):
    fx: float
    fy: float
    cx: float
    cy: float


class StoredClick(_Stored):
    u: float
    v: float


class StoredView(BaseModel):
    name: str
    stem: Stem  # of STEM.png, and of STEM-depth.npz if there is depth
    has_depth: bool
    intrinsics: StoredIntrinsics | None
    rotation: tuple[Vec3, Vec3, Vec3] | None
    translation: Vec3 | None

    @classmethod
    def write(cls, view: View, folder: Path, stem: str) -> StoredView:
        Image.fromarray(view.rgb).save(folder / f"{stem}.png", compress_level=1)
        if view.depth is not None:
            np.savez_compressed(folder / f"{stem}-depth.npz", depth=view.depth)
        return cls(
            name=view.name,
            stem=stem,
            has_depth=view.depth is not None,
            intrinsics=view.intrinsics,
            rotation=view.pose.rotation.tolist() if view.pose else None,
            translation=view.pose.translation.tolist() if view.pose else None,
        )

    def read(self, folder: Path) -> View:
        depth = _arrays(folder / f"{self.stem}-depth.npz", "depth")[0] if self.has_depth else None
        pose = Pose(np.array(self.rotation), np.array(self.translation)) if self.rotation else None
        lens = _value(Intrinsics, self.intrinsics) if self.intrinsics else None
        return View(self.name, read_rgb(folder / f"{self.stem}.png"), depth, lens, pose)


class StoredCavity(_Stored):
    opening: Polygon
    floor: float


class StoredObject(_Stored):
    """Its points are not kept: the look's depth and labels give them again."""

    id: int
    center: Vec3
    height: float
    outline: Polygon
    grasp: Vec3
    yaw: float
    length: float
    width: float
    symmetry: int
    opening: Polygon
    floor: float
    support: int
    color: str
    pattern: str
    shape: str
    brightness: float
    box: tuple[int, int, int, int]
    pixel: tuple[int, int]
    picture: str
    metric: bool
    name: str = ""
    cavities: tuple[StoredCavity, ...] = ()

    @property
    def label(self) -> str:
        return self.read().label

    def read(self) -> SceneObject:
        return _value(SceneObject, self, cavities=tuple(_value(Cavity, one) for one in self.cavities))


class StoredLook(BaseModel):
    after: int  # motions
    stamp: float
    views: list[StoredView]
    objects: list[StoredObject]
    obstacles: list[StoredObject] = []

    def frame(self, folder: Path) -> Frame:
        return Frame(tuple(view.read(folder) for view in self.views), self.stamp)

    def write_labels(self, labels: Labels, folder: Path) -> None:
        """As 1 + the index in `objects`, since ids outgrow a PNG's range."""
        indices = np.zeros(labels.shape, np.uint16)
        for index, obj in enumerate(self.objects, 1):
            indices[labels == obj.id] = index
        Image.fromarray(indices).save(folder / f"{self.views[0].stem}-labels.png", compress_level=1)

    def labels(self, folder: Path) -> Labels:
        ids = np.array([0, *(obj.id for obj in self.objects)], np.int32)
        return ids[np.asarray(open_image(folder / f"{self.views[0].stem}-labels.png"))]


class StoredChoice(BaseModel):
    reference: str
    id: int
    label: str


class StoredScores(BaseModel):
    """What perception made of one reference."""

    reference: str
    scores: dict[int, float]  # from 0 to 1, by the id of each object that fits
    best: list[int]
    doubtful: list[int]


class StoredTrajectory(BaseModel):
    stem: Stem  # of STEM.npz
    motion: int  # the one that it is part of or comes after, from 1; 0 before the first
    joints: tuple[str, ...]

    @classmethod
    def write(cls, trajectory: Trajectory, motion: int, folder: Path, stem: str) -> StoredTrajectory:
        arrays: dict[str, Any] = {name: getattr(trajectory, name) for name in _TRAJECTORY_ARRAYS}
        np.savez(folder / f"{stem}.npz", **arrays)
        return cls(stem=stem, motion=motion, joints=trajectory.joints)

    def read(self, folder: Path) -> Trajectory:
        return Trajectory(self.joints, *_arrays(folder / f"{self.stem}.npz", *_TRAJECTORY_ARRAYS))


class StoredExecution(_Stored):
    seconds: float
    miss: str
    held: bool = False

    def read(self) -> Execution:
        return _value(Execution, self)


class StoredMotion(BaseModel):
    said: str
    skill: Literal["pick_place", "push"]
    object: int
    start: Vec3
    end: Vec3
    turn: float  # radians, counter-clockwise
    execution: StoredExecution | None  # None if it was cut short
    problem: str | None  # empty if the camera confirmed it; None if it never looked


class StoredWorkspace(_Stored):
    x: Vec2
    y: Vec2


class StoredCell(_Stored):
    workspace: StoredWorkspace
    tool: Literal["suction", "gripper", "spatula"]
    motion: str
    retries: int | None
    places: dict[str, Vec3]
    avoids_objects: bool = True

    def read(self) -> Cell:
        return _value(Cell, self, workspace=_value(Workspace, self.workspace))


class StoredRejection(_Stored):
    program: str
    reason: str


class StoredUse(_Stored):
    motion: str
    sam_calls: int
    clip_calls: int


class StoredTimings(_Stored):
    perceive: float
    plan: float
    rehearse: float
    move: float


class StoredCandidate(_Stored):
    id: int
    label: str
    pixel: tuple[int, int]
    position: Vec3


class StoredResult(_Stored):
    status: Literal["succeeded", "refused", "ambiguous", "failed", "cancelled"]
    message: str
    planner: str
    program: str
    motions: int
    used: StoredUse
    timings: StoredTimings
    candidates: tuple[StoredCandidate, ...]
    notices: tuple[str, ...]
    report: str
    answer: str = ""

    def read(self) -> Result:
        used, timings = _value(Used, self.used), _value(Timings, self.timings)
        candidates = tuple(_value(Candidate, one) for one in self.candidates)
        return _value(Result, self, used=used, timings=timings, candidates=candidates)


class Record(BaseModel):
    """A field that is added has a default, so that older records open. Any other change needs a new `FORMAT`."""

    format: int = FORMAT
    started: str  # ISO 8601
    release: str = ""  # of i2a_ros
    scene: dict[str, Any] | None = None  # of the simulator, as in a scene file
    seed: int | None = None
    instruction: str
    follows_up: bool = False  # the program refers to an earlier goal
    dry_run: bool = False
    pictures: dict[str, list[StoredView]] = {}
    points: dict[str, StoredClick] = {}
    settings: dict[str, Any] = {}  # for the reader; a replay never applies them
    cell: StoredCell | None = None
    left_at: StoredPiles = {}  # at the cell's named places, when the run began
    planner: str = ""
    program: str = ""
    rejections: list[StoredRejection] = []
    looks: list[StoredLook] = []
    choices: list[StoredChoice] = []
    scores: list[StoredScores] = []
    motions: list[StoredMotion] = []
    trajectories: list[StoredTrajectory] = []
    result: StoredResult | None = None  # None if the process died

    def request(self, folder: Path) -> Request:
        """The request again, with the recorded program in place of a planner."""
        pictures = {
            name: Picture(name, tuple(view.read(folder) for view in views)) for name, views in self.pictures.items()
        }
        points = {name: _value(Click, point) for name, point in self.points.items()}
        return Request(self.instruction, pictures, points, self.dry_run, self.program)

    def save(self, folder: Path) -> None:
        """All at once, so that a kill leaves the last version whole."""
        draft = folder / f"{INDEX}.part"
        draft.write_text(json.dumps(self.model_dump(mode="json")), encoding="utf-8")
        draft.replace(folder / INDEX)


def folder_of(path: Path) -> Path:
    """The path that a run prints is its report's."""
    return path.parent if path.is_file() else path


def load_record(folder: Path) -> Record:
    path = folder / INDEX
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"{folder} holds no record: cannot read {INDEX} ({error.strerror}).") from error
    except ValueError as error:
        raise BadInput(f"{path} is damaged: {error}.") from error
    if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
        raise BadInput(
            f"{path} has format {data['format']!r}, and this release reads format {FORMAT}. Upgrade i2a_ros."
        )
    return validate(Record, data, str(path))
