"""The simulated parallel gripper."""

from __future__ import annotations

import math

import pybullet

from i2a_ros.sim.tools import Tool

_PAD_STIFFNESS, _PAD_DAMPING = 30_000.0, 100.0  # rubber; rigid pads make a pinched object chatter
_FINGER_SPEED = 0.11  # metres a second, of each
_EMPTY = 0.002  # metres: fingers that are closer than this hold nothing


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
