import math

import numpy as np
import pytest
from support.toy import VIEW, block

from i2a_ros.core.geometry import wrapped


def test_in_the_top_view_right_is_plus_y_and_down_is_plus_x():
    assert VIEW.to_pixels([(0.5, 0.1, 0), (0.6, 0, 0)]) == pytest.approx(np.array([(390, 240), (320, 310)]))


def test_a_pixel_leads_back_to_its_point_by_height_or_by_depth():
    point = np.array([0.42, -0.17, 0.05])
    pixel = VIEW.to_pixels(point)
    assert VIEW.to_plane(pixel, 0.05) == pytest.approx(point)
    assert VIEW.to_points(pixel, 0.95) == pytest.approx(point)


@pytest.mark.parametrize(("degrees", "symmetry", "expected"), [(350, 1, -10), (100, 4, 10), (-50, 4, 40), (77, 0, 0)])
def test_a_turn_is_the_smallest_that_looks_the_same(degrees, symmetry, expected):
    assert math.degrees(wrapped(math.radians(degrees), symmetry)) == pytest.approx(expected)


def test_a_moved_object_carries_its_outline_and_grasp():
    moved = block(1, "red", 0.4, 0).moved((0.5, 0.1, 0.06), math.pi / 2)
    assert (*moved.outline[0], *moved.grasp) == pytest.approx((0.52, 0.08, 0.5, 0.1, 0.08))
