import numpy as np
import pytest
from scipy.special import softmax
from support.toy import block

from i2a_ros.perception.recognition.nouns import Nouns
from i2a_ros.perception.recognition.sizes import Sizes


def test_only_listed_things_have_a_size():
    things = Nouns().things
    assert set(Sizes(things).usual) <= set(things)


@pytest.mark.parametrize(("side", "height", "meant"), [(0.07, 0.07, 0), (0.03, 0.01, 1), (0.02, 0.02, 2)])
def test_size_tells_look_alikes_apart_and_leaves_a_thing_of_any_size_alone(side, height, meant):
    sizes = Sizes(["apple", "bottle cap", "cherry", "toy car"])
    shares = softmax(sizes.votes(block(1, "red", 0.5, 0, size=side, height=height), np.zeros(4)))
    assert shares.argmax() == meant
    assert shares[3] == pytest.approx(0.25)
    assert shares.min() > 1e-4  # no veto
