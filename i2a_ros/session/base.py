"""What every robot offers, whether it is simulated here or reached over ROS."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np
from PIL import Image

from i2a_ros.core.errors import BadInput, Fault, suggest
from i2a_ros.core.frames import Click, Labels, Picture, Rgb
from i2a_ros.core.objects import Observation
from i2a_ros.core.pictures import as_picture, read_picture, viewed
from i2a_ros.core.profile import load_profile
from i2a_ros.core.runs import PlannerChoice, Progress, Request, Result
from i2a_ros.core.settings import Settings, load_settings
from i2a_ros.core.skills import Cell
from i2a_ros.core.yaml_files import validate
from i2a_ros.session.interrupts import Approver, Listener, heeding
from i2a_ros.session.seen import Seen
from i2a_ros.skills.values import Obj

if TYPE_CHECKING:
    from i2a_ros.findings import Finding

PathLike = str | Path
Config = PathLike | Mapping[str, Any] | Settings | None  # a settings file, or what one would hold
Shown = PathLike | Rgb | Image.Image

BUSY = "The robot is busy with another goal. Wait for its end, or cancel it."
CLOSED = "The session is closed."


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


class Session(ABC):
    """A robot, and the conversation with it. Close it, or use it in a `with`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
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
        ask_approval: bool = False,
    ) -> Result:
        """Do one goal, and wait for its end. A goal that cannot be done is a result, and no exception.

        `images` and `points` give the instruction's {name}s; a point is a pixel (u, v) of the camera.
        `on_progress` hears each step. With `approve`, nothing moves until that returns true; with
        `ask_approval`, until the method `approve` is called.
        """
        try:
            if planner not in (None, *get_args(PlannerChoice)):
                raise BadInput(f"There is no planner {planner!r}. {suggest(str(planner), get_args(PlannerChoice))}")
            pictures = {name: given_picture(name, shown) for name, shown in (images or {}).items()}
            clicks = {name: _click(name, pixel) for name, pixel in (points or {}).items()}
        except BadInput as error:
            return Result("refused", str(error))
        asks = ask_approval or bool(approve)
        request = Request(instruction, pictures, clicks, dry_run, program, planner, use_cache, asks)
        with heeding(cancel := Event(), on_progress, approve) as (tell, ask):
            return self.submit(request, cancel, tell, ask)

    def submit(
        self,
        request: Request,
        cancel: Event | None = None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        approve: Approver | None = None,
    ) -> Result:
        """`run`, for the package's own fronts, which have the request made."""
        if self._closed or not self._busy.acquire(blocking=False):
            return Result("refused", CLOSED if self._closed else BUSY)
        try:
            self._cancel = cancel or Event()
            return self._do(request, self._cancel, on_progress, approve)
        finally:
            self._busy.release()

    def cancel(self) -> None:
        """End the running goal, from another thread or from `on_progress`. Ctrl-C does the same."""
        self._cancel.set()

    def look(self, find: str | None = None, like: Shown | None = None) -> Look:
        """What the camera shows now; `find` and `like` seek an object by words and by a picture. Nothing moves."""
        with self._between_goals():
            return self._look(find, None if like is None else given_picture("like", like))

    def seen(self, again: bool = False) -> Seen | None:
        """The robot's own last look, even during a goal. `again` looks first, unless the arm is in the view."""
        with self._between_goals() if again else nullcontext():
            observation = self._seen(again)
        return Seen(observation) if observation else None

    def emptied(self, place: str | None = None) -> str:
        """Say that somebody has cleared a named place, or all of them."""
        with self._between_goals():
            return self._emptied(place)

    def places(self) -> list[str]:
        return list(self._cell().places)

    def teach(self, word: str, example: Shown | None) -> None:
        """From now on, and after a restart too, the word means what the picture shows. None forgets it."""
        self._teach(word, None if example is None else given_picture(word, example))

    def health(self, ask_llm: bool = False) -> list[Finding]:
        """The state of each part, with the advice of `i2a doctor`. With `ask_llm`, the LLM gets one request."""
        from i2a_ros.findings import check_calibration, check_depth, check_llm, check_notices, examine

        findings = [
            examine("camera", lambda: "It shows {1} x {0} pixels.".format(*self.camera().shape)),
            *self._states(),
        ]
        with suppress(Fault):  # the states say so, if a node does not answer
            if (seen := self.seen()) and (view := seen.view).calibrated:
                area, scale = self._cell().workspace, load_profile(self.settings.robot).camera.depth_scale
                findings.append(examine("depth", lambda: check_depth(view, area, scale)))
                findings.append(examine("calibration", lambda: check_calibration(view, area)))
        findings.append(examine("models", lambda: check_notices(self._model_notices())))
        return [*findings, examine("llm", lambda: check_llm(self.settings, ask_llm))]

    @abstractmethod
    def approve(self, approved: bool = True) -> None:
        """Answer this session's goal, which waits at the stage `approve`. Raises `BadInput` if it does not."""

    @abstractmethod
    def stop(self) -> None:
        """Bring the arm to rest, whoever moves it, and refuse all moves until `reset`. It is no emergency stop."""

    @abstractmethod
    def reset(self) -> None: ...

    @property
    @abstractmethod
    def stopped(self) -> bool: ...

    @abstractmethod
    def camera(self) -> Rgb:
        """The camera's picture of this moment, for people to watch. It disturbs no goal."""

    @abstractmethod
    def words(self) -> list[str]:
        """Those of `teach`."""

    @contextmanager
    def _between_goals(self) -> Iterator[None]:
        if self._closed or not self._busy.acquire(blocking=False):
            raise Fault(CLOSED if self._closed else BUSY)
        try:
            yield
        finally:
            self._busy.release()

    @abstractmethod
    def _do(
        self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None
    ) -> Result: ...

    @abstractmethod
    def _look(self, find: str | None, like: Picture | None) -> Look: ...

    @abstractmethod
    def _seen(self, again: bool) -> Observation | None: ...

    @abstractmethod
    def _emptied(self, place: str | None) -> str: ...

    @abstractmethod
    def _cell(self) -> Cell: ...

    @abstractmethod
    def _teach(self, word: str, example: Picture | None) -> None: ...

    @abstractmethod
    def _states(self) -> list[Finding]: ...

    @abstractmethod
    def _model_notices(self) -> Sequence[str]: ...


def settings_of(config: Config) -> Settings:
    if isinstance(config, Settings):
        return config
    if isinstance(config, Mapping):
        return validate(Settings, dict(config), "The settings")
    return load_settings(as_path(config) if config else None)


def as_path(path: PathLike) -> Path:
    return Path(path).expanduser()


def given_picture(name: str, shown: Shown) -> Picture:
    if isinstance(shown, str | Path):
        return read_picture(name, as_path(shown))
    rgb = viewed(shown) if isinstance(shown, Image.Image) else np.asarray(shown)
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise BadInput(f"The picture {{{name}}} must be a path, a PIL image, or RGB bytes of shape (height, width, 3).")
    return as_picture(name, rgb)


def _click(name: str, pixel: Sequence[float]) -> Click:
    try:
        return Click(*np.asarray(pixel, dtype=float).reshape(2).tolist())
    except (TypeError, ValueError) as error:
        raise BadInput(f"The point {{{name}}} must be a pixel (u, v), not {pixel!r}.") from error
