"""The sim bridge: the simulator, posing as the drivers that the robot's profile names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import cast

from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from i2a_msgs import srv
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Rgb, View
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.images import rgb_to_ros
from i2a_ros.ros.convert.values import floats, point_to_ros, pose_to_ros
from i2a_ros.ros.drivers.control import has_control_msgs
from i2a_ros.ros.nodes.shell import Shell, give_memory_back
from i2a_ros.ros.sim_drivers.arm import SimulatedArm
from i2a_ros.ros.sim_drivers.camera import SimulatedCamera
from i2a_ros.ros.sim_drivers.controller import SimulatedController
from i2a_ros.ros.sim_drivers.description import publish_description
from i2a_ros.ros.sim_drivers.faults import Faults, offer_faults
from i2a_ros.ros.sim_drivers.realtime import RealTime
from i2a_ros.ros.worlds import served
from i2a_ros.sim.footage import SimFootage
from i2a_ros.sim.physics import Physics
from i2a_ros.sim.render_process import RenderProcess
from i2a_ros.sim.rendering import Renderer
from i2a_ros.sim.scene import demo_scene, load_scene

_DISCOVERY_SECONDS = 1.0  # for the other participants' topics to become known
_TICK_SECONDS = 0.01  # between messages on /clock
_FILM_SECONDS = 0.05  # between offers of a snapshot to the footage


def start(shell: Shell) -> None:
    options, settings, profile = shell.options, shell.settings, shell.profile()
    if not options.simulated:
        raise BadInput("The bridge simulates a world. Give it and the other nodes the parameter world:=tabletop.")
    if options.benchmark:
        return served(options.world).serve(shell)
    scene = load_scene(options.scene) if options.scene else demo_scene(options.seed)
    renderer = RenderProcess(scene, profile, settings.sim, options.seed or 0)
    shell.afterwards.callback(renderer.close)
    world = RealTime(Physics(scene, profile, settings.sim, options.seed or 0, options.gui), always=options.gui)
    footage = SimFootage(cast(Renderer, renderer), world.snapshot)
    pose_as_robot(shell, profile, world, lambda: renderer.view(world.snapshot()))
    publish_description(shell, profile, renderer.view(world.snapshot()).pose)

    def keep_filming() -> float:
        with world.now() as physics:
            footage.offer(physics.time)
        return _FILM_SECONDS

    reel: Iterator[Rgb] = iter(())

    def develop() -> Iterator[Rgb]:
        yield from footage.finish()
        give_memory_back()

    def film(request: srv.Footage.Request) -> srv.Footage.Response:
        """One picture an answer, until there is none: DDS keeps for ever the room that its largest message took."""
        nonlocal reel
        if not request.finish:
            footage.start()
            reel = develop()
        return srv.Footage.Response(pictures=list(map(rgb_to_ros, islice(reel, int(request.finish)))))

    def truth(_: srv.Truth.Request) -> srv.Truth.Response:
        with world.now() as physics:
            poses = physics.truth()
            return srv.Truth.Response(
                names=list(poses),
                positions=[point_to_ros(pose.position) for pose in poses.values()],
                yaws=floats([pose.yaw for pose in poses.values()]),
                orientations=[pose_to_ros(pose).orientation for pose in poses.values()],
                joints=floats(physics.positions()),
                holding=bool(physics.holding()),
                time=float(physics.time),
                last_motion=float(world.last_motion),
            )

    shell.repeat(keep_filming)
    shell.serve(srv.Footage, "bridge/footage", film, shell.anytime)
    shell.serve(srv.Truth, "bridge/truth", truth, shell.anytime)
    shell.announce()


def pose_as_robot(shell: Shell, profile: Profile, world: RealTime, expose: Callable[[], View]) -> Faults:
    """Stand in for the drivers of the profile's arm, tool and camera."""
    _refuse_to_share(shell, profile)
    _keep_time(shell, world)
    faults = offer_faults(shell)
    SimulatedCamera(shell, profile, expose, faults)
    arm = SimulatedArm(shell, profile, world, faults)
    if has_control_msgs():
        SimulatedController(shell, profile, arm, world, faults)
    return faults


def _keep_time(shell: Shell, world: RealTime) -> None:
    """Under use_sim_time, unless another simulator does."""
    if shell.node.get_parameter("use_sim_time").value and not shell.node.count_publishers("/clock"):
        publisher = shell.node.create_publisher(Clock, "/clock", 1)

        def tick() -> float:
            publisher.publish(Clock(clock=Time(seconds=world.seconds()).to_msg()))
            return _TICK_SECONDS

        shell.repeat(tick)


def _refuse_to_share(shell: Shell, profile: Profile) -> None:
    """Under the names of a real arm, a simulated run's trajectories would move that arm as well."""
    shell.closing.wait(_DISCOVERY_SECONDS)
    node, controller = shell.node, profile.controller
    for topic in filter(node.count_publishers, map(node.resolve_topic_name, (controller.joint_states, "joint_states"))):
        raise Fault(
            f"Another arm, real or simulated, already publishes {topic}. "
            "Stop it, or give this graph a namespace or a ROS_DOMAIN_ID of its own."
        )
