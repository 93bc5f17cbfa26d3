"""Words for a surface, with the pretrained model."""

import numpy as np
import pytest
from support.looking import Watcher, item

from i2a_ros.core.objects import Answer
from i2a_ros.perception.recognition.colors import color_name
from i2a_ros.perception.recognition.descriptions import describe
from i2a_ros.perception.recognition.textures import with_textures


@pytest.mark.slow
def test_a_print_that_no_measurement_names_is_found_by_its_colours_and_the_model():
    blue, red = (
        item(f"{color} block", 0.5, y, size=0.08, pattern="striped") for color, y in (("blue", -0.2), ("red", 0))
    )
    table = Watcher(blue, red, item("green block", 0.5, 0.2, size=0.08), recognition={"words": "auto"})
    ids = {obj.color: obj.id for obj in table.objects}
    assert table.find("blue pinstripe object").best == (ids["blue"],)
    for absent in (
        "green pinstripe object",
        "yellow pinstripe object",
        "blue dotted object",
        "marble object",
        "furry thing",
    ):
        assert not table.find(absent).fitting, absent


@pytest.mark.slow
def test_a_word_that_may_be_a_print_does_not_settle_a_doubt_about_a_noun():
    blocks = [item(f"{color} block", 0.5, y, size=0.08, pattern="striped") for color, y in (("blue", -0.2), ("red", 0))]
    table = Watcher(*blocks, recognition={"words": "auto"})
    wanted, seen = describe("blue pinstripe block"), [table.perceiver._memory[id_] for id_ in table.ids]
    none, unsure = Answer((), ()), Answer((), (), doubtful=tuple(table.ids))
    assert len(with_textures(wanted, seen, table.perceiver._naming, none).best) == 1
    assert with_textures(wanted, seen, table.perceiver._naming, unsure) == unsure


@pytest.mark.parametrize(
    ("rgb", "name"),
    [((128, 128, 0), "green"), ((200, 200, 0), "yellow"), ((150, 95, 140), "purple"), ((172, 99, 130), "pink")],
)
def test_olive_is_a_green_and_mauve_a_purple_while_a_shaded_pink_stays_pink(rgb, name):
    assert color_name(np.array(rgb, float)) == name
