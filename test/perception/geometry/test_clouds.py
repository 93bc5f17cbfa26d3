from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree
from support.looking import Watcher, item

from i2a_ros.core.frames import Frame

BLOCK, BOWL = item("red block", 0.4, 0.2, size=0.05, yaw=20), item("green bowl", 0.6, -0.2)


def off_the_block(points):
    """Metres from each point to the block's surface."""
    ground = shapely.points(points[:, :2])
    outside = np.hypot(shapely.distance(BLOCK.footprint, ground), np.maximum(points[:, 2] - 0.05, 0))
    return np.where(
        outside > 0, outside, np.minimum(shapely.distance(BLOCK.footprint.exterior, ground), 0.05 - points[:, 2])
    )


@pytest.mark.parametrize("tilt", [0, 40])
def test_points_lie_on_the_surface_a_few_millimetres_apart(tilt):
    table = Watcher(BLOCK, BOWL, sim={"camera_tilt": tilt})
    points = table.of(BLOCK).points
    assert off_the_block(points).max() < 0.002
    assert 0.002 < np.median(KDTree(points).query(points, 2)[0][:, 1]) < 0.004
    assert 1000 < len(table.of(BOWL).points) <= 3000
    assert table.of(BOWL).points[:, 2].max() == pytest.approx(BOWL.form.height, abs=0.002)


def test_pixels_that_blend_an_edge_with_the_table_give_no_points():
    table = Watcher(BLOCK, sim={"camera_tilt": 40})
    view = table.frame.main
    table.frame = Frame((replace(view, depth=cv2.blur(view.depth, (3, 3))),))
    table.perceiver._survey = None
    assert off_the_block(table.perceiver.look().objects[0].points).max() < 0.004


def test_without_depth_there_are_no_points():
    assert not len(Watcher(BLOCK, sim={"depth": False}).objects[0].points)
