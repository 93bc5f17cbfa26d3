from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.looking import Watcher, item

from i2a_ros.bench.masks import Tally, score
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import Segmentation, regions
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

BOTH = pytest.mark.parametrize("depth", [True, False], ids=["depth", "colour"])
APART = (item("red block", 0.4, -0.2), item("blue ring", 0.6, 0.1), item("green star", 0.4, 0.2, pattern="striped"))


def masks_of(view, depth=True, workspace=Workspace(), **settings):  # noqa: B008
    segmentation = Segmentation(PerceptionSettings(**{"sam": "never"} | settings))
    return segmentation.segment(view if depth else replace(view, depth=None), workspace).masks


def all_of(objects):
    return Tally(objects, objects, 0)


@BOTH
@pytest.mark.parametrize("table", ["plain", "wood", "cloth"])
def test_each_object_is_one_mask_and_grain_and_shadows_are_none(shoot, table, depth):
    view, labels = shoot(*APART, table=table)
    assert score(masks_of(view, depth), labels) == all_of(3)
    assert masks_of(shoot(table=table)[0], depth) == ()


@BOTH
def test_a_ring_keeps_its_hole_and_a_bowl_its_floor(shoot, depth):
    view, labels = shoot(item("blue ring", 0.4, -0.2), item("green bowl", 0.6, 0.2))
    ring, bowl = masks_of(view, depth)
    assert regions.holes(ring).sum() > 0.7 * regions.holes(labels == 1).sum() > 0
    assert not regions.holes(bowl).any()


@BOTH
def test_touching_nested_and_stacked_objects_come_apart(shoot, depth):
    base = item("purple block", 0.4, 0.25, size=0.06, height=0.03)
    view, labels = shoot(
        item("red block", 0.4, -0.2),
        item("yellow cylinder", 0.4, -0.16),
        item("green tray", 0.6, 0.0),
        item("orange ring", 0.6, 0.0),
        base,
        item("white block", 0.4, 0.25, size=0.035, yaw=30, on=base.name),
    )
    masks = masks_of(view, depth)
    assert score(masks, labels) == all_of(6)
    assert np.sum(masks, axis=0).max() == 1


@BOTH
def test_what_a_rider_cuts_in_two_is_one_mask(shoot, depth):
    base = item("blue cylinder", size=0.08, height=0.02)
    view, labels = shoot(base, item("yellow block", size=0.03, length=0.11, height=0.025, yaw=25, on=base.name))
    assert len(regions.pieces(labels == 1)) == 2
    assert score(masks_of(view, depth), labels) == all_of(2)


def test_the_corners_of_a_base_are_neither_objects_nor_part_of_its_rider(shoot):
    base = item("red block", 0.4, -0.25, size=0.05)
    view, labels = shoot(base, item("blue block", 0.4, -0.25, size=0.046, yaw=45, on=base.name))
    masks = masks_of(view)
    assert score(masks, labels) == all_of(2)
    assert max(regions.iou(mask, labels == 2) for mask in masks) > 0.95


@BOTH
def test_the_two_ends_of_a_row_stay_two_objects(shoot, depth):
    row = [item(f"{color} block", y=y) for color, y in (("red", -0.04), ("blue", 0.0), ("red", 0.04))]
    view, labels = shoot(*row)
    assert score(masks_of(view, depth), labels) == all_of(3)


def test_a_grey_thing_beside_another_is_no_shadow(shoot):
    view, labels = shoot(item("gray cross"), item("red block", y=0.05), table="plain")
    assert score(masks_of(view, depth=False), labels) == all_of(2)


def test_the_arm_over_the_table_and_things_out_of_reach_are_no_objects():
    scene = Scene(objects=(item("red block", 0.7, 0.03), item("blue block", 0.6, -0.35)))
    with Tabletop(scene, Settings()) as tabletop:
        snapshot = replace(tabletop.physics.snapshot(), joints=np.array([0.0, -1.4, 1.6, -1.77, -1.57, 0.0]))
        view, labels = tabletop.renderer.view(snapshot), tabletop.renderer.labels(snapshot)
    assert (view.depth < 0.9).mean() > 0.02  # the arm shows
    assert score(masks_of(view), labels) == all_of(2)
    assert score(masks_of(view, workspace=Workspace(y=(0.0, 0.4))), labels) == Tally(2, 1, 0)


def test_an_object_against_a_wall_is_kept_and_the_wall_is_not(shoot):
    view, labels = shoot(item("red block", 0.5, 0.3, size=0.06, height=0.03))
    start = np.nonzero(labels)[1].max() + 1
    rgb, depth = view.rgb.copy(), view.depth.copy()
    rgb[:, start:] = 200
    depth[:, start:] -= 0.03 + 0.004 * np.arange(640 - start, dtype=np.float32)
    assert score(masks_of(replace(view, rgb=rgb, depth=depth)), labels) == all_of(1)


def test_the_table_is_fitted_where_there_is_no_pose(shoot):
    view, labels = shoot(*APART)
    segments = Segmentation(PerceptionSettings(sam="never")).segment(replace(view, pose=None))
    assert score(segments.masks, labels) == all_of(3)
    assert segments.view.pose.translation[2] == pytest.approx(view.pose.translation[2], abs=0.003)


def test_a_large_photo_gets_masks_of_its_own_size(shoot):
    view, labels = shoot(*APART)
    rgb = cv2.resize(view.rgb, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    assert score(masks_of(View("photo", rgb)), labels.repeat(3, 0).repeat(3, 1)) == all_of(3)


def test_without_shadow_suppression_a_mask_takes_in_its_shadow(shoot):
    view, labels = shoot(item("red block"), table="plain")
    clean, shadowed = (masks_of(view, False, shadow_suppression=on) for on in (True, False))
    assert np.sum(shadowed) > 1.2 * np.sum(clean) > (labels == 1).sum()


def test_the_closing_fills_pinholes_and_the_opening_removes_whiskers():
    rgb = np.full((600, 800, 3), 170, np.uint8)
    rgb[100:160, 100:160] = rgb[130, 160:190] = (200, 30, 30)
    rgb[110:112, 110:112] = 170
    view = View("photo", rgb)
    assert [masks_of(view, closing=on)[0][110, 110] for on in (True, False)] == [True, False]
    assert [masks_of(view, opening=on)[0][130, 180] for on in (True, False)] == [False, True]


def test_sizes_are_in_metres(shoot):
    view, _ = shoot(item("red block", 0.4, -0.2, size=0.02), item("blue block", 0.6, 0.2, size=0.1, height=0.02))
    assert len(masks_of(view)) == 2
    assert len(masks_of(view, min_size=0.03)) == len(masks_of(view, max_size=0.08)) == 1
    assert len(masks_of(view, min_size=0.03, max_size=0.08, size_filter=False)) == 2


def test_depth_of_another_size_is_refused(shoot):
    view, _ = shoot(*APART)
    with pytest.raises(BadInput, match="aligned"):
        masks_of(replace(view, depth=view.depth[::2, ::2]))


def test_depth_that_is_missing_or_not_a_number_leaves_colour_to_decide(shoot):
    view, labels = shoot(*APART)
    for value in (0, np.nan, np.inf):
        assert score(masks_of(replace(view, depth=np.full_like(view.depth, value))), labels) == all_of(3)


@pytest.mark.parametrize("seed", range(24))
def test_any_picture_gives_disjoint_masks_of_its_size(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.choice([1, 2, 9, 60, 150], 2).tolist()) if seed % 3 == 0 else (90, 120)
    rgb, depth = np.full((*shape, 3), random.integers(0, 256, 3), np.uint8), np.full(shape, 0.3, np.float32)
    for _ in range(random.integers(0, 14)):
        v, u, height, width = random.integers(0, (*shape, 30, 30))
        patch = np.s_[v : v + height, u : u + width]
        rgb[patch] = random.integers(0, 256, rgb[patch].shape if random.random() < 0.3 else 3)
        depth[patch] = random.choice([0, 0.2, 0.26, 0.28, 0.29, 0.5])
    sam = {"sam": "always", "segmenter": "support.segmenters:Halves"} if seed % 2 else {}
    for masks in (masks_of(View("photo", rgb, depth), given, **sam) for given in (True, False)):
        assert all(mask.shape == shape and mask.any() for mask in masks)
        assert np.max(np.sum(masks, axis=0), initial=0) <= 1


@pytest.mark.parametrize("color", ["green", "black"])
def test_parts_of_a_trays_own_colour_are_found_by_their_shadows(shoot, color):
    tray = item(f"{color} tray", 0.5, 0.1, size=0.2)
    parts = [item(f"{color} cylinder", x, 0.1, height=0.02) for x in (0.46, 0.54)]
    for items in ([tray], [tray, *parts]):
        view, labels = shoot(*items)
        assert score(masks_of(view, depth=False), labels) == all_of(len(items))


@pytest.mark.parametrize("y", [0.1, 0.16], ids=["middle", "by the wall"])
def test_a_thin_thing_on_a_floor_of_its_own_colour_is_found_by_its_step(shoot, y):
    tray = item("white tray", 0.5, 0.1, size=0.2)
    view, labels = shoot(tray, item("white star", 0.5, y, height=0.006, on=tray.name), table="plain")
    assert score(masks_of(view), labels) == all_of(2)


def test_a_tray_and_a_plate_of_the_tables_colour_are_found(shoot):
    tray, plate = item("gray tray", 0.5, 0.2, size=0.24), item("gray bowl", 0.5, -0.2, size=0.24, height=0.015)
    view, labels = shoot(tray, plate, table="plain")
    assert score(masks_of(view), labels) == all_of(2)


def test_flat_tops_that_touch_come_apart_without_a_model(shoot):
    twins = item("blue cylinder", 0.6, 0.0), item("blue cylinder", 0.6, 0.04)
    view, labels = shoot(*twins, item("white block", 0.4, -0.2), item("gray block", 0.4, -0.16))
    assert score(masks_of(view, sam="needed", segmenter="support.segmenters:Broken"), labels) == all_of(4)


@pytest.mark.parametrize("noise", [0.001, 0.004])
def test_a_thin_part_in_a_tray_of_its_colour_shows_by_its_mean_height(noise):
    tray = item("white tray", 0.55, 0.25, size=0.2, yaw=99)
    part = item("white hexagon", 0.59, 0.255, size=0.04, height=0.005, on=tray.name)
    table = Watcher(tray, part, sim={"depth_noise": noise}, ground="plain")
    assert sorted(obj.width for obj in table.objects) == pytest.approx([0.035, 0.2], abs=0.004)
