"""Calibration from the moves to the report: the simulated arm carries the marker past a rendered camera."""

from contextlib import contextmanager
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.arms import desk_arm, edited
from support.cameras import MovedCamera, WristCamera, error_on_table, looking_pose, matrix_of, profile_file

from i2a_ros.calibration.hand_eye import solve
from i2a_ros.calibration.procedure import Calibrator
from i2a_ros.core.errors import Cancelled, Fault, Infeasible
from i2a_ros.core.frames import Frame
from i2a_ros.core.pose import Pose
from i2a_ros.core.settings import Settings
from i2a_ros.sim.marker import with_card
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop


@contextmanager
def bare_table(profile="ur5e", marker=True):
    settings = Settings(robot={"profile": str(profile)}, sim={"marker": marker, "shadows": False})
    with Tabletop(Scene(table="wood", objects=[]), settings) as tabletop:
        yield tabletop


def calibrator(tabletop, camera, wrist=False, speed=1.0):
    return Calibrator(tabletop.profile, tabletop.driver, camera, speed, wrist)


class OverMarker(WristCamera):
    """The marker lies on the table, at `card(number of the picture)`."""

    def __init__(self, tabletop, card):
        super().__init__(tabletop)
        self._cards = map(card, range(100))

    def capture(self):
        view = self.true_view()
        return Frame((replace(view, rgb=with_card(view, next(self._cards))[0], pose=None),))


def lying(x=0.48, scale=1.0):
    return Pose.of((x, 0, 0.002), Rotation.from_euler("z", 0.3)).matrix @ np.diag([scale, scale, 1, 1])


@pytest.mark.parametrize(("robot", "seed"), [("ur5e", 0), ("fr3", 1)])
def test_a_camera_moved_by_5_cm_and_10_degrees_is_found_to_3_mm(robot, seed):
    way, axis = (one / np.linalg.norm(one) for one in np.random.default_rng(seed).normal(size=(2, 3)))
    with bare_table(robot) as tabletop:
        camera = MovedCamera(tabletop, 0.05 * way, Rotation.from_rotvec(10 * axis, degrees=True))
        report = calibrator(tabletop, camera).run(Event())
        assert error_on_table(camera.true_view(), matrix_of(tabletop.renderer.lens.pose)) > 0.05
        assert error_on_table(camera.true_view(), report.calibration.matrix) < 0.003
        assert report.calibration.frame == tabletop.profile.base_link and not report.warning
        assert tabletop.driver.positions() == pytest.approx(tabletop.profile.rest, abs=0.002)


def test_a_wrist_camera_is_found_even_with_a_marker_that_was_printed_too_small(tmp_path):
    with bare_table(profile_file(tmp_path, rest=looking_pose()), marker=False) as tabletop:
        camera = OverMarker(tabletop, lambda _: lying(scale=0.94))
        report = (chosen := calibrator(tabletop, camera, wrist=True)).run(Event())
        assert report.calibration.frame == "tool_tip" and report.print_scale == pytest.approx(0.94, abs=0.005)
        assert error_on_table(camera.true_view(), chosen.poses.tool() @ report.calibration.matrix) < 0.003


def test_a_small_arm_of_five_axes_finds_its_camera_too(tmp_path):
    with bare_table(desk_arm(tmp_path)) as tabletop:
        report = calibrator(tabletop, tabletop.camera).run(Event())
        assert report.calibration.matrix == pytest.approx(tabletop.renderer.lens.pose.matrix, abs=0.002)


def test_and_five_axes_find_a_camera_on_the_wrist(tmp_path):
    *bending, held, twist = looking_pose()
    joints = ["shoulder_pan_joint", "shoulder_lift_joint", "elbow_joint", "wrist_1_joint", "wrist_3_joint"]
    five = edited(tmp_path, "ur5e", joints=joints, rest=[*bending, twist], locked={"wrist_2_joint": held})
    with bare_table(five, marker=False) as tabletop:
        camera = OverMarker(tabletop, lambda _: lying())
        report = calibrator(tabletop, camera, wrist=True).run(Event())
        assert error_on_table(camera.true_view(), report.view.pose.matrix) < 0.003


def test_poses_that_turn_about_one_axis_give_no_calibration():
    with pytest.raises(Fault, match="one axis"):
        solve([Pose.downward((0.5, 0.1 * turn, 0.2), turn).matrix for turn in range(8)], [], carried=False)


def test_a_marker_that_slips_gives_no_calibration(tmp_path):
    with bare_table(profile_file(tmp_path, rest=looking_pose()), marker=False) as tabletop:
        camera = OverMarker(tabletop, lambda number: lying(0.48 + 0.03 * (number > 11)))
        with pytest.raises(Fault, match="do not agree"):
            calibrator(tabletop, camera, wrist=True).run(Event())


def test_no_marker_gives_no_calibration():
    with bare_table(marker=False) as tabletop, pytest.raises(Fault, match="found in 0 of"):
        calibrator(tabletop, tabletop.camera).run(Event())


def test_the_speed_scale_and_a_cancel_hold():
    with bare_table() as tabletop:
        fast, slow = (calibrator(tabletop, tabletop.camera, speed=speed) for speed in (1.0, 0.1))
        assert slow.poses.seconds == pytest.approx(10 * fast.poses.seconds) and tabletop.physics.steps == 0
        cancel, poses = Event(), []
        with pytest.raises(Cancelled):
            fast.run(cancel, lambda number, _: (poses.append(number), cancel.set()))
        assert poses == [1]


def test_an_obstacle_over_the_table_is_named_before_anything_moves(tmp_path):
    shelf = {"name": "shelf", "center": [0.6, 0, 0.2], "size": [0.4, 0.6, 0.4]}
    with bare_table(profile_file(tmp_path, obstacles=[shelf])) as tabletop:
        with pytest.raises(Infeasible, match=r"only \d of .* the shelf"):
            calibrator(tabletop, tabletop.camera)
        assert tabletop.physics.steps == 0
