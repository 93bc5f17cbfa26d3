"""Goals in a row on one graph, scored by the simulator's truth, with the graph's memory after each."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from statistics import median
from threading import Event

import psutil

from i2a_ros.bench.harness.judging import MOVED
from i2a_ros.core.frames import Picture, View
from i2a_ros.core.geometry import wrapped
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Request, Status
from i2a_ros.ros.client import true_poses
from i2a_ros.ros.proxies.cell import RemoteCell
from i2a_ros.ros.supervisor import Supervisor
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import demo_scene

_HANG_SECONDS = 300.0
_WATCH_SECONDS, _LIFT_SECONDS = 0.5, 0.1  # between looks at the memory, and at an object that is to be lifted
_LIFTED = 0.01  # metres
_TURN_TOLERANCE = math.radians(5)


@dataclass(frozen=True)
class _Task:
    text: str
    source: str
    target: str = ""
    within: float = 0.01  # metres from the target's centre
    turn: float = 0.0
    cancelled: bool = False  # in mid-air; a client that is starved of CPU may miss the moment


_ROUND = (
    _Task("Put the red block into the green bowl.", "red_block", "green_bowl", 0.04),
    _Task("Put {red_block} into the blue tray.", "red_block", "blue_tray", 0.05),
    _Task("Rotate the purple triangle 50 degrees.", "purple_triangle", turn=math.radians(-50), cancelled=True),
    _Task("Rotate the yellow star 20 degrees.", "yellow_star", turn=math.radians(-20)),
    _Task("Put the red block on the blue block.", "red_block", "blue_block"),
)


@dataclass(frozen=True)
class Goal:
    instruction: str
    status: Status
    message: str
    success: bool  # by the simulator's truth: done, or stopped without dropping the object
    hung: bool
    seconds: float
    stop_seconds: float | None  # simulated, from the client's cancel to the arm's last motion
    megabytes: dict[str, float]  # resident afterwards, by node, with the node's own children
    peak_megabytes: float


@dataclass(frozen=True)
class Summary:
    goals: int
    successes: int
    false_successes: int
    hangs: int
    early_megabytes: float  # the median of the second tenth of the goals; the first fills the caches
    late_megabytes: float  # and of the last tenth
    peak_megabytes: float
    cancels: int
    median_stop_seconds: float | None
    longest_stop_seconds: float | None

    @classmethod
    def of(cls, goals: Sequence[Goal]) -> Summary:
        memory, tenth = [sum(goal.megabytes.values()) for goal in goals], max(len(goals) // 10, 1)
        stops = [goal.stop_seconds for goal in goals if goal.stop_seconds is not None]
        return cls(
            len(goals),
            sum(goal.success for goal in goals),
            sum(goal.status == "succeeded" and not goal.success for goal in goals),
            sum(goal.hung for goal in goals),
            median(memory[: 2 * tenth][-tenth:]),
            median(memory[-tenth:]),
            max(goal.peak_megabytes for goal in goals),
            len(stops),
            median(stops) if stops else None,
            max(stops, default=None),
        )


def goals_in_a_row(cell: RemoteCell, graph: Supervisor, interrupted: Event) -> Iterator[Goal]:
    """On a graph of the demo scene. It ends after a goal that hangs, or when it is interrupted."""
    block = next(item for item in demo_scene(None).objects if item.name == "red_block")
    picture = Picture(block.name, (View("picture", photograph(block)),))
    for task in cycle(_ROUND):
        request = Request(task.text, {picture.name: picture} if picture.name in task.text else {})
        goal = _measured(task, request, cell, graph, interrupted)
        if interrupted.is_set():
            return
        yield goal
        if goal.hung:
            return


def megabytes(graph: Supervisor) -> dict[str, float]:
    """Resident memory by node. A library that several have loaded counts for each."""
    resident = dict.fromkeys(graph.children, 0.0)
    for name, child in graph.children.items():
        with suppress(psutil.NoSuchProcess):
            node = psutil.Process(child.pid)
            resident[name] = sum(one.memory_info().rss for one in (node, *node.children(recursive=True))) / 1e6
    return resident


def _measured(task: _Task, request: Request, cell: RemoteCell, graph: Supervisor, interrupted: Event) -> Goal:
    before, began, cancel = true_poses(cell), time.monotonic(), Event()
    peak, asked, hung = sum(megabytes(graph).values()), None, False
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(cell.send, request, cancel, lambda _: None, lambda _: True)
        while not wait([running], _LIFT_SECONDS if task.cancelled else _WATCH_SECONDS).done:
            if task.cancelled and asked is None and _lifted(task, before, true_poses(cell)):
                asked = cell.truth().time
                cancel.set()
            peak = max(peak, sum(megabytes(graph).values()))
            if interrupted.is_set():
                cancel.set()
            if hung := time.monotonic() - began > _HANG_SECONDS:
                graph.children["planner"].terminate()  # a cancel might hang as well
    result, seconds, after = running.result(), time.monotonic() - began, true_poses(cell)
    stopped = (
        asked is not None and result.status == "cancelled" and (cell.truth().holding or _is_done(task, before, after))
    )
    return Goal(
        task.text,
        result.status,
        result.message,
        stopped or (result.status == "succeeded" and _is_done(task, before, after)),
        hung,
        seconds,
        None if asked is None else max(0.0, cell.truth().last_motion - asked),
        megabytes(graph),
        peak,
    )


def _lifted(task: _Task, before: Mapping[str, Pose], now: Mapping[str, Pose]) -> bool:
    return now[task.source].position[2] > before[task.source].position[2] + _LIFTED


def _is_done(task: _Task, before: Mapping[str, Pose], after: Mapping[str, Pose]) -> bool:
    if any(math.dist(before[name].position, after[name].position) > MOVED for name in before.keys() - {task.source}):
        return False
    if task.target:
        return math.dist(after[task.source].position[:2], after[task.target].position[:2]) < task.within
    return abs(wrapped(after[task.source].yaw - before[task.source].yaw - task.turn, 1)) < _TURN_TOLERANCE
