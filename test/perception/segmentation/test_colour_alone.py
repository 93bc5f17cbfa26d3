"""What a calibrated camera without depth makes of thin things, the table's edge and a blank background."""

from dataclasses import replace

import numpy as np
import pytest
from support.looking import Watcher

from i2a_ros.core.frames import Frame, Picture
from i2a_ros.sim.rendering import Lens

PLACE = np.s_[150:230, 420:500]


@pytest.fixture
def seen():
    return Watcher(sim={"depth": False})


def drawn(seen, ground, *patches):
    rgb = np.full_like(seen.frame.main.rgb, ground)
    for place, color in patches:
        rgb[place] = color
    return seen.look_at(Frame((replace(seen.frame.main, rgb=rgb),)))


def test_a_thing_at_the_edge_of_the_table_is_cut_off_from_the_room_which_is_no_obstacle(seen):
    room = np.ones(seen.frame.main.rgb.shape[:2], bool)
    room[4:-4, 4:496] = False
    disc = np.hypot(*(np.indices(room.shape) - np.array([200, 460])[:, None, None])) < 38
    [thing] = drawn(seen, 60, (room, 235), (disc, (200, 40, 40)))
    assert (thing.color, thing.box[0]) == ("red", pytest.approx(423, abs=2))
    assert all(obstacle.support for obstacle in seen.obstacles)


def test_light_grey_is_a_thing_on_the_blank_of_a_cut_out_and_a_shadow_on_a_white_table(seen):
    assert not drawn(seen, 255, (PLACE, 240))
    main = seen.frame.main
    side = replace(Lens.aimed((1.25, 0.2, 0.7), (0.5, 0, 0), 600, 640, 480, (0, 1, 0)).view, rgb=main.rgb * 0 + 255)
    [thing] = seen.perceiver.read(Picture("cut-out", (main, side)))
    assert thing.box == (420, 150, 500, 230)


def test_black_stripes_on_a_dark_table_reach_the_outline(seen):
    [thing] = drawn(seen, 50, (PLACE, (250, 150, 20)), (np.s_[150:230, 499:500], 0), (np.s_[150:230, 420:421], 0))
    assert thing.box == (420, 150, 500, 230)
