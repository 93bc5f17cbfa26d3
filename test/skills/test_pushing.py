from dataclasses import replace

import pytest
from support.toy import Toy, block

from i2a_ros.core.geometry import Workspace
from i2a_ros.core.skills import Cell
from i2a_ros.skills import space

ZONE = block(3, "green", 0.4, 0, 0.24, height=0.0, shape="zone")
LINE = replace(
    block(2, "red", 0.41, 0, 0.02, height=0.0, shape="line", yaw=1.5708, length=0.3),
    outline=((0.4, -0.15), (0.42, -0.15), (0.42, 0.15), (0.4, 0.15)),
)


def test_a_push_stops_short_of_a_line_across_its_zone():
    toy = Toy(block(1, "blue", 0.68, 0.1, 0.03), LINE, ZONE)
    assert toy.run('push(find("block"), find("zone"), short_of=find("line"))').status == "succeeded"
    assert space.footprint(ZONE).contains(space.footprint(toy.objects[1]))
    assert min(x for x, _ in toy.objects[1].outline) > 0.43


def test_a_place_beyond_the_line_is_refused():
    toy = Toy(block(1, "blue", 0.68, 0.1, 0.03), LINE)
    result = toy.run('push(find("block"), (0.3, 0.3), short_of=find("line"))')
    assert (result.status, toy.done) == ("refused", [])
    assert "beyond the red line" in result.message


def test_a_push_that_ends_on_the_edge_of_its_zone_is_followed_by_another():
    def strayed(toy, skill, outcome):
        return space.at(outcome, (outcome.position[0] + 0.013, outcome.position[1]))

    zone = block(3, "green", 0.4, 0, 0.04, height=0.0, shape="zone")
    toy = Toy(block(1, "blue", 0.68, 0, 0.03), zone, mishaps=[strayed])
    assert toy.run('push(find("block"), find("zone"))').status == "succeeded"
    assert len(toy.done) == 2
    assert space.share_within(toy.objects[1], space.footprint(zone)) > 0.98


@pytest.mark.parametrize(("tool", "pushes"), [("suction", 1), ("spatula", 2)])
def test_a_blade_does_not_come_down_on_the_object_behind(tool, pushes):
    toy = Toy(block(1, "blue", 0.6, 0, 0.03), block(2, "red", 0.655, 0, 0.03))
    toy.cell = lambda: Cell(Workspace(), tool, "toy")
    assert toy.run('push(find("blue"), (0.35, 0))').status == "succeeded"
    assert len(toy.done) == pushes
