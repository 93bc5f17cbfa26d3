"""The launch file inside a user's own."""

import math
import re
import shutil

import pytest
import yaml
from support.console import ask
from support.graph import SCENE
from support.launched import QUICK, launched, result_of
from support.ros import SECONDS, needs, until

pytestmark = [
    pytest.mark.slow,
    needs("tf2_ros"),
    pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command comes with stock ROS 2"),
]
INCLUDING = """
<launch><group>
  <push_ros_namespace namespace="lab"/>
  <set_parameter name="runtime.retries" value="1"/>
  <set_parameter name="for_another_node" value="1"/>
  <set_parameter name="use_sim_time" value="true"/>
  <include file="$(find-pkg-share i2a_ros)/launch/sim.launch.py"/>
</group></launch>
"""


def test_its_namespace_parameters_and_clock_hold_and_one_pick_is_readable(tmp_path):
    from tf2_msgs.msg import TFMessage

    with launched(tmp_path, SCENE, QUICK, including=(INCLUDING, "lab"), namespace="left", motion="builtin") as graph:
        names = {name for name in graph.link.node.get_node_names_and_namespaces() if name[0][0] != "_"}
        assert {space for name, space in names if not name.startswith("launch_ros")} == {"/lab/left"}
        got = graph.ros2("param", "get", "--no-daemon", "--spin-time", "10", "/lab/left/planner", "runtime.retries")
        assert got.communicate(timeout=SECONDS)[0].strip() == "Integer value is: 1"

        goal = graph.start("Put the red block into the green bowl.", "--feedback")
        output = goal.communicate(timeout=SECONDS)[0]
        assert result_of(goal).status == "succeeded"
        feedback = [yaml.safe_load(part.lstrip()) for part in output.partition("Result:")[0].split("Feedback:")[1:]]
        print(len(output.splitlines()), "lines")
        assert sum(bool(one["planned"]) for one in feedback) == 1 and len(output.splitlines()) < 220

        frames = []
        graph.link.node.create_subscription(TFMessage, "tf", lambda heard: frames.extend(heard.transforms), 10)
        assert graph.link.wait(lambda: any(one.child_frame_id.startswith("object_") for one in frames), SECONDS)
        blue = graph.truth()["blue"].position
        (found,) = {
            (one.header.frame_id, one.header.stamp.sec < 1e6)
            for one in frames
            if math.dist([getattr(one.transform.translation, axis) for axis in "xyz"], blue) < 0.005
        }
        assert found == ("base_link", True)  # stamped in simulated time


def test_the_console_joins_the_graph_in_that_namespace_and_ends_with_it(tmp_path):
    settings, arguments = (
        QUICK | {"console": {"port": 0}},
        {"namespace": "left", "motion": "builtin", "console": "true"},
    )
    with launched(tmp_path, SCENE, settings, including=(INCLUDING, "lab"), **arguments) as graph:
        address = until(lambda: re.search(r"http://127.0.0.1:\d+/\?key=[\w-]+", graph.log.read_text()), "the address")[
            0
        ]
        goal = {"id": "a" * 32, "instruction": "Put the red block into the green bowl.", "ask": False}
        assert ask(address, "/goals", goal)[0] == 200
        until(lambda: '"status":"' in ask(address, "/history")[1], "the goal's end", pause=0.5)
        truth = graph.truth()
        assert math.dist(truth["red"].position[:2], truth["bowl"].position[:2]) < 0.03
        assert graph.interrupt() == 0
        assert re.search(r"\[console-\d+\]: process has finished cleanly", graph.log.read_text())
