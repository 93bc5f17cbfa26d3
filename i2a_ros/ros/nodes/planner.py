"""The planner node: `instruct`, served by the same `Runner` as in one process."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from threading import Event, Lock

from rclpy.action.server import ServerGoalHandle
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from i2a_msgs import srv
from i2a_msgs.action import Instruct
from i2a_ros import assembly
from i2a_ros.core.errors import BadInput, I2AError
from i2a_ros.core.runs import Progress, Result
from i2a_ros.ros.convert import runs, values
from i2a_ros.ros.displays.perceiver import ShownPerceiver
from i2a_ros.ros.displays.topics import Displays
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.approval import Approval
from i2a_ros.ros.nodes.emptying import place_memory, serve_emptied
from i2a_ros.ros.nodes.environment_cache import EnvironmentCache
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.health import one_line
from i2a_ros.ros.nodes.shell import Shell, give_memory_back
from i2a_ros.ros.proxies.arm import IS_STOPPED, STOPPED, STOPPED_TOPIC, RemoteArm
from i2a_ros.ros.proxies.camera import RemoteCamera
from i2a_ros.ros.proxies.footage import RemoteFootage
from i2a_ros.ros.proxies.watch import LAST_LOOK, NEW_LOOK
from i2a_ros.session import BUSY, LocalSession
from i2a_ros.sim.scene import Scene, demo_scene, load_scene

_LOGGED_CHARS = 300  # of an instruction
_GLANCE_SECONDS = 1.0  # between looks for somebody who watches an empty display


def start(shell: Shell) -> None:
    PlannerNode(shell)


def _origin(options: Options) -> tuple[Scene | None, int | None]:
    """The simulator's scene and seed. Its scene file may be on another machine."""
    if options.world != "tabletop":
        return None, options.seed
    with suppress(BadInput):
        return load_scene(options.scene) if options.scene else demo_scene(options.seed), options.seed or 0
    return None, options.seed or 0


class PlannerNode:
    def __init__(self, shell: Shell) -> None:
        settings, timeouts, simulated = shell.settings, shell.timeouts, shell.options.simulated
        self._shell, self._busy, self._stopped = shell, Lock(), False
        self._displays, self._looking = Displays(shell), Lock()
        self._perceiver = ShownPerceiver(shell.peer("perception"), timeouts, self._displays)
        arm = RemoteArm(shell.peer("executor"), timeouts, shell.session)
        self._ask_if_stopped = partial(arm.peer.call, arm.peer.client(Trigger, IS_STOPPED), Trigger.Request())
        camera = RemoteCamera(shell.peer("camera"), timeouts)
        footage = RemoteFootage(shell.peer("bridge"), timeouts) if simulated else None
        places = place_memory(shell, footage.peer if footage else None)
        self._new_runner = partial(
            assembly.runner, self._perceiver, arm, settings, footage, (), places, *_origin(shell.options)
        )
        self._session = LocalSession(self._new_runner(), shell.options.record or True)
        self._asks = not simulated if settings.runtime.approval is None else settings.runtime.approval
        self._approval, self._cache = Approval(shell), EnvironmentCache(shell, camera)
        shell.node.create_subscription(Bool, STOPPED_TOPIC, self._hear_stop, LATCHED, callback_group=shell.anytime)
        for remote in (footage, camera, arm, self._perceiver):
            if remote:
                shell.insist(remote.peer.require)
        serve_emptied(shell, self._emptied, self._busy)
        shell.serve(srv.Look, LAST_LOOK, self._last_look, shell.anytime, vouches=False)
        shell.serve(srv.Look, NEW_LOOK, self._new_look, shell.anytime)
        self._goals = Goals(shell, Instruct, "instruct", self._instruct)
        shell.repeat(self._glance)
        shell.announce()

    def _instruct(self, goal: ServerGoalHandle, cancel: Event) -> tuple[Instruct.Result, bool]:
        log, request, name = self._shell.log, goal.request, bytes(goal.goal_id.uuid).hex()[:8]
        asked = one_line(request.instruction or request.program)[:_LOGGED_CHARS]
        log.info(f"Goal {name}{', a dry run' if request.dry_run else ''}: {asked}")
        result = self._alone(goal, cancel)
        line = f"Goal {name} {result.status}: {one_line(result.message)}"
        if result.status == "failed":  # rclpy allows each line of code one severity
            log.error(line)
        else:
            log.info(line)
        return runs.result_to_ros(result), result.status == "succeeded"

    def _alone(self, goal: ServerGoalHandle, cancel: Event) -> Result:
        if not self._busy.acquire(blocking=False):
            return Result("refused", BUSY)
        self._shell.health.worked()
        try:
            with self._looking:
                result = self._run(goal, cancel)
        except Exception as error:  # the runner raises nothing, so the arm has not moved
            result = Result("refused", str(self._shell.explained(error)))
        finally:
            self._busy.release()
        self._displays.tell(goal.request.instruction, result)
        give_memory_back()
        return result

    def _run(self, goal: ServerGoalHandle, cancel: Event) -> Result:
        feedback = runs.Feedback()

        def tell(progress: Progress) -> None:
            goal.publish_feedback(feedback.to_ros(progress))
            self._displays.tell(goal.request.instruction, progress)

        def approve(progress: Progress) -> bool:
            return self._approval.ask(bytes(goal.goal_id.uuid), partial(tell, progress), cancel)

        # A goal can overtake the news of the reset that came before it.
        if self._stopped and not goal.request.dry_run and self._ask_if_stopped(self._shell.timeouts.answer).success:
            return Result("refused", STOPPED)
        request = self._cache.fill(runs.request_from_ros(goal.request))
        self._renew()
        return self._session.submit(
            request,
            cancel,
            lambda progress: None if progress.stage == "approve" else tell(progress),
            approve if self._asks or request.ask_approval else None,
        )

    def _emptied(self, place: str | None) -> str:
        with self._looking:
            return self._session.emptied(place)

    def _renew(self) -> None:
        if self._perceiver.renew():
            self._session.runner = self._new_runner()  # what the old one remembers of the table is by void ids

    def _last_look(self, _: srv.Look.Request) -> srv.Look.Response | None:
        seen = self._session.runner.seen
        return values.observation_to_ros(seen) if seen else None

    def _new_look(self, request: srv.Look.Request) -> srv.Look.Response | None:
        """A goal that runs looks for itself. One that comes meanwhile waits."""
        if self._looking.acquire(blocking=False):
            try:
                self._renew()
                self._session.runner.glance()
            finally:
                self._looking.release()
        return self._last_look(request)

    def _glance(self) -> float:
        """RViz needs objects to click on before the first goal."""
        with self._looking:
            try:
                if self._displays.blank:
                    self._renew()
                    self._session.runner.look()
            except I2AError as error:
                self._shell.log.warning(f"There is nothing to display yet. {error}", once=True)
        return _GLANCE_SECONDS

    def _hear_stop(self, stopped: Bool) -> None:
        self._stopped = stopped.data
        if stopped.data:
            self._goals.cancel_all()
