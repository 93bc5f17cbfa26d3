"""With the real weights."""

from dataclasses import replace

import pytest
import torch
from segment_anything.modeling import ImageEncoderViT
from support.looking import Watcher, item

from i2a_ros.bench.masks import Tally, score
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models import sam_weights
from i2a_ros.perception.models.sam import choose_device
from i2a_ros.perception.models.sam_encoder import encode
from i2a_ros.perception.segmentation import Segmentation

pytestmark = pytest.mark.slow


def test_the_encoder_computes_what_the_stock_one_does():
    torch.manual_seed(0)
    sizes = {"img_size": 160, "embed_dim": 32, "depth": 3, "num_heads": 2, "window_size": 4}  # windows overhang
    stock = ImageEncoderViT(**sizes, use_rel_pos=True, global_attn_indexes=(1,))
    pixels = torch.randn(1, 3, 160, 160)
    with torch.no_grad():
        for weights in stock.parameters():
            weights.normal_(std=0.2)
        assert torch.allclose(encode(stock, pixels), stock(pixels), atol=1e-4)


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_sam_parts_what_the_cheap_evidence_cannot(shoot, precision):
    view, labels = shoot(
        item("red block", pattern="dotted"), item("blue block", 0.51, 0.041, pattern="checked"), table="cloth"
    )
    view, found = replace(view, depth=None), {}
    for sam in ("never", "needed"):
        segmentation = Segmentation(PerceptionSettings(sam=sam, sam_precision=precision))
        found[sam] = score(segmentation.segment(view, Workspace()).masks, labels).found
    assert found["never"] < found["needed"] == 2


def test_sam_always_keeps_every_object_whole(shoot):
    view, labels = shoot(item("green bowl"), item("red block"), item("blue ring", 0.4, 0.25, pattern="striped"))
    segmentation = Segmentation(PerceptionSettings(sam="always"))
    for shown in (view, replace(view, depth=None)):
        assert score(segmentation.segment(shown, Workspace()).masks, labels) == Tally(3, 3, 0)
    assert segmentation.sam_calls == 4


def test_a_file_in_the_original_format_loads_and_its_size_is_checked(tmp_path):
    weights, path = sam_weights.load_sam(PerceptionSettings()).state_dict(), tmp_path / "sam_vit_b.pth"
    torch.save(weights, path)
    loaded = sam_weights.load_sam(PerceptionSettings(sam_weights=str(path))).state_dict()
    assert all(torch.equal(loaded[name], tensor) for name, tensor in weights.items())
    with pytest.raises(BadInput, match="sam_size"):
        sam_weights.load_sam(PerceptionSettings(sam_weights=str(path), sam_size="vit_l"))
    path.unlink()


@pytest.mark.parametrize("name", ["sam.pth", "sam.safetensors"])
def test_a_missing_or_damaged_file_is_named(tmp_path, name):
    settings = PerceptionSettings(sam_weights=str(tmp_path / name))
    with pytest.raises(BadInput, match="does not exist"):
        sam_weights.load_sam(settings)
    (tmp_path / name).write_text("<html>Not found</html>")
    with pytest.raises(BadInput, match="damaged"):
        sam_weights.load_sam(settings)


def test_auto_takes_a_gpu_and_an_absent_one_is_refused(monkeypatch):
    with pytest.raises(BadInput, match="cuda:99"):
        choose_device("cuda:99")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device("auto").type == "cuda"


@pytest.mark.parametrize("yaw", [0, 36, 180])
def test_sam_does_not_merge_a_star_with_the_block_that_it_nearly_hides(yaw):
    block = item("blue block", 0.36, 0.08)
    table = Watcher(block, item("yellow star", 0.36, 0.079, on=block.name, yaw=yaw), perception={"sam": "always"})
    assert {obj.label for obj in table.objects} == {"blue block", "yellow star"}
