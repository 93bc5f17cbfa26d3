"""A real graph for a test, with a second client that watches it."""

import math
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

import numpy as np
import yaml
from std_srvs.srv import Trigger
from support.ros import SECONDS, in_background, own_domain, until

from i2a_msgs.action import Instruct
from i2a_msgs.srv import Truth
from i2a_ros.core.runs import Request
from i2a_ros.nodes import client
from i2a_ros.nodes.convert import runs
from i2a_ros.nodes.link import Link, Peer

SCENE = {
    "table": "wood",
    "objects": [
        {"name": "red", "shape": "block", "color": "red", "at": [0.45, -0.15], "yaw": 20},
        {"name": "blue", "shape": "block", "color": "blue", "at": [0.36, 0.08]},
        {"name": "star", "shape": "star", "color": "yellow", "at": [0.62, -0.25]},
        {"name": "bowl", "shape": "bowl", "color": "green", "at": [0.55, 0.2]},
    ],
}
WITHOUT_MODELS = {"perception": {"sam": "never"}, "recognition": {"words": "measured"}}


def written(path, content):
    path.write_text(yaml.safe_dump(content))
    return path


@dataclass
class Graph:
    cell: object
    supervisor: object
    namespace: str

    def __post_init__(self):
        self.link = Link("test", self.namespace)
        peers = (Peer(self.link, name, 20) for name in ("bridge", "planner", "executor"))
        self._bridge, self._planner, self._executor = peers
        self._stop = self._executor.client(Trigger, "stop")
        self._truth = self._bridge.client(Truth, "bridge/truth")
        self._instruct = self._planner.action_client(Instruct, "instruct")

    def send(self, text="", cancel=None, on_progress=lambda progress: None, approve=lambda progress: True, **request):
        return self.cell.send(Request(text, **request), cancel or Event(), on_progress, approve)

    def send_as_another(self, text):
        goal = runs.request_to_ros(Request(text))
        return runs.result_from_ros(self._planner.act(self._instruct, goal, SECONDS, Event()))

    def start_lifting(self, name, text, **arguments):
        """The future result of a goal, once the object is in the air."""
        low = self.where(name)[2]
        running = in_background(lambda: self.send(text, **arguments))
        until(lambda: running.done() or self.where(name)[2] > low + 0.02, f"{name} to be lifted")
        assert not running.done(), running.result()
        return running

    def stop(self):
        return self._executor.call(self._stop, Trigger.Request(), SECONDS)

    def truth(self):
        return self._bridge.call(self._truth, Truth.Request(), SECONDS)

    def where(self, name):
        truth = self.truth()
        at = truth.positions[truth.names.index(name)]
        return (at.x, at.y, at.z)

    def apart(self, one, other):
        return math.dist(self.where(one)[:2], self.where(other)[:2])

    def arm_is_still(self):
        before = self.truth()
        self.link.wait(lambda: False, 0.5)
        return np.allclose(before.joints, self.truth().joints, atol=1e-3)

    def restart(self, name):
        """Wait for a killed node to be started again, and for the graph to know it."""
        until(lambda: name in self.supervisor.tend(), f"the {name} node to end")
        until(lambda: not self.supervisor.tend() and self.supervisor.has_started(), f"the {name} node to start")
        self.link.wait(lambda: False, 1.5)


@contextmanager
def real_graph(folder, settings):
    scene, config = written(folder / "scène 1.yaml", SCENE), written(folder / "config.yaml", settings)
    options = client.simulated(scene=scene, config=config, namespace="cell")
    with own_domain(), client.new_graph(options, Event()) as (cell, supervisor):
        graph = Graph(cell, supervisor, options.namespace)
        try:
            yield graph
        finally:
            graph.link.close()
