"""What kitchens and their cameras ask of any cell, from the words to the simulator's truth."""

from dataclasses import replace

import pytest
from support.cameras import WristCamera, looking_pose, profile_file
from support.labelled import built, carton
from support.looking import Watcher, item
from trimesh.creation import annulus, box, cylinder, icosphere, revolve

from i2a_ros.core.frames import Frame
from i2a_ros.core.geometry import planar_distance
from i2a_ros.core.runs import Request
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.rendering import Lens
from i2a_ros.sim.scene import Scene

TRAY = item("green tray", 0.4, -0.28)
NAMES = {"words": "auto"}


def cell_with(*things, **settings):
    return SimulatedSession(Scene(objects=(*things, TRAY)), Watcher.settings_with(**settings), record=False)


def in_tray(cell):
    poses = cell.tabletop.truth()
    return {name for name, pose in poses.items() if planar_distance(pose.position, TRAY.at) < 0.05} - {TRAY.name}


def test_places_pick_out_one_of_a_kind_for_a_steep_camera():
    central, aside, star = item("red block", 0.5, 0.0), item("red block", 0.4, 0.25), item("blue star", 0.53, 0.17)
    ends = star, item("yellow cylinder", 0.47, -0.11)
    meant = {
        "between the star and the yellow cylinder": central,
        "not between the star and the yellow cylinder": aside,
        "at the centre of the table": central,
        "next to the yellow cylinder": central,
    }
    with cell_with(central, aside, *ends, sim={"camera_tilt": 55}) as cell:
        for words, block in meant.items():
            result = cell.submit(Request(f"put the red block {words} in the tray", dry_run=True))
            chosen = [obj for obj in cell.runner.journal.choices.values() if obj.color == "red"]
            assert result.status == "succeeded" and planar_distance(chosen[-1].position, block.at) < 0.01, words
        assert cell.submit(Request("put the red block at the centre of the table in the tray")).motions == 1
        assert in_tray(cell) == {central.name}


@pytest.mark.parametrize(("far", "status"), [(0.14, "succeeded"), (0.09, "ambiguous")])
def test_of_two_that_are_near_only_a_clearly_nearer_one_is_next_to(far, status):
    near = item("red block", 0.5, 0.07)
    with cell_with(near, item("red block", 0.5, -far), item("blue star")) as cell:
        assert cell.submit(Request("put the red block next to the star in the tray")).status == status
        assert in_tray(cell) == ({near.name} if status == "succeeded" else set())


def test_a_cabinet_is_one_thing_and_a_wide_bowl_is_taken_from_its_top_by_the_rim(tmp_path):
    handles = [(box((0.02, 0.08, 0.012)), "white", (0.1, 0, z)) for z in (0.06, 0.11)]
    cabinet = built("cabinet", (0.55, 0.15), tmp_path, (box((0.18, 0.2, 0.15)), "saddlebrown", (0, 0, 0.075)), *handles)
    bowl, other = item("blue bowl", 0.54, 0.15, size=0.11, on="cabinet"), item("blue bowl", 0.62, -0.12, size=0.11)
    block = item("red block", 0.675, 0.225, size=0.03)  # it stands by the cabinet, as close as the handles
    with cell_with(cabinet, bowl, other, block, sim={"camera_tilt": 40}, robot={"profile": "fr3"}) as cell:
        assert len(cell.look().objects) == 5
        result = cell.submit(Request("take the bowl on top of the brown object and put it in the tray"))
        assert (result.status, in_tray(cell)) == ("succeeded", {bowl.name}), result.message


def test_a_refusal_quotes_the_place_that_nothing_has():
    with cell_with(item("red block", 0.5, 0.25), item("blue star", 0.5, -0.1)) as cell:
        result = cell.submit(Request("put the red block next to the star into the tray"))
        assert (result.status, result.message) == ("refused", "I see no red block next to the star.")


@pytest.mark.parametrize("tilt", [0, 45])
def test_a_bottle_has_its_cap_but_a_can_not_the_block_on_it(tmp_path, tilt):
    body = revolve([(0, 0), (0.028, 0), (0.028, 0.07), (0.009, 0.12), (0, 0.12)]), "green", (0, 0, 0)
    bottle = built("bottle", (0.5, 0.1), tmp_path, body, (cylinder(0.012, 0.015), "red", (0, 0, 0.1275)))
    can = item("blue cylinder", 0.5, -0.1, size=0.056, height=0.12)
    table = Watcher(bottle, can, item("red block", *can.at, size=0.024, on=can.name), sim={"camera_tilt": tilt})
    assert sorted(round(obj.height, 3) for obj in table.objects) == pytest.approx([0.024, 0.12, 0.135], abs=0.004)


def test_the_lid_of_a_can_is_no_basin(tmp_path):
    parts = (cylinder(0.034, 0.07), "silver", (0, 0, 0.035)), (annulus(0.03, 0.034, 0.008), "silver", (0, 0, 0.074))
    (can,) = Watcher(built("can", (0.5, 0.25), tmp_path, *parts)).objects
    assert not can.opening


def test_a_bowl_ends_at_its_rim_though_its_saucer_has_its_colour(tmp_path):
    bowl = (
        revolve([(0, 0), (0.025, 0), (0.052, 0.05), (0.048, 0.05), (0.023, 0.004), (0, 0.004)]),
        "teal",
        (0, 0, 0.008),
    )
    saucer = revolve([(0, 0), (0.04, 0), (0.07, 0.013), (0.069, 0.016), (0.04, 0.008), (0, 0.008)]), "teal", (0, 0, 0)
    foot = cylinder(0.035, 0.008), "teal", (0, 0, 0.004)
    lower, upper = sorted(Watcher(built("two", (0.5, 0.1), tmp_path, bowl, saucer)).objects, key=lambda obj: obj.top)
    assert (upper.support, upper.width) == (lower.id, pytest.approx(0.104, abs=0.005))
    assert len(Watcher(built("one", (0.5, 0.1), tmp_path, bowl, foot), sim={"camera_tilt": 55}).objects) == 1


@pytest.mark.slow
def test_furniture_is_no_plain_figure(tmp_path):
    handle = box((0.02, 0.08, 0.012)), "black", (0.1, 0, 0.1)
    chest = built("chest", (0.55, 0.1), tmp_path, (box((0.18, 0.2, 0.15)), "black", (0, 0, 0.075)), handle)
    table = Watcher(chest, recognition=NAMES, sim={"camera_tilt": 40})
    assert len(table.objects) == 1 and table.perceiver.use().clip_calls


@pytest.mark.slow
def test_a_name_joins_the_pieces_of_a_thing_but_not_what_stands_on_it(tmp_path):
    yolk = icosphere(3, 0.03).apply_scale((1, 1, 0.6)), "orange", (-0.015, 0, 0.018)
    egg = built("egg", (0.55, 0.1), tmp_path, (cylinder(0.07, 0.01), "white", (0, 0, 0.005)), yolk)
    low, block = (item("red block", 0.595, 0.11, size=0.025, height=height, on="egg") for height in (0.02, 0.04))
    table = Watcher(egg, low, recognition=NAMES)
    assert not table.find("fried egg").news(table.ids)  # the block would seem to stand on the table
    table = Watcher(egg, block, recognition=NAMES)
    assert len(table.objects) == 3
    assert not table.find("banana").news(table.ids) and table.find("fried egg").news(table.ids)
    for _ in range(2):  # and it stays so
        assert len(table.look(egg, block)) == 2
        assert table.best("fried egg") == {table.of(block).support}


@pytest.mark.slow
def test_a_second_camera_shows_what_a_bowl_stands_on(tmp_path, monkeypatch):
    cartons = [carton(word, y, tmp_path, (0.06, 0.06, 0.06)) for word, y in (("TEA", 0.0), ("SUGAR", 0.22))]
    bowls = [item("blue bowl", *one.at, size=0.11, on=one.name) for one in cartons]
    with cell_with(*cartons, *bowls, recognition=NAMES, robot={"profile": "fr3"}) as cell:
        table, side = cell.tabletop, Lens.aimed((1.2, 0, 0.3), (0.5, 0, 0.03), 700, 640, 480, (0, 1, 0))
        above = table.camera.capture

        def both():
            return Frame((above().main, replace(table.renderer.view(table.physics.snapshot(), side), name="side")))

        monkeypatch.setattr(table.camera, "capture", both)
        result = cell.submit(Request("take the bowl on the sugar box and put it in the tray"))
        assert (result.status, in_tray(cell)) == ("succeeded", {bowls[1].name}), result.message


@pytest.mark.slow
def test_a_wrist_camera_looks_closer_at_what_a_name_leaves_in_doubt(tmp_path, monkeypatch):
    cartons = [carton(word, y, tmp_path, (0.04, 0.05, 0.05), -1) for word, y in (("TEA", -0.06), ("SUGAR", 0.06))]
    profile = profile_file(tmp_path, rest=looking_pose(), camera={"closer_looks": True})
    with cell_with(*cartons, recognition=NAMES, robot={"profile": str(profile)}) as cell:
        camera = WristCamera(cell.tabletop)
        monkeypatch.setattr(cell.tabletop.camera, "capture", lambda: Frame((camera.true_view(),)))
        dry = cell.submit(Request("put the sugar in the tray", dry_run=True))
        assert dry.status != "succeeded" and not cell.runner.journal.trajectories
        result = cell.submit(Request("put the sugar in the tray"))
        assert (result.status, in_tray(cell)) == ("succeeded", {"SUGAR"}), (result.message, result.notices)
