import math

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.looking import Watcher, item, photo

from i2a_ros.core.frames import Picture, View
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.perception.recognition.subject import subject_of

STAR, CROSS = item("red star", 0.35, -0.25, yaw=10), item("red cross", 0.35, 0.0, yaw=5)
BLUE_STAR, STRIPED = item("blue star", 0.35, 0.25), item("blue block", 0.5, -0.1, pattern="striped", size=0.05)
BOWL, DISC = item("green bowl", 0.64, -0.25), item("green cylinder", 0.64, 0.0)
BLOCK, EFF = item("yellow block", 0.64, 0.28, yaw=2), item("purple F", 0.5, 0.15, yaw=-20)
ALL = (STAR, CROSS, BLUE_STAR, STRIPED, BOWL, DISC, BLOCK, EFF)


@pytest.fixture(scope="module")
def table():
    return Watcher(*ALL)


@pytest.mark.parametrize("ground", ["white", "wood", "cloth"])
@pytest.mark.parametrize("thing", ALL, ids=lambda thing: thing.name)
def test_a_picture_at_any_angle_on_any_ground(table, thing, ground):
    assert table.best(photo(thing.model_copy(update={"yaw": 77}), table=ground)) == table.ids_of(thing)


@pytest.mark.parametrize("thing", [STAR, BLOCK, BOWL, STRIPED], ids=lambda thing: thing.name)
def test_a_picture_from_the_side(table, thing):
    assert table.best(photo(thing.model_copy(update={"yaw": 30}), tilt=25)) == table.ids_of(thing)


@pytest.mark.parametrize("margin", [0, 6])
@pytest.mark.parametrize("thing", ALL, ids=lambda thing: thing.name)
def test_a_tight_crop_of_the_frame(table, thing, margin):
    u0, v0, u1, v1 = table.of(thing).box
    crop = table.frame.main.rgb[v0 - margin : v1 + margin, u0 - margin : u1 + margin]
    assert table.best(Picture("it", (View("picture", crop),))) == table.ids_of(thing)


@pytest.mark.parametrize("words", ["orange star", "red heart", "blue block", "yellow tray", "purple E"])
def test_a_picture_of_something_absent_finds_nothing(table, words):
    assert table.best(photo(item(words))) == set()


def test_by_shape_or_texture_alone(table):
    assert table.best(photo(item("gray star"), table="white"), "shape") == table.ids_of(STAR, BLUE_STAR)
    assert table.best(photo(item("red heart")), "texture") == table.ids_of(STAR, CROSS)
    assert table.best(table.of(STAR).id, "shape") == table.ids_of(STAR, BLUE_STAR)


def test_a_goal_picture_gives_partners_places_and_angles(table):
    goal = [item("red cross", 0.68, 0.33, yaw=35), item("purple F", 0.3, -0.33, yaw=150), item("pink heart", 0.5, 0)]
    pictured = table.read(*goal)
    slots = [table.of(thing, pictured) for thing in goal]
    partners = table.perceiver.match([slot.id for slot in slots], table.ids)
    assert partners == (table.of(CROSS).id, table.of(EFF).id, 0)
    assert all(slot.metric and slot.picture == "goal" for slot in slots)
    assert max(planar_distance(slot.center, thing.at) for slot, thing in zip(slots, goal, strict=True)) < 0.002
    turns = [math.degrees(table.perceiver.angle(partners[index], slots[index].id)) for index in (0, 1)]
    assert turns == pytest.approx([30, 170], abs=1.5)


def test_a_pattern_breaks_the_symmetry_of_an_outline(table):
    (slot,) = table.read(STRIPED.model_copy(update={"yaw": 80}))
    turn = table.perceiver.angle(table.of(STRIPED).id, slot.id)
    assert abs(wrapped(turn - math.radians(80), 2)) < math.radians(2)


def test_identical_parts_in_a_pictured_tray():
    tray = item("blue tray", 0.42, 0.25, size=0.2)
    parts = [item("red block", 0.6, y, size=0.03) for y in (-0.3, -0.2)]
    table = Watcher(tray, *parts)
    goal = [item("red block", x, y, size=0.03) for x, y in ((0.38, 0.21), (0.38, 0.29), (0.46, 0.29))]
    pictured = table.read(tray, *goal)
    slots = [table.of(thing, pictured) for thing in goal]
    assert {slot.support for slot in slots} == {table.of(tray, pictured).id}
    assert max(planar_distance(slot.center, thing.at) for slot, thing in zip(slots, goal, strict=True)) < 0.0015
    assert sorted(table.perceiver.match([slot.id for slot in slots], table.ids)) == [0, *sorted(table.ids_of(*parts))]


def test_a_resized_frame_is_still_metric_and_another_format_is_not(table):
    rgb = table.frame.main.rgb
    doubled = table.perceiver.read(Picture("goal", (View("picture", cv2.resize(rgb, None, fx=2, fy=2)),)))
    assert planar_distance(table.of(BLOCK, doubled).center, BLOCK.at) < 0.002
    cropped = table.perceiver.read(Picture("goal", (View("picture", rgb[:, 60:580].copy()),)))
    assert not any(obj.metric for obj in cropped)
    assert set(table.perceiver.match([obj.id for obj in cropped], table.ids)) == set(table.ids)


@pytest.mark.parametrize(("color", "meant"), [("red", STAR), ("blue", BLUE_STAR)])
def test_a_drawing_in_pure_colours(table, color, meant):
    drawing, angles = Image.new("RGB", (300, 200), "white"), np.arange(10) * math.pi / 5
    corners = 100 + np.c_[np.cos(angles), np.sin(angles)] * np.c_[[80, 34] * 5]
    ImageDraw.Draw(drawing).polygon(corners.ravel().tolist(), color)
    assert table.best(Picture("it", (View("picture", np.array(drawing)),))) == table.ids_of(meant)


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (40, 40), (300, 7)])
def test_a_picture_of_nothing_finds_nothing(table, shape):
    for rgb in (np.zeros((*shape, 3)), np.random.default_rng(0).integers(0, 256, (*shape, 3))):
        assert table.best(Picture("it", (View("picture", rgb.astype(np.uint8)),))) == set()


@pytest.mark.parametrize("thing", [BLOCK, DISC, BOWL], ids=lambda thing: thing.name)
@pytest.mark.parametrize("color", ["blue", "red"])
def test_a_jpeg_is_read_as_its_original(thing, color):
    thing = thing.model_copy(update={"color": color})
    jpeg = cv2.imencode(".jpg", photo(thing).views[0].rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 50])[1]
    view = View("picture", cv2.imdecode(jpeg, cv2.IMREAD_COLOR)[..., ::-1].copy())
    assert subject_of(view).obj.label == f"{color} {thing.shape}"
