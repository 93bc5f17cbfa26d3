"""That the benchmark measures what it says. Its figures are not judged here."""

import numpy as np

from i2a_ros.bench import speed
from i2a_ros.bench.frames.photos import Photo
from i2a_ros.bench.masks_scenes import rendered, sparse_scene
from i2a_ros.bench.speed_moves import with_move
from i2a_ros.core.settings import Settings
from i2a_ros.perception.segmentation import Segmentation, regions

SETTINGS = Settings(perception={"sam": "never"})


def test_an_edited_frame_has_one_object_in_a_new_place():
    view, _ = rendered(sparse_scene(0, 3), SETTINGS, 0)
    segmentation = Segmentation(SETTINGS.perception)
    before = segmentation.segment(view).masks
    after = segmentation.segment(with_move(view, before[0], before, np.random.default_rng(0))).masks
    assert len(after) == 3
    assert [max(regions.iou(old, new) for new in after) > 0.9 for old in before] == [False, True, True]


def test_both_looks_are_timed_on_simulated_and_on_edited_frames():
    photo = Photo("table.png", rendered(sparse_scene(0, 2), SETTINGS, 0)[0], {}, True)
    rows = [*speed.relook(SETTINGS, range(1)), *speed.relook_photo(photo, SETTINGS)]
    assert [row.cost > 0 and row.base > 0 for row in rows] == [True, True]
