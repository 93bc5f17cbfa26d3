"""The robot in this process, and perception without one."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, TypedDict

from i2a_ros import assembly
from i2a_ros.core.drawing import annotate
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Intrinsics, Picture, Rgb
from i2a_ros.core.objects import Observation, Query
from i2a_ros.core.pose import Pose
from i2a_ros.core.protocols import Perceiver
from i2a_ros.core.runs import Progress, Request, Result
from i2a_ros.core.settings import Settings
from i2a_ros.core.skills import Cell
from i2a_ros.session.base import CLOSED, Config, Look, PathLike, Session, Shown, as_path, given_picture, settings_of
from i2a_ros.session.interrupts import Approver
from i2a_ros.skills.values import Obj

if TYPE_CHECKING:
    from i2a_ros.findings import Finding
    from i2a_ros.runtime.records.reading import OpenRecord
    from i2a_ros.runtime.runner import Runner
    from i2a_ros.sim.render_process import RenderProcess
    from i2a_ros.sim.scene import Scene

_STOPPED = "The arm is stopped, and stays so until it is reset."
_POLL_SECONDS = 0.02


class TrueState(TypedDict):
    position: list[float]  # metres
    yaw: float  # degrees, counter-clockwise from above
    tilt: float  # degrees from how the object began


class LocalSession(Session):
    """The programs run in this process. `record` is a folder for the records, or whether to keep any."""

    def __init__(self, runner: Runner, record: Path | bool = True, must_ask: bool = False) -> None:
        super().__init__(runner.settings)
        self.runner, self._record, self._must_ask = runner, record, must_ask
        self._stopped = False
        self._answers: SimpleQueue[bool] | None = None  # while a goal waits for `approve`

    def approve(self, approved: bool = True) -> None:
        if (answers := self._answers) is None:
            raise BadInput("No goal is waiting for approval.")
        answers.put(approved)

    def stop(self) -> None:
        self._stopped = True
        self.cancel()

    def reset(self) -> None:
        self._stopped = False

    @property
    def stopped(self) -> bool:
        return self._stopped

    def camera(self) -> Rgb:
        raise Fault("This session has no camera to watch.")

    def words(self) -> list[str]:
        from i2a_ros.perception.recognition.taught import taught_words

        return taught_words()

    def _do(self, request: Request, cancel: Event, tell: Callable[[Progress], None], ask: Approver | None) -> Result:
        if self._stopped and not request.dry_run:
            return Result("refused", _STOPPED)
        if ask is None and request.ask_approval:
            return self.runner.run(
                request,
                cancel,
                lambda progress: None if progress.stage == "approve" else tell(progress),
                lambda progress: self._wait_for_approval(partial(tell, progress), cancel),
                self._record,
            )
        if self._must_ask and ask is None and not request.dry_run:
            return Result("refused", "The settings ask for approval (runtime.approval). Pass a function as `approve`.")
        return self.runner.run(request, cancel, tell, ask, self._record)

    def _wait_for_approval(self, show: Callable[[], None], cancel: Event) -> bool:
        """`show` tells the caller, once an answer can be heard."""
        answers = self._answers = SimpleQueue()
        try:
            show()
            while not cancel.is_set():
                with suppress(Empty):
                    return answers.get(timeout=_POLL_SECONDS)
            return False
        finally:
            self._answers = None

    def _seen(self, again: bool) -> Observation | None:
        if again:
            self.runner.glance()
        return self.runner.seen

    def _emptied(self, place: str | None) -> str:
        return self.runner.emptied(place)

    def _cell(self) -> Cell:
        return self.runner.arm.cell()

    def _teach(self, word: str, example: Picture | None) -> None:
        from i2a_ros.perception.recognition.taught import keep_word

        keep_word(word, example, self.settings.pictures)

    def _states(self) -> list[Finding]:
        from i2a_ros.findings import Finding

        return [Finding("arm", "warning", _STOPPED) if self._stopped else Finding("arm", "ok", "Ready.")]

    def _model_notices(self) -> Sequence[str]:
        return self.runner.perceiver.use().notices

    def _look(self, find: str | None, like: Picture | None) -> Look:
        return _sought(self.runner.perceiver, self.runner.look(), find, like)


class SimulatedSession(LocalSession):
    """The whole system in one process. `tabletop` holds the truth, for scoring only."""

    def __init__(
        self,
        scene: Scene,
        settings: Settings,
        seed: int = 0,
        gui: bool = False,
        skills: Iterable[Callable[..., Any]] = (),
        record: Path | bool = True,
        real_time: bool = False,
        must_ask: bool = False,
    ) -> None:
        from i2a_ros.sim.tabletop import Tabletop

        with ExitStack() as opened:
            table = self.tabletop = opened.enter_context(Tabletop(scene, settings, seed, gui))
            arm = assembly.arm(table.profile, table.driver, settings)
            perceiver = assembly.perceiver(table.camera, settings, table.profile.workspace)
            runner = assembly.runner(perceiver, arm, settings, table.footage, skills, scene=scene, seed=seed)
            super().__init__(runner, record, must_ask)
            self._open = opened.pop_all()
        table.paced |= real_time
        self._seed, self._watching = seed, Lock()
        self._watcher: RenderProcess | None = None

    def close(self) -> None:
        with self._watching:
            self._closed = True
        super().close()

    def stop(self) -> None:
        super().stop()
        while self._busy.locked() and self.tabletop.physics.moving:
            time.sleep(_POLL_SECONDS)

    def camera(self) -> Rgb:
        """Another process draws it, so that watching changes no run."""
        from i2a_ros.sim.render_process import RenderProcess

        table = self.tabletop
        with self._watching:
            if self._closed:
                raise Fault(CLOSED)
            if self._watcher is None:
                self._watcher = RenderProcess(table.scene, table.profile, self.settings.sim, self._seed)
                self._open.callback(self._watcher.close)
            try:
                return self._watcher.picture(table.physics.snapshot())
            except Fault:
                self._watcher.close()
                self._watcher = None
                raise

    def world(self) -> dict[str, TrueState]:
        """The simulator's truth, by the scene's names. Perception and planning never see it."""
        return true_states(self.tabletop.truth())


def simulate(
    scene: PathLike | None = None,
    config: Config = None,
    seed: int | None = None,
    skills: Iterable[Callable[..., Any]] = (),
    *,
    gui: bool = False,
    record: PathLike | bool = True,
    real_time: bool = False,
) -> SimulatedSession:
    """A simulated arm over a table that has settled. Raises `BadInput` for a file or a skill that cannot be used."""
    from i2a_ros.sim.scene import demo_scene, load_scene

    layout = load_scene(as_path(scene)) if scene else demo_scene(seed)
    where = record if isinstance(record, bool) else as_path(record)
    settings = settings_of(config)
    return SimulatedSession(layout, settings, seed or 0, gui, skills, where, real_time, bool(settings.runtime.approval))


def open_record(path: PathLike) -> OpenRecord:
    """A run's record, by its folder or by the path of its report."""
    from i2a_ros.runtime.records.reading import OpenRecord

    return OpenRecord(as_path(path))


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
    frame = read_frame(as_path(image), as_path(depth) if depth else None, lens, depth_scale)
    perceiver = assembly.perceiver(Still(frame), settings_of(config))
    seen = looking_for(find, perceiver, perceiver.look())
    return _sought(perceiver, seen, find, None if like is None else given_picture("like", like))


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
