from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
import trimesh

from i2a_ros.bench.household.scans import read_scans
from i2a_ros.core.frames import View
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.settings import Settings
from i2a_ros.perception.geometry.survey import Survey
from i2a_ros.sim.rendering import overhead_lens
from i2a_ros.sim.scene import Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop

SCANS = Path(__file__).parents[4] / "shared" / "objects"
TILTS = (0, 35, 60)


def shots(items):
    """For each tilt, the view and the true mask of each item; and where the items came to rest."""
    with Tabletop(Scene(objects=items), Settings()) as table:
        taken = {}
        for tilt in TILTS:
            lens = overhead_lens(Settings(sim={"camera_tilt": tilt}).sim, Workspace())
            rgb, depth, labels = table.renderer.draw(table.physics.snapshot(), lens)
            depth = depth + np.random.default_rng(0).normal(0, 0.001, depth.shape).astype(np.float32)
            masks = [labels == number for number in range(1, len(items) + 1)]
            taken[tilt] = View("top", rgb, depth, lens.intrinsics, lens.pose), masks
        return taken, list(table.truth().values())


@pytest.fixture(scope="module")
def apple_and_fork(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meshes")
    trimesh.creation.icosphere(3, 0.0375).export(folder / "apple.stl")
    parts = [((0.1, 0.014, 0.012), -0.049), ((0.05, 0.006, 0.003), 0.026), ((0.048, 0.026, 0.006), 0.075)]
    boxes = [trimesh.creation.box(size).apply_translation((x, 0, size[2] / 2)) for size, x in parts]
    trimesh.util.concatenate(boxes).export(folder / "fork.stl")
    spots = {"apple": (0.42, 0.2), "fork": (0.55, -0.15)}
    return shots(
        [SceneItem(name=name, shape="mesh", mesh=folder / f"{name}.stl", at=at, yaw=30) for name, at in spots.items()]
    )


@pytest.mark.parametrize("holes", [False, True], ids=["whole", "with holes"])
@pytest.mark.parametrize("tilt", TILTS)
def test_round_and_thin_things_have_their_sizes(apple_and_fork, tilt, holes):
    taken, poses = apple_and_fork
    view, masks = taken[tilt]
    if holes:
        blots = cv2.GaussianBlur(np.random.default_rng(1).normal(size=view.depth.shape), (0, 0), 2.5)
        view = replace(view, depth=np.where(blots > np.quantile(blots, 0.8), np.float32(0), view.depth))
    apple, fork = (seen.obj for seen in Survey(view, masks).sightings)
    slack = 0.003 if tilt == 0 else 0.007
    assert (apple.length, apple.width, apple.height) == pytest.approx((0.075,) * 3, abs=slack)
    assert planar_distance(apple.center, poses[0].position) < slack / 1.5
    assert fork.length == pytest.approx(0.198, abs=slack)
    for obj in (apple, fork):
        assert not obj.opening
        assert shapely.distance(shapely.Polygon(obj.outline), shapely.points(obj.points[:, :2])).max() < slack


def test_a_wall_at_a_grazing_angle_adds_nothing_to_a_footprint(tmp_path):
    eaves = [(x, y, z) for x in (-0.026, 0.026) for y in (-0.026, 0.026) for z in (0, 0.13)]
    trimesh.convex.convex_hull([*eaves, (0, -0.026, 0.15), (0, 0.026, 0.15)]).export(tmp_path / "carton.stl")
    view, masks = shots([SceneItem(name="carton", mesh=tmp_path / "carton.stl", at=(0.39, -0.1))])[0][0]
    (carton,) = Survey(view, masks).sightings
    assert (carton.obj.length, carton.obj.width) == pytest.approx((0.052, 0.052), abs=0.009)


@pytest.mark.skipif(not SCANS.is_dir(), reason="the scans are not beside this checkout")
@pytest.mark.slow
def test_only_scans_that_hold_things_have_an_opening():
    spots = {"plate": (0.42, -0.25), "c_cups": (0.4, 0.0), "extra_large_clamp": (0.42, 0.25), "scissors": (0.68, 0.2)}
    taken, _ = shots([read_scans(SCANS)[key].item(at) for key, at in spots.items()])
    for view, masks in taken.values():
        assert [bool(seen.obj.opening) for seen in Survey(view, masks).sightings] == [True, True, False, False]


@pytest.mark.skipif(not SCANS.is_dir(), reason="the scans are not beside this checkout")
@pytest.mark.slow
def test_the_near_wall_of_a_bowl_divides_it_into_no_pockets():
    taken, _ = shots(
        [
            read_scans(SCANS)["bowl"].item((x, y)).model_copy(update={"name": str(x)})
            for x, y in ((0.35, 0.2), (0.65, -0.2))
        ]
    )
    for view, masks in taken.values():
        assert [(bool(seen.obj.opening), seen.obj.cavities) for seen in Survey(view, masks).sightings] == [
            (True, ())
        ] * 2
