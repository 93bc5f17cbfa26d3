"""The five processes, with real SAM on every look, judged by the simulator's truth."""

from pathlib import Path
from threading import Event

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped
from std_msgs.msg import Header
from support.graph import SCENE, real_graph
from support.ros import SECONDS, until

from i2a_msgs.msg import Pictures
from i2a_msgs.srv import Look, See
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Click, Picture, View
from i2a_ros.nodes.convert import images, values
from i2a_ros.nodes.link import LATCHED, Peer
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene

pytestmark = pytest.mark.slow
PATIENT = {"heartbeat": 20, "joint_states": 10, "camera": 60}  # faults have tests of their own


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    settings = {"perception": {"sam": "always"}, "recognition": {"words": "measured"}, "ros": {"timeouts": PATIENT}}
    with real_graph(tmp_path_factory.mktemp("graph"), settings) as graph:
        yield graph


@pytest.fixture(scope="module")
def ask(graph):
    peer = Peer(graph.link, "perception", 20)
    clients = {See.Request: peer.client(See, "see"), Look.Request: peer.client(Look, "perception/look")}
    return lambda request: peer.call(clients[type(request)], request, SECONDS)


def photo_of(name):
    return photograph(next(item for item in Scene(**SCENE).objects if item.name == name))


def planned_by(graph, text, **request):
    """What the rehearsal would move, and where to."""
    result = graph.send(text, dry_run=True, **request)
    assert (result.status, result.motions) == ("succeeded", 0), result.message
    return result.message


def test_two_goals_and_a_third_cancelled_in_mid_move(graph):
    assert len({child.pid for child in graph.supervisor.children.values()}) == 5
    heard = []
    first = graph.send("Put the red block into the green bowl.", on_progress=heard.append)
    assert (first.status, first.motions, first.used.motion) == ("succeeded", 1, "builtin"), first.message
    assert first.used.sam_calls >= 1
    assert graph.apart("red", "bowl") < 0.03 and graph.where("red")[2] < 0.04
    assert list(dict.fromkeys(progress.stage for progress in heard)) == [
        "perceive",
        "plan",
        "rehearse",
        "move",
        "check",
    ]
    assert next(progress for progress in heard if progress.stage == "move").planned[0].source.label == "red block"
    assert "red block" in Path(first.report).read_text()

    second = graph.send("Put the yellow star on the blue block.")
    assert second.status == "succeeded", second.message
    assert graph.apart("star", "blue") < 0.01 and graph.where("star")[2] > 0.04

    cancel = Event()
    running = graph.start_lifting("star", "Put the yellow star into the green bowl.", cancel=cancel)
    asked = graph.truth().time
    cancel.set()
    third = running.result(SECONDS)
    assert (third.status, third.motions) == ("cancelled", 1)
    assert graph.arm_is_still() and graph.truth().last_motion - asked < 0.5
    assert graph.where("star")[2] > 0.06, "the star was dropped"

    # The next goal first puts back what the tool holds. Meanwhile another client is turned away.
    others = []
    fourth = graph.send(
        "Put the red block into the green bowl.",
        on_progress=lambda _: others or others.append(graph.send_as_another("Rotate the blue block 30 degrees.")),
    )
    assert (others[0].status, others[0].motions) == ("refused", 0) and "busy" in others[0].message
    assert fourth.status == "succeeded", fourth.message
    assert graph.apart("star", "blue") < 0.01


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Put the pink heart into the green bowl.", "pink heart"), ("Put {nothing} into the green bowl.", "{nothing}")],
)
def test_a_refusal_names_its_cause_and_moves_nothing(graph, text, cause):
    before = graph.truth().last_motion
    result = graph.send(text)
    assert (result.status, result.motions, graph.truth().last_motion) == ("refused", 0, before)
    assert cause in result.message


def test_a_goal_carries_a_large_picture_and_a_point(graph, ask):
    star = np.kron(photo_of("star"), np.ones((7, 7, 1), np.uint8))  # larger than the shared-memory segment
    bowl = next(thing for thing in ask(See.Request()).objects if thing.shape == "bowl")
    shown = {"pictures": {"this": Picture("this", (View("picture", star),))}, "points": {"that": Click(*bowl.pixel)}}
    assert "yellow star into the green bowl" in planned_by(graph, "Put {this} into {that}.", **shown)


def test_a_name_may_mean_a_tasks_picture_or_the_last_click(graph):
    node = graph.link.node
    pictures, clicks = (
        node.create_publisher(Pictures, "task_pictures", LATCHED),
        node.create_publisher(PointStamped, "clicked_point", 5),
    )
    until(lambda: pictures.get_subscription_count() and clicks.get_subscription_count(), "the planner to listen")
    pictures.publish(Pictures(pictures=[values.picture_to_ros(Picture("dax", (View("top", photo_of("star")),)))]))
    x, y, _ = graph.where("bowl")
    for point in (graph.where("blue"), (x + 0.045, y, 0.01)):
        clicks.publish(PointStamped(header=Header(frame_id="base_link"), point=values.point_to_ros(point)))
    graph.link.wait(lambda: False, 1.0)
    assert "yellow star into the green bowl" in planned_by(graph, "Put {Dax} into {there}.")
    assert graph.send("Put the pink heart into {there}.").status == "refused"  # and has used the clicks up
    assert "{there}" in graph.send("Put {dax} into {there}.").message


def test_see_finds_by_words_and_by_picture(graph, ask):
    seen = ask(See.Request(find="yellow star"))
    (star,) = (thing for thing in seen.objects if thing.id == seen.found)
    assert np.allclose(values.point_from_ros(star.center)[:2], graph.where("star")[:2], atol=0.005)
    assert images.labels_from_ros(seen.labels)[star.pixel[1], star.pixel[0]] == star.id
    assert ask(See.Request(find="pink heart")).found == 0

    photo = images.rgb_to_ros(photo_of("star"))
    in_photo = ask(See.Request(image=photo, like=photo))
    assert [thing.color for thing in in_photo.objects if thing.id == in_photo.found] == ["yellow"]
    with pytest.raises(BadInput, match="Intrinsics"):
        ask(See.Request(image=photo, intrinsics=[500.0]))


def test_ids_from_another_life_of_perception_are_errors(ask):
    with pytest.raises(Fault, match="restarted"):
        ask(Look.Request(session=1))


def test_the_graph_listens_on_loopback_alone(graph):
    ours = {
        link.name.removeprefix("socket:[").removesuffix("]")
        for child in graph.supervisor.children.values()
        for link in map(Path.readlink, Path(f"/proc/{child.pid}/fd").iterdir())
    }
    tables = [Path("/proc/net", name) for name in ("udp", "udp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
    assert {row[1].partition(":")[0] for row in rows if row[9] in ours} == {"0100007F"}
