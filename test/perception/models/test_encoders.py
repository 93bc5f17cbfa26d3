import json
import logging

import numpy as np
import pytest
from support.looking import Watcher, item

from i2a_ros.core.errors import BadInput, NotFound
from i2a_ros.core.settings import load_settings

RED_STAR, BLUE_STAR = item("red star", 0.4, -0.2, yaw=17), item("blue star", 0.6, 0.22, yaw=-40)
RING, BLOCK = item("blue ring", 0.42, 0.12), item("red block", 0.58, -0.07, yaw=31, size=0.05, height=0.02)
ALL = (RED_STAR, BLUE_STAR, RING, BLOCK)
TINY = {
    "embed_dim": 32,
    "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "head_width": 32, "patch_size": 16},
    "text_cfg": {"context_length": 12, "vocab_size": 49408, "width": 32, "heads": 2, "layers": 1},
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY}))
    return tmp_path / "model"


@pytest.mark.slow
def test_a_folder_gives_the_vectors_of_open_clip_and_its_nouns_are_kept(folder, tmp_path, monkeypatch):
    import open_clip
    import torch
    from huggingface_hub import constants
    from safetensors.torch import save_file

    from i2a_ros.perception.models.clip import Clip

    torch.manual_seed(0)
    exact, texts = open_clip.CLIP(**TINY).eval(), ["a fork", "a spoon"]
    save_file(exact.state_dict(), folder / "open_clip_model.safetensors")
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    first = Clip(folder, "cpu").stored_texts(texts)
    assert first == pytest.approx(exact.encode_text(open_clip.tokenize(texts, 12)).detach().numpy(), abs=0.1)

    again, embedded = Clip(folder, "cpu"), []
    embed = again.texts
    monkeypatch.setattr(again, "texts", lambda new: embedded.extend(new) or embed(new))
    assert np.array_equal(again.stored_texts(["a spoon", "a gear"])[0], first[1])
    assert embedded == ["a gear"]
    (store,) = (tmp_path / "assets").rglob("*.npz")
    store.write_bytes(store.read_bytes()[:99])
    assert again.stored_texts(texts) == pytest.approx(first, abs=1e-4)


@pytest.mark.slow
def test_eight_bits_keep_small_channels_beside_a_huge_one():
    import torch

    from i2a_ros.perception.models.int8 import Int8Linear

    torch.manual_seed(0)
    layer, tokens = torch.nn.Linear(256, 64).requires_grad_(False), torch.randn(2, 9, 256)
    tokens[..., 7], layer.weight[:, 7] = 200, 0.001  # without the turn, the cosine is 0.966
    assert torch.cosine_similarity(Int8Linear(layer)(tokens), layer(tokens), dim=-1).min() > 0.975


@pytest.mark.slow
@pytest.mark.parametrize("words", ["auto", "clip"])
def test_a_model_that_fails_says_why_once_and_nothing_is_guessed(folder, caplog, words):
    (folder / "open_clip_model.safetensors").write_text("half a download")
    table = Watcher(*ALL, recognition={"words": words, "clip": str(folder)})
    with caplog.at_level(logging.WARNING):
        table.perceiver.warm_up()
        assert table.best("red block") == table.ids_of(BLOCK)
        for _ in range(2):
            with pytest.raises(NotFound, match=r"Without CLIP.*'bagel'.*header"):
                table.find("blue bagel")
    (notice,) = table.perceiver.use().notices
    assert str(folder) in notice
    assert [record.getMessage() for record in caplog.records if record.name.startswith("i2a_ros")] == [notice]


class Redness:
    """A plug-in for which "tomato" means red."""

    def images(self, images):
        return [[image[112, 112, 0] / 255 - image[112, 112, 2] / 255, 0.1] for image in images]

    def texts(self, texts):
        return [[1.0, 0.0] if "tomato" in text else [0.0, 1.0] for text in texts]


class Mute:
    images = Redness.images


def test_a_plug_in_takes_the_place_of_clip():
    table = Watcher(RED_STAR, BLUE_STAR, BLOCK, recognition={"words": "auto", "clip": f"{__name__}:Redness"})
    assert set(table.find("tomato").fitting) == table.ids_of(RED_STAR, BLOCK)
    with pytest.raises(BadInput, match="texts"):
        Watcher(RING, recognition={"words": "auto", "clip": f"{__name__}:Mute"}).find("tomato")


def test_a_model_folder_is_relative_to_the_settings_file(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "a.yaml").write_text("recognition: {clip: models}")
    assert load_settings(tmp_path / "a.yaml").recognition.clip == str(tmp_path / "models")
    (tmp_path / "a.yaml").write_text("recognition: {clip: ./modles}")
    with pytest.raises(BadInput, match="not a folder"):
        load_settings(tmp_path / "a.yaml")
