"""The built-in planner's collision world.

Bounding boxes of all links at all poses are compared at once in numpy. Only the few pairs that
overlap go to PyBullet for an exact distance.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.bullet import Robot, World, pybullet
from i2a_ros.core.geometry import Floats
from i2a_ros.core.profile import Profile
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.motion.solids import EMPTY, Load, Solid

_HULL_MARGIN = 0.001  # metres that Bullet adds round a convex hull
_ARM_ROOM = 0.003  # metres for an outline's error, even where the tool must come closer
_MOST_SHAPES = 2000  # PyBullet frees shapes only with their world, which is made anew past this many
_SELF_EVERY = 5  # the links are thick, so fewer poses need checking against one another


class CollisionWorld:
    def __init__(self, profile: Profile, kinematics: Kinematics) -> None:
        self._profile, self._kinematics = profile, kinematics
        self._load()
        self._measure_links()
        self.set_scene((), EMPTY)

    def set_scene(self, obstacles: Sequence[Solid], load: Load) -> None:
        if self._shape_count > _MOST_SHAPES:
            self._world.close()
            self._load()
        self._obstacles, self._held, self._opening = list(obstacles), list(load.held), load.opening
        self._carriage = load.taken_at.inverse().matrix
        self._obstacle_boxes, self._held_boxes = _boxes(obstacles), _boxes(load.held)

    def first_hit(self, path: Floats, clearance: float = 0.0) -> str:
        """What comes nearer than `clearance` at any of the joint positions (n, joints), in words; empty if nothing."""
        frames = self._kinematics.links(path, self._opening)
        carried = frames[self._profile.tool.link] @ self._carriage
        links = _moved(np.stack([frames[name] for name in self._names], axis=1), self._centres, self._spans)
        held = _moved(carried[:, None], self._held_boxes[0], self._held_boxes[1][:, None] * np.eye(3))
        self._posed = -1

        near = _overlap(links, self._obstacle_boxes, max(clearance, _ARM_ROOM)) & (self._depths > 0)[:, None]
        for pose, link, index in np.argwhere(near).tolist():
            obstacle, box = self._obstacles[index], (links[0][pose, link], links[1][pose, link])
            tool = self._depths[link] == path.shape[1]
            room = clearance if tool else max(clearance, _ARM_ROOM)
            for shape in self._pieces_near(obstacle, box, room):
                if self._near(path, pose, link, room, collisionShapeB=shape):
                    return f"the {'tool' if tool else 'arm'} would hit {obstacle.label}"

        for pose, own, index in np.argwhere(_overlap(held, self._obstacle_boxes, clearance)).tolist():
            obstacle, box = self._obstacles[index], (held[0][pose, own], held[1][pose, own])
            others = self._pieces_near(obstacle, box, clearance)
            if others and self._carried_near(self._held[own], carried[pose], others, clearance):
                return f"{self._held[own].label} would hit {obstacle.label}"

        some = np.unique(np.r_[0 : len(path) : _SELF_EVERY, len(path) - 1])
        links, held = (links[0][some], links[1][some]), (held[0][some], held[1][some])
        for pose, link, other in np.argwhere(_overlap(links, links, 0.0) & self._may_meet).tolist():
            if self._near(path, some[pose], link, 0.0, self._robot.body, linkIndexB=self._links[other]):
                return "the arm would hit itself"
        for pose, link, own in np.argwhere(_overlap(links, held, 0.0) & self._above_wrist[:, None]).tolist():
            at, turn = _placement(carried[some[pose]])
            for shape in self._pieces_near(self._held[own]):
                place = {"collisionShapePositionB": at, "collisionShapeOrientationB": turn}
                if self._near(path, some[pose], link, 0.0, -1, collisionShapeB=shape, **place):
                    return f"{self._held[own].label} would hit the arm"
        return ""

    def _near(self, path: Floats, pose: int, link: int, clearance: float, body: int = -1, **other: object) -> bool:
        if pose != self._posed:
            self._robot.stand(path[pose].tolist(), self._opening)
            self._posed = pose
        # Asked for a distance of exactly 0, Bullet misses overlaps between links of several shapes.
        limit, within = clearance - _HULL_MARGIN, clearance + _HULL_MARGIN
        points = self._world.getClosestPoints(self._robot.body, body, within, linkIndexA=self._links[link], **other)
        return any(point[8] < limit for point in points)

    def _carried_near(self, solid: Solid, frame: Floats, others: list[int], clearance: float) -> bool:
        at, turn = _placement(frame)
        return any(
            point[8] < clearance - 2 * _HULL_MARGIN
            for own in self._pieces_near(solid)
            for other in others
            for point in self._world.getClosestPoints(
                -1,
                -1,
                clearance + _HULL_MARGIN,
                collisionShapeA=own,
                collisionShapeB=other,
                collisionShapePositionA=at,
                collisionShapeOrientationA=turn,
            )
        )

    def _pieces_near(self, solid: Solid, box: tuple[Floats, Floats] | None = None, clearance: float = 0.0) -> list[int]:
        """The shapes of the solid's convex pieces, or of those that reach into a box."""
        if solid not in self._shapes:
            shapes = [
                self._world.createCollisionShape(
                    pybullet.GEOM_MESH, vertices=[(*xy, z) for xy in piece.tolist() for z in (solid.bottom, solid.top)]
                )
                for piece in solid.pieces
            ]
            bounds = np.reshape([(piece.min(axis=0), piece.max(axis=0)) for piece in solid.pieces], (-1, 2, 2))
            self._shapes[solid] = (np.array(shapes, dtype=int), bounds.mean(axis=1), np.ptp(bounds, axis=1) / 2)
            self._shape_count += len(shapes)
        ids, centres, halves = self._shapes[solid]
        if box is not None:
            ids = ids[(np.abs(centres - box[0][:2]) < halves + box[1][:2] + clearance).all(axis=1)]
        return ids.tolist()

    def _load(self) -> None:
        self._world = World()
        self._robot = Robot(self._world, self._profile, pybullet.URDF_IGNORE_VISUAL_SHAPES)
        self._shapes: dict[Solid, tuple[np.ndarray, Floats, Floats]] = {}
        self._shape_count = 0

    def _measure_links(self) -> None:
        """Find each link's box in its own frame, and the pairs of links that can meet."""
        world, robot, count = self._world, self._robot, len(self._profile.joints)
        names = {-1: world.getBodyInfo(robot.body)[0].decode()} | {info[0]: info[12].decode() for info in robot.info}
        self._links = [link for link in names if world.getCollisionShapeData(robot.body, link)]
        self._names = [names[link] for link in self._links]
        depths = {-1: 0}  # how many of the arm's joints lie between the base and a link
        for link in range(len(robot.info)):
            depths[link] = depths[robot.parent(link)] + (link in robot.joints)
        self._depths = np.array([depths[link] for link in self._links])
        self._above_wrist = self._depths < count - 1

        robot.stand([0.0] * count, 0.0)
        zero = self._kinematics.links(np.zeros((1, count)))
        boxes = np.array([world.getAABB(robot.body, link) for link in self._links])
        back = np.linalg.inv([zero[name][0] for name in self._names])
        self._centres = np.einsum("lab,lb->la", back[:, :3, :3], boxes.mean(axis=1)) + back[:, :3, 3]
        self._spans = back[:, :3, :3] * np.ptp(boxes, axis=1)[:, None] / 2

        # Neighbours overlap by design, and so may any links that touch in the rest pose.
        self._may_meet = self._depths[None] - self._depths[:, None] >= 2
        self._posed, self._opening = -1, 0.0
        for link, other in np.argwhere(self._may_meet).tolist():
            if self._near(self._kinematics.rest[None], 0, link, 0.003, robot.body, linkIndexB=self._links[other]):
                self._may_meet[link, other] = False


def _boxes(solids: Sequence[Solid]) -> tuple[Floats, Floats]:
    """Centres and half sizes, (n, 3) each."""
    ends = np.reshape([np.insert(s.region.bounds, (2, 4), (s.bottom, s.top)) for s in solids], (-1, 2, 3))
    return ends.mean(axis=1), np.ptp(ends, axis=1) / 2


def _moved(frames: Floats, centres: Floats, spans: Floats) -> tuple[Floats, Floats]:
    """The upright boxes round boxes (k) that are carried by frames (n, k, 4, 4)."""
    turns = frames[..., :3, :3]
    return (turns @ centres[..., None])[..., 0] + frames[..., :3, 3], np.abs(turns @ spans).sum(axis=-1)


def _overlap(first: tuple[Floats, Floats], second: tuple[Floats, Floats], clearance: float) -> np.ndarray:
    gaps = np.abs(first[0][..., None, :] - second[0][..., None, :, :]) - second[1][..., None, :, :]
    return np.asarray((gaps < first[1][..., None, :] + clearance).all(axis=-1))


def _placement(frame: Floats) -> tuple[list[float], list[float]]:
    return frame[:3, 3].tolist(), Rotation.from_matrix(frame[:3, :3]).as_quat().tolist()
