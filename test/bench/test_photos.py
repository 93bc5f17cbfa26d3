import json

import numpy as np
import pytest
from PIL import Image

from i2a_ros.bench.frames.photos import read_photos, score_photo
from i2a_ros.bench.masks import Tally
from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import Segmentation


def folder(path, **entry):
    Image.new("RGB", (30, 4)).save(path / "a.png")
    (path / "labels.json").write_text(json.dumps([{"color": "a.png", "objects": {"x": [2, 1], "y": [12, 1]}} | entry]))
    return path


def columns(start, stop):
    mask = np.zeros((4, 30), bool)
    mask[:, start:stop] = True
    return mask


def test_a_mask_with_two_points_finds_neither_and_one_with_none_is_extra(tmp_path):
    (photo,) = read_photos(folder(tmp_path))
    assert photo.judge([columns(0, 20)]) == (Tally(2, 0, 0), ["x", "y"])
    assert photo.judge([columns(0, 5), columns(20, 30)]) == (Tally(2, 1, 1), ["y"])
    (partly,) = read_photos(folder(tmp_path, every_object_labelled=False))
    assert partly.judge([columns(20, 30)])[0].extra == 0


@pytest.mark.parametrize(
    ("entry", "said"), [({"objects": {"x": [30, 1]}}, "outside"), ({"colour": "a"}, "colour"), ({"depth": "d"}, "d")]
)
def test_wrong_labels_are_refused(tmp_path, entry, said):
    with pytest.raises(BadInput, match=said):
        read_photos(folder(tmp_path, **entry))


@pytest.mark.slow
def test_the_real_photos_meet_the_target(photos):
    segmentation = Segmentation(PerceptionSettings(sam_precision="float32"))  # the same on every CPU
    total = sum((score_photo(photo, segmentation, depth=True)[0] for photo in read_photos(photos)), Tally())
    assert total.found >= 0.9 * total.objects
    assert total.extra <= 0.2 * total.objects
