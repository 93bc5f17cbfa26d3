from dataclasses import replace

from i2a_ros.core.objects import Cavity, SceneObject
from i2a_ros.core.resting import in_the_way, level, rests_on, riders
from i2a_ros.core.skills import PickPlace


def square(x, side):
    return tuple((x + dx * side / 2, dy * side / 2) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


def box(number, x, bottom=0.0, side=0.04, height=0.04, **fields):
    return SceneObject(number, (x, 0, bottom + height / 2), height, square(x, side), (x, 0, bottom + height), **fields)


def test_a_bridge_rests_on_both_piers_and_what_is_on_it_rides_on_each():
    left, right, beside = box(1, 0.0), box(2, 0.08), box(3, -0.04, height=0.1)
    bridge, top = box(4, 0.04, 0.04, side=0.1, support=1), box(5, 0.04, 0.08, side=0.02, support=4)
    scene = [left, right, beside, bridge, top]
    assert riders(left, scene) == riders(right, scene) == [bridge, top]
    assert riders(beside, scene) == riders(top, scene) == []


def test_a_part_lies_in_a_pocket_or_on_a_divider():
    pockets = (Cavity(square(-0.04, 0.07), 0.005), Cavity(square(0.04, 0.07), 0.012))
    tray = box(1, 0.0, side=0.16, height=0.025, opening=square(0, 0.15), floor=0.005, cavities=pockets)
    assert [level(box(2, x), tray) for x in (-0.04, 0.04, 0.0, 0.2)] == [0.005, 0.012, 0.025, None]
    assert level(box(2, 0.0), replace(tray, cavities=())) == 0.005
    assert rests_on(box(2, -0.04, 0.005, height=0.01), tray)
    assert not rests_on(tray, box(2, -0.04, 0.005, height=0.01))


def test_an_unknown_height_is_in_the_way_except_where_the_tool_must_go_down():
    source, base = box(1, 0.0), box(2, 0.3)
    maybe = [box(-n, x, height=0.16, support=n) for n, x in ((1, 0.0), (2, 0.3), (3, 0.15))]
    thing = box(-4, 0.3)
    assert in_the_way([*maybe, thing], PickPlace(source, (0.3, 0, 0.06), onto=base.id)) == [maybe[2], thing]
