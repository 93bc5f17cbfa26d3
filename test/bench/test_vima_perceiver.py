"""What VIMABench's tasks ask for, on our own tabletop: two colour cameras, the grammar, the arm and the physics."""

import math

import numpy as np
import pytest
from support.looking import item
from support.two_views import cell_with, picture_of

from i2a_ros.bench.vima.perceiver.dividing import divided
from i2a_ros.core.geometry import planar_distance, wrapped
from i2a_ros.core.objects import Query

BOWL = item("green bowl", 0.6, 0.2, size=0.15)


def at(objects, thing):
    return min(objects, key=lambda obj: planar_distance(obj.center, thing.at))


def test_the_second_view_gives_heights():
    things = [item("red cylinder", 0.5, y, size=0.05, height=height) for y, height in ((-0.2, 0.015), (0.1, 0.06))]
    with cell_with(*things) as cell:
        objects = cell.perceiver.look().objects
    assert len(objects) == 2
    for thing in things:
        assert at(objects, thing).height == pytest.approx(thing.height, abs=0.007)
        assert planar_distance(at(objects, thing).center, thing.at) < 0.005


def test_colours_and_prints_are_told_by_their_shares():
    things = {
        "red": item("red block", 0.4, -0.2, size=0.07, height=0.02),
        "red and white striped": item("red block", 0.4, 0.0, size=0.07, height=0.02, pattern="striped"),
        "blue and white dotted": item("blue block", 0.4, 0.2, size=0.07, height=0.02, pattern="dotted"),
    }
    with cell_with(*things.values()) as cell:
        objects = cell.perceiver.look().objects
    ids = [obj.id for obj in objects]
    for words, thing in things.items():
        assert cell.perceiver.find(Query(f"{words} object"), ids).fitting == (at(objects, thing).id,)
    assert not cell.perceiver.find(Query("yellow object"), ids).fitting


def test_a_picture_finds_the_same_shape_or_the_same_texture():
    disc, star = item("red cylinder", 0.4, -0.2, size=0.06), item("green star", 0.4, 0.0, size=0.07)
    with cell_with(disc, star, BOWL) as cell:
        objects = cell.perceiver.look().objects
    for aspect, things in {"all": [BOWL], "shape": [BOWL, disc], "texture": [BOWL, star]}.items():
        found = cell.perceiver.find(Query(picture_of(BOWL), aspect), [obj.id for obj in objects])
        assert set(found.fitting) == {at(objects, thing).id for thing in things}, aspect


def test_a_picture_parts_its_object_from_what_it_lies_in():
    heart = item("yellow heart", 0.5, 0.1, size=0.08, yaw=20, on="tray")
    shown = picture_of(item("yellow heart", size=0.08))
    with cell_with(item("blue tray", 0.5, 0.1, size=0.16, name="tray"), heart) as cell:
        cell.perceiver.read(shown)
        tray, rider = sorted(cell.perceiver.look().objects, key=lambda obj: -obj.width)
    assert tray.opening
    assert (rider.color, rider.support) == ("yellow", tray.id)


@pytest.mark.parametrize("apart", [38, 44])
def test_two_wide_things_that_touch_are_parted_at_their_neck(apart):
    rows, columns = np.indices((60, 120))
    blob = (np.hypot(rows - 30, columns - 30) <= 22) | (np.hypot(rows - 30, columns - 30 - apart) <= 22)
    left, right = (piece.shape for piece in divided(np.zeros((60, 120, 3), np.uint8), [blob], [], 0.004))
    assert left.sum() == pytest.approx(right.sum(), rel=0.05)


@pytest.mark.parametrize(("said", "height"), [("daxer", 0.05), ("less daxer", 0.015)])
def test_an_adjective_is_learned_from_a_pair(said, height):
    discs = {h: item("red cylinder", 0.45, y, size=0.05, height=h) for h, y in ((0.05, -0.2), (0.015, -0.05))}
    more, less = (picture_of(item("blue block", size=0.05, height=h)) for h in (0.06, 0.02))
    with cell_with(*discs.values(), BOWL) as cell:
        text = f"{{a}} is daxer than {{b}}. Put the {said} red object into the green object."
        result = cell.run(text, a=more, b=less)
        assert result.status == "succeeded", result.message
        assert [h for h, disc in discs.items() if planar_distance(cell.pose(disc).position, BOWL.at) < 0.05] == [height]


def test_examples_that_do_not_differ_teach_nothing():
    same = picture_of(item("blue block", size=0.05))
    with cell_with(item("red cylinder", 0.45, -0.2), BOWL) as cell:
        result = cell.run("{a} is daxer than {b}. Put the daxer red object into the green object.", a=same, b=same)
    assert (result.status, result.motions) == ("refused", 0)
    assert "differ in none" in result.message


def test_a_turn_is_learned_from_before_and_after():
    before, after = (picture_of(item("blue letter", letter="L", size=0.07, yaw=yaw)) for yaw in (10, -50))
    heart = item("red heart", 0.45, -0.1, size=0.07, yaw=100)
    with cell_with(heart) as cell:
        text = '"Wibble" means turning an object like this: from {a} to {b}. Now wibble all red objects.'
        result = cell.run(text, a=before, b=after)
        assert result.status == "succeeded", result.message
        assert abs(wrapped(cell.pose(heart).yaw - math.radians(40))) < math.radians(6)


def test_frames_give_a_stack_whose_lower_object_is_hidden():
    red, blue = (item(f"{color} block", 0.5, y, size=0.05, name=color) for color, y in (("red", -0.15), ("blue", 0.1)))
    stack = picture_of(blue, item("red block", *blue.at, size=0.05, on="blue"))
    with cell_with(red, blue) as cell:
        result = cell.run("Stack objects in this order {a} {b}.", a=picture_of(red, blue), b=stack)
        assert (result.status, result.motions) == ("succeeded", 1), result.message
        assert cell.pose(red).position == pytest.approx((*blue.at, 0.075), abs=0.008)


def test_frames_give_a_motion_for_one_object_and_leave_the_others():
    spots = [(0.4, -0.2), (0.6, -0.1), (0.4, 0.15)]
    stars = [item("yellow star", *spot, size=0.07) for spot in spots]
    frames = {f"f{n}": picture_of(star, item("blue block", 0.6, 0.25)) for n, star in enumerate(stars)}
    with cell_with(stars[0]) as cell:
        result = cell.run("Follow this motion for {it}: {f0} {f1} {f2}.", it=picture_of(stars[1]), **frames)
        assert (result.status, result.motions) == ("succeeded", 2), result.message
        assert planar_distance(cell.pose(stars[0]).position, spots[-1]) < 0.01
