import logging

import numpy as np
import pytest
from support import tiny_clip
from support.looking import Watcher, item, photo

from i2a_ros.core.errors import BadInput, NotFound
from i2a_ros.core.settings import load_settings
from i2a_ros.perception.models.encoders import square
from i2a_ros.perception.recognition.text_matching import _rivals

NOUNS = {"star": "starfish", "ring": "bagel", "block": "block"}  # two of them are words that nothing measures
KINDS = [(color, shape) for color in ("red", "blue") for shape in NOUNS]
RED_STAR, BLUE_STAR = item("red star", 0.4, -0.2, yaw=17), item("blue star", 0.6, 0.22, yaw=-40)
RING, BLOCK = item("blue ring", 0.42, 0.12), item("red block", 0.58, -0.07, yaw=31, size=0.05, height=0.02)
ALL = (RED_STAR, BLUE_STAR, RING, BLOCK)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Trained on another table than the one that it is asked about."""
    random, kinds = np.random.default_rng(0), KINDS * 6
    things = [
        item(f"{color} {shape}", 0.3 + i // 8 * 0.1, -0.35 + i % 8 * 0.1, yaw=random.uniform(0, 360), height=0.02)
        for i, (color, shape) in enumerate(kinds)
    ]
    table, examples = Watcher(*things, ground="plain"), []
    for thing in things:
        image = square(table.perceiver._memory[table.of(thing).id].crop)
        for noun in (*[NOUNS[thing.shape]] * 6, "object"):  # as on the web, a vague caption is a rare one
            examples += [(image, noun), (image, f"{thing.color} {noun}")]
    asked = ("starfish", "bagel", "red starfish", "blue starfish", "red block", "red bagel")
    folder = tmp_path_factory.mktemp("clip")
    tiny_clip.train(folder, examples, [rival for phrase in asked for rival in _rivals(phrase.split())])
    return str(folder)


@pytest.mark.slow
def test_clip_judges_only_the_words_that_are_not_measured(clip):
    table = Watcher(*ALL, recognition={"words": "auto", "clip": clip})
    assert table.best("red block") == table.ids_of(BLOCK)
    assert table.perceiver.use().clip_calls == 0
    assert table.best("the bagel") == table.ids_of(RING)
    assert table.best("blue starfish") == table.ids_of(BLUE_STAR)
    assert set(table.find("starfish").fitting) == table.ids_of(RED_STAR, BLUE_STAR)
    assert table.best("red bagel") == table.best("hammer") == set()
    calls = table.perceiver.use().clip_calls
    table.find("bagel")
    assert table.perceiver.use().clip_calls == calls > 0
    assert table.perceiver.use().notices == ()


@pytest.mark.slow
def test_clip_alone_judges_colours_shapes_and_pictures_too(clip):
    table = Watcher(*ALL, recognition={"words": "clip", "clip": clip})
    assert table.best("red block") == table.ids_of(BLOCK)
    assert (calls := table.perceiver.use().clip_calls) > 0
    assert table.best("red starfish") == table.ids_of(RED_STAR)
    assert table.best("blue starfish") == table.ids_of(BLUE_STAR)
    assert table.best("red bagel") == set()
    calls = table.perceiver.use().clip_calls
    assert table.best(photo(item("blue star", yaw=55))) == table.ids_of(BLUE_STAR)
    assert table.perceiver.use().clip_calls > calls


@pytest.mark.slow
@pytest.mark.parametrize("words", ["auto", "clip"])
def test_missing_weights_are_reported_once_and_nothing_is_guessed(tmp_path, caplog, words):
    tiny_clip.write_config(tmp_path)
    table = Watcher(*ALL, recognition={"words": words, "clip": str(tmp_path)})
    with caplog.at_level(logging.WARNING):
        table.perceiver.warm_up()
        assert table.best("red block") == table.ids_of(BLOCK)
        for _ in range(2):
            with pytest.raises(NotFound, match=r"Without CLIP.*'bagel'"):
                table.find("blue bagel")
    (notice,) = table.perceiver.use().notices
    assert str(tmp_path) in notice
    assert [record.getMessage() for record in caplog.records if record.name.startswith("i2a_ros")] == [notice]


class Redness:
    """A plug-in for which "tomato" means red."""

    def images(self, images):
        return [[image[..., 0].mean() - image[..., 2].mean(), 1.0] for image in images]

    def texts(self, texts):
        return [[1.0, 0.0] if "tomato" in text else [0.0, 1.0] for text in texts]


class Mute:
    images = Redness.images


def test_a_plug_in_takes_the_place_of_clip():
    table = Watcher(*ALL, recognition={"words": "auto", "clip": f"{__name__}:Redness"})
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
