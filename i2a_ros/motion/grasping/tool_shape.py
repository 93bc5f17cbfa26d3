"""The tool as an object sees it coming."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.core.bullet import Robot, World, pybullet
from i2a_ros.core.description import description_of
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile

# Half the extent across and along the fingers' travel, and the spacing, in metres: all of it, then the fingers.
_GRIDS = ((0.08, 0.13, 0.006), (0.016, 0.09, 0.002))
_BEYOND, _BEHIND = 0.02, 0.2  # metres from the tip at which a ray begins and ends


class ToolShape:
    """Points on the underside of all that the last joint turns, from the URDF's collision shapes."""

    def __init__(self, profile: Profile, resting: Pose) -> None:
        world, widest = World(), profile.tool.max_opening
        robot = Robot(world, profile, pybullet.URDF_IGNORE_VISUAL_SHAPES)
        robot.stand(profile.rest, widest)
        grid = np.hstack([np.mgrid[-x : x + 1e-9 : step, -y : y + 1e-9 : step].reshape(2, -1) for x, y, step in _GRIDS])
        rays = [resting.apply(np.insert(grid.T, 2, z, axis=1)).tolist() for z in (_BEYOND, -_BEHIND)]
        hits = [hit for hit in world.rayTestBatch(*rays) if hit[0] >= 0 and robot.moved_by(hit[1], robot.joints[-1:])]
        world.close()
        description, linkage = description_of(profile), robot.linkage

        def frames(opening: float) -> Floats:
            links = description.in_tip(dict(zip(linkage.joints, linkage.positions(opening), strict=True)))
            return np.array([links.get(name, np.eye(4)) for name in robot.links])[[hit[1] for hit in hits]]

        points = np.insert(resting.inverse().apply(np.reshape([hit[3] for hit in hits], (-1, 3))), 3, 1, axis=1)
        on_links = np.linalg.solve(frames(widest), points[..., None])
        self._gaps = linkage.gaps
        self._points = np.array([(frames(gap) @ on_links)[:, :3, 0] for gap in linkage.gaps])  # at each of them

    def at(self, pose: Pose, opening: float) -> Floats:
        """(n, 3) in the base frame."""
        share, index = math.modf(np.interp(opening, self._gaps, np.arange(len(self._gaps))))
        around = self._points[int(index) : int(index) + 2]
        return pose.apply(around[0] + share * (around[-1] - around[0]))
