import pickle

import numpy as np
import pytest
from support.truth import cell_with, thing

from i2a_ros.core.settings import Settings
from i2a_ros.sim.photos import photograph
from i2a_ros.sim.rendering import Renderer
from i2a_ros.sim.scene import COLORS, Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop

BLOCK = thing("a", "block", 0.68, -0.3, yaw=25)


@pytest.mark.parametrize("camera", [{}, {"camera_tilt": 30}, {"camera_width": 321, "camera_height": 321}])
def test_depth_and_calibration_give_back_the_true_position(camera):
    with cell_with(BLOCK, **camera) as cell:
        view = cell.tabletop.camera.capture().main
        rows, columns = np.nonzero(cell.tabletop.true_labels() == 1)
    points = view.to_points(np.column_stack([columns, rows]), view.depth[rows, columns])
    assert points[points[:, 2] > 0.038].mean(axis=0) == pytest.approx((0.68, -0.3, 0.04), abs=0.001)
    corners = view.to_pixels([(x, y, 0) for x in (0.25, 0.75) for y in (-0.4, 0.4)])
    assert (corners > 0).all() and (corners < view.rgb.shape[1::-1]).all()
    assert corners[1, 0] > corners[0, 0] and corners[2, 1] > corners[0, 1]  # right is +y, down is +x


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_neither_the_resting_arm_nor_its_shadow_nor_a_named_place_is_in_view(robot):
    with cell_with(robot=robot, color_noise=0, depth_noise=0) as cell:
        view, places = cell.tabletop.camera.capture().main, list(cell.tabletop.profile.places.values())
    assert np.ptp(view.depth) < 1e-4
    (u0, v0), (u1, v1) = view.to_pixels([(0.25, -0.4, 0), (0.75, 0.4, 0)]).astype(int)
    assert np.ptp(view.rgb[v0:v1, u0:u1, 1]) < 15
    assert (view.to_pixels(places)[:, 0] > 640).all()


def test_noise_is_seeded_and_as_strong_as_set():
    def two_frames():
        with cell_with(BLOCK, seed=3) as cell:
            return cell.tabletop.camera.capture(), cell.tabletop.camera.capture()

    (first, second), (again, _) = two_frames(), two_frames()
    assert np.array_equal(first.main.rgb, again.main.rgb) and second.stamp > first.stamp
    assert np.std(first.main.depth - second.main.depth) / 2**0.5 == pytest.approx(0.001, rel=0.1)
    assert np.std(first.main.rgb.astype(int) - second.main.rgb) / 2**0.5 == pytest.approx(2, rel=0.1)


def test_shadows_and_depth_can_be_turned_off():
    with cell_with(BLOCK) as usual, cell_with(BLOCK, shadows=False, depth=False) as bare:
        shaded, flat = usual.tabletop.camera.capture().main, bare.tabletop.camera.capture().main
    assert flat.depth is None
    assert 100 < (flat.rgb[100:, :, 1].astype(int) - shaded.rgb[100:, :, 1] > 25).sum() < 1500


def test_a_pickled_snapshot_draws_the_same_in_another_renderer():
    scene, settings = Scene(objects=[BLOCK]), Settings()
    with Tabletop(scene, settings) as tabletop:
        tabletop.shove("a", (0.4, 0.1))
        snapshot = pickle.loads(pickle.dumps(tabletop.physics.snapshot()))
        assert np.array_equal(Renderer(scene, tabletop.profile, settings.sim).labels(snapshot), tabletop.true_labels())


def test_a_photograph_shows_the_colour_and_the_pattern():
    plain = photograph(SceneItem(**BLOCK))
    assert plain[128, 128] == pytest.approx(COLORS["red"], abs=8) and np.ptp(plain[:10, :, 0]) < 10
    for pattern in ("striped", "dotted", "checked"):
        white = photograph(SceneItem(**BLOCK, pattern=pattern))[100:156, 100:156].min(axis=-1) > 200
        assert 0.1 < white.mean() < 0.6


def test_footage_shows_the_move():
    with cell_with(BLOCK) as cell:
        cell.tabletop.footage.start()
        cell.do(cell.to("a", 0.5, 0.1))
        pictures = cell.tabletop.footage.finish()
    assert 30 <= len(pictures) <= 60
    assert all((a != b).any() for a, b in zip(pictures[:8], pictures[2:], strict=False))


def test_a_stereo_camera_has_holes_beside_an_edge_and_is_true_elsewhere():
    def depth(**sim):
        with cell_with(thing("a", "block", 0.5, 0, size=0.1), depth_noise=0, **sim) as cell:
            return cell.tabletop.camera.capture().main.depth, cell.tabletop.true_labels() == 1

    (true, block), (seen, _) = depth(), depth(depth_artifacts=True)
    rows, columns = np.nonzero(block)
    left, row = columns.min(), slice(rows.min() + 5, rows.max() - 5)
    assert true.all() and (seen[row, left - 3 : left] == 0).mean() > 0.6 and (seen == 0).mean() < 0.03
    assert np.median(np.abs(seen - true)) < 0.001
    top, table = true[block].min(), true[row, left - 9].mean()
    assert ((seen > top + 0.02) & (seen < table - 0.02))[rows.min() - 3 : rows.max() + 3, left - 5 : left + 90].any()


def test_a_camera_tilted_by_60_degrees_sees_the_whole_workspace():
    corners = [thing(f"{x} {y}", "block", x, y) for x in (0.25, 0.75) for y in (-0.4, 0.4)]
    with cell_with(*corners, camera_tilt=60) as cell:
        assert set(cell.tabletop.true_labels().flat) == {0, 1, 2, 3, 4}
