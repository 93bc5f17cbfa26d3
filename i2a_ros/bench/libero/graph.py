"""`world:=libero`: one episode of LIBERO behind the bridge, which poses as the drivers of an arm and two cameras."""

from __future__ import annotations

from functools import partial

from std_msgs.msg import String
from std_srvs.srv import Trigger

from i2a_msgs import srv
from i2a_ros import assembly
from i2a_ros.bench.libero import catalog
from i2a_ros.bench.libero.cell import in_room, room_named
from i2a_ros.bench.libero.panda import CAMERAS, MOST_STEPS
from i2a_ros.bench.libero.remote import Remote, find_python
from i2a_ros.bench.libero.world import LiberoWorld
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings import Settings
from i2a_ros.ros.graph import Options
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.bridge import pose_as_robot
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.description import publish_description
from i2a_ros.ros.sim_drivers.realtime import RealTime
from i2a_ros.ros.sim_drivers.second_camera import SecondCamera

PLANS_MOVES = False
_SECOND = SecondCamera(CAMERAS[1], f"{CAMERAS[1]}_camera", depth=True)
# The least seconds to wait. A picture is drawn in software, and the arm neither moves nor reports meanwhile.
_PATIENCE = {"joint_states": 10.0, "stall": 10.0, "camera": 60.0}

perceiver = assembly.perceiver


def settings(options: Options, given: Settings) -> Settings:
    suite, task = catalog.suite_and_number(options.task)
    with Remote(find_python()) as remote:
        room = room_named(catalog.rooms_of(remote, suite, [task], options.seed or 0)[task])
    waits = {name: max(least, getattr(given.ros.timeouts, name)) for name, least in _PATIENCE.items()}
    ros = given.ros.model_copy(update={"timeouts": given.ros.timeouts.model_copy(update=waits)})
    return in_room(given.model_copy(update={"ros": ros}), room)


def profile(given: Profile) -> Profile:
    return given


def camera(shell: Shell) -> Camera:
    return _SECOND.beside_the_first(shell)


def serve(shell: Shell) -> None:
    options, node = shell.options, shell.node
    episode = LiberoWorld(find_python(), *catalog.suite_and_number(options.task), options.seed or 0, shell.settings)
    shell.afterwards.callback(episode.close)
    panda = episode.panda
    faults = pose_as_robot(shell, episode.profile, RealTime(panda, always=False), partial(panda.view, CAMERAS[0]))
    publish_description(shell, episode.profile, None)  # the first camera has no fixed frame
    _SECOND.publish(shell, partial(panda.view, CAMERAS[1]), faults)
    node.create_publisher(String, "task_instruction", LATCHED).publish(String(data=episode.request.instruction))
    shell.log.info(f"The task is: {episode.request.instruction}")

    def verdict(_: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        holds = episode.verdict().holds
        state = "solved" if holds else "not solved"
        return Trigger.Response(success=holds, message=f"{state} after {panda.steps} of {MOST_STEPS} steps")

    shell.serve(srv.Footage, "bridge/footage", lambda _: None)  # a picture costs as much as ten steps
    node.create_service(Trigger, "bridge/verdict", verdict)
    shell.announce()
