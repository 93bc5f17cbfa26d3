"""Scenes on which a run once said `succeeded` untruly or hit something, judged by the simulator's truth."""

import math
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from i2a_ros.core.errors import Cancelled
from i2a_ros.core.frames import Frame, View
from i2a_ros.core.runs import Request
from i2a_ros.core.settings import Settings
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.scene import Scene, demo_scene, load_scene

INTO_BOWL = "Put the red block into the bowl."
TO_OUTBOX = "Put the red block in the outbox."
OUTBOX = (0.1, 0.6)


class Case:
    def __init__(self, simulation):
        self.simulation, self.tabletop = simulation, simulation.tabletop
        self.start = self.tabletop.truth()

    def tell(self, text, **more):
        return self.simulation.submit(Request(text, use_cache=False), **more)

    def __getitem__(self, name):
        return self.tabletop.truth()[name]

    def moved(self):
        return {name for name, pose in self.start.items() if math.dist(pose.position, self[name].position) > 0.003}

    def near(self, where, reach=0.06):
        at = self[where].position[:2] if isinstance(where, str) else where
        return {name for name in self.start if name != where and math.dist(self[name].position[:2], at) < reach}


@contextmanager
def case(scene, seed=0, **settings):
    scene = scene if isinstance(scene, Scene) else load_scene(Path(__file__).parent / "scenes" / f"{scene}.yaml")
    with SimulatedSession(scene, Settings(**settings), seed, record=False) as simulation:
        yield Case(simulation)


@pytest.mark.parametrize(
    ("scene", "text", "settings"),
    [
        ("rod", INTO_BOWL, {}),
        ("outside", TO_OUTBOX, {}),
        pytest.param("tall-no-depth", INTO_BOWL, {"sim": {"depth": False}}, marks=pytest.mark.slow),
        ("thin-tile", INTO_BOWL, {}),
    ],
    ids=["rod", "outside", "tall-no-depth", "thin-tile"],
)
def test_the_block_arrives_and_nothing_else_moves(scene, text, settings):
    with case(scene, **settings) as table:
        result = table.tell(text)
        assert (result.status, result.motions, table.moved()) == ("succeeded", 1, {"a"}), result.message
        assert table.near("bowl" if "bowl" in text else OUTBOX) == {"a"}


def test_the_arm_goes_round_a_tall_cylinder_or_refuses():
    with case("tall") as table:
        result = table.tell(INTO_BOWL)
        assert (result.status, table.moved()) == ("succeeded", {"a"}) or (
            (result.status, table.moved()) == ("refused", set()) and "blue cylinder" in result.message
        )


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_three_goals_to_the_outbox_shove_nothing(robot):
    with case(demo_scene(), robot={"profile": robot}) as table:
        left, outbox = {}, table.simulation.runner.arm.cell().places["outbox"][:2]
        for name in ("red_block", "blue_block", "yellow_star"):
            result = table.tell(f"Put the {name.replace('_', ' ')} in the outbox.")
            assert result.status == "succeeded", result.message
            left[name] = table[name].position
        assert table.moved() == table.near(outbox, 0.13) == set(left)
        assert max(math.dist(table[name].position, at) for name, at in left.items()) < 0.002
        assert max(table[name].tilt for name in left) < 0.05


def test_an_object_that_was_stopped_just_over_the_outbox_is_put_back():
    with case(demo_scene()) as table:
        cancel, driver = Event(), table.tabletop.driver
        follow = driver.follow

        def stop_at_the_outbox(trajectory, _):
            seconds = follow(trajectory, Event())
            if table.near(OUTBOX) and table["red_block"].position[2] < 0.03 and not cancel.is_set():
                cancel.set()
                raise Cancelled("Stopped.")
            return seconds

        driver.follow = stop_at_the_outbox
        assert table.tell(TO_OUTBOX, cancel=cancel).status == "cancelled"
        result = table.tell(INTO_BOWL)
        assert (result.status, table.near("green_bowl")) == ("succeeded", {"red_block"}), result.message


def test_the_top_of_a_tower_is_not_pushed():
    with case("tower") as table:
        result = table.tell("Push the yellow block 10 cm to the left.")
        assert (result.status, table.moved()) == ("refused", set())
        assert "Pick and place" in result.message


@pytest.mark.parametrize("sim", [{}, {"tool_signal": False}], ids=["signal", "no signal"])
def test_one_of_a_stack_goes(sim):
    with case("stack", sim=sim) as table:
        result = table.tell("Put one red block in the outbox.")
        assert (result.status, result.motions, table.moved()) == ("succeeded", 1, {"t2"}), result.message


def test_without_depth_a_stack_is_left_alone():
    with case("stack", sim={"depth": False}) as table:
        result = table.tell("Put one red block in the outbox.")
        assert (result.status, table.moved()) == ("refused", set()) and "may be a stack" in result.message


def test_a_tile_goes_without_the_one_under_it():
    with case("tiles", robot={"profile": "fr3"}) as table:
        result = table.tell("Put the blue block into the bowl.")
        assert (result.status, table.moved()) == ("succeeded", {"t1"}), result.message


def test_blocks_that_touch_all_go_or_are_asked_about():
    with case("touching") as table:
        result = table.tell("Put all the red blocks into the bowl.")
        assert (result.status, table.near("bowl")) in (("succeeded", {"a", "b", "c"}), ("ambiguous", set()))


def test_a_white_star_in_a_white_tray_is_not_passed_over():
    with case("white-in-white") as table:
        result = table.tell("Empty the tray into the bowl.")
        assert result.status == "succeeded", result.message
        assert table.near("bowl") == {"a", "b"}


def test_all_blocks_go_though_the_depth_is_noisy():
    with case("noisy", seed=1, sim={"depth_noise": 0.004}) as table:
        result = table.tell("Put all the blocks in the tray.")
        assert result.status == "succeeded", result.message
        assert table.moved() == table.near("white_tray", 0.1) == {"red_block", "blue_block", "green_block"}


@pytest.mark.parametrize("robot", ["ur5e", "fr3"])
def test_each_part_lies_flat_in_a_pocket(robot):
    with case("pockets", robot={"profile": robot}) as table:
        result = table.tell("Put 2 red blocks, 1 blue cylinder and 1 hexagon into the tray.")
        assert result.status == "succeeded", result.message
        moved = sorted(table.moved())
        assert [name[0] for name in moved] == ["b", "h", "r", "r"] and set(moved) == table.near("tray", 0.1)
        for name in moved:
            assert table[name].tilt < 0.03 and table[name].position[2] - table.start[name].position[2] < 0.008


def test_a_diagonal_is_asked_about_and_then_kept():
    with case("diagonal") as table:
        assert (table.tell("Move the block to the bottom right of the star.").status, table.moved()) == (
            "ambiguous",
            set(),
        )
        assert table.tell("Move the red block to the bottom right of the star.").status == "succeeded"
        south, right, _ = np.subtract(table["red_block"].position, table["star"].position)
        assert min(south, right) > 0.02 and 0.5 < south / right < 2


@pytest.mark.slow
def test_a_green_block_is_no_lime():
    with case("lime") as table:
        assert (table.tell("Put the lime in the bowl.").status, table.moved()) == ("refused", set())


def test_a_speck_may_be_the_smallest():
    with case("tiny") as table:
        result = table.tell("Put the smallest block into the bowl.")
        assert (result.status, table.moved()) == ("ambiguous", set())
        assert "(0.45, -0.10) that is too small" in result.message


@pytest.mark.parametrize("text", [INTO_BOWL, TO_OUTBOX])
def test_an_object_swapped_in_after_the_look_is_named(text):
    with case(demo_scene()) as table:

        def swap(progress):
            if progress.stage == "move":
                table.tabletop.shove("red_block", (0.3, -0.3))
                table.tabletop.shove("blue_block", table.start["red_block"].position[:2])

        result = table.tell(text, on_progress=swap)
        assert (result.status, result.motions) == ("failed", 1)
        assert "blue block" in result.message


def test_a_drop_without_a_signal_is_never_said_to_be_confirmed():
    with case(demo_scene(), sim={"drops": 1, "tool_signal": False}) as table:
        result = table.tell(TO_OUTBOX)
        assert "camera confirmed" not in result.message
        assert result.status == "failed" or "no signal" in result.message


def test_a_covered_camera_confirms_nothing(monkeypatch):
    with case(demo_scene(), sim={"depth": False}) as table:
        camera = table.tabletop.camera
        view = camera.capture().main
        grey = Frame((View(view.name, np.full_like(view.rgb, 140), None, view.intrinsics, view.pose),))

        def cover(progress):
            if progress.stage == "check":
                monkeypatch.setattr(camera, "capture", lambda: grey)

        result = table.tell(TO_OUTBOX, on_progress=cover)
        assert (result.status, "covered" in result.message) == ("failed", True), result.message


def test_a_step_too_small_to_confirm_is_refused():
    with case(demo_scene()) as table:
        result = table.tell("Move the star 2 mm left.")
        assert (result.status, "too small" in result.message) == ("refused", True)


def test_the_fingers_leave_the_tile_that_the_block_lies_on():
    with case("tiles", robot={"profile": "fr3"}) as table:
        result = table.tell("Put the blue block into the bowl.")
        assert (result.status, table.moved(), table.near("bowl")) == ("succeeded", {"t1"}, {"t1"}), result.message


def test_without_depth_a_faint_line_in_a_tray_is_not_passed_over_in_silence():
    with case("white-in-white", sim={"depth": False}) as table:
        result = table.tell("Empty the tray into the bowl.")
        assert table.near("bowl") == {"a", "b"} or any("may not be empty" in text for text in result.notices)


def test_without_depth_a_tile_on_another_is_left_alone():
    tiles = [
        {"name": "lower", "shape": "block", "color": "red", "at": [0.67, 0.3], "yaw": 160, "height": 0.017},
        {"name": "upper", "shape": "block", "color": "green", "at": [0.67, 0.3], "yaw": 160, "height": 0.017},
        {"name": "bowl", "shape": "bowl", "color": "pink", "at": [0.6, -0.1]},
    ]
    tiles[1]["on"] = "lower"
    with case(Scene(objects=tiles), robot={"profile": "fr3"}, sim={"depth": False}) as table:
        result = table.tell("Put the green block in the bowl.")
        assert (result.status, table.moved()) == ("refused", set()) and "a part of a stack" in result.message


def test_without_depth_a_stack_that_the_arm_has_built_is_taken_down():
    spots = {"red": [0.4, 0.25], "green": [0.6, -0.1], "blue": [0.45, -0.2]}
    blocks = [{"name": color, "shape": "block", "color": color, "at": at} for color, at in spots.items()]
    with case(Scene(objects=blocks), robot={"profile": "fr3"}, sim={"depth": False}) as table:
        for upper, to in (("green", "on the red block"), ("blue", "on the green block"), ("blue", "in the outbox")):
            result = table.tell(f"Put the {upper} block {to}.")
            assert result.status == "succeeded", result.message
