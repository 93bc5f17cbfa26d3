"""Pictures of a snapshot. The renderer has its own world, so it can run in another process than the physics.

PyBullet's CPU renderer draws the arm and the objects. The table, the patterns and the shadows are
added afterwards: it is slow to fill a whole frame, and its own shadows have false bands.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from i2a_ros.core.bullet import Robot, World, pybullet
from i2a_ros.core.frames import Depth, Intrinsics, Labels, Rgb, View
from i2a_ros.core.geometry import Floats, Workspace
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.sim.bullet import Snapshot, dress, visual_shapes
from i2a_ros.sim.depth_artifacts import with_artifacts
from i2a_ros.sim.marker import CarriedMarker
from i2a_ros.sim.scene import COLORS, TABLE, Scene
from i2a_ros.sim.textures import TEXEL, pattern_colors, table_texture

_CAMERA_DISTANCE = 1.1  # metres from the middle of the workspace
_BORDER = 0.08  # metres of table seen round the workspace, so that a bowl at its edge is whole
_NEAR, _FAR = 0.1, 8.0
_FLOOR_Z, _FLOOR_COLOR = -0.75, (226, 229, 233)
_SUN = np.array([0.22, 0.36, 0.9])  # towards the light; the resting arm's shadow falls away from the workspace
_SHADOW = 0.3  # the share of the light that a shadow takes away
_SHADOW_BIAS = 0.008  # metres; keeps a surface from shading itself in the coarse shadow map
_BLUR = 0.55  # pixels: the lens


@dataclass(frozen=True, eq=False)
class Lens:
    """A pinhole camera somewhere in the cell."""

    width: int
    height: int
    intrinsics: Intrinsics
    pose: Pose

    @staticmethod
    def aimed(eye: ArrayLike, target: ArrayLike, focal: float, width: int, height: int, right: ArrayLike) -> Lens:
        forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
        down = np.cross(forward, np.asarray(right, dtype=float))
        down /= np.linalg.norm(down)
        pose = Pose(np.column_stack([np.cross(down, forward), down, forward]), np.asarray(eye, dtype=float))
        return Lens(width, height, Intrinsics(focal, focal, (width - 1) / 2, (height - 1) / 2), pose)

    @cached_property
    def view(self) -> View:
        """For its geometry alone."""
        return View("", np.zeros((0, 0, 3), np.uint8), None, self.intrinsics, self.pose)

    @cached_property
    def from_table(self) -> Floats:
        """The homography from the table's x, y to pixels."""
        k, rotation = self.intrinsics, self.pose.rotation.T
        matrix = np.array([[k.fx, 0, k.cx], [0, k.fy, k.cy], [0, 0, 1]])
        return matrix @ np.column_stack([rotation[:, :2], -rotation @ self.pose.translation])

    @cached_property
    def matrices(self) -> tuple[list[float], list[float]]:
        """OpenGL's view and projection, for a renderer that samples each pixel at its lower left corner."""
        k, rotation = self.intrinsics, (self.pose.rotation * (1, -1, -1)).T
        view = np.block([[rotation, -rotation @ self.pose.translation[:, None]], [np.array([0, 0, 0, 1])]])
        projection: list[list[float]] = [
            [2 * k.fx / self.width, 0, 1 - 2 * k.cx / self.width, 0],
            [0, 2 * k.fy / self.height, 2 * (k.cy + 1) / self.height - 1, 0],
            [0, 0, (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR)],
            [0, 0, -1, 0],
        ]
        return view.T.ravel().tolist(), np.transpose(projection).ravel().tolist()


@lru_cache(maxsize=8)
def overhead_lens(settings: SimSettings, workspace: Workspace) -> Lens:
    """The camera of the settings, with the whole workspace in view."""
    tilt, target = math.radians(settings.camera_tilt), np.array([*workspace.center, 0.0])
    eye = target + _CAMERA_DISTANCE * np.array([math.sin(tilt), 0, math.cos(tilt)])
    size = (settings.camera_width, settings.camera_height)
    unit = Lens.aimed(eye, target, 1.0, 1, 1, (0, 1, 0))
    edges = [np.add(side, (-_BORDER, _BORDER)) for side in (workspace.x, workspace.y)]
    spread = np.abs(unit.view.to_pixels([(x, y, 0) for x in edges[0] for y in edges[1]])).max(axis=0)
    return Lens.aimed(eye, target, float(min(np.divide(size, 2) / spread)), *size, (0, 1, 0))


@lru_cache(maxsize=4)
def _sun_lens(width: int) -> Lens:
    target, distance = np.array([0.35, 0.0, 0.0]), 5.0
    return Lens.aimed(target + distance * _SUN, target, width * distance / 1.4, width, width * 7 // 8, (0, 1, 0))


@lru_cache(maxsize=8)
def _backdrop(lens: Lens, table: str) -> tuple[Rgb, Depth, NDArray[np.bool_]]:
    """The empty table: its colours, its depth, and which pixels are of it and not of the floor."""
    texels = np.array([[0, TEXEL, TABLE.x[0]], [TEXEL, 0, TABLE.y[0]], [0, 0, 1]])
    texture, warp, size = table_texture(table), lens.from_table @ texels, (lens.width, lens.height)
    rgb = cv2.warpPerspective(texture, warp, size, borderValue=_FLOOR_COLOR)
    on_table = cv2.warpPerspective(np.ones(texture.shape[:2], np.uint8), warp, size) > 0
    pixels = np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1)
    descent = np.maximum(-lens.intrinsics.rays(pixels) @ lens.pose.rotation[2], 1e-3)
    depth = (lens.pose.translation[2] - np.where(on_table, 0, _FLOOR_Z)) / descent
    return np.asarray(rgb, np.uint8), depth.astype(np.float32), on_table


class Renderer:
    """Draws snapshots of one scene. Without a profile there is no arm, and the workspace is the default one."""

    def __init__(self, scene: Scene, profile: Profile | None, settings: SimSettings, seed: int = 0) -> None:
        self.lens = overhead_lens(settings, profile.workspace if profile else Workspace())
        self._scene, self._settings = scene, settings
        self.shadow_pixels = 560 if settings.shadows else 0  # of the camera's shadow map
        self._random = np.random.default_rng([seed, 1])
        self._world = World()
        self._robot = Robot(self._world, profile, pybullet.URDF_IGNORE_COLLISION_SHAPES) if profile else None
        self._marker = CarriedMarker(self._world, self._robot, profile) if self._robot and profile else None
        for obstacle in profile.obstacles if profile else ():
            half, grey = np.divide(obstacle.size, 2).tolist(), (0.6, 0.62, 0.65, 1)
            shape = self._world.createVisualShape(pybullet.GEOM_BOX, halfExtents=half, rgbaColor=grey)
            self._world.createMultiBody(baseVisualShapeIndex=shape, basePosition=obstacle.center)
        self._bodies = [
            (dress(self._world, self._world.createMultiBody(baseVisualShapeIndex=shape), texture), index)
            for index, item in enumerate(scene.objects)
            for shape, texture in visual_shapes(
                self._world, item.form, COLORS[item.color] if item.pattern == "plain" else (255, 255, 255)
            )
        ]
        self._labels = np.zeros(self._world.getNumBodies() + 1, np.int32)  # by body; the last is for none
        for body, index in self._bodies:
            self._labels[body] = index + 1

    def view(self, snapshot: Snapshot, lens: Lens | None = None) -> View:
        """What the camera delivers, noise included."""
        lens, settings = lens or self.lens, self._settings
        rgb, depth, _ = self.draw(snapshot, lens, shadow_pixels=self.shadow_pixels)
        if settings.marker and self._marker:
            rgb, depth = self._marker.added_to(View("top", rgb, depth, lens.intrinsics, lens.pose))
        noise = self._random.standard_normal((*depth.shape, 4), dtype=np.float32)
        rgb = np.clip(rgb + settings.color_noise * noise[..., :3] + 0.5, 0, 255).astype(np.uint8)
        if settings.depth_artifacts:
            depth = with_artifacts(depth, rgb, lens.intrinsics.fx, self._random)
        depth = depth + settings.depth_noise * noise[..., 3] * (depth > 0)
        return View("top", rgb, depth if settings.depth else None, lens.intrinsics, lens.pose)

    def labels(self, snapshot: Snapshot) -> Labels:
        """For each pixel of the camera, k for the scene's k-th object and 0 for all else."""
        self._arrange(snapshot)
        return self._labels[self._raster(self.lens)[2]]

    def draw(
        self, snapshot: Snapshot, lens: Lens, shadow_pixels: int = 0, table: bool = True
    ) -> tuple[Rgb, Depth, Labels]:
        """A picture without noise, its depth and its labels. `shadow_pixels` is the width of the shadow map."""
        self._arrange(snapshot)
        colors, depth, bodies = self._raster(lens)
        rgb, far, on_table = _backdrop(lens, self._scene.table)
        rgb = rgb.copy() if table else np.full_like(rgb, 255)
        drawn = (bodies >= 0) & (depth < far + 0.002)
        rows, columns = np.nonzero(drawn)
        points = lens.view.to_points(np.column_stack([columns, rows]), depth[drawn])
        labels, shaded = self._labels[bodies], colors[drawn].astype(float)
        for index, item in enumerate(self._scene.objects):
            if item.pattern != "plain":
                own, pose = labels[drawn] == index + 1, snapshot.poses[index]
                local = (points[own] - pose[:3]) @ np.reshape(pybullet.getMatrixFromQuaternion(pose[3:]), (3, 3))
                shaded[own] *= pattern_colors(item.pattern, item.color, local) / 255
        if shadow_pixels:
            on_ground, on_points = self._shadows(lens, points, _sun_lens(shadow_pixels))
            light = cv2.cvtColor(255 - on_ground * on_table, cv2.COLOR_GRAY2RGB)
            rgb = np.asarray(cv2.multiply(rgb, light, scale=1 / 255), np.uint8)
            shaded *= 1 - 0.6 * _SHADOW * on_points[:, None]
        rgb[drawn] = shaded
        return np.asarray(cv2.GaussianBlur(rgb, (3, 3), _BLUR), np.uint8), np.where(drawn, depth, far), labels

    def close(self) -> None:
        self._world.close()

    def _shadows(self, lens: Lens, points: Floats, sun: Lens) -> tuple[NDArray[np.uint8], Floats]:
        """How much darker each pixel of the table is, of 255, and how much of each point is hidden from the sun."""
        _, nearest, bodies = self._raster(sun)
        soft = cv2.GaussianBlur((bodies >= 0).astype(np.uint8) * round(255 * _SHADOW), (5, 5), 0.9)
        ground = cv2.warpPerspective(soft, lens.from_table @ np.linalg.inv(sun.from_table), (lens.width, lens.height))
        pixels = np.clip(sun.view.to_pixels(points), 0, (sun.width - 2, sun.height - 2))
        distance = (points - sun.pose.translation) @ sun.pose.rotation[:, 2] - _SHADOW_BIAS * 560 / sun.width
        (u, v), (right, down) = pixels.astype(int).T, (pixels % 1).T
        hidden = np.zeros(len(points))
        for du, dv in np.ndindex(2, 2):
            weight = (right if du else 1 - right) * (down if dv else 1 - down)
            hidden += weight * (nearest[v + dv, u + du] < distance)
        return np.asarray(ground, np.uint8), hidden

    def _arrange(self, snapshot: Snapshot) -> None:
        if self._robot:
            self._robot.pose(snapshot.joints.tolist())
        for body, index in self._bodies:
            self._world.resetBasePositionAndOrientation(body, snapshot.poses[index, :3], snapshot.poses[index, 3:])

    def _raster(self, lens: Lens) -> tuple[Rgb, Depth, Labels]:
        _, _, colors, buffer, bodies = self._world.getCameraImage(
            lens.width,
            lens.height,
            *lens.matrices,
            lightDirection=_SUN.tolist(),
            lightAmbientCoeff=0.62,
            lightDiffuseCoeff=0.42,
            lightSpecularCoeff=0.0,
            renderer=pybullet.ER_TINY_RENDERER,
        )
        shape = (lens.height, lens.width)  # a PyBullet built without numpy returns flat tuples
        depth = _FAR * _NEAR / (_FAR - (_FAR - _NEAR) * np.asarray(buffer, np.float32).reshape(shape))
        rgb = np.asarray(colors, np.uint8).reshape(*shape, 4)[..., :3]
        return rgb, np.asarray(depth, np.float32), np.asarray(bodies, np.int32).reshape(shape)
