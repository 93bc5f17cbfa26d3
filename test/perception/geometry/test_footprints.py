import math

import pytest
import shapely
from support.looking import Watcher, item

from i2a_ros.core.geometry import planar_distance, wrapped

BLOCK = item("red block", 0.32, 0.33, yaw=25)
BAR = item("blue block", 0.68, -0.3, yaw=-50, size=0.03, length=0.09)
RING = item("purple ring", 0.35, -0.1)
BOWL = item("green bowl", 0.6, 0.25)
TRAY = item("yellow tray", 0.6, -0.05, yaw=15)
ELL = item("cyan L", 0.35, -0.3, yaw=70)
ALL = (BLOCK, BAR, RING, BOWL, TRAY, ELL)


@pytest.fixture(scope="module", params=[{}, {"camera_tilt": 30}], ids=["overhead", "tilted"])
def table(request):
    return Watcher(*ALL, sim=request.param)


@pytest.mark.parametrize("thing", ALL, ids=lambda thing: thing.shape)
def test_the_outline_is_the_footprint_and_not_the_silhouette(table, thing):
    obj = table.of(thing)
    assert planar_distance(obj.center, thing.at) < 0.0015
    assert shapely.Polygon(obj.outline).exterior.hausdorff_distance(thing.footprint.exterior) < 0.004
    assert obj.height == pytest.approx(thing.form.height, abs=0.001)
    assert thing.footprint.buffer(-0.003).contains(shapely.Point(obj.grasp[:2]))


def test_yaw_sides_and_symmetry(table):
    bar = table.of(BAR)
    assert (bar.length, bar.width) == pytest.approx((0.09, 0.03), abs=0.003)
    assert abs(wrapped(bar.yaw - math.radians(-50), 2)) < math.radians(1.5)
    assert abs(wrapped(table.of(BLOCK).yaw - math.radians(25), 4)) < math.radians(2)
    assert [table.of(thing).symmetry for thing in ALL] == [4, 2, 0, 0, 4, 1]


def test_only_what_is_hollow_has_an_opening(table):
    assert [bool(table.of(thing).opening) for thing in ALL] == [False, False, True, True, True, False]
    assert table.of(TRAY).floor == pytest.approx(0.005, abs=0.0015)
    assert table.of(RING).floor == 0
    assert shapely.Polygon(table.of(TRAY).opening).area == pytest.approx(0.144**2, rel=0.08)


@pytest.mark.parametrize("depth", [True, False])
def test_a_first_look_sees_what_lies_in_and_on_what(depth):
    base = item("blue block", 0.4, -0.2, size=0.07, height=0.03)
    inside, above = item("red block", 0.6, 0.25), item("red cylinder", 0.405, -0.195, size=0.03, on=base.name)
    table = Watcher(BOWL, inside, base, above, sim={"depth": depth})
    assert [table.of(thing).shape for thing in (BOWL, inside, base, above)] == ["bowl", "block", "block", "cylinder"]
    assert table.of(inside).support == table.of(BOWL).id
    assert table.of(above).support == table.of(base).id
    assert table.of(above).bottom == pytest.approx(0.03, abs=0.002 if depth else 0.012)
    assert planar_distance(table.of(base).center, base.at) < 0.003


def test_without_depth_side_walls_give_the_height():
    tall, low = item("red block", 0.35, 0.3, height=0.07, yaw=20), item("blue block", 0.65, -0.3, height=0.02, yaw=20)
    table = Watcher(tall, low, sim={"depth": False})
    for thing in (tall, low):
        assert table.of(thing).height == pytest.approx(thing.height, abs=0.008)
        assert planar_distance(table.of(thing).center, thing.at) < 0.002


@pytest.mark.parametrize(("shape", "size", "yaw"), [("block", 0.04, 50), ("block", 0.045, 25), ("cylinder", 0.036, 0)])
def test_what_carries_another_object_is_completed_and_not_named_by_its_scraps(shape, size, yaw):
    base = item(f"blue {shape}", 0.42, 0.2, size=0.052, name="base")
    rider = item("orange block", 0.424, 0.203, size=size, yaw=yaw, on="base")
    table = Watcher(base, rider)
    assert sorted(obj.label for obj in table.objects) == [f"blue {shape}", "orange block"]
    assert planar_distance(table.of(base).center, base.at) < 0.003
    assert table.of(rider).support == table.of(base).id


def test_what_only_touches_a_taller_object_keeps_its_shape():
    lows = [item(f"green {shape}", 0.4, y) for shape, y in (("hexagon", -0.3), ("pentagon", -0.15), ("heart", 0.0))]
    lows += [item("green triangle", 0.4, 0.15), item("green block", 0.4, 0.3, size=0.05, length=0.03, height=0.02)]
    talls = [item("red block", low.footprint.bounds[2] + 0.028, low.at[1], size=0.055) for low in lows]
    table = Watcher(*lows, *talls)
    assert [table.of(low).shape for low in lows] == ["hexagon", "pentagon", "heart", "triangle", "bar"]
    assert not any(obj.support for obj in table.objects)


@pytest.mark.parametrize("noise", [0.003, 0.004])
def test_cubes_are_cubes_in_noisy_depth(noise):
    cubes = [item("red block", x, y, size=0.035, yaw=200 * x + 90 * y) for x in (0.33, 0.6) for y in (-0.22, 0, 0.3)]
    table = Watcher(*cubes, ground="cloth", sim={"depth_noise": noise})
    assert [obj.shape for obj in table.objects] == ["block"] * 6
    assert [obj.height for obj in table.objects] == pytest.approx([0.035] * 6, abs=0.003)


def test_without_depth_or_a_wall_in_view_a_square_is_a_cube():
    cube = item("blue block", size=0.05)
    assert Watcher(cube, sim={"depth": False}).of(cube).height == pytest.approx(0.05, abs=0.006)


@pytest.mark.parametrize("ground", ["wood", "plain"])
def test_figures_keep_their_shapes_though_a_stereo_cameras_edges_wander(ground):
    shapes = ("hexagon", "cylinder", "pentagon", "triangle", "star")
    things = [item(f"blue {shape}", 0.4, 0.14 * n - 0.28, yaw=23 * n) for n, shape in enumerate(shapes)]
    things += [item("green block", 0.6, -0.2, size=0.016, yaw=30), item("red block", 0.6, 0.2, size=0.05, height=0.004)]
    seen = Watcher(*things, ground=ground, sim={"depth_artifacts": True})
    assert [seen.of(thing).shape for thing in things] == [thing.shape for thing in things]
    assert max(planar_distance(seen.of(thing).center, thing.at) for thing in things) < 0.0015


@pytest.mark.parametrize("sim", [{}, {"camera_tilt": 30}], ids=["overhead", "tilted"])
def test_a_tower_whose_walls_show_is_its_blocks(sim):
    tower = []
    for color in ("pink", "green", "cyan"):
        tower.append(item(f"{color} block", 0.68, 0.32, yaw=40, on=tower[-1].name if tower else ""))
    seen = Watcher(*tower, sim=sim, perception={"sam": "needed"})
    foot, middle, top = map(seen.of, tower)
    assert (len(seen.objects), foot.support, middle.support, top.support) == (3, 0, foot.id, middle.id)
    assert top.height == pytest.approx(0.04, abs=0.004)
