"""RViz shows nothing, and says nothing, for a topic of the wrong name, type or QoS. So its file is tested."""

import math
import re
from xml.etree import ElementTree

import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PointStamped
from rcl_interfaces.msg import Log
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import String
from support.graph import PATIENT, SCENE, WITHOUT_MODELS, real_graph
from support.ros import SECONDS, until
from visualization_msgs.msg import MarkerArray

from i2a_msgs.msg import SceneObjects
from i2a_msgs.srv import See
from i2a_ros.core.resources import share
from i2a_ros.ros.convert.images import rgb_to_ros
from i2a_ros.ros.convert.values import point_from_ros
from i2a_ros.ros.link import LATCHED, Peer
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene

pytestmark = pytest.mark.slow
TYPES = {"RobotModel": String, "MarkerArray": MarkerArray, "Image": Image, "PublishPoint": PointStamped}
POLICIES = ("Reliability", "Durability")
RVIZ = yaml.safe_load((share() / "config/rviz/i2a.rviz").read_text())["Visualization Manager"]


def topics(section):
    """Each entry's message type, name and QoS."""
    for entry in RVIZ[section]:
        for topic in (value for key, value in entry.items() if key.endswith("Topic")):
            reliability, durability = (topic[f"{key} Policy"].upper().replace(" ", "_") for key in POLICIES)
            qos = QoSProfile(
                depth=topic["Depth"],
                reliability=ReliabilityPolicy[reliability],
                durability=DurabilityPolicy[durability],
            )
            yield TYPES[entry["Class"].partition("/")[2]], topic["Value"], qos


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    settings = {**WITHOUT_MODELS, "runtime": {"animation": False}, "ros": {"timeouts": PATIENT}}
    with real_graph(tmp_path_factory.mktemp("graph"), settings) as graph:
        yield graph


@pytest.fixture(scope="module")
def shown(graph):
    """The last message of each display, subscribed to as RViz does."""
    last = {}
    for kind, name, qos in topics("Displays"):
        graph.link.node.create_subscription(kind, name, lambda message, name=name: last.update({name: message}), qos)
    graph.link.wait(lambda: len(last) == len(list(topics("Displays"))), SECONDS)
    return last


def markers(shown, topic, group):
    return [marker for marker in shown[f"display/{topic}"].markers if marker.ns == group]


def says(graph, shown, words):
    return graph.link.wait(lambda: words in markers(shown, "status", "status")[0].text, SECONDS)


def test_every_display_gets_a_message_before_the_first_goal(graph, shown):
    assert (
        set(shown) == {name for _, name, _ in topics("Displays")} and len(shown) == len(RVIZ["Displays"]) - 1
    )  # but TF
    fixed = RVIZ["Global Options"]["Fixed Frame"]
    assert ElementTree.fromstring(shown["robot_description"].data).find("link").get("name") == fixed
    assert {one.header.frame_id for array in shown.values() for one in getattr(array, "markers", ())} == {fixed}
    assert (shown["display/image"].width, shown["display/image"].encoding) == (640, "rgb8")
    (label,) = (one for one in markers(shown, "objects", "labels") if "red block" in one.text)
    assert math.dist(point_from_ros(label.pose.position)[:2], graph.where("red")[:2]) < 0.005


def test_a_click_of_the_tool_settles_an_ambiguous_goal_and_the_plan_is_drawn(graph, shown):
    ((kind, name, qos),) = topics("Tools")
    clicks = graph.link.node.create_publisher(kind, name, qos)
    assert graph.send("Put the block into the green bowl.").status == "ambiguous"
    assert says(graph, shown, "Publish Point") and graph.link.wait(clicks.get_subscription_count, SECONDS)
    click = PointStamped()
    click.header.frame_id = RVIZ["Global Options"]["Fixed Frame"]
    click.point.x, click.point.y, click.point.z = graph.where("blue")
    clicks.publish(click)
    until(lambda: graph.send("Put {this} into the green bowl.", dry_run=True).status == "succeeded", "the click")
    assert says(graph, shown, "succeeded") and graph.link.wait(lambda: markers(shown, "plan", "moves"), SECONDS)
    way = markers(shown, "plan", "moves")
    assert math.dist(point_from_ros(way[0].points[0])[:2], graph.where("blue")[:2]) < 0.005
    assert math.dist(point_from_ros(way[-1].points[-1])[:2], graph.where("bowl")[:2]) < 0.03


def test_the_objects_the_log_and_the_diagnostics(graph):
    node, seen, lines, health = graph.link.node, [], [], {}

    def hear_health(report):
        health.update({one.name.rpartition("/")[2]: one for one in report.status})

    node.create_subscription(SceneObjects, "objects", seen.append, LATCHED)
    node.create_subscription(DiagnosticArray, "/diagnostics", hear_health, 10)
    log = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(Log, "/rosout", lambda line: lines.append(line.msg), log)
    assert graph.link.wait(lambda: seen and len(health) == 5, SECONDS)
    (red,) = (one for one in seen[-1].objects if one.color == "red")
    assert math.dist(point_from_ros(red.center), graph.where("red")) < 0.005 and seen[-1].frame_id == "base_link"

    with graph.fault("camera_covered"):
        assert graph.send("Rotate the star\n20 degrees.", dry_run=True).status == "refused"
    assert graph.link.wait(lambda: health["camera"].level == DiagnosticStatus.ERROR, SECONDS)
    assert "covered" in health["camera"].message and health["executor"].level == DiagnosticStatus.OK
    for pattern in (r"Goal \w+, a dry run: Rotate the star 20", r"Goal \w+ refused: .*covered", "Fault: .*covered"):
        assert graph.link.wait(lambda pattern=pattern: any(re.match(pattern, line) for line in lines), SECONDS), lines
    assert graph.send("Rotate the star 20 degrees.", dry_run=True).status == "succeeded"
    assert graph.link.wait(lambda: health["camera"].level == DiagnosticStatus.OK, SECONDS)


def test_see_takes_words_together_with_a_picture(graph):
    peer = Peer(graph.link, "perception", 20)
    blue = photograph(next(item for item in Scene(**SCENE).objects if item.name == "blue"))
    seen = peer.call(peer.client(See, "see"), See.Request(find="block", like=rgb_to_ros(blue)), SECONDS)
    assert [one.color for one in seen.objects if one.id == seen.found] == ["blue"]
