import math
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from support.truth import cell_with, thing

from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.skills import PickPlace, Push
from i2a_ros.motion.kinematics import Kinematics

both_arms = pytest.mark.parametrize("robot", ["ur5e", "fr3"])
BLOCK, BOWL = thing("a", "block", 0.45, -0.2, yaw=20), thing("bowl", "bowl", 0.55, 0.2, "green")


class CancelAt(Event):
    """Set from a moment of simulated time on."""

    def __init__(self, cell, seconds):
        super().__init__()
        self.physics, self.seconds = cell.tabletop.physics, seconds

    def is_set(self):
        return self.physics.time >= self.seconds


def undisturbed(cell, *names):
    return all(cell.error(item.name, item.at)[0] < 0.001 for item in cell.tabletop.scene.objects if item.name in names)


@both_arms
@pytest.mark.parametrize("shape", ["block", "cylinder", "triangle", "star", "ring", "heart", "cross", "L", "E"])
def test_every_shape_is_stacked_with_a_turn(robot, shape):
    with cell_with(thing("a", shape, 0.6, -0.25, yaw=40), thing("b", "block", 0.4, 0.2), robot=robot) as cell:
        skill = cell.onto("a", "b", math.radians(-110))
        seconds, miss = cell.do(skill)
        metres, degrees = cell.error("a", skill.to, math.radians(-70))
        assert not miss and cell.arm.at_rest() and undisturbed(cell, "b")
        # A cylinder rolls between the pads until one of its facets, which are 11 degrees apart, lies flat.
        assert metres < (0.001 if robot == "ur5e" else 0.007 if shape == "cylinder" else 0.003)
        assert degrees < (1 if robot == "ur5e" else 6 if shape == "cylinder" else 2)
        assert 4 < seconds < 10


@both_arms
def test_a_check_moves_nothing_and_the_block_goes_in_and_out_of_the_bowl(robot):
    with cell_with(BLOCK, BOWL, robot=robot) as cell:
        cell.arm.check(cell.onto("a", "bowl"), cell.objects())
        assert cell.tabletop.physics.steps == 0
        cell.do(cell.onto("a", "bowl"))
        assert cell.error("a", (0.55, 0.2, 0.025))[0] < 0.001
        cell.do(cell.to("a", 0.3, 0, math.pi))
        assert cell.error("a", (0.3, 0, 0.02))[0] < 0.001 and undisturbed(cell, "bowl")


@pytest.mark.parametrize("top", [-0.003, 0.003])
@pytest.mark.parametrize("place", [-0.003, 0.003])
def test_the_bellows_covers_errors_in_height(top, place):
    with cell_with(BLOCK, thing("b", "block", 0.4, 0.2)) as cell:
        source = replace(cell["a"], grasp=(0.45, -0.2, 0.04 + top))
        assert not cell.do(PickPlace(source, (0.4, 0.2, 0.06 + place), onto=2))[1]
        assert cell.error("a", (0.4, 0.2, 0.06))[0] < 0.001


@both_arms
def test_a_deep_bin_at_a_named_place_receives_an_object(robot):
    with cell_with(BLOCK, thing("bin", "bin", 0.1, 0.6), robot=robot) as cell:
        cell.do(cell.onto("a", "bin"))
        assert cell.error("a", (0.1, 0.6, 0.025))[0] < 0.01 and undisturbed(cell, "bin")


@both_arms
@pytest.mark.parametrize("height", [0.2, 0.6], ids=["over", "round"])
def test_a_tall_obstacle_is_not_touched(robot, height):
    tower = thing("tower", "block", 0.62, 0, size=0.07, height=height)
    with cell_with(thing("a", "block", 0.55, -0.3), thing("bowl", "bowl", 0.55, 0.3), tower, robot=robot) as cell:
        cell.do(cell.onto("a", "bowl"))
        assert cell.error("a", (0.55, 0.3, 0.025))[0] < 0.002 and undisturbed(cell, "tower", "bowl")


def test_the_fingers_close_across_the_narrow_side_and_where_they_are_free():
    bar = thing("bar", "block", 0.6, 0.2, size=0.025, length=0.12, yaw=30)
    row = [thing(name, "block", 0.45, y) for name, y in (("left", -0.241), ("a", -0.2), ("right", -0.159))]
    with cell_with(bar, *row, robot="fr3") as cell:
        for name, to in (("bar", (0.4, 0.2)), ("a", (0.6, -0.1))):
            cell.do(cell.to(name, *to))
            assert cell.error(name, to)[0] < 0.001
        assert undisturbed(cell, "left", "right")


def test_the_fingers_refuse_what_is_too_wide():
    with (
        cell_with(thing("a", "block", 0.5, 0, size=0.1), robot="fr3") as cell,
        pytest.raises(Infeasible, match="80 mm"),
    ):
        cell.arm.check(cell.to("a", 0.4, 0.2), cell.objects())


@pytest.mark.parametrize(
    ("name", "to", "cause"),
    [
        ("star", (0.9, 0, 0.01), r"red star\. The target is at \(0.900, 0.000\), outside the workspace"),
        ("star", (0.5, 0, -0.1), "below the table"),
        ("star", (0.5, math.nan, 0.01), "finite"),
        ("star", (0.5, 0, 1.5), "out of the arm's reach"),
        ("star", (0.55, 0.297, 0.01), "red star would hit the green bowl"),
        ("a", (0.5, 0, 0.02), "The red star lies on it"),
        ("far", (0.5, 0, 0.02), r"It lies at \(0.900, 0.000\), outside"),
    ],
)
def test_an_impossible_move_is_refused_before_any_motion(name, to, cause):
    with cell_with(BLOCK, BOWL, thing("star", "star", 0.45, -0.2, on="a"), thing("far", "block", 0.9, 0)) as cell:
        for attempt in (cell.arm.check, lambda *arguments: cell.arm.execute(*arguments, Event())):
            with pytest.raises(Infeasible, match=cause):
                attempt(PickPlace(cell[name], to), cell.objects())
        assert cell.tabletop.physics.steps == 0


@both_arms
@pytest.mark.parametrize("fault", ["grasp_failure", "drops"])
def test_a_missed_or_lost_grasp_is_reported_with_the_tool_off(robot, fault):
    with cell_with(BLOCK, BOWL, robot=robot, **{fault: 1}) as cell:
        assert "red block" in cell.do(cell.onto("a", "bowl"))[1]
        assert cell.arm.at_rest() and cell.error("a", (0.55, 0.2))[0] > 0.1
        assert cell.tabletop.truth()["a"].position[2] == pytest.approx(0.02, abs=0.001)


class HeldUp:
    """A driver whose last way down with a load ends early. Once the fingers part, it `springs` on to the end."""

    def __init__(self, cell, metres, springs):
        self.driver, self.kinematics = cell.tabletop.driver, Kinematics(cell.tabletop.profile)
        self.metres, self.springs, self.rest = metres, springs, None

    def __getattr__(self, name):
        return getattr(self.driver, name)

    def follow(self, way, cancel):
        heights = self.kinematics.tips(way.positions)[:, 2, 3]
        if not self.driver.holding() or heights[-1] > 0.05:
            return self.driver.follow(way, cancel)
        at = np.flatnonzero(heights > heights[-1] + self.metres)[-1]
        first, self.rest = (
            replace(way, times=np.array([0.0, 1.0]), positions=way.positions[ends], velocities=0 * way.positions[ends])
            for ends in ([0, at], [at, -1])
        )
        return self.driver.follow(first, cancel)

    def release(self, opening):
        seconds = self.driver.release(opening)
        return seconds + (self.driver.follow(self.rest, Event()) if self.rest and self.springs else 0)


def test_a_load_that_lands_early_is_let_go():
    with cell_with(BLOCK, robot="fr3") as cell:
        cell.arm = cell.new_arm(driver=HeldUp(cell, 0.015, springs=True))
        assert not cell.do(cell.to("a", 0.4, 0.2))[1]
        assert cell.arm.at_rest() and cell.error("a", (0.4, 0.2, 0.02))[0] < 0.005


@pytest.mark.parametrize(
    ("robot", "metres", "still_holds"), [("fr3", 0.015, False), ("fr3", 0.05, True), ("ur5e", 0.015, True)]
)
def test_an_arm_that_is_held_up_by_anything_else_has_a_fault(robot, metres, still_holds):
    with cell_with(BLOCK, robot=robot) as cell:
        cell.arm = cell.new_arm(driver=HeldUp(cell, metres, springs=False))
        with pytest.raises(Fault, match="from the end of its move"):
            cell.do(cell.to("a", 0.4, 0.2))
        assert cell.tabletop.driver.holding() == still_holds


def test_without_a_signal_a_miss_goes_unreported():
    with cell_with(BLOCK, BOWL, grasp_failure=1, tool_signal=False) as cell:
        assert cell.do(cell.onto("a", "bowl"))[1] == "" and undisturbed(cell, "a")


@both_arms
@pytest.mark.parametrize("signal", [True, False])
def test_after_a_cancel_at_any_moment_nothing_is_dropped_and_the_arm_comes_home(robot, signal):
    held = 0
    for moment in np.arange(0.1, 4.3, 0.37 if signal else 1.3):
        with cell_with(BLOCK, BOWL, robot=robot, tool_signal=signal) as cell:
            before = cell.objects()
            with pytest.raises(Cancelled):
                cell.arm.execute(cell.onto("a", "bowl"), before, CancelAt(cell, moment))
            assert cell.tabletop.physics.time < moment + 0.5
            stopped = cell.tabletop.truth()["a"].position
            cell.tabletop.physics.step(120)
            assert cell.error("a", stopped)[0] < 0.002
            held += stopped[2] > 0.04
            cell.arm.clear_view(before, Event())
            assert cell.arm.at_rest() and undisturbed(cell, "bowl")
            assert min(cell.error("a", place)[0] for place in ((0.45, -0.2, 0.02), (0.55, 0.2, 0.025))) < 0.002
    assert held


def test_a_new_process_puts_back_what_the_last_one_held(tmp_path):
    with cell_with(BLOCK, BOWL) as cell:
        memory = tmp_path / "held.json"
        with pytest.raises(Cancelled):
            cell.new_arm(memory=memory).execute(cell.onto("a", "bowl"), cell.objects(), CancelAt(cell, 3.3))
        with pytest.raises(Fault, match="by hand"):
            cell.new_arm().clear_view([], Event())
        cell.new_arm(memory=memory).clear_view([], Event())
        assert undisturbed(cell, "a", "bowl") and not memory.exists()


def test_a_process_that_knows_nothing_of_the_table_puts_back_from_high_above(tmp_path):
    with cell_with(BLOCK, thing("bin", "bin", 0.45, -0.2, height=0.13), BOWL) as cell:
        memory = tmp_path / "held.json"
        with pytest.raises(Cancelled):
            cell.new_arm(memory=memory).execute(cell.onto("a", "bowl"), cell.objects(), CancelAt(cell, 4.6))
        assert cell["a"].center[1] > 0 and cell.tabletop.driver.holding()
        cell.new_arm(memory=memory).clear_view([], Event())
        assert undisturbed(cell, "a", "bin", "bowl")


@both_arms
@pytest.mark.parametrize("shape", ["block", "star", "bowl"])
def test_a_push_ends_at_its_target(robot, shape):
    with cell_with(thing("a", shape, 0.4, -0.2, yaw=20), robot=robot) as cell:
        cell.do(Push(cell["a"], (0.6, 0.1)))
        swivels = (robot, shape) == ("fr3", "bowl")  # it is pinched by its wall, far from its centre
        assert cell.error("a", (0.6, 0.1))[0] < (0.006 if swivels else 0.003)


@both_arms
@pytest.mark.parametrize("why", ["setting", "no hold"])
def test_a_push_from_behind_needs_no_hold(robot, why):
    robot = {"profile": robot, "push": "behind" if why == "setting" else "holding"}
    with cell_with(thing("a", "cylinder", 0.5, -0.1), robot=robot, grasp_failure=1) as cell:
        if why == "no hold":
            assert cell.do(Push(cell["a"], (0.5, 0.0)))[1] and undisturbed(cell, "a")
        assert not cell.do(Push(cell["a"], (0.5, 0.0)))[1]
        assert cell.error("a", (0.5, 0.0))[0] < 0.01


def test_a_push_through_another_object_is_refused():
    with cell_with(BLOCK, BOWL) as cell, pytest.raises(Infeasible, match=r"Cannot push.*would hit the green bowl"):
        cell.arm.check(Push(cell["a"], (0.58, 0.35)), cell.objects())
