"""Which hosts a graph can be reached from. test_graph.py looks at the sockets themselves."""

from i2a_ros.core.settings import Settings
from i2a_ros.ros import network

PROFILES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def test_by_default_nothing_in_the_environment_opens_the_graph(monkeypatch):
    for name in (*PROFILES, "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.delenv("RMW_IMPLEMENTATION", raising=False)
    ours = network.environment(Settings().ros.loopback)
    assert all(ours[name].endswith("loopback.xml") for name in PROFILES)
    assert ours["ROS_STATIC_PEERS"] == ours["ROS_DISCOVERY_SERVER"] == ""
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp")
    assert network.environment(True)["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"


def test_when_asked_the_users_own_profile_holds(monkeypatch):
    for name in PROFILES:
        monkeypatch.delenv(name, raising=False)
    assert network.environment(False)[PROFILES[0]].endswith("network.xml")
    monkeypatch.setenv(PROFILES[1], "theirs")
    assert network.environment(False) == {}


def test_two_private_graphs_never_share_a_domain():
    with network.private_domain() as one, network.private_domain() as other:
        assert one != other
