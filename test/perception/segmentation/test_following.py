from dataclasses import replace

import numpy as np
import pytest
from support.looking import item

from i2a_ros.bench.masks import Tally, score
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import Segmentation

STAR, BOWL, ROW = item("yellow star", 0.35, 0.3), item("green bowl", 0.6, 0.15), item("blue block", 0.4, -0.2)
RED = item("red block", 0.4, -0.16)


def looks(*views, **settings):
    segmentation = Segmentation(PerceptionSettings(**{"sam": "never"} | settings))
    return [segmentation.segment(view, Workspace(), reuse=True).masks for view in views], segmentation.sam_calls


def kept(before, after):
    return sum(any(mask is old for old in before) for mask in after)


@pytest.mark.parametrize("depth", [True, False])
def test_only_what_a_move_changes_is_segmented_again(shoot, depth):
    first, _ = shoot(STAR, BOWL, ROW, RED)
    second, labels = shoot(STAR, BOWL, ROW, item("red block", 0.6, 0.15), seed=1)
    (before, after), _ = looks(*(view if depth else replace(view, depth=None) for view in (first, second)))
    assert score(after, labels) == Tally(4, 4, 0)
    assert 1 <= kept(before, after) <= 2  # the star, and the neighbour unless a shadow fell on it


def test_noise_and_flickering_depth_change_nothing(shoot):
    first, second = (shoot(STAR, BOWL, ROW, RED, seed=seed)[0] for seed in (0, 1))
    holes = np.random.default_rng(0).random(first.depth.shape) < 0.05
    second = replace(second, depth=np.where(holes, 0, np.roll(second.depth, 1, axis=1)))
    settings = {"sam": "always", "segmenter": "support.segmenters:Halves"}
    (before, after), calls = looks(first, second, **settings)
    assert kept(before, after) == len(before) > 0
    assert calls == looks(first, **settings)[1] > 0


@pytest.mark.parametrize("change", [{"at": (0.403, -0.16)}, {"yaw": 8}])
def test_a_slight_shift_or_turn_is_seen(shoot, change):
    (before, after), _ = looks(shoot(STAR, RED)[0], shoot(STAR, RED.model_copy(update=change), seed=1)[0])
    assert (len(after), kept(before, after)) == (2, 1)


def test_an_object_that_the_arm_half_hid_is_whole_afterwards(shoot):
    view, labels = shoot(STAR, BOWL, ROW, RED)
    rows, columns = np.nonzero(labels == 2)
    arm = np.s_[: int(rows.mean()), columns.min() - 10 : int(columns.mean())]
    rgb, depth = view.rgb.copy(), view.depth.copy()
    rgb[arm], depth[arm] = 90, 0.6
    (_, _, after), _ = looks(view, replace(view, rgb=rgb, depth=depth), view)
    assert score(after, labels) == Tally(4, 4, 0)


def test_another_table_is_surveyed_anew(shoot):
    view, labels = shoot(STAR, RED, table="cloth")
    (before, after), _ = looks(*(replace(one, depth=None) for one in (shoot(STAR, RED)[0], view)))
    assert (score(after, labels), kept(before, after)) == (Tally(2, 2, 0), 0)
