import numpy as np
import pytest
from PIL import Image

from i2a_ros.core.errors import BadInput
from i2a_ros.perception.photos import read_depth


def saved(folder, metres, unit):
    Image.fromarray(np.full((8, 8), round(metres / unit), np.uint16)).save(folder / "depth.png")
    return folder / "depth.png"


@pytest.mark.parametrize(("metres", "unit"), [(1.1, 0.00025), (0.6, 0.00025), (0.3, 0.0001), (2.5, 0.001)])
def test_depth_that_may_be_in_a_finer_unit_needs_its_scale(tmp_path, metres, unit):
    path = saved(tmp_path, metres, unit)
    assert read_depth(path, unit) == pytest.approx(metres)
    with pytest.raises(BadInput, match="--depth-scale"):
        read_depth(path)


@pytest.mark.parametrize("scale", [0.25, 1000, 1e-6, 0, -0.001, float("nan")])
def test_a_scale_that_cannot_be_is_refused(tmp_path, scale):
    with pytest.raises(BadInput, match="--depth-scale"):
        read_depth(saved(tmp_path, 1.1, 0.001), scale)
