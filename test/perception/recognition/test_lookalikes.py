import math

import pytest
from support.looking import Watcher, item

from i2a_ros.core.geometry import planar_distance, wrapped

TRAY = item("red tray", 0.5, 0.1, size=0.16, length=0.22, yaw=25)
HEART, TRIANGLE = item("red heart", 0.35, -0.3), item("red triangle", 0.5, -0.3)
PARTS = (HEART, TRIANGLE, item("red block", 0.65, -0.3), item("red cylinder", 0.65, -0.15))


@pytest.fixture(scope="module")
def table():
    return Watcher(TRAY, *PARTS)


@pytest.mark.parametrize(("part", "order"), [(HEART, 1), (TRIANGLE, 3)], ids=["heart", "triangle"])
def test_a_part_of_its_trays_colour_is_found_and_posed(table, part, order):
    pictured = part.model_copy(update={"at": (0.53, 0.12), "yaw": 50})
    tray, seen = sorted(table.read(TRAY, pictured), key=lambda obj: -obj.width)
    assert (seen.shape, seen.support) == (part.shape, tray.id)
    assert planar_distance(seen.position, pictured.at) < 0.003
    (partner,) = table.perceiver.match([seen.id], table.ids)
    assert abs(wrapped(table.perceiver.angle(partner, seen.id) - math.radians(50), order)) < math.radians(4)


@pytest.mark.parametrize(
    "container", [TRAY, item("red bowl", 0.4, 0.2), item("red bowl", 0.62, -0.2), item("red bin", 0.45, 0.2)]
)
def test_the_shadows_of_an_empty_container_are_no_part(table, container):
    assert len(table.read(container)) == 1
