"""The five processes, with real SAM on every look, judged by the simulator's truth."""

import shutil
from pathlib import Path
from threading import Event

import numpy as np
import psutil
import pytest
from geometry_msgs.msg import PointStamped
from PIL import Image
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header
from support.graph import PATIENT, SCENE, real_graph
from support.ros import SECONDS, until

from i2a_msgs.action import Instruct
from i2a_msgs.msg import NamedImage, NamedPoint, Pictures
from i2a_msgs.srv import Look, See
from i2a_ros.bench.endurance import megabytes
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Click, Picture, View
from i2a_ros.core.settings import Settings
from i2a_ros.ros.convert import images, values
from i2a_ros.ros.link import LATCHED, Peer
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("graph")


@pytest.fixture(scope="module")
def graph(folder):
    (folder / "pictures").mkdir()
    settings = {
        "pictures": "pictures",
        "perception": {"sam": "always", "device": "cpu"},
        "recognition": {"words": "measured"},
        "runtime": {"animation": False},
        "ros": {"timeouts": PATIENT},
    }
    with real_graph(folder, settings) as graph:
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
    cancel.set()
    third = running.result(SECONDS)
    assert (third.status, third.motions) == ("cancelled", 1)
    assert graph.arm_is_still()
    assert graph.truth().holding, "the star was dropped"

    # The next goal first puts back what the tool holds. Meanwhile another client is turned away.
    others = []
    fourth = graph.send(
        "Put the red block into the green bowl.",
        on_progress=lambda _: others or others.append(graph.send_as_another(Instruct.Goal(instruction="Lift it."))),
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


def test_a_click_settles_what_is_ambiguous(graph):
    unclear = graph.send("Rotate the block 30 degrees.")
    assert (unclear.status, unclear.motions) == ("ambiguous", 0)
    pixels = {candidate.label: Click(*candidate.pixel) for candidate in unclear.candidates}
    assert pixels.keys() == {"red block", "blue block"}
    assert "the red block" in planned_by(graph, "Rotate {it} 30 degrees.", points={"it": pixels["red block"]})


def test_words_a_photo_a_click_and_a_goal_scene_in_one_goal(graph, ask):
    red, _, _, bowl = SCENE["objects"]
    with Tabletop(Scene(**SCENE | {"objects": [red | {"at": [0.4, -0.2]}, bowl]}), Settings()) as wanted:
        scene = wanted.camera.capture().main.rgb
    star = np.kron(photo_of("star"), np.ones((14, 14, 1), np.uint8))  # 12 megapixels, far past shared memory's room
    u, v = next(thing for thing in ask(See.Request()).objects if thing.shape == "bowl").pixel.tolist()
    result = graph.send_as_another(
        Instruct.Goal(
            instruction="Rearrange the objects to match {goal}, then put {this} into {that}.",
            images=[
                NamedImage(name=name, image=images.rgb_to_ros(rgb)) for name, rgb in [("goal", scene), ("this", star)]
            ],
            points=[NamedPoint(name="that", u=float(u), v=float(v))],
        )
    )
    assert result.status == "succeeded", result.message
    assert np.allclose(graph.where("red")[:2], (0.4, -0.2), atol=0.01) and graph.apart("star", "bowl") < 0.04


@pytest.mark.parametrize(
    ("count", "side", "cause"),
    [(33, 1, "at most 32 pictures"), (1, 8000, "50,000,000"), (4, 7000, "150,000,000"), (1, 100, "0 bytes")],
)
def test_pictures_past_the_limits_are_refused_unread(graph, count, side, cause):
    image = ImageMessage(width=side, height=side, step=3 * side, encoding="rgb8")
    carried = [NamedImage(name=f"p{number}", image=image) for number in range(count)]
    result = graph.send_as_another(Instruct.Goal(instruction="Put {p0} into the bowl.", images=carried))
    assert (result.status, result.motions) == ("refused", 0) and cause in result.message


def test_a_name_reaches_the_picture_folder_and_nothing_outside_it(graph, folder):
    Image.fromarray(photo_of("blue")).save(folder / "private.png")
    for name in ("private", "../private", "../private.png", folder / "private", folder / "private.png"):
        result = graph.send(f"Put {{{name}}} into the green bowl.", dry_run=True)
        assert result.status == "refused" and "no picture or click has that name" in result.message
    shutil.copy(folder / "private.png", folder / "pictures" / "Wug.png")
    assert "blue block into the green bowl" in planned_by(graph, "Put {wug} into the green bowl.")


def test_a_name_may_mean_a_tasks_picture_or_the_last_click(graph):
    node = graph.link.node
    pictures, clicks = (
        node.create_publisher(Pictures, "task_pictures", LATCHED),
        node.create_publisher(PointStamped, "clicked_point", 5),
    )
    until(lambda: pictures.get_subscription_count() and clicks.get_subscription_count(), "the planner to listen")
    pictures.publish(Pictures(pictures=[values.picture_to_ros(Picture("dax", (View("top", photo_of("blue")),)))]))
    x, y, _ = graph.where("bowl")
    for point in (graph.where("red"), (x + 0.055, y, 0.03)):
        clicks.publish(PointStamped(header=Header(frame_id="base_link"), point=values.point_to_ros(point)))
    until(  # a dry run keeps the clicks
        lambda: "blue block into the green bowl" in graph.send("Put {Dax} into {there}.", dry_run=True).message,
        "the picture and the clicks to arrive",
    )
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


def test_the_graph_with_sam_stays_under_3_gb(graph):
    assert 500 < sum(megabytes(graph.supervisor).values()) < 3000


def test_the_graph_listens_on_loopback_alone(graph):
    nodes = [psutil.Process(child.pid) for child in graph.supervisor.children.values()]
    assert {one.laddr.ip for node in nodes for one in node.net_connections("udp") if one.laddr} == {"127.0.0.1"}
