"""`world:=vima`: one episode of VIMABench behind the bridge, and its two cameras as the camera node reads them."""

from __future__ import annotations

from threading import Event
from typing import TYPE_CHECKING

from rclpy.action.server import ServerGoalHandle
from std_msgs.msg import String
from std_srvs.srv import Trigger

from i2a_msgs import msg, srv
from i2a_msgs.action import Execute
from i2a_ros.bench.vima import catalog
from i2a_ros.bench.vima.adapter.arm import WORKSPACE
from i2a_ros.bench.vima.adapter.world import VimaWorld
from i2a_ros.bench.vima.settings import checkout_in
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings import Settings
from i2a_ros.ros.convert import values
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.goals import Goals
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.camera import SimulatedCamera
from i2a_ros.ros.sim_drivers.faults import offer_faults
from i2a_ros.ros.sim_drivers.second_camera import SecondCamera

if TYPE_CHECKING:
    from i2a_ros.perception.perceiver import TablePerceiver

PLANS_MOVES = True
_SIDE = SecondCamera("front", "side_camera", depth=False)


def settings(options: Options, given: Settings) -> Settings:
    return given


def profile(given: Profile) -> Profile:
    return given.model_copy(update={"workspace": WORKSPACE, "camera": given.camera.model_copy(update={"depth": ""})})


def perceiver(camera: Camera, settings: Settings, workspace: Workspace) -> TablePerceiver:
    from i2a_ros.bench.vima.perceiver.perceiver import TwoViewPerceiver  # only one node has a use for it

    return TwoViewPerceiver(camera, settings, workspace)


def camera(shell: Shell) -> Camera:
    return _SIDE.beside_the_first(shell)


def serve(shell: Shell) -> None:
    options, profile, node = shell.options, shell.profile(), shell.node
    level = options.level or catalog.levels_of(options.task)[0]
    world = VimaWorld(checkout_in(shell.settings), options.task, level, options.seed or 0)
    shell.afterwards.callback(world.close)
    faults = offer_faults(shell)
    SimulatedCamera(shell, profile, lambda: world.camera.capture().views[0], faults)
    _SIDE.publish(shell, lambda: world.camera.capture().views[1], faults)
    pictures = [values.picture_to_ros(picture) for picture in world.request.pictures.values()]
    node.create_publisher(msg.Pictures, "task_pictures", LATCHED).publish(msg.Pictures(pictures=pictures))
    node.create_publisher(String, "task_instruction", LATCHED).publish(String(data=world.request.instruction))
    shell.log.info(f"The task is: {world.request.instruction}")

    def execute(goal: ServerGoalHandle, cancel: Event) -> tuple[Execute.Result, bool]:
        try:
            done = [world.arm.execute(values.skill_from_ros(skill), (), cancel) for skill in goal.request.skill]
        except Exception as error:
            return Execute.Result(error=values.error_to_ros(shell.explained(error))), False
        return Execute.Result(seconds=float(sum(one.seconds for one in done))), True

    def verdict(_: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        now = world.verdict
        state = "solved" if now.success else "lost" if now.ended else "still open"
        return Trigger.Response(success=now.success, message=f"{state} after {now.steps} of {now.most_steps} steps")

    cell = srv.DescribeCell.Response(cell=values.cell_to_ros(world.arm.cell()))
    shell.serve(srv.DescribeCell, "bridge/cell", lambda _: cell)
    shell.serve(srv.AtRest, "bridge/at_rest", lambda _: srv.AtRest.Response(at_rest=world.arm.at_rest()))
    shell.serve(srv.Check, "bridge/check", lambda ask: world.arm.check(values.skill_from_ros(ask.skill), ()))
    shell.serve(srv.Footage, "bridge/footage", lambda _: None)  # the cameras do not show the arm
    node.create_service(Trigger, "bridge/verdict", verdict)
    Goals(shell, Execute, "bridge/execute", execute)
    shell.announce()
