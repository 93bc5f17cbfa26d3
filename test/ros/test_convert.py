"""Each value goes through ROS's own serialisation and comes back the same."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from trajectory_msgs.msg import JointTrajectory

from i2a_msgs import msg
from i2a_msgs.action import Instruct
from i2a_ros.core import errors
from i2a_ros.core.frames import Click, Frame, Intrinsics, Picture, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.objects import Answer, Cavity, ModelUse, Observation, Query, SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.core.runs import Candidate, Progress, Request, Result, Timings, Used
from i2a_ros.core.skills import Cell, Execution, PickPlace, Push, Trajectory
from i2a_ros.ros.convert import images, runs, trajectories, values

RANDOM = np.random.default_rng(0)
RGB = RANDOM.integers(0, 256, (6, 7, 3), dtype=np.uint8)
POSE = Pose(Rotation.from_euler("xyz", (3.0, 0.2, 1.5)).as_matrix(), np.array([0.5, 0.1, 1.1]))
VIEW = View("top", RGB, RANDOM.uniform(0.5, 1, (6, 7)).astype(np.float32), Intrinsics(600, 601, 3, 2.5), POSE)
FRAME = Frame((VIEW, dataclasses.replace(VIEW, name="front")), 12.5)
PICTURE = Picture("täx", (VIEW,))
SQUARE = ((0.4, 0.1), (0.5, 0.1), (0.5, 0.2))
# Whole numbers and numpy's scalars stand where floats are declared, as they do in real use.
THING = SceneObject(
    *(np.int64(3), (0.45, 0.15, 1), np.float32(0.5), SQUARE, (0.44, 0.14, 0.04), 1, 0.06, 0.03, 2, SQUARE[::-1]),
    *(0.004, 7, "red", "striped", "block", 0.25, (1, 2, 3, 4), (5, 6), "goal", False),
    name="tray",
    cavities=(Cavity(SQUARE, 0.01),),
)
SCANNED = dataclasses.replace(THING, points=RANDOM.random((5, 3), np.float32))
PICK = PickPlace(THING, (0.5, 0.2, 0.03), 0.7, 4, attempt=1)
PUSH = Push(THING, (0.6, -0.1))

# No field of these has its default, so one that a conversion drops cannot come back by luck.
FULL = [
    (values.frame_to_ros, values.frame_from_ros, FRAME),
    (values.picture_to_ros, values.picture_from_ros, PICTURE),
    (
        values.observation_to_ros,
        values.observation_from_ros,
        Observation(FRAME, (SCANNED,), RGB[..., 0].astype("i4"), (THING,)),
    ),
    (values.query_to_ros, values.query_from_ros, Query("red block", "shape")),
    (values.query_to_ros, values.query_from_ros, Query(PICTURE, "texture")),
    (values.query_to_ros, values.query_from_ros, Query(Click(3, 4.5), "shape")),
    (values.query_to_ros, values.query_from_ros, Query(5, "shape")),
    (values.answer_to_ros, values.answer_from_ros, Answer((3, 1), (3,), (0.9, 0.5), doubtful=(2,), unclear=(1,))),
    (values.use_to_ros, values.use_from_ros, ModelUse(2, 3, ("no CLIP",))),
    (values.skill_to_ros, values.skill_from_ros, PICK),
    (values.skill_to_ros, values.skill_from_ros, PUSH),
    (
        values.cell_to_ros,
        values.cell_from_ros,
        Cell(
            Workspace((0.1, 1), (-1, 0.2)),
            "gripper",
            "builtin",
            0,
            {"outbox": (0.1, 0.6, 0)},
            avoids_objects=False,
            looks_closer=True,
        ),
    ),
    (
        runs.request_to_ros,
        runs.request_from_ros,
        Request(
            "Put {täx} on {it}",
            {"täx": PICTURE},
            {"it": Click(1, 2)},
            True,
            "observe()",
            "llm",
            False,
            ask_approval=True,
        ),
    ),
    (runs.Feedback().to_ros, runs.Feedback().from_ros, Progress("move", "moving", "x = 1", 2, 3, (PICK, PUSH))),
    (
        runs.result_to_ros,
        runs.result_from_ros,
        Result(
            *("ambiguous", "Which?", "grammar", "x = 1", 2, Used("builtin", 1, 2), Timings(1, 2, 3, 4.5)),
            *((Candidate(3, "red block", (5, 6), (0.4, 0.1, 0.02)),), ("a note",), "report.html"),
            answer="3",
        ),
    ),
    (
        trajectories.trajectory_to_ros,
        trajectories.trajectory_from_ros,
        Trajectory(("a", "b"), np.array([0, 1.25]), np.array([[0.1, 0.2], [0.3, 0.4]]), np.array([[1.0, 2], [0, 0]])),
    ),
]
BARE = [
    (values.view_to_ros, values.view_from_ros, View("picture", RGB)),
    (values.query_to_ros, values.query_from_ros, Query("")),
    (values.cell_to_ros, values.cell_from_ros, Cell(Workspace(), "suction", "builtin")),
    (runs.request_to_ros, runs.request_from_ros, Request("Stack the blocks")),
    (runs.result_to_ros, runs.result_from_ros, Result("refused", "No.")),
]


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_same(got, sent):
    if dataclasses.is_dataclass(sent):
        assert type(got) is type(sent)
        for field in dataclasses.fields(sent):
            assert_same(getattr(got, field.name), getattr(sent, field.name))
    elif isinstance(sent, np.ndarray):
        assert got.dtype == sent.dtype
        np.testing.assert_allclose(got, sent, atol=1e-12)
    elif isinstance(sent, Mapping):
        assert_same(tuple(got.items()), tuple(sent.items()))
    elif isinstance(sent, tuple):
        assert isinstance(got, tuple)
        for one, other in zip(got, sent, strict=True):
            assert_same(one, other)
    else:
        assert got == sent
        assert type(got) in (str, int, float, bool, type(None)), "a numpy scalar would not go into JSON"


def fields_at_default(value):
    if isinstance(value, Mapping):
        value = tuple(value.values())
    if isinstance(value, tuple):
        for part in value:
            yield from fields_at_default(part)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            part, factory = getattr(value, field.name), field.default_factory
            default = field.default if factory is dataclasses.MISSING else factory()
            if not isinstance(part, np.ndarray) and type(part) is type(default) and part == default:
                yield f"{type(value).__name__}.{field.name}"
            yield from fields_at_default(part)


@pytest.mark.parametrize(("to_ros", "from_ros", "value"), FULL + BARE, ids=lambda part: type(part).__name__)
def test_round_trip(to_ros, from_ros, value):
    assert_same(from_ros(over_the_wire(to_ros(value))), value)


def test_the_examples_set_every_field_that_the_core_has():
    assert list(fields_at_default(tuple(value for _, _, value in FULL))) == []
    assert [field.name for field in dataclasses.fields(Execution)] == [
        "seconds",
        "miss",
        "held",
        "trajectories",
    ]  # Execute's


@pytest.mark.parametrize("kind", [errors.BadInput, errors.NotFound, errors.Infeasible, errors.EpisodeOver])
def test_an_error_keeps_its_kind_and_words(kind):
    with pytest.raises(kind, match=r"^Out of reach\.$"):
        values.raise_from_ros(over_the_wire(values.error_to_ros(kind("Out of reach."))))


def test_an_ambiguity_keeps_its_candidates():
    with pytest.raises(errors.Ambiguous) as raised:
        values.raise_from_ros(over_the_wire(values.error_to_ros(errors.Ambiguous("Which?", (2, 5)))))
    assert raised.value.candidates == (2, 5)


def test_an_empty_program_stays_a_program():
    assert runs.request_from_ros(over_the_wire(runs.request_to_ros(Request("Stack", program="")))).program is not None


def test_text_is_not_cut_off_at_a_nul_or_a_broken_character():
    goal = over_the_wire(runs.request_to_ros(Request("Move it\0 \udce4 but not the red one")))
    assert goal.instruction.endswith("but not the red one")


def test_a_plain_image_is_a_picture():
    goal = Instruct.Goal(images=[msg.NamedImage(name="dax", image=images.rgb_to_ros(RGB))])
    assert_same(runs.request_from_ros(goal).pictures, {"dax": Picture("dax", (View("picture", RGB),))})


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (Instruct.Goal(planner="gramar"), "Did you mean 'grammar'"),
        (Instruct.Goal(points=[msg.NamedPoint(name="a"), msg.NamedPoint(name="a")]), "'a' twice"),
        (Instruct.Goal(points=[msg.NamedPoint(name="a", u=float("nan"))]), "not a pixel"),
        (Instruct.Goal(images=[msg.NamedImage(name="dax")]), "'dax': An image of 0 x 0"),
        (Instruct.Goal(pictures=[msg.Picture(name="dax")]), "0 views"),
        (Instruct.Goal(points=[msg.NamedPoint(name=str(n)) for n in range(33)]), "at most 32"),
    ],
)
def test_a_bad_goal_names_the_cause(goal, cause):
    with pytest.raises(errors.BadInput, match=cause):
        runs.request_from_ros(goal)


def test_the_controller_takes_no_empty_trajectory_and_none_that_ends_in_motion():
    with pytest.raises(errors.Fault, match="empty"):
        trajectories.trajectory_from_ros(JointTrajectory(joint_names=["a"]))
    moving = Trajectory(("a",), np.array([1.0]), np.array([[0.5]]), np.array([[0.1]]))
    with pytest.raises(errors.Fault, match="at rest"):
        trajectories.trajectory_from_ros(trajectories.trajectory_to_ros(moving))


def test_feedback_carries_the_plan_only_when_it_is_news_and_the_client_still_has_it():
    pick = dataclasses.replace(PICK, source=SCANNED)
    server, client = runs.Feedback(), runs.Feedback()
    stages = ("rehearse", "approve", "move", "check")
    sent = [server.to_ros(Progress(stage, "", planned=(pick,))) for stage in stages]
    assert [len(one.planned) for one in sent] == [1, 1, 0, 0] and not sent[0].planned[0].source.points
    assert [client.from_ros(one).planned[0].source.id for one in sent] == [3] * 4
