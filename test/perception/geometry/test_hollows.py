from dataclasses import replace

import numpy as np
import pytest
import shapely
from support.looking import Watcher, item

from i2a_ros.core.geometry import rotated
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.silhouettes import Build, estimate

TRAY = item("white tray", 0.42, 0.2, size=0.19, length=0.13, pockets=(2, 3), yaw=20)
POCKETS = rotated([(x, y) for x in (-0.0305, 0.0305) for y in (-0.0607, 0, 0.0607)], np.radians(20)) + TRAY.at


@pytest.mark.parametrize("tilt", [0, 35])
@pytest.mark.parametrize("filled", [0, 3])
def test_a_tray_has_its_pockets_whatever_lies_in_them(tilt, filled):
    parts = [item("red block", *POCKETS[k].round(4), size=0.035, yaw=20, on=TRAY.name) for k in (0, 1, 5)[:filled]]
    table = Watcher(TRAY, *parts, sim={"camera_tilt": tilt})
    tray = table.of(TRAY)
    found = [shapely.Polygon(cavity.opening) for cavity in tray.cavities]
    assert len(found) == 6
    for middle in POCKETS:
        pocket = min(found, key=shapely.Point(middle).distance)
        assert pocket.centroid.distance(shapely.Point(middle)) < 0.003
        assert pocket.area == pytest.approx(0.053**2, rel=0.15)
    assert [cavity.floor for cavity in tray.cavities] == pytest.approx([0.005] * 6, abs=0.0015)
    assert all(
        (table.of(part).support, round(table.of(part).bottom, 2)) == (tray.id, round(tray.floor, 2)) for part in parts
    )


def test_a_bar_across_a_tray_makes_no_pockets():
    tray = item("white tray", 0.45, 0.1, size=0.14)
    table = Watcher(tray, item("red block", 0.45, 0.1, size=0.02, length=0.12, height=0.02, on=tray.name))
    assert shapely.Polygon(table.of(tray).opening).area == pytest.approx(0.124**2, rel=0.08)
    assert not table.of(tray).cavities


@pytest.mark.parametrize("tilt", [0, 45])
def test_a_deep_bin_has_its_floor_at_the_bottom_though_that_does_not_show(tilt):
    deep = item("blue bin", 0.45, 0.1, size=0.08, height=0.12)
    found = Watcher(deep, sim={"camera_tilt": tilt}).of(deep)
    assert (found.shape, found.floor) == ("bin", pytest.approx(0.005, abs=0.002))


@pytest.mark.parametrize("yaw", [0, 35])
def test_without_depth_pockets_show_by_the_shadows_of_their_dividers(yaw):
    divided = item("white tray", 0.5, -0.15, size=0.22, length=0.15, pockets=(2, 3), yaw=yaw)
    plain = item("yellow tray", 0.5, 0.2, size=0.22, length=0.15, yaw=yaw)
    seen = Watcher(divided, plain, sim={"depth": False}, perception={"sam": "needed"})
    assert (len(seen.objects), len(seen.of(divided).cavities), len(seen.of(plain).cavities)) == (2, 6, 0)


@pytest.mark.parametrize(("lines", "pockets"), [((190, 190, 190), 4), ((200, 30, 30), 0)], ids=["shadows", "stripes"])
def test_without_depth_the_stripes_of_a_tray_are_no_dividers(lines, pockets):
    view = Watcher(sim={"depth": False}).frame.main
    rgb, mask = view.rgb.copy(), np.zeros(view.rgb.shape[:2], bool)
    mask[160:320, 240:400] = True
    rgb[mask] = 230
    for row in (198, 238, 278):
        rgb[row : row + 6, 240:400] = lines
    region = Region.of(replace(view, rgb=rgb), mask)
    assert len(estimate(region, np.zeros_like(region.mask), Build(height=0.02, hollow=True)).cavities) == pockets
