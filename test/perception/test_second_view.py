"""The robot's perceiver in a cell with two colour cameras and no depth."""

from dataclasses import replace

import numpy as np
import pytest
from support.looking import item
from support.two_views import USUAL, cell_with, picture_of, usual_cell_with

from i2a_ros import assembly
from i2a_ros.core.frames import Frame
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.objects import Query
from i2a_ros.perception.geometry.parallax import Parallax
from i2a_ros.perception.photos import Still

TRAY = item("blue tray", 0.5, 0.15, size=0.18, name="tray")


@pytest.mark.parametrize("tilt", [0, 30])
def test_a_second_camera_gives_heights_and_joins_nothing_that_is_apart(tilt):
    tops = {
        item("red cylinder", 0.38, -0.25, size=0.05, height=0.015): 0.015,
        item("purple cylinder", 0.38, -0.05, size=0.05, height=0.08): 0.08,
        item("green block", 0.6, -0.25, size=0.04): 0.04,
        item("yellow block", 0.61, -0.209, size=0.04): 0.04,
        item("orange block", 0.62, -0.08, size=0.05, name="base"): 0.05,
        item("cyan block", 0.62, -0.08, size=0.03, on="base"): 0.08,
        TRAY: 0.022,
        item("pink block", 0.5, 0.15, size=0.04, on="tray"): 0.044,
    }
    with usual_cell_with(*tops, tilt=tilt) as cell:
        objects = cell.perceiver.look().objects
    seen = {obj.color: obj for obj in objects}
    assert len(objects) == len(tops)
    assert {color: obj.top for color, obj in seen.items()} == pytest.approx(
        {thing.color: top for thing, top in tops.items()}, abs=0.004
    )
    assert (seen["pink"].support, seen["cyan"].support) == (seen["blue"].id, seen["orange"].id)
    assert seen["blue"].opening


def test_like_loads_in_a_tray_are_no_print():
    loads = [item("red block", x, y, size=0.04, on="tray") for x, y in ((0.46, 0.11), (0.53, 0.12), (0.5, 0.19))]
    with usual_cell_with(TRAY, *loads) as cell:
        assert sorted(obj.color for obj in cell.perceiver.look().objects) == ["blue", "red", "red", "red"]


def test_a_second_camera_that_shows_nothing_leaves_the_guess_of_the_first():
    with usual_cell_with(item("purple cylinder", 0.4, -0.2, size=0.05, height=0.08)) as cell:
        main, side = cell.capture().views
    blind = replace(side, rgb=np.full_like(side.rgb, 120))
    alone, both = (
        assembly.perceiver(Still(Frame(views)), USUAL, Workspace()).look().objects[0]
        for views in [(main,), (main, blind)]
    )
    assert both.top == alone.top > 0.04


def test_of_heights_that_fit_alike_the_highest_is_taken():
    with cell_with(item("red block", size=0.08, height=0.06)) as cell:  # through long lenses
        views = cell.capture().views
    reds = [view.rgb[..., 0] > 2.0 * view.rgb[..., 1] for view in views]
    unshaded = [
        replace(view, rgb=(red[..., None] * (200, 0, 0)).astype("uint8")) for view, red in zip(views, reds, strict=True)
    ]
    crowded = Parallax(*unshaded, covered=np.ones_like(reds[1]))  # so no silhouette tells where it ends
    assert crowded.stature(reds[0], reds[0]).top == pytest.approx(0.06, abs=0.008)


def test_a_pictured_print_is_found_on_another_print_and_followed_to_a_third():
    mats = [item(f"{color} block", 0.5, y, size=0.14, height=0.01, pattern="checked", name=color) for color, y in
            (("red", -0.12), ("blue", 0.12))]  # fmt: skip
    load = item("red triangle", 0.5, -0.12, size=0.07, pattern="striped", yaw=40, on="red")
    shown = picture_of(item("red triangle", size=0.07, pattern="striped"), cell_with=usual_cell_with)
    with usual_cell_with(*mats, load) as cell:
        result = cell.run("Put {it} on the blue block.", it=shown)
        assert (result.status, result.motions) == ("succeeded", 1), result.message
        assert planar_distance(cell.pose(load).position, mats[1].at) < 0.01


def test_a_picture_tells_two_prints_of_the_same_colours_apart():
    things = [
        item("green block", 0.5, y, size=0.06, pattern=name, yaw=25)
        for y, name in ((-0.1, "striped"), (0.1, "checked"))
    ]
    shown = picture_of(item("green block", size=0.06, pattern="checked"), cell_with=usual_cell_with)
    with usual_cell_with(*things) as cell:
        objects = {obj.id: obj for obj in cell.perceiver.look().objects}
    [found] = cell.perceiver.find(Query(shown), list(objects)).fitting
    assert planar_distance(objects[found].center, things[1].at) < 0.005
