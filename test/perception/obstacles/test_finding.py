from dataclasses import replace

import numpy as np
import pytest
import shapely
from support.looking import Watcher, item

from i2a_ros.core.frames import Frame
from i2a_ros.perception.obstacles.prisms import around

BLOCK, BOWL = item("red block", 0.5, -0.2), item("green bowl", 0.55, 0.22)
ROD = item("gray cylinder", 0.52, 0.0, size=0.01, height=0.2)
COLUMN = item("black cylinder", 0.3, 0.216, size=0.075, height=0.374)


def height_over(things, spot):
    """How high the arm must stay there."""
    over = [thing.top for thing in things if shapely.Polygon(thing.outline).dwithin(shapely.Point(spot), 0.002)]
    return max(over, default=0.0)


def test_a_tall_thing_is_an_object_up_to_max_height_and_an_obstacle_above():
    tall = item("blue cylinder", 0.52, 0.0, size=0.08, height=0.41)
    table = Watcher(tall)
    assert [obj.height for obj in table.objects] == [pytest.approx(0.41, abs=0.002)]
    assert not table.obstacles
    table = Watcher(tall, perception={"sam": "never", "max_height": 0.4})
    assert not table.objects
    assert height_over(table.obstacles, tall.at) == pytest.approx(0.41, abs=0.005)


@pytest.mark.parametrize(("robot", "tilt"), [("ur5e", 0), ("ur5e", 45), ("fr3", 45)])
def test_what_the_filters_drop_is_an_obstacle_and_the_arm_is_none(robot, tilt):
    speck = item("red block", 0.4, 0.1, size=0.008)
    table = Watcher(BLOCK, BOWL, ROD, speck, sim={"camera_tilt": tilt}, robot={"profile": robot})
    things = [*table.objects, *table.obstacles]
    assert height_over(things, ROD.at) == pytest.approx(0.2, abs=0.006)
    assert height_over(things, speck.at) == pytest.approx(0.008, abs=0.004)
    assert len(things) == 4
    assert all(thing.id < 0 and thing.length < 0.025 for thing in table.obstacles)


@pytest.mark.parametrize(("spot", "tilt"), [((0.25, 0.52), 30), ((0.4, 0.49), 0)], ids=["whole", "its foot"])
def test_a_thing_outside_the_workspace_is_no_lower_than_it_is(spot, tilt):
    post = item("blue cylinder", *spot, size=0.07, height=0.25)
    table = Watcher(BLOCK, post, sim={"camera_tilt": tilt})
    assert height_over([*table.objects, *table.obstacles], (spot[0] + 0.005, spot[1] - 0.033)) > 0.245


@pytest.mark.parametrize(
    ("thing", "tilt"), [(item("blue cylinder", 0.52, 0.0, size=0.05, height=0.12), 0), (ROD, 30), (COLUMN, 0)]
)
def test_without_depth_a_height_that_does_not_show_is_the_worst_plausible(thing, tilt):
    table = Watcher(BLOCK, thing, sim={"depth": False, "camera_tilt": tilt})
    assert thing.height <= height_over(table.obstacles, thing.at) <= 0.45
    assert height_over(table.obstacles, BLOCK.at) < 0.06  # its wall shows how high it is


def test_a_thing_that_returns_no_depth_is_as_tall_as_its_picture_allows():
    table = Watcher(sim={"camera_tilt": 30})
    bottle = item("black cylinder", 0.5, 0.1, size=0.05, height=0.15)
    bare, view = table.frame.main, table.shoot(bottle).main
    table.look_at(Frame((replace(view, depth=np.where(bare.depth - view.depth > 0.006, 0, view.depth)),)))
    assert 0.145 < height_over([*table.objects, *table.obstacles], bottle.at) <= 0.45


@pytest.mark.parametrize("tilt", [0, 45])
def test_noise_and_holes_in_the_depth_make_no_obstacles(tilt):
    stack = item("blue block", 0.5, -0.2, on=BLOCK.name)
    table = Watcher(BLOCK, stack, BOWL, ground="cloth", sim={"depth_noise": 0.004, "camera_tilt": tilt})
    assert not table.obstacles
    depth = table.frame.main.depth.copy()
    depth[300:330, 310:340] = 0
    table.look_at(Frame((replace(table.frame.main, depth=depth),)))
    assert not table.obstacles


def test_a_fence_leaves_the_table_within_it_free_and_a_low_thing_beside_it_stays_low():
    fence = shapely.get_coordinates(shapely.box(0.2, -0.3, 0.8, 0.3).exterior.segmentize(0.002))
    low = np.mgrid[0.204:0.26:0.002, 0:0.05:0.002].reshape(2, -1).T
    found = list(around(np.r_[np.insert(fence, 2, 0.3, axis=1), np.insert(low, 2, 0.03, axis=1)], 0.002))
    assert [height_over(found, spot) for spot in ((0.5, 0), (0.24, 0.02), (0.8, 0.1), (0.2, 0))] == [0, 0.03, 0.3, 0.3]


def test_without_depth_what_is_straight_under_the_camera_may_be_tall():
    table = Watcher(BLOCK, sim={"depth": False})
    under = table.frame.main.pose.position[:2]
    table.look(BLOCK, item("blue block", *under, size=0.008))
    assert height_over(table.obstacles, under) > 0.1


@pytest.mark.parametrize(
    ("ground", "thing"),
    [
        ("plain", item("black cylinder", 0.44, -0.185, size=0.067, height=0.119)),
        ("wood", item("gray cylinder", 0.259, 0.012, size=0.06, height=0.375)),
        ("cloth", item("gray cylinder", 0.468, -0.336, size=0.077, height=0.295)),
        ("plain", item("gray cylinder", 0.367, -0.077, size=0.062, height=0.29)),
        ("plain", item("gray cylinder", 0.317, 0.324, size=0.011, height=0.165)),
        ("plain", item("black cylinder", 0.59, 0.073, size=0.074, height=0.425)),
        ("wood", item("brown cylinder", 0.542, 0.0, size=0.01, height=0.142)),
        ("cloth", item("gray cylinder", 0.595, 0.469, size=0.072, height=0.265)),
    ],
    ids=[
        "like a bowl",
        "out of the picture",
        "like a shadow",
        "no mask",
        "one with its shadow",
        "magnified",
        "end on",
        "cut",
    ],
)
def test_without_depth_a_tall_thing_is_never_taken_to_be_lower(ground, thing):
    table = Watcher(thing, ground=ground, sim={"depth": False})
    rim = thing.footprint.buffer(-0.004).exterior.coords[::4]
    assert min(height_over([*table.objects, *table.obstacles], spot) for spot in rim) > thing.height - 0.01


@pytest.mark.parametrize(("at", "tilt"), [((0.262, 0.448), 0), ((0.45, 0.47), 0), ((0.454, 0.44), 30)])
def test_the_far_side_of_a_column_that_leaves_the_picture_is_in_the_way_too(at, tilt):
    column = item("brown cylinder", *at, size=0.066, height=0.286)
    table = Watcher(column, ground="cloth", sim={"camera_tilt": tilt})
    rim = column.footprint.buffer(-0.006).exterior.coords[::4]
    assert min(height_over([*table.objects, *table.obstacles], spot) for spot in rim) > column.height - 0.001


@pytest.mark.parametrize(
    ("at", "height"), [((0.45, 0.15), 0.014), ((0.724, -0.326), 0.025), ((0.35, 0.22), 0.04)], ids=str
)
def test_without_depth_what_stands_on_something_is_a_stack_of_unknown_height(at, height):
    low = item("red block", *at, height=height, yaw=14)
    table = Watcher(low, item("cyan block", *at, height=height, yaw=14, on=low.name), sim={"depth": False})
    stacks = [thing for thing in table.obstacles if thing.name == "stack under the cyan block"]
    assert min(height_over(stacks, corner) for corner in low.footprint.exterior.coords) > 2 * height


def test_without_depth_a_neighbour_or_a_rim_before_an_objects_foot_makes_no_stack():
    row = [item(f"{color} block", 0.5, y) for color, y in (("red", 0.2), ("blue", 0.241), ("green", 0.29))]
    framed = item("yellow frame", 0.5, -0.2), item("purple block", 0.5, -0.273)
    table = Watcher(*row, *framed, sim={"depth": False})
    assert len(table.objects) == 5 and not [thing for thing in table.obstacles if "stack" in thing.name]


def test_without_depth_a_thing_may_be_as_tall_as_it_is_thick_whatever_its_shading_says():
    lid = item("blue cylinder", 0.6, -0.3, size=0.07, height=0.02)  # a cup's inside looks the same
    assert 0.07 < height_over(Watcher(lid, sim={"depth": False}).obstacles, lid.at) <= 0.1


def test_without_depth_a_row_of_dots_on_a_floor_is_a_thin_thing_and_an_empty_floor_has_none():
    tray = item("white tray", 0.513, -0.068, size=0.2, yaw=-93.5)
    thin = item("white hexagon", 0.4731, -0.0656, size=0.04, height=0.006, yaw=-93.5, on=tray.name)
    marks = [
        [one for one in Watcher(*things, sim={"depth": False}).obstacles if not one.support]
        for things in ([tray, thin], [tray])
    ]
    assert marks[0] and all(thin.footprint.dwithin(shapely.Point(one.position), 0.005) for one in marks[0])
    assert not marks[1]
