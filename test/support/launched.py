"""A graph that upstream's `ros2 launch` started, driven by upstream's `ros2` command."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from importlib.util import find_spec

import numpy as np
import pytest
import yaml
from support.graph import WITHOUT_MODELS, written
from support.ros import SECONDS, alive, descendants, running_ros, until

from i2a_msgs.action import Instruct
from i2a_msgs.srv import Truth
from i2a_ros.core.pose import Pose
from i2a_ros.core.resources import share
from i2a_ros.core.runs import Result, Used
from i2a_ros.ros.link import Link, Peer

PATIENT = {"ros": {"timeouts": {"heartbeat": 20, "joint_states": 10, "stall": 10, "camera": 60}}}
QUICK = {**WITHOUT_MODELS, **PATIENT, "runtime": {"animation": False}}
needs_moveit = pytest.mark.skipif(
    not (shutil.which("ros2") and find_spec("moveit")), reason="MoveIt and the ros2 command come with stock ROS 2"
)


class Launched:
    def __init__(self, process, log, namespace):
        self.process, self.log, self._prefix = process, log, f"/{namespace}".rstrip("/")
        self.link = Link("test", namespace)
        self._bridge, self._planner = Peer(self.link, "bridge", 20), Peer(self.link, "planner", 20)
        self._truth = self._bridge.client(Truth, "bridge/truth")
        self._planner.action_client(Instruct, "instruct")
        self.commands = []

    def wait_until_ready(self):
        self.link.wait(lambda: self._planner.ready() or self.process.poll() is not None, SECONDS)
        assert self._planner.ready(), self.log.read_text()

    def ros2(self, *arguments):
        environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
        self.commands.append(subprocess.Popen(["ros2", *arguments], stdout=subprocess.PIPE, text=True, env=environment))
        return self.commands[-1]

    def start(self, instruction, *flags, **fields):
        goal = yaml.safe_dump({"instruction": instruction, **fields})
        return self.ros2("action", "send_goal", f"{self._prefix}/instruct", "i2a_msgs/action/Instruct", goal, *flags)

    def send(self, instruction, **fields):
        return result_of(self.start(instruction, **fields))

    def call(self, service, kind, *request):
        return self.ros2("service", "call", f"{self._prefix}/{service}", kind, *request).communicate(timeout=SECONDS)[0]

    def state(self):
        return self._bridge.call(self._truth, Truth.Request(), SECONDS)

    def joints(self):
        return np.array(self.state().joints)

    def truth(self):
        state = self.state()
        poses = zip(state.names, state.positions, state.orientations, strict=True)
        return {name: Pose.of_quaternion((at.x, at.y, at.z), (q.x, q.y, q.z, q.w)) for name, at, q in poses}

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole process group. Returns the exit code."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(SECONDS)


def result_of(command):
    output = command.communicate(timeout=SECONDS)[0]
    assert "Result:" in output, output
    body, _, ending = output.partition("Result:")[2].partition("Goal finished with status:")
    result = yaml.safe_load(body.lstrip())
    assert (ending.strip() == "SUCCEEDED") == (result["status"] == "succeeded")
    return Result(result["status"], result["message"], motions=result["motions"], used=Used(**result["used"]))


@contextmanager
def launched(folder, scene, settings, ready=True, file="sim.launch.py", including=None, **arguments):
    """`including` is the XML of a launch file that includes ours, and the namespace that it pushes."""
    # `ros2 launch` finds this checkout as a package, whether or not colcon has built it.
    index = folder / "prefix/share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "i2a_ros").touch()
    shutil.copytree(share() / "launch", folder / "prefix/share/i2a_ros/launch")
    namespace = arguments.get("namespace", "")
    if including:
        file, namespace = "including.launch.xml", f"{including[1]}/{namespace}"
        (folder / "prefix/share/i2a_ros/launch" / file).write_text(including[0])
    arguments["config"] = written(folder / "config.yaml", settings)
    if scene is not None:
        arguments["scene"] = written(folder / "scene.yaml", scene)
    log = folder / "launch.log"
    with running_ros(), log.open("w") as output:
        process = subprocess.Popen(
            ["ros2", "launch", "i2a_ros", file, *(f"{name}:={value}" for name, value in arguments.items())],
            env={**os.environ, "AMENT_PREFIX_PATH": f"{folder / 'prefix'}:{os.environ['AMENT_PREFIX_PATH']}"},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
        )
        graph = Launched(process, log, namespace)
        try:
            if ready:
                graph.wait_until_ready()
            yield graph
        finally:
            family = [process.pid, *descendants(process.pid)] if process.poll() is None else []
            for command in graph.commands:
                command.kill()
                command.wait()
            graph.link.close()
            try:
                if family:
                    process.send_signal(signal.SIGINT)
                    until(lambda: process.poll() is not None, "the launch to end", 40)
            finally:
                for pid in filter(alive, family):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
