"""Profiles and simulated cameras other than the shipped ones."""

from dataclasses import replace

import numpy as np
import yaml
from scipy.spatial.transform import Rotation

from i2a_ros.core.frames import Frame, Intrinsics
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import load_profile, shipped_profiles
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.sim.rendering import Lens

# Beside the flange and a little askew, in the frame of the tool's tip.
ON_WRIST = Pose.of((0.07, 0.01, -0.13), Rotation.from_euler("zyx", (90, -4, 2), degrees=True)).matrix


def profile_file(folder, robot="ur5e", **changes):
    """A shipped profile as a user's own file. A mapping is merged into the section of its name."""
    data = yaml.safe_load(shipped_profiles()[robot].read_text())
    data["urdf"] = str(load_profile(RobotSettings(profile=robot)).urdf)
    for key, value in changes.items():
        data[key] = data.get(key, {}) | value if isinstance(value, dict) else value
    path = folder / "my arm.yaml"
    path.write_text(yaml.safe_dump(data))
    return path


def looking_pose(robot="ur5e"):
    """Joint positions from which the wrist camera sees the workspace."""
    kinematics = Kinematics(load_profile(RobotSettings(profile=robot)))
    tip = (0.45, 0.0, 0.52)
    return kinematics.reach(Pose.downward(tip, 0.0)).round(4).tolist()


def matrix_of(pose):
    return Pose.of(pose.translation, Rotation.from_matrix(pose.rotation)).matrix


def pose_of(matrix):
    return Pose(matrix[:3, :3], matrix[:3, 3])


class MovedCamera:
    """The tabletop's camera after a knock."""

    def __init__(self, tabletop, shift, turn):
        lens = tabletop.renderer.lens
        self._tabletop = tabletop
        self._lens = replace(lens, pose=Pose(turn.as_matrix() @ lens.pose.rotation, lens.pose.translation + shift))

    def lens(self):
        return self._lens

    def true_view(self):
        return self._tabletop.renderer.view(self._tabletop.physics.snapshot(), self.lens())

    def capture(self):
        return Frame((replace(self.true_view(), pose=None),))


class WristCamera(MovedCamera):
    def __init__(self, tabletop):
        self._tabletop, self._kinematics = tabletop, Kinematics(tabletop.profile)

    def lens(self):
        tip = self._kinematics.tips(self._tabletop.driver.positions()[None])[0]
        return Lens(640, 480, Intrinsics(460, 460, 319.5, 239.5), pose_of(tip @ ON_WRIST))


def error_on_table(view, matrix):
    """The furthest that a point of the workspace is put from where it is, by a camera believed to be at `matrix`."""
    points = np.array([(x, y, 0) for x in (0.25, 0.5, 0.75) for y in (-0.4, 0, 0.4)])
    return np.linalg.norm(replace(view, pose=pose_of(matrix)).to_plane(view.to_pixels(points)) - points, axis=1).max()
