"""That the benchmark measures what it says. Its figures are not judged here."""

import numpy as np
import pytest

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


class Counting:
    """A plug-in in CLIP's place."""

    seen = 0

    def images(self, images):
        Counting.seen += len(images)
        return np.ones((len(images), 2))

    def texts(self, texts):
        return np.ones((len(texts), 2))


@pytest.mark.slow
def test_the_stock_method_pays_for_clip_on_each_of_its_masks():
    from i2a_ros.bench.speed_stock import with_a_phrase

    view, _ = rendered(sparse_scene(0, 2), SETTINGS, 0)
    settings = Settings(perception={"sam": "never"}, recognition={"clip": f"{__name__}:Counting", "encoder": "none"})
    masks = Segmentation(settings.perception).segment(view).masks * 10
    row = with_a_phrase(Photo("table.png", view, {"walnut": (0, 0)}, False), masks, 100.0, settings)
    assert Counting.seen == len(masks) + 3 * 2  # and three first looks at two objects
    assert 0 < row.cost < 100 < row.base
