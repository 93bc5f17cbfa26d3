"""Scanned objects: each is one mask, whatever its print and shape."""

import json
from dataclasses import replace

import numpy as np
import pytest

import i2a_ros
from i2a_ros.bench.household.scans import read_scans
from i2a_ros.bench.masks import Tally, score
from i2a_ros.bench.masks_scenes import rendered
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import Segmentation, pipeline, regions
from i2a_ros.sim.scene import Scene, SceneItem

TRAY = SceneItem(name="tray", shape="tray", color="blue", at=(0.5, 0.2), size=0.22, length=0.28, height=0.03)


def table(scans, places, *others, **sim):
    items = [read_scans(scans)[key].item(at, yaw=20) for key, at in places.items()]
    return rendered(Scene(objects=(*others, *items)), Settings(sim=sim), 0)


@pytest.mark.parametrize("tilt", [0, 35])
def test_cups_balls_and_fruit_need_no_model(scans, tilt):
    places = {"h_cups": (0.4, -0.25), "tennis_ball": (0.6, -0.2), "pear": (0.4, 0.0), "plate": (0.55, 0.22)}
    view, labels = table(scans, places, camera_tilt=tilt)
    segmentation = Segmentation(PerceptionSettings(segmenter="support.segmenters:Broken"))
    assert score(segmentation.segment(view, Workspace()).masks, labels) == Tally(4, 4, 0)


@pytest.mark.slow
@pytest.mark.parametrize("sim", [{}, {"camera_tilt": 35, "depth_artifacts": True}], ids=["clean", "rough"])
def test_loads_come_out_of_their_tray_and_caps_and_rims_stay_on(scans, sim):
    places = {
        "g_cups": (0.45, 0.17),
        "strawberry": (0.56, 0.24),
        "bleach_cleanser": (0.6, -0.3),
        "hammer": (0.4, -0.15),
    }
    view, labels = table(scans, places, TRAY, **sim)
    assert score(Segmentation(PerceptionSettings()).segment(view, Workspace()).masks, labels) == Tally(5, 5, 0)


@pytest.mark.slow
def test_a_second_look_adds_only_what_is_wanted(shoot):
    pane = SceneItem(name="pane", shape="block", color="gray", at=(0.5, 0.2), size=0.08, height=0.004)
    view, labels = shoot(pane, SceneItem(name="block", shape="block", color="red", at=(0.5, -0.2)), table="plain")
    view = replace(view, depth=np.where(labels == 1, 0, view.depth))  # like glass, it dims the table and has no depth
    segmentation = Segmentation(PerceptionSettings())
    for wanted, found in (((), 1), ((0,), 2)):
        assert len(segmentation.segment(view, Workspace(), reuse=True).masks) == 1
        segmentation.second_look(view.name, lambda segments, wanted=wanted: wanted)
        assert score(segmentation.segment(view, Workspace(), reuse=True).masks, labels) == Tally(2, found, 0)


@pytest.mark.slow
def test_a_run_finds_a_named_thing_that_the_first_look_missed(scans, tmp_path, monkeypatch):
    propose = pipeline.propose

    def without_yellow(*given):
        blobs, covered = propose(*given)
        colors = [np.median(blob.rgb[regions.shrunk(blob.mask)], axis=0) for blob in blobs]
        return [blob for blob, (_, green, blue) in zip(blobs, colors, strict=True) if green < 2 * blue], covered

    monkeypatch.setattr(pipeline, "propose", without_yellow)
    banana = {"name": "a", "mesh": str(read_scans(scans)["banana"].mesh), "at": [0.5, 0.1]}
    block = {"name": "b", "shape": "block", "color": "blue", "at": [0.5, -0.2]}
    (scene := tmp_path / "scene.yaml").write_text(json.dumps({"objects": [banana, block]}))
    with i2a_ros.simulate(scene=scene) as robot:
        assert robot.run(program='answer(len(find_all("object")))').answer == "1"
        assert robot.run(program='answer(find("banana").name)').answer == "banana"
