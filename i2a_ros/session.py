"""The front door: a robot to talk to, and perception without one."""

from __future__ import annotations

import io
import math
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, current_thread, main_thread
from typing import TYPE_CHECKING, Any, Self, TypedDict, get_args

import numpy as np
from PIL import Image

from i2a_ros import assembly
from i2a_ros.core.drawing import annotate
from i2a_ros.core.errors import BadInput, Fault, suggest
from i2a_ros.core.frames import Click, Intrinsics, Labels, Picture, Rgb
from i2a_ros.core.objects import Observation, Query
from i2a_ros.core.pictures import as_picture, read_picture, viewed
from i2a_ros.core.pose import Pose
from i2a_ros.core.protocols import Perceiver
from i2a_ros.core.runs import PlannerChoice, Progress, Request, Result
from i2a_ros.core.settings import Settings, load_settings
from i2a_ros.core.yaml_files import validate
from i2a_ros.skills.values import Obj

if TYPE_CHECKING:
    from i2a_ros.runtime.records.reading import OpenRecord
    from i2a_ros.runtime.runner import Runner
    from i2a_ros.sim.scene import Scene

PathLike = str | Path
Config = PathLike | Mapping[str, Any] | None  # a settings file, or what one would hold
Shown = PathLike | Rgb | Image.Image
Listener = Callable[[Progress], object]
Approver = Callable[[Progress], bool]

BUSY = "The robot is busy with another goal. Wait for its end, or cancel it."


@dataclass(frozen=True, eq=False)
class Look:
    """What one picture shows."""

    objects: tuple[Obj, ...]
    found: tuple[Obj, ...]  # what was sought: one object, none, or several that are too close to call
    labels: Labels = field(repr=False)  # each pixel's object id, or 0
    image: Rgb = field(repr=False)  # the picture, with outlines and names

    def _repr_png_(self) -> bytes:
        Image.fromarray(self.image).save(file := io.BytesIO(), "PNG")
        return file.getvalue()


class TrueState(TypedDict):
    position: list[float]  # metres
    yaw: float  # degrees, counter-clockwise from above
    tilt: float  # degrees from how the object began


class Session(ABC):
    """A robot, and the conversation with it. Close it, or use it in a `with`."""

    def __init__(self) -> None:
        self._open, self._busy, self._cancel = ExitStack(), Lock(), Event()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        with self._busy:
            self._open.close()

    def run(
        self,
        instruction: str = "",
        *,
        images: Mapping[str, Shown] | None = None,
        points: Mapping[str, Sequence[float]] | None = None,
        program: str | None = None,
        planner: PlannerChoice | None = None,
        dry_run: bool = False,
        use_cache: bool = True,
        on_progress: Listener | None = None,
        approve: Approver | None = None,
    ) -> Result:
        """Do one goal, and wait for its end. A goal that cannot be done is a result, and no exception.

        `images` and `points` give the instruction's {name}s; a point is a pixel (u, v) of the camera.
        `on_progress` hears each step. With `approve`, nothing moves until that returns true.
        """
        try:
            if planner not in (None, *get_args(PlannerChoice)):
                raise BadInput(f"There is no planner {planner!r}. {suggest(str(planner), get_args(PlannerChoice))}")
            pictures = {name: _picture(name, shown) for name, shown in (images or {}).items()}
            clicks = {name: _click(name, pixel) for name, pixel in (points or {}).items()}
        except BadInput as error:
            return Result("refused", str(error))
        request = Request(instruction, pictures, clicks, dry_run, program, planner, use_cache, bool(approve))
        with _heeding(cancel := Event(), on_progress, approve) as (tell, ask):
            return self.submit(request, cancel, tell, ask)

    def submit(
        self,
        request: Request,
        cancel: Event,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        approve: Approver | None = None,
    ) -> Result:
        """`run`, for the package's own fronts, which have the request made."""
        if self._closed or not self._busy.acquire(blocking=False):
            return Result("refused", "The session is closed." if self._closed else BUSY)
        try:
            self._cancel = cancel
            return self._do(request, cancel, on_progress, approve)
        finally:
            self._busy.release()

    def cancel(self) -> None:
        """End the running goal, from another thread or from `on_progress`. Ctrl-C does the same."""
        self._cancel.set()

    def look(self, find: str | None = None, like: Shown | None = None) -> Look:
        """What the camera shows now; `find` and `like` seek an object by words and by a picture. Nothing moves."""
        if self._closed or not self._busy.acquire(blocking=False):
            raise Fault("The session is closed." if self._closed else BUSY)
        try:
            return self._look(find, None if like is None else _picture("like", like))
        finally:
            self._busy.release()

    @abstractmethod
    def emptied(self, place: str | None = None) -> str:
        """Say that somebody has cleared a named place, or all of them."""

    @abstractmethod
    def _do(
        self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None
    ) -> Result: ...

    @abstractmethod
    def _look(self, find: str | None, like: Picture | None) -> Look: ...


class LocalSession(Session):
    """The programs run in this process. `record` is a folder for the records, or whether to keep any."""

    def __init__(self, runner: Runner, record: Path | bool = True, must_ask: bool = False) -> None:
        super().__init__()
        self.runner, self._record, self._must_ask = runner, record, must_ask

    def emptied(self, place: str | None = None) -> str:
        return self.runner.emptied(place)

    def _do(self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None) -> Result:
        if self._must_ask and ask is None and not request.dry_run:
            return Result("refused", "The settings ask for approval (runtime.approval). Pass a function as `approve`.")
        return self.runner.run(request, cancel, tell, ask, self._record)

    def _look(self, find: str | None, like: Picture | None) -> Look:
        return _sought(self.runner.perceiver, self.runner.look(), find, like)


class SimulatedSession(LocalSession):
    def __init__(
        self,
        scene: Scene,
        settings: Settings,
        seed: int = 0,
        gui: bool = False,
        skills: Iterable[Callable[..., Any]] = (),
        record: Path | bool = True,
    ) -> None:
        self.simulation = assembly.Simulation(scene, settings, seed, gui, skills)
        super().__init__(self.simulation.runner, record, bool(settings.runtime.approval))
        self._open.enter_context(self.simulation)

    def world(self) -> dict[str, TrueState]:
        """The simulator's truth, by the scene's names. Perception and planning never see it."""
        return true_states(self.simulation.tabletop.truth())


def simulate(
    scene: PathLike | None = None,
    config: Config = None,
    seed: int | None = None,
    skills: Iterable[Callable[..., Any]] = (),
    *,
    gui: bool = False,
    record: PathLike | bool = True,
) -> SimulatedSession:
    """A simulated arm over a table that has settled. Raises `BadInput` for a file or a skill that cannot be used."""
    from i2a_ros.sim.scene import demo_scene, load_scene

    layout = load_scene(_path(scene)) if scene else demo_scene(seed)
    return SimulatedSession(
        layout, settings_of(config), seed or 0, gui, skills, record if isinstance(record, bool) else _path(record)
    )


def open_record(path: PathLike) -> OpenRecord:
    """A run's record, by its folder or by the path of its report."""
    from i2a_ros.runtime.records.reading import OpenRecord

    return OpenRecord(_path(path))


def see(
    image: PathLike,
    depth: PathLike | None = None,
    intrinsics: Sequence[float] | None = None,
    *,
    depth_scale: float | None = None,
    find: str | None = None,
    like: Shown | None = None,
    config: Config = None,
) -> Look:
    """Perception on a picture's file, without a robot. `intrinsics` are fx, fy, cx and cy."""
    from i2a_ros.perception.photos import Still, looking_for, read_frame

    if intrinsics is not None and len(intrinsics) != 4:
        raise BadInput(f"Intrinsics are fx, fy, cx and cy, not {intrinsics!r}.")
    lens = None if intrinsics is None else Intrinsics(*intrinsics)
    frame = read_frame(_path(image), _path(depth) if depth else None, lens, depth_scale)
    perceiver = assembly.perceiver(Still(frame), settings_of(config))
    seen = looking_for(find, perceiver, perceiver.look())
    return _sought(perceiver, seen, find, None if like is None else _picture("like", like))


def settings_of(config: Config) -> Settings:
    if isinstance(config, Mapping):
        return validate(Settings, dict(config), "The settings")
    return load_settings(_path(config) if config else None)


def true_states(poses: Mapping[str, Pose]) -> dict[str, TrueState]:
    return {
        name: TrueState(
            position=[round(value, 5) for value in pose.position],
            yaw=round(math.degrees(pose.yaw), 2),
            tilt=round(math.degrees(pose.tilt), 2),
        )
        for name, pose in poses.items()
    }


def _sought(perceiver: Perceiver, seen: Observation, find: str | None, like: Picture | None) -> Look:
    objects = {obj.id: Obj(obj) for obj in seen.objects}
    among, best = tuple(objects), tuple[int, ...]()
    for query in [*([Query(find)] if find else []), *([Query(like)] if like else [])]:
        answer = perceiver.find(query, among)
        among, best = answer.fitting, answer.best
    image = annotate(seen.frame.main.rgb, seen.labels, seen.objects, best)
    return Look(tuple(objects.values()), tuple(objects[key] for key in best), seen.labels, image)


@contextmanager
def _heeding(
    cancel: Event, on_progress: Listener | None, approve: Approver | None
) -> Iterator[tuple[Callable[[Progress], None], Approver | None]]:
    """Ctrl-C, or an error in one of the caller's functions, stops the arm first and is raised afterwards."""
    raised: list[BaseException] = []

    def stop(error: BaseException) -> None:
        raised.append(error)
        cancel.set()

    def guarded(function: Listener | None) -> Callable[[Progress], Any]:
        def call(progress: Progress) -> object:
            try:
                with _on_interrupt(signal.default_int_handler, instead_of=interrupt):  # it may wait for input
                    return bool(function and not raised and function(progress))
            except BaseException as error:
                stop(error)
                return False

        return call

    def interrupt(*_: object) -> None:
        stop(KeyboardInterrupt())

    with _on_interrupt(interrupt, instead_of=signal.default_int_handler):
        yield guarded(on_progress), approve and guarded(approve)
    if raised:
        raise raised[0]


@contextmanager
def _on_interrupt(handler: Callable[..., object], instead_of: Callable[..., object]) -> Iterator[None]:
    """A program that has a handler of its own keeps it."""
    with ExitStack() as restore:
        if current_thread() is main_thread() and signal.getsignal(signal.SIGINT) is instead_of:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        yield


def _path(path: PathLike) -> Path:
    return Path(path).expanduser()


def _picture(name: str, shown: Shown) -> Picture:
    if isinstance(shown, str | Path):
        return read_picture(name, _path(shown))
    rgb = viewed(shown) if isinstance(shown, Image.Image) else np.asarray(shown)
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise BadInput(f"The picture {{{name}}} must be a path, a PIL image, or RGB bytes of shape (height, width, 3).")
    return as_picture(name, rgb)


def _click(name: str, pixel: Sequence[float]) -> Click:
    try:
        return Click(*np.asarray(pixel, dtype=float).reshape(2).tolist())
    except (TypeError, ValueError) as error:
        raise BadInput(f"The point {{{name}}} must be a pixel (u, v), not {pixel!r}.") from error
