"""Depth images made of boxes on a table, under a camera that looks straight down from 0.7 m."""

import numpy as np
import pytest

from i2a_ros.core.frames import Intrinsics, View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import Segmentation

LENS = Intrinsics(260, 260, 159.5, 119.5)


def segments(height, rgb=None):
    depth = (0.7 - height + np.random.default_rng(0).normal(0, 0.0005, height.shape)).astype(np.float32)
    rgb = np.repeat(120 + 900 * np.minimum(height, 0.1)[..., None], 3, axis=2).astype(np.uint8) if rgb is None else rgb
    return Segmentation(PerceptionSettings(sam="never")).segment(View("photo", rgb, depth, LENS))


def test_the_table_is_found_under_things_that_show_more_than_it_does():
    height = np.zeros((240, 320))
    for top in (12, 134):
        for left in (8, 116, 224):
            height[top : top + 94, left : left + 88] = 0.06
    assert (height > 0).mean() > 0.6
    assert segments(height).view.pose.translation[2] == pytest.approx(0.7, abs=0.002)


def test_a_thin_thing_whose_depth_runs_into_a_wall_is_kept():
    rays = (np.arange(320) - LENS.cx) / LENS.fx
    height = np.tile(0.7 - 0.22 / np.maximum(rays, 0.22 / 0.7), (240, 1))  # an upright wall, 0.22 m to the right
    book = np.zeros_like(height, bool)
    book[90:150, 190:243] = True
    height[book] = np.maximum(height[book], 0.012)
    found = segments(height, np.where(book[..., None], (30, 160, 200), 150).astype(np.uint8))
    assert len(found.table.walls) == 1
    (mask,) = found.masks
    assert (mask & book).sum() > 0.85 * (mask | book).sum()


def test_a_long_box_with_table_behind_it_is_no_wall():
    rays = (np.arange(320) - LENS.cx) / LENS.fx
    height = np.zeros((240, 320))
    height[30:210, :285] = np.minimum(0.7 - 0.2 / np.maximum(rays, 0.2 / 0.7), 0.2)[:285]
    found = segments(height)
    assert (found.table.walls, len(found.masks)) == ((), 1)


def test_a_thing_beside_a_wall_is_kept_though_depth_is_missing_all_round_it():
    rays = (np.arange(320) - LENS.cx) / LENS.fx
    height = np.tile(0.7 - 0.22 / np.maximum(rays, 0.22 / 0.7), (240, 1))
    height[92:148, 187:241] = np.nan
    height[100:140, 195:240] = 0.05
    assert len(segments(height, np.where(height[..., None] == 0.05, (30, 160, 200), 150).astype(np.uint8)).masks) == 1
