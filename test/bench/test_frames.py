import json

import numpy as np
import pytest
from PIL import Image

from i2a_ros.bench.frames.folders import frame_folders, read_labelled
from i2a_ros.bench.frames.mask_scores import MaskScore, score_masks, summary
from i2a_ros.core.errors import BadInput

TRUE = np.repeat([[1, 5, 0]], 10, axis=1)


def found(*labels, depth=None):
    score = score_masks("a", np.repeat([labels], 30 // len(labels), axis=1), TRUE, depth)
    return score.found, score.masks


def test_each_mask_finds_one_object_at_most():
    assert found(7, 2, 0) == (2, 2)
    assert found(1, 1, 0) == (0, 1)
    assert found(1, 2, 3, 3, 4, 4) == (1, 4)
    assert found(0) == (0, 0)


def test_pixels_without_depth_count_only_if_the_labels_cover_some():
    depth = np.repeat([[1.0, 1.0, 0.0]], 10, axis=1)
    assert found(1, 2, 2, depth=depth) == (2, 2)
    depth[0, 0] = 0
    assert found(1, 2, 2, depth=depth) == (1, 2)


def test_the_summary_has_the_heaps_and_the_worst_frame():
    totals = summary([MaskScore("few", 2, 1, 2), MaskScore("many", 10, 8, 11), MaskScore("bare", 0, 0, 0)])
    assert totals == {
        "all": MaskScore("all", 12, 9, 13),
        "heaps": MaskScore("heaps", 10, 8, 11),
        "worst": MaskScore("few", 2, 1, 2),
    }


def test_a_folder_is_read_and_a_wrong_one_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no frames"):
        frame_folders(tmp_path)
    (folder := tmp_path / "a").mkdir()
    Image.new("RGB", (30, 4)).save(folder / "color.png")
    Image.fromarray(np.full((4, 30), 700, np.uint16)).save(folder / "depth.png")
    meta = {"source": "here", "intrinsics": [30, 30, 15, 2], "queries": [{"text": "mug", "pixel": None}]}
    (folder / "meta.json").write_text(json.dumps(meta))
    given = read_labelled(*frame_folders(tmp_path))
    assert (given.name, given.labels, given.phrases[0].text) == ("a", None, "mug")
    Image.new("L", (3, 4)).save(folder / "labels.png")
    with pytest.raises(BadInput, match="size of color"):
        read_labelled(folder)
