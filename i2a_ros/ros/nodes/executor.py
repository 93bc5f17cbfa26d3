"""The executor node: skills in, trajectories out. Its guards hold whatever the planner asks."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Lock

from rclpy.action.server import ServerGoalHandle
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from i2a_msgs import srv
from i2a_msgs.action import Execute
from i2a_ros import assembly
from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.protocols import Arm
from i2a_ros.core.resources import cache_folder, data_folder
from i2a_ros.core.skills import Execution
from i2a_ros.motion.moveit.planner import MoveItPlanner
from i2a_ros.ros.convert import values
from i2a_ros.ros.convert.trajectories import trajectory_to_ros
from i2a_ros.ros.drivers.action_driver import connect_arm
from i2a_ros.ros.drivers.tools import connect_tool
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.nodes.watchdog import Watchdog, WatchedDriver
from i2a_ros.ros.proxies.arm import IS_STOPPED, STOPPED, STOPPED_TOPIC, RemoteArm


def start(shell: Shell) -> None:
    profile, simulated = shell.profile(), shell.options.simulated
    # A stop and what the tool holds outlive this process, but a simulated cell ends with whoever started it.
    cell = [shell.node.context.get_domain_id(), *shell.node.get_namespace().split("/"), simulated and os.getppid()]
    memory = kept_state("-".join(str(part) for part in cell))
    latch, watchdog = memory.with_suffix(".stopped"), Watchdog(shell)
    if shell.options.plans_moves:
        benchmark = RemoteArm(shell.peer("bridge"), shell.timeouts, shell.session, "bridge")
        shell.insist(benchmark.peer.require)
        Executor(shell, benchmark, watchdog, latch)
        return
    moveit = MoveItPlanner(profile, shell.node.get_namespace()) if shell.options.motion == "moveit" else None
    if moveit:
        shell.afterwards.callback(moveit.close)
        moveit.warm_up()
    tool = connect_tool(shell.link("tool"), profile, shell.settings, simulated)
    driver = connect_arm(shell.link("driver"), profile, tool, shell.timeouts)
    shell.log.info(f"Moves go to {driver}.")
    shell.insist(driver.require)
    watched = WatchedDriver(driver, watchdog)
    arm = assembly.arm(profile, watched, shell.settings, moveit, real=not simulated, memory=memory)
    Executor(shell, arm, watchdog, latch, moveit.heed if moveit else None)


def kept_state(cell: str) -> Path:
    """The note of what the cell's tool holds. Its stop lies beside it. Version 0.1 kept both in the cache."""
    note = data_folder() / "held" / f"{cell}.json"
    for path in (note, note.with_suffix(".stopped")):
        if (old := cache_folder() / "held" / path.name).exists():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(old, path)
            except OSError as error:
                raise Fault(f"Cannot move {old}, which must not be lost, to {path}: {error.strerror}.") from error
    return note


class Executor:
    def __init__(
        self, shell: Shell, arm: Arm, watchdog: Watchdog, latch: Path, heed: Callable[[Event], None] | None = None
    ) -> None:
        """The file `latch` exists from a stop until its reset. `heed` gives a slow planner the event that ends it."""
        self._heed, self._cancel = heed, Event()  # of the check or the move that has the arm
        self._shell, self._arm, self._watchdog, self._in_use = shell, arm, watchdog, Lock()
        self._latch, self._latched = latch, latch.exists()
        self._unstopped = ""  # the fault that ended a move after a stop, so that the arm is not known to be at rest
        node = shell.node
        self._stopped = node.create_publisher(Bool, STOPPED_TOPIC, LATCHED)
        node.create_service(Trigger, "stop", self._stop, callback_group=shell.anytime)
        node.create_service(Trigger, "reset", self._reset, callback_group=shell.anytime)
        node.create_service(Trigger, IS_STOPPED, self._is_stopped, callback_group=shell.anytime)
        shell.serve(srv.DescribeCell, "executor/cell", self._cell, vouches=False)
        shell.serve(srv.AtRest, "executor/at_rest", self._at_rest, vouches=False)
        shell.serve(srv.Check, "executor/check", self._check, vouches=False)
        self._goals = Goals(shell, Execute, "executor/execute", self._execute)
        shell.cleanup.callback(lambda: self._cancel.set())
        if self._latched:  # else silent: a start must not pass for a reset
            self._tell_of_latch()
        shell.announce(STOPPED if self._latched else "")

    @contextmanager
    def _alone(self, cancel: Event | None = None) -> Iterator[Arm]:
        if not self._in_use.acquire(timeout=2 * self._shell.timeouts.heartbeat):
            raise Fault("The arm is still busy with an earlier move. Try again when it is at rest.")
        try:
            self._cancel = cancel or Event()
            if self._heed:
                self._heed(self._cancel)
            yield self._arm
        finally:
            self._in_use.release()

    def _cell(self, _: srv.DescribeCell.Request) -> srv.DescribeCell.Response:
        return srv.DescribeCell.Response(cell=values.cell_to_ros(self._arm.cell()))

    def _at_rest(self, _: srv.AtRest.Request) -> srv.AtRest.Response:
        with self._alone() as arm:
            return srv.AtRest.Response(at_rest=bool(arm.at_rest()))

    def _check(self, request: srv.Check.Request) -> None:
        with self._alone() as arm:
            arm.check(values.skill_from_ros(request.skill), values.objects_from_ros(request.scene))

    def _execute(self, goal: ServerGoalHandle, cancel: Event) -> tuple[Execute.Result, bool]:
        try:
            done = self._move(goal.request, cancel)
        except Exception as error:
            return Execute.Result(error=values.error_to_ros(self._shell.explained(error))), False
        self._shell.health.worked()
        result = Execute.Result(seconds=float(done.seconds), miss=values.text(done.miss), held=done.held)
        result.trajectories = [trajectory_to_ros(one) for one in done.trajectories]
        return result, True

    def _move(self, goal: Execute.Goal, cancel: Event) -> Execution:
        scene = values.objects_from_ros(goal.scene)
        with self._alone(cancel) as arm, self._watchdog.guarding(goal.caller, cancel):
            if self._latched:
                raise Infeasible(STOPPED)
            try:
                if goal.skill:
                    return arm.execute(values.skill_from_ros(goal.skill[0]), scene, cancel)
                if goal.shift:
                    return arm.carry_camera(values.pose_from_ros(goal.shift[0]), scene, cancel)
                return arm.clear_view(scene, cancel)
            except Cancelled as stopped:
                if self._latched:
                    raise Cancelled(STOPPED) from stopped
                if self._shell.closing.is_set():
                    raise Cancelled("The executor was shut down, and stopped the arm.") from stopped
                raise
            except Fault as fault:
                self._unstopped = str(fault) if self._latched else ""
                raise

    def _stop(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._latched = True
        self._goals.cancel_all()
        self._cancel.set()
        self._tell_of_latch()
        try:
            with self._alone():
                return Trigger.Response(success=not self._unstopped, message=self._unstopped or STOPPED)
        except Fault:
            return Trigger.Response(success=False, message="The move has not ended yet. Use the emergency stop.")

    def _reset(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._latched, self._unstopped = False, ""
        self._tell_of_latch()
        return Trigger.Response(success=True, message="The arm may move again, on the next goal.")

    def _is_stopped(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        return Trigger.Response(success=self._latched)

    def _tell_of_latch(self) -> None:
        self._stopped.publish(Bool(data=self._latched))
        self._shell.health.caveat = STOPPED if self._latched else ""
        self._shell.log.info(STOPPED if self._latched else "Reset.")
        try:
            if self._latched:
                self._latch.parent.mkdir(parents=True, exist_ok=True)
                self._latch.touch()
            else:
                self._latch.unlink(missing_ok=True)
        except OSError as error:
            self._shell.log.warning(f"The stop or reset may not outlive a restart of this node: {error}")
