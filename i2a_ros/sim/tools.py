"""The simulated vacuum cup and parallel gripper, with their seeded faults."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np
import pybullet

from i2a_ros.core.bullet import Robot, World
from i2a_ros.core.profile import ToolProfile
from i2a_ros.core.settings.sim import SimSettings

_BELLOWS_STIFFNESS, _BELLOWS_DAMPING = 400.0, 4.0  # newtons a metre, and newton seconds a metre
_BELLOWS_TRAVEL = 0.014  # metres
_SEAL_GAP = 0.0005  # metres between the rim and a surface that the vacuum still closes
_SEAL_POINTS, _SEALED = 8, 5  # the soft rim seals if this many of its points lie on the surface
_CUP_GROUP = 64  # a collision group of its own, so that the rays that feel for a surface pass through the cup
_CUP_FORCE = 6.0  # newtons that the cup holds, or presses with, before it gives way
_TEAR_OFF = 0.012  # metres that a held object may be forced out of place
_PAD_STIFFNESS, _PAD_DAMPING = 30_000.0, 100.0  # rubber; rigid pads make a pinched object chatter
_FINGER_SPEED = 0.11  # metres a second, of each
_EMPTY = 0.002  # metres: fingers that are closer than this hold nothing
_DROP_DISTANCE = (0.02, 0.12)  # metres that a doomed object is carried


class Tool(ABC):
    def __init__(
        self, world: World, robot: Robot, objects: list[int], profile: ToolProfile, settings: SimSettings, seed: int
    ) -> None:
        self._world, self._robot, self._objects = world, robot, objects
        self._profile, self._settings = profile, settings
        self._random = np.random.default_rng([seed, 2])
        self._on = False
        self._drop_after = math.inf
        self._gripped_at = (0.0, 0.0, 0.0)
        self._set_up()

    def grip(self) -> None:
        if self._on:
            return
        fails, drops, distance = self._random.random(3)
        self._on, self._gripped_at = True, self._tip()[0]
        self._drop_after = (
            float(np.interp(distance, (0, 1), _DROP_DISTANCE)) if drops < self._settings.drops else math.inf
        )
        self._close(works=fails >= self._settings.grasp_failure)

    def release(self, opening: float) -> None:
        self._on = False
        self._open(opening)

    def update(self) -> None:
        """Called every few steps."""
        if self._on and math.dist(self._tip()[0], self._gripped_at) > self._drop_after:
            self._drop_after = math.inf
            self._lose()

    def _tip(self) -> tuple[tuple[float, float, float], tuple[float, float, float, float]]:
        return self._world.getLinkState(self._robot.body, self._robot.tip, computeForwardKinematics=True)[4:6]

    @abstractmethod
    def holding(self) -> bool: ...

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _close(self, works: bool) -> None: ...

    @abstractmethod
    def _open(self, opening: float) -> None: ...

    @abstractmethod
    def _lose(self) -> None: ...


class Cup(Tool):
    """A bellows cup: soft to the touch, and holding only a surface that its rim lies on."""

    def _set_up(self) -> None:
        self._cup = self._robot.parent(self._robot.tip)
        self._world.changeDynamics(
            self._robot.body,
            self._cup,
            contactStiffness=_BELLOWS_STIFFNESS,
            contactDamping=_BELLOWS_DAMPING,
            lateralFriction=1.0,
        )
        self._world.setCollisionFilterGroupMask(self._robot.body, self._cup, _CUP_GROUP, -1)
        self._sucking = False
        self._held: int | None = None

    def holding(self) -> bool:
        return self._held is not None

    def update(self) -> None:
        super().update()
        if self._held is not None:
            if math.dist(self._seen_from_tip(self._held)[0], self._offset) > _TEAR_OFF:
                self._lose()
        elif self._sucking and (body := self._sealed_on()) is not None:
            self._hold(body)

    def _close(self, works: bool) -> None:
        self._sucking = works

    def _open(self, opening: float) -> None:
        self._lose()

    def _lose(self) -> None:
        self._sucking = False
        if self._held is not None:
            self._world.removeConstraint(self._constraint)
            self._world.setCollisionFilterPair(self._robot.body, self._held, self._cup, -1, True)
            self._held = None

    def _sealed_on(self) -> int | None:
        position, orientation = self._tip()
        axes = np.reshape(pybullet.getMatrixFromQuaternion(orientation), (3, 3)).T
        angles = np.linspace(0, math.tau, _SEAL_POINTS, endpoint=False)[:, None]
        rim = position + 0.8 * self._profile.cup_radius * (np.cos(angles) * axes[0] + np.sin(angles) * axes[1])
        hits = self._world.rayTestBatch(
            (rim - _BELLOWS_TRAVEL * axes[2]).tolist(),
            (rim + _SEAL_GAP * axes[2]).tolist(),
            collisionFilterMask=~_CUP_GROUP,
        )
        bodies = [hit[0] for hit in hits]
        return next((body for body in self._objects if bodies.count(body) >= _SEALED), None)

    def _seen_from_tip(self, body: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        tip = self._world.getLinkState(self._robot.body, self._robot.tip, computeForwardKinematics=True)[:2]
        pose = self._world.getBasePositionAndOrientation(body)
        return pybullet.multiplyTransforms(*pybullet.invertTransform(*tip), *pose)

    def _hold(self, body: int) -> None:
        self._offset, turn = self._seen_from_tip(body)
        self._constraint = self._world.createConstraint(
            self._robot.body, self._robot.tip, body, -1, pybullet.JOINT_FIXED, (0, 0, 0), self._offset, (0, 0, 0), turn
        )
        self._world.changeConstraint(self._constraint, maxForce=_CUP_FORCE)
        self._world.setCollisionFilterPair(self._robot.body, body, self._cup, -1, False)
        self._held = body


class Gripper(Tool):
    """Two geared fingers, closed by their motors. They hold by friction alone."""

    def _set_up(self) -> None:
        body, (left, right) = self._robot.body, self._robot.fingers
        gear = self._world.createConstraint(
            body, left, body, right, pybullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
        )
        self._world.changeConstraint(gear, gearRatio=-1, erp=0.1, maxForce=10 * self._profile.force)
        for finger in (left, right):
            self._world.changeDynamics(
                body, finger, lateralFriction=2.0, contactStiffness=_PAD_STIFFNESS, contactDamping=_PAD_DAMPING
            )
        self._solid = True
        self._open(self._profile.max_opening)

    def holding(self) -> bool:
        return self._on and self._gap() > _EMPTY

    def update(self) -> None:
        super().update()
        if not self._solid and not self._on and self._gap() > self._target - _EMPTY:
            self._touch(True)

    def _gap(self) -> float:
        return sum(state[0] for state in self._world.getJointStates(self._robot.body, self._robot.fingers))

    def _close(self, works: bool) -> None:
        self._drive(0.0)
        self._anchor(True)
        if not works:
            self._lose()

    def _open(self, opening: float) -> None:
        self._drive(min(opening or math.inf, self._profile.max_opening))
        self._anchor(False)
        self._touch(self._solid)  # this also makes Bullet forget the anchored contacts

    def _anchor(self, on: bool) -> None:
        """Anchored friction keeps a pinched object from creeping, but would glue it to a finger that lets go."""
        for finger in self._robot.fingers:
            self._world.changeDynamics(self._robot.body, finger, frictionAnchor=on)

    def _lose(self) -> None:
        self._touch(False)  # the object slips out from between the fingers, which close on nothing

    def _touch(self, solid: bool) -> None:
        self._solid = solid
        for finger in self._robot.fingers:
            for body in self._objects:
                self._world.setCollisionFilterPair(self._robot.body, body, finger, -1, solid)

    def _drive(self, opening: float) -> None:
        self._target = opening
        for finger in self._robot.fingers:
            self._world.setJointMotorControl2(
                self._robot.body,
                finger,
                pybullet.POSITION_CONTROL,
                targetPosition=opening / 2,
                force=self._profile.force,
                maxVelocity=_FINGER_SPEED,
                positionGain=0.3,
            )
