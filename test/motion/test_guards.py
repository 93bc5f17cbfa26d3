from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from support.truth import cell_with, thing

from i2a_ros.core.errors import Fault, Infeasible
from i2a_ros.core.profile import Obstacle
from i2a_ros.motion.builtin.planner import BuiltinPlanner
from i2a_ros.motion.timing import slowed

BLOCK = thing("a", "block", 0.45, -0.2)


class Tampering(BuiltinPlanner):
    """The real planner, with its free moves changed on their way out."""

    def __init__(self, cell, change):
        super().__init__(cell.tabletop.profile)
        self.change = change

    def free(self, start, goal):
        return self.change(super().free(start, goal))


def bent(joint, radians):
    def change(move):
        positions = move.positions.copy()
        positions[:, joint] += radians * np.sin(np.linspace(0, np.pi, len(positions)))
        return replace(move, positions=positions)

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (bent(1, 0.6), "lowest height"),
        (bent(0, 2.0), "out of the cell"),
        (bent(5, 9.0), "wrist_3_joint past its limit"),
        (lambda move: replace(move, times=move.times * 0), "not timed"),
        (lambda move: replace(move, positions=move.positions[::-1]), "does not lead"),
        (lambda move: replace(move, joints=move.joints[::-1]), "each of the arm's joints"),
    ],
)
def test_a_planner_cannot_break_a_limit(change, cause):
    with cell_with(BLOCK) as cell:
        with pytest.raises(Infeasible, match=cause):
            cell.new_arm(Tampering(cell, change)).execute(cell.to("a", 0.5, 0.2), cell.objects(), Event())
        assert cell.tabletop.physics.steps == 0


def test_speed_is_capped_and_scaled():
    def seconds(robot="ur5e", hurry=1.0, **options):
        with cell_with(BLOCK, robot=robot) as cell:
            arm = cell.new_arm(Tampering(cell, lambda move: slowed(move, 1 / hurry)), **options)
            return arm.execute(cell.to("a", 0.5, 0.2), cell.objects(), Event()).seconds

    usual = seconds()
    assert seconds(hurry=50) > 0.8 * usual
    assert seconds(real=True) > 8 * usual
    assert 1.7 * usual < seconds({"speed_scale": 0.5}, real=True) < 2 * usual


def test_a_controller_that_reports_success_short_of_the_goal_is_caught(monkeypatch):
    with cell_with(BLOCK) as cell:
        follow = cell.tabletop.driver.follow

        def stop_short(move, cancel):
            return follow(replace(move, times=move.times[:-5], positions=move.positions[:-5]), cancel)

        monkeypatch.setattr(cell.tabletop.driver, "follow", stop_short)
        with pytest.raises(Fault, match="mm from the end"):
            cell.do(cell.to("a", 0.5, 0.2))


def test_an_arm_that_was_moved_after_planning_does_not_start(monkeypatch):
    with cell_with(BLOCK) as cell:
        rest = cell.tabletop.driver.positions()
        monkeypatch.setattr(cell.tabletop.driver, "positions", iter([rest, rest + 0.1]).__next__)
        with pytest.raises(Fault, match="not where its move begins"):
            cell.do(cell.to("a", 0.5, 0.2))
        assert cell.tabletop.physics.steps == 0


def test_the_profiles_obstacles_and_lowest_height_hold():
    with cell_with(BLOCK) as cell:
        shelf = Obstacle(name="shelf", center=(0.6, 0.2, 0.1), size=(0.1, 0.1, 0.02))
        profile = cell.tabletop.profile
        for change, cause in (({"obstacles": (shelf,)}, "would hit the shelf"), ({"lowest_height": 0.05}, "lowest")):
            cell.tabletop.profile = profile.model_copy(update=change)
            with pytest.raises(Infeasible, match=cause):
                cell.new_arm().check(cell.to("a", 0.6, 0.2), cell.objects())
