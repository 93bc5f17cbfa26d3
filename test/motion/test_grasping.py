"""Grasps from points, judged by the physics."""

import math
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from support.everyday import everyday, lean, seen_cell, watched
from support.looking import Watcher, item
from support.truth import cell_with, thing

from i2a_ros.core.errors import Infeasible
from i2a_ros.core.skills import PickPlace
from i2a_ros.motion.grasping.pinches import pinches
from i2a_ros.motion.grasping.relief import Relief, slope_of
from i2a_ros.motion.solids import solids_of

both_arms = pytest.mark.parametrize("robot", ["ur5e", "fr3"])


@both_arms
def test_a_ball_is_set_down_gently_in_a_flared_bowl(robot, tmp_path):
    with seen_cell(everyday("ball", 0.45, -0.2, tmp_path), everyday("dish", 0.55, 0.15, tmp_path), robot=robot) as cell:
        _, releases = watched(cell)
        assert not cell.do(cell.onto("ball", "dish"))[1]
        fall = releases[0]["ball"].position[2] - cell.tabletop.truth()["ball"].position[2]
        assert (
            fall < 0.006 and cell.error("ball", (0.55, 0.15))[0] < 0.02 and cell.error("dish", (0.55, 0.15))[0] < 0.001
        )


@pytest.mark.parametrize("y", [0.1885, 0.19, 0.1915])
def test_nothing_is_pressed_into_the_sloping_side_of_a_bowl(y, tmp_path):
    with seen_cell(thing("a", "block", 0.45, -0.2), everyday("dish", 0.55, 0.15, tmp_path)) as cell:
        _, releases = watched(cell)
        cell.do(replace(cell.onto("a", "dish"), to=(0.55, y, 0.024)))
        assert (
            0.035 < releases[0]["a"].position[2] < 0.055
            and math.dist(releases[0]["dish"].position[:2], (0.55, 0.15)) < 0.001
        )


def test_the_fingers_lean_with_the_wall_of_a_flared_bowl(tmp_path):
    with seen_cell(everyday("dish", 0.5, -0.2, tmp_path), robot="fr3") as cell:
        grips, releases = watched(cell)
        assert not cell.do(cell.to("dish", 0.5, 0.15))[1]
        assert lean(grips[0]) == pytest.approx(30, abs=5) and releases[0]["dish"].tilt < 0.1
        assert cell.error("dish", (0.5, 0.15))[0] < 0.005


def test_the_fingers_take_a_handle_close_to_the_weight_where_the_rest_is_too_wide(tmp_path):
    with seen_cell(everyday("mallet", 0.5, -0.2, tmp_path), robot="fr3") as cell:
        grips, _ = watched(cell)
        before = cell["mallet"]
        assert not cell.do(cell.to("mallet", 0.5, 0.15))[1]
        assert 0.09 < grips[0].position[0] - min(x for x, _ in before.outline) < 0.115
        assert cell.error("mallet", (0.5, 0.15))[0] < 0.01


def test_a_carton_is_taken_by_its_gables_and_not_by_its_eaves(tmp_path):
    with seen_cell(everyday("carton", 0.5, -0.2, tmp_path), robot="fr3") as cell:
        grips, releases = watched(cell)
        assert not cell.do(cell.to("carton", 0.5, 0.15))[1]
        assert abs(grips[0].rotation[1, 1]) > 0.95 and releases[0]["carton"].tilt < 0.05


def test_the_cup_tilts_to_a_slope(tmp_path):
    with seen_cell(everyday("ramp", 0.5, -0.2, tmp_path, yaw=40)) as cell:
        grips, _ = watched(cell)
        assert not cell.do(cell.to("ramp", 0.5, 0.15, 1.0))[1]
        assert lean(grips[0]) == pytest.approx(25, abs=2)
        metres, degrees = cell.error("ramp", (0.5, 0.15), math.radians(40) + 1.0)
        assert metres < 0.003 and degrees < 2


@pytest.mark.parametrize(("robot", "kind", "cause"), [("fr3", "cone", "slope"), ("ur5e", "spike", "no smooth patch")])
def test_what_the_tool_cannot_hold_is_refused_with_the_reason(robot, kind, cause, tmp_path):
    with seen_cell(everyday(kind, 0.5, -0.2, tmp_path), robot=robot) as cell, pytest.raises(Infeasible, match=cause):
        cell.arm.check(cell.to(kind, 0.5, 0.15), cell.objects())


def test_fingers_with_no_room_name_what_is_in_their_way():
    ring = [
        thing(f"n{k}", "block", 0.5 + x, y, "blue")
        for k, (x, y) in enumerate(0.043 * np.mgrid[-1:2, -1:2].reshape(2, -1).T)
    ]
    with (
        seen_cell(*ring, robot="fr3") as cell,
        pytest.raises(Infeasible, match="no room to take it: the tool would hit the n"),
    ):
        cell.arm.check(cell.to("n4", 0.5, 0.25), cell.objects())


@both_arms
def test_each_retry_takes_another_grasp(robot):
    with seen_cell(thing("a", "block", 0.5, -0.2, size=0.04, length=0.09), robot=robot, grasp_failure=1) as cell:
        grips, _ = watched(cell)
        for attempt in range(3):
            assert cell.do(replace(cell.to("a", 0.5, 0.2), attempt=attempt))[1]
        assert min(math.dist(grips[k].position, grips[k - 1].position) for k in range(3)) > 0.009
        assert math.dist(grips[0].position[:2], (0.5, -0.2)) < 0.005


def test_a_can_is_taken_by_its_body_and_not_by_the_rim_of_its_lid():
    with seen_cell(thing("can", "cylinder", 0.5, 0, size=0.06, height=0.08), robot="fr3") as cell:
        grips, _ = watched(cell)
        lid = tuple((0.5 + 0.9 * (x - 0.5), 0.9 * y) for x, y in cell["can"].outline)
        can = replace(cell["can"], opening=lid, floor=0.073)
        cell.arm.execute(PickPlace(can, (0.5, 0.2, 0.04)), [can], Event())
        assert grips[0].position[2] < 0.07 and cell.error("can", (0.5, 0.2))[0] < 0.005


def test_the_fingers_take_a_tile_of_4_mm_from_the_table():
    with seen_cell(thing("a", "block", 0.5, 0, size=0.05, height=0.004), robot="fr3") as cell:
        assert not cell.do(cell.to("a", 0.5, 0.2))[1] and cell.error("a", (0.5, 0.2))[0] < 0.003


def test_the_fingers_leave_a_like_tile_that_hides_beneath_a_flat_top_at_every_try():
    tiles = thing("low", "block", 0.5, 0, height=0.015), thing("top", "block", 0.5, 0, height=0.015, on="low")
    with seen_cell(*tiles, robot="fr3") as cell:
        both = replace(cell["top"], center=(0.5, 0, 0.015), height=0.03)
        assert min(grasp.pose.position[2] for grasp in pinches(both, cell.tabletop.profile)) > 0.017
        cell.arm.execute(PickPlace(both, (0.5, 0.2, 0.015), attempt=3), [both], Event())
        assert cell.error("top", (0.5, 0.2))[0] < 0.005 and cell.error("low", (0.5, 0))[0] < 0.001


@both_arms
def test_the_way_outside_the_workspace_passes_over_what_the_camera_cannot_see(robot):
    unseen = [thing(f"u{k}", "block", x, y, height=0.25) for k, (x, y) in enumerate([(0.25, 0.52), (0.39, 0.57)])]
    with seen_cell(thing("a", "block", 0.62, 0.3), *unseen, robot=robot) as cell:
        known = [cell["a"]]
        cell.arm.execute(cell.to("a", 0.1, 0.6), known, Event())
        cell.arm.clear_view([], Event())
        assert cell.error("a", (0.1, 0.6))[0] < 0.002
        assert all(cell.error(item["name"], item["at"])[0] < 0.001 for item in unseen)


@pytest.mark.parametrize(("mass", "held"), [(2.0, True), (8.0, False)])
def test_the_simulated_fingers_hold_what_their_friction_bears_and_no_more(mass, held):
    with seen_cell(thing("a", "block", 0.45, 0, mass=mass), robot="fr3") as cell:  # 2 pads, 40 N and 0.8 bear 6.5 kg
        cell.do(cell.to("a", 0.45, 0.2))
        assert cell.error("a", (0.45, 0.2 if held else 0))[0] < 0.005


def test_without_depth_a_cup_that_missed_reaches_lower():
    with cell_with(thing("a", "block", 0.45, 0, height=0.02)) as cell:
        taller = replace(cell["a"], center=(0.45, 0, 0.015), height=0.03, grasp=(0.45, 0, 0.03))
        tries = (PickPlace(taller, (0.45, 0.2, 0.015), attempt=attempt) for attempt in (0, 2))
        assert [bool(cell.arm.execute(skill, [taller], Event()).miss) for skill in tries] == [True, False]
        assert cell.error("a", (0.45, 0.2, 0.01))[0] < 0.002


@both_arms
def test_the_tool_leans_away_from_something_tall(robot):
    wall = thing("wall", "block", 0.525, 0, size=0.04, length=0.2, height=0.3, yaw=90)
    with seen_cell(thing("a", "block", 0.47, 0), wall, robot=robot) as cell:
        grips, _ = watched(cell)
        assert not cell.do(cell.to("a", 0.4, 0.28))[1] and lean(grips[0]) > 10
        assert cell.error("a", (0.4, 0.28))[0] < 0.003 and cell.error("wall", wall["at"])[0] < 0.001


def test_a_bowls_slope_is_in_the_way_up_to_its_rim_and_a_tray_has_none():
    bowl, tray = item("green bowl", 0.45, 0.11), item("white tray", 0.5, -0.2)
    table = Watcher(bowl, tray)
    seen, angles = table.of(bowl), np.arange(0, math.tau, 0.1)
    relief = Relief([*solids_of(seen), *slope_of(seen)], bowl.at, 0.1)
    for radius, z in np.linspace((0.065, 0.004), (0.073, 0.039), 9):  # its true inside, from the floor to the rim
        tips = bowl.at + (radius - 0.0015) * np.column_stack([np.cos(angles), np.sin(angles)])  # as a tool is sampled
        assert relief.at(tips).min() > z
    assert slope_of(table.of(tray)) == []
