"""The tool as an object sees it coming."""

from __future__ import annotations

import numpy as np
import pybullet

from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile

# Half the extent across and along the fingers' travel, and the spacing, in metres: all of it, then the fingers.
_GRIDS = ((0.08, 0.13, 0.006), (0.016, 0.09, 0.002))
_BEYOND, _BEHIND = 0.02, 0.2  # metres from the tip at which a ray begins and ends


class ToolShape:
    """Points on the underside of all that the last joint turns, from the URDF's collision shapes."""

    def __init__(self, profile: Profile, resting: Pose) -> None:
        world, self._widest = World(), profile.tool.max_opening
        robot = Robot(world, profile, pybullet.URDF_IGNORE_VISUAL_SHAPES)
        robot.pose([*profile.rest, *(self._widest / 2 for _ in robot.fingers)])
        grid = np.hstack([np.mgrid[-x : x + 1e-9 : step, -y : y + 1e-9 : step].reshape(2, -1) for x, y, step in _GRIDS])
        rays = [resting.apply(np.insert(grid.T, 2, z, axis=1)).tolist() for z in (_BEYOND, -_BEHIND)]
        hits = [hit for hit in world.rayTestBatch(*rays) if hit[0] >= 0 and robot.moved_by(hit[1], robot.joints[-1:])]
        self._points = resting.inverse().apply(np.reshape([hit[3] for hit in hits], (-1, 3)))
        self._sides = np.sign(self._points[:, 1]) * [robot.moved_by(hit[1], robot.fingers) for hit in hits]
        world.close()

    def at(self, pose: Pose, opening: float) -> Floats:
        """(n, 3) in the base frame."""
        return pose.apply(self._points + np.outer(self._sides, (0, (opening - self._widest) / 2, 0)))
