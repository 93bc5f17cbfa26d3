from dataclasses import replace

import numpy as np
import pytest
from support.looking import item

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings import load_settings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models.segmenters import SharedSegmenter
from i2a_ros.perception.segmentation import Segmentation

QUESTION = np.zeros((20, 20, 3), np.uint8), np.zeros((0, 2)), np.array([[2.0, 2, 18, 18]])


def plugged(name, **settings):
    return PerceptionSettings(segmenter=f"support.segmenters:{name}", **settings)


@pytest.mark.parametrize(("sam", "calls"), [("never", 0), ("needed", 2), ("always", 3)])
def test_the_segmenter_is_asked_as_often_as_the_setting_says(shoot, sam, calls):
    twins = item("blue cylinder", 0.6, 0.0), item("blue cylinder", 0.6, 0.04)
    view, _ = shoot(item("red block", 0.4, -0.2), item("green bowl", 0.4, 0.2), item("pink star", 0.4, 0.2), *twins)
    segmentation = Segmentation(plugged("Halves", sam=sam))
    segmentation.segment(replace(view, depth=None), Workspace())
    assert segmentation.sam_calls == calls


def test_answers_are_remembered_for_each_model_apart():
    segmenter = SharedSegmenter(plugged("Halves"))
    before = segmenter.load().asked
    segmenter.masks(*QUESTION)[0][0][:] = False
    assert segmenter.masks(*QUESTION)[0][0].any()
    assert segmenter.load().asked == before + 1
    with pytest.raises(Fault, match="out of memory"):
        SharedSegmenter(plugged("Broken")).masks(*QUESTION)


def test_masks_of_the_wrong_size_are_a_fault():
    with pytest.raises(Fault, match="height and width"):
        SharedSegmenter(plugged("Misshapen")).masks(*QUESTION)


@pytest.mark.parametrize("name", ["nowhere:Model", "pathlib:Path", "Halves"])
def test_a_wrong_plug_in_is_refused_at_once(name):
    with pytest.raises(BadInput, match=name):
        Segmentation(PerceptionSettings(segmenter=name))


def test_a_weights_file_is_beside_the_settings_and_a_hub_name_is_kept(tmp_path):
    for given, meant in (("sam.pth", str(tmp_path / "sam.pth")), ("facebook/sam-vit-huge",) * 2):
        (tmp_path / "settings.yaml").write_text(f"perception: {{sam_weights: {given}}}")
        assert load_settings(tmp_path / "settings.yaml").perception.sam_weights == meant
