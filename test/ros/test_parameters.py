from contextlib import contextmanager

import pytest
import rclpy
from rclpy.parameter import Parameter
from support.graph import written
from support.ros import running_ros

from i2a_ros.core.errors import BadInput
from i2a_ros.ros.nodes.parameters import read_parameters


@pytest.fixture(scope="module", autouse=True)
def _ros():
    with running_ros():
        yield


@contextmanager
def node_with(given):
    overrides = [Parameter(name, value=value) for name, value in given.items()]
    node = rclpy.create_node("it", parameter_overrides=overrides, automatically_declare_parameters_from_overrides=True)
    try:
        yield node
    finally:
        node.destroy_node()


def test_each_parameter_is_described_shows_the_value_in_force_and_cannot_be_set(tmp_path):
    config = written(tmp_path / "a.yaml", {"runtime": {"retries": 1}, "robot": {"places": {"the bin": [0, 0.5, 0]}}})
    with node_with({"config": str(config), "sim.depth": False, "robot_ip": "for another node"}) as node:
        _, settings = read_parameters(node)
        assert (settings.runtime.retries, settings.sim.depth) == (1, False)
        shown = {name: one.value for name, one in node.get_parameters_by_prefix("").items()}
        assert (shown["runtime.retries"], shown["world"], shown["robot.places.the bin"]) == (1, "real", [0, 0.5, 0])
        for name in shown.keys() - {"use_sim_time", "start_type_description_service"}:
            assert node.describe_parameter(name).description
            assert not node.set_parameters([Parameter(name, value=shown[name])])[0].successful, name


@pytest.mark.parametrize(("name", "meant"), [("confg", "config"), ("runtime.retrys", "retries"), ("robt.a", "robot")])
def test_a_misspelt_parameter_is_refused(name, meant):
    with node_with({name: "1"}) as node, pytest.raises(BadInput, match=f"Did you mean '{meant}'"):
        read_parameters(node)
