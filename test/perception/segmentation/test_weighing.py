"""Masks with given scores, on drawn heights, at 1.5 mm a pixel."""

import numpy as np

from i2a_ros.perception.segmentation.choosing import Option
from i2a_ros.perception.segmentation.surfaces import Surface
from i2a_ros.perception.segmentation.weighing import weigh


def box(top, left, bottom, right):
    mask = np.zeros((120, 160), bool)
    mask[top:bottom, left:right] = True
    return mask


WHOLE, LEFT, RIGHT, MIDDLE = box(10, 10, 110, 150), box(10, 10, 110, 80), box(10, 80, 110, 150), box(45, 60, 75, 100)


def areas(height, *options):
    height = height.astype(np.float32)
    surface = Surface(height > 0, 0.8 - height, height, 0.0015, 0.001)
    chosen = weigh([Option(*option) for option in options], surface, 60, np.zeros_like(WHOLE))
    return sorted(option.area for option in chosen)


def test_a_label_is_print_and_the_same_outline_with_a_step_is_a_load():
    options = (WHOLE, 0.85), (MIDDLE, 0.98)
    assert areas(0.03 * WHOLE, *options) == [WHOLE.sum()]
    assert areas(0.03 * WHOLE + 0.02 * MIDDLE, *options) == [MIDDLE.sum(), (WHOLE & ~MIDDLE).sum()]


def test_two_halves_are_two_things_only_across_a_seam():
    options = (WHOLE, 0.9), (LEFT, 0.9), (RIGHT, 0.9)
    assert areas(0.03 * WHOLE, *options) == [WHOLE.sum()]
    assert areas(0.03 * LEFT + 0.06 * RIGHT, *options) == [LEFT.sum(), RIGHT.sum()]


def test_a_cap_on_a_shoulder_that_falls_away_is_no_load():
    rows, columns = np.indices(WHOLE.shape)
    shoulder = (0.2 - 0.0015 * np.hypot(rows - 60, columns - 80)) * WHOLE
    assert areas(np.where(MIDDLE, 0.22, shoulder), (WHOLE, 0.95), (MIDDLE, 0.9)) == [WHOLE.sum()]
