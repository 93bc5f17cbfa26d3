from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation
from support.cameras import MovedCamera

from i2a_ros.calibration.landmarks import Landmarks
from i2a_ros.core.errors import Fault
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import Scene, demo_scene
from i2a_ros.sim.tabletop import Tabletop


@cache
def seen(layout=3, shift=(0, 0, 0), degrees=0):
    """By a camera that was knocked, under the calibration from before. Layout None is a bare, plain table."""
    with Tabletop(demo_scene(layout) if layout else Scene(table="plain"), Settings()) as tabletop:
        knocked = MovedCamera(tabletop, np.array(shift), Rotation.from_euler("z", degrees, degrees=True))
        return replace(knocked.true_view(), pose=tabletop.renderer.lens.pose, depth=None)


def believed(view, shift):
    return replace(view, pose=view.pose.at(view.pose.translation + shift))


@pytest.mark.parametrize(
    ("knock", "words"), [({"shift": (0, 0.008, 0)}, "8 mm"), ({"shift": (0.03, 0, 0)}, "3. mm"), ({"degrees": 3}, "mm")]
)
def test_a_knock_is_a_fault_until_the_camera_is_back_or_calibrated_again(tmp_path, knock, words):
    Landmarks(tmp_path / "marks.npz").watch(seen())
    landmarks, knocked = Landmarks(tmp_path / "marks.npz"), seen(**knock)
    for _ in range(2):
        with pytest.raises(Fault, match=f"camera has moved.*{words}"):
            landmarks.watch(knocked)
    landmarks.watch(seen())
    landmarks.watch(believed(knocked, (0, 0.1, 0)))


def test_a_wrist_camera_is_watched_though_the_arm_rests_a_little_off(tmp_path):
    (landmarks := Landmarks(tmp_path / "marks.npz")).keep(seen())
    landmarks.watch(believed(seen(shift=(0, 0.008, 0)), (0, 0.008, 0)))
    landmarks.watch(believed(seen(), (0, 0.008, 0)))  # nor is a better calibration a knock
    with pytest.raises(Fault, match="camera has moved"):
        landmarks.watch(believed(seen(shift=(0.03, 0, 0)), (0, 0.008, 0)))


def test_a_new_table_is_no_knock_and_is_watched_in_its_turn(tmp_path):
    (file := tmp_path / "marks.npz").write_text("damaged")
    landmarks = Landmarks(file)
    for view in (seen(), seen(shift=(0.002, 0, 0)), seen(4), seen(None)):
        landmarks.watch(view)
    assert not landmarks.suffice(seen(None))
    with pytest.raises(Fault, match="camera has moved"):
        landmarks.suffice(seen(4, (0.02, 0, 0)))


def test_in_real_pictures_a_shift_shows_in_dimmer_light_and_other_objects_are_none(tmp_path, photos):
    pictures = [np.asarray(Image.open(file).convert("RGB")) for file in sorted(photos.glob("*/*color.png"))]
    landmarks = Landmarks(tmp_path / "marks.npz")
    for picture, other in pairwise(pictures):
        landmarks.keep(replace(seen(), rgb=picture))
        with pytest.raises(Fault, match="camera has moved"):
            landmarks.watch(replace(seen(), rgb=(0.7 * np.roll(picture, 7, axis=1)).astype(np.uint8)))
        landmarks.watch(replace(seen(), rgb=other))
