"""A real graph for a test. One thread may be inside a goal while the test watches and meddles."""

import math
import sys
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE, Popen
from threading import Event

import numpy as np
import yaml
from std_srvs.srv import SetBool, Trigger
from support.ros import SECONDS, in_background, own_domain, until

from i2a_msgs.action import Instruct
from i2a_ros.core.runs import Request
from i2a_ros.ros import client
from i2a_ros.ros.convert import runs
from i2a_ros.ros.link import Link, Peer

SCENE = {
    "table": "wood",
    "objects": [
        {"name": "red", "shape": "block", "color": "red", "at": [0.45, -0.15], "yaw": 20},
        {"name": "blue", "shape": "block", "color": "blue", "at": [0.36, 0.08]},
        {"name": "star", "shape": "star", "color": "yellow", "at": [0.62, -0.25]},
        {"name": "bowl", "shape": "bowl", "color": "green", "at": [0.55, 0.2]},
    ],
}
WITHOUT_MODELS = {"perception": {"sam": "never"}, "recognition": {"words": "measured", "encoder": "none"}}
PATIENT = {"heartbeat": 20, "joint_states": 10, "stall": 10, "camera": 60}  # where no fault is waited for


def written(path, content):
    path.write_text(yaml.safe_dump(content))
    return path


class Graph:
    def __init__(self, cell, supervisor, namespace):
        self.cell, self.supervisor, self.link = cell, supervisor, Link("test", namespace)
        self.truth = cell.truth
        self.heard = []  # the progress of the goal that was started last
        peers = (Peer(self.link, name, SECONDS) for name in ("bridge", "planner", "executor"))
        self._bridge, self._planner, self._executor = peers
        self._stop = self._executor.client(Trigger, "stop")
        self._instruct = self._planner.action_client(Instruct, "instruct")
        self._switches = {}

    def send(self, text="", cancel=None, on_progress=lambda progress: None, approve=lambda progress: True, **request):
        return self.cell.send(Request(text, **request), cancel or Event(), on_progress, approve)

    def send_as_another(self, goal):
        """A goal message, as any ROS client would send it."""
        return runs.result_from_ros(self._planner.act(self._instruct, goal, SECONDS, Event()))

    def start(self, text, stage, **arguments):
        """The future result of a goal, once it has reached the stage."""
        self.heard = []
        running = in_background(lambda: self.send(text, on_progress=self.heard.append, **arguments))
        self.reach(stage, running)
        return running

    def reach(self, stage, running):
        until(lambda: running.done() or any(progress.stage == stage for progress in self.heard), f"the stage {stage}")
        assert not running.done(), running.result()

    def start_lifting(self, name, text, **arguments):
        """The future result of a goal, once the object is in the air."""
        running = self.start(text, "move", **arguments)
        self.await_lift(name, running.done)
        assert not running.done(), running.result()
        return running

    def await_lift(self, name, over):
        low = self.where(name)[2]
        until(lambda: over() or self.where(name)[2] > low + 0.01, f"{name} to be lifted", pause=0.1)

    def stop(self):
        return self._executor.call(self._stop, Trigger.Request(), SECONDS)

    @contextmanager
    def fault(self, name):
        if name not in self._switches:
            self._switches[name] = self._bridge.client(SetBool, f"bridge/faults/{name}")
        self._bridge.call(self._switches[name], SetBool.Request(data=True), SECONDS)
        try:
            yield
        finally:
            self._bridge.call(self._switches[name], SetBool.Request(data=False), SECONDS)

    def where(self, name):
        return client.true_poses(self.cell)[name].position

    def yaw(self, name):
        return math.degrees(client.true_poses(self.cell)[name].yaw)

    def apart(self, one, other):
        return math.dist(self.where(one)[:2], self.where(other)[:2])

    def arm_is_still(self, seconds=0.5):
        before = self.truth()
        self.link.wait(lambda: False, seconds)
        return np.allclose(before.joints, self.truth().joints, atol=1e-3)

    def restart(self, *names):
        """Wait for killed nodes to be started again, and for the graph to know it."""
        for name in names:
            self.supervisor.children[name].wait(SECONDS)
        assert sorted(self.supervisor.tend()) == sorted(names)
        until(lambda: not self.supervisor.tend() and self.supervisor.has_started(), f"{names} to start again")


@contextmanager
def watching(cell, supervisor=None, namespace=""):
    graph = Graph(cell, supervisor, namespace)
    try:
        yield graph
    finally:
        graph.link.close()


@contextmanager
def real_graph(folder, settings):
    scene, config = written(folder / "scène 1.yaml", SCENE), written(folder / "config.yaml", settings)
    options = client.simulated(scene=scene, config=config, namespace="cell")
    with own_domain(), client.new_graph(options, Event()) as running, watching(*running, options.namespace) as graph:
        yield graph


@contextmanager
def started(*arguments, before=()):
    """The `i2a` command in the background, in a process group of its own as a terminal would give it."""
    command = [*before, sys.executable, "-m", "i2a_ros.cli", *map(str, arguments)]
    with Popen(command, stdin=DEVNULL, stdout=PIPE, text=True, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def files(folder, settings):
    """The arguments that give a command the tests' scene and these settings, without models or animation."""
    settings = WITHOUT_MODELS | settings | {"runtime": {"animation": False, **settings.get("runtime", {})}}
    return "--scene", written(folder / "scene.yaml", SCENE), "--config", written(folder / "config.yaml", settings)
