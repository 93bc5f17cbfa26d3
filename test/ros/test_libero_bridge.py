import os
from threading import Event

import pytest
from std_msgs.msg import String
from std_srvs.srv import Trigger
from support.graph import watching, written
from support.ros import SECONDS, own_domain

from i2a_ros.bench.libero.remote import VARIABLE
from i2a_ros.ros import client
from i2a_ros.ros.link import LATCHED, Peer


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get(VARIABLE), reason=f"needs a Python with LIBERO-PRO, named in {VARIABLE}")
def test_a_task_is_solved_through_the_drivers_topics(tmp_path):
    config = written(tmp_path / "config.yaml", {"ros": {"timeouts": {"heartbeat": 20}}})
    options = client.simulated(world="libero", task="goal_swap/8", seed=0, config=config, namespace="cell")
    with own_domain(), client.new_graph(options, Event()) as running, watching(*running, options.namespace) as graph:
        heard, bridge = [], Peer(graph.link, "bridge", SECONDS)
        graph.link.node.create_subscription(String, "task_instruction", lambda text: heard.append(text.data), LATCHED)
        verdict = bridge.client(Trigger, "bridge/verdict")
        assert graph.link.wait(lambda: heard, SECONDS)
        assert not bridge.call(verdict, Trigger.Request(), SECONDS).success
        result = graph.send(heard[0])
        assert (result.motions > 0, result.used.motion) == (True, "builtin"), result.message
        assert bridge.call(verdict, Trigger.Request(), SECONDS).success, result.message
