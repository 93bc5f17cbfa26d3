"""The calibration marker in the simulated camera's pictures. It has no weight, and touches nothing."""

from __future__ import annotations

import math

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.calibration.marker import CARD, STANDOFF, card_image
from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.frames import Depth, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile

_TEXELS = 4000  # a metre
_OVERSAMPLING = 4
_INK, _PAPER = 30, 225
_BLUR = 0.6  # pixels: the lens


class CarriedMarker:
    """Fixed to the tool as the sheet says: in the rest pose, level and pointing away from the base."""

    def __init__(self, world: World, robot: Robot, profile: Profile) -> None:
        self._world, self._robot = world, robot
        robot.stand(profile.rest, 0.0)
        tip = self._tip()
        heading = Rotation.from_euler("z", math.atan2(tip[1, 3], tip[0, 3]))
        self._on_tip = np.linalg.inv(tip) @ Pose.of(tip[:3, 3] + heading.apply((STANDOFF, 0, 0)), heading).matrix

    def added_to(self, view: View) -> tuple[Rgb, Depth]:
        return with_card(view, self._tip() @ self._on_tip)

    def _tip(self) -> Floats:
        at, turn = self._world.getLinkState(self._robot.body, self._robot.tip, computeForwardKinematics=True)[4:6]
        return Pose.of(at, Rotation.from_quat(turn)).matrix


def with_card(view: View, card: Floats) -> tuple[Rgb, Depth]:
    """`card` is the transform of the card's middle, with z out of the print. Nearer things hide it."""
    assert view.depth is not None and view.intrinsics and view.pose
    normal, eye = card[:3, 2], view.pose.translation
    rim = np.array([(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)]) * CARD / 2 @ card[:3, :3].T + card[:3, 3]
    if (eye - card[:3, 3]) @ normal <= 0 or ((rim - eye) @ view.pose.rotation[:, 2]).min() <= 0:
        return view.rgb, view.depth
    texture, (height, width) = card_image(_TEXELS), view.depth.shape
    edges = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * len(texture) - 0.5
    fine = (view.to_pixels(rim) + 0.5) * _OVERSAMPLING - 0.5
    warp = cv2.getPerspectiveTransform(edges.astype(np.float32), fine.astype(np.float32))

    def seen(image: np.ndarray) -> Floats:
        large = cv2.warpPerspective(image, warp, (width * _OVERSAMPLING, height * _OVERSAMPLING))
        small = cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA) / 255
        return np.asarray(cv2.GaussianBlur(small, (3, 3), _BLUR), float)

    rays = view.intrinsics.rays(np.dstack(np.meshgrid(np.arange(width), np.arange(height)))) @ view.pose.rotation.T
    distance = (card[:3, 3] - eye) @ normal / np.minimum(rays @ normal, -1e-6)
    in_front = distance < view.depth
    cover, white = seen(np.full_like(texture, 255)) * in_front, seen(texture) * in_front
    rgb = view.rgb * (1 - cover[..., None]) + (_INK * cover + (_PAPER - _INK) * white)[..., None]
    return rgb.round().astype(np.uint8), np.where(cover > 0.5, distance, view.depth).astype(np.float32)
