"""The simulated gripper."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial.transform import Rotation

from i2a_ros.core.bullet import pybullet
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.sim.tools import Tool

_PAD_STIFFNESS, _PAD_DAMPING = 100_000.0, 100.0  # rubber; rigid pads make a pinched object chatter
_FRICTION, _OF_OBJECTS = 0.8, 0.7  # of rubber on plastic; Bullet multiplies the pad's figure by the object's
_PATCH = 0.002  # metres: the mean radius of the patch that rubber makes where Bullet sees one point
_TWIST = 0.03  # radians by which that patch gives before it slips
_SETTLED = 0.0001  # metres that the fingers close by between two updates, at most, once they have the object
_FINGER_SPEED = 0.11  # metres a second, of each
_SLIDING_GEAR, _TURNING_GEAR = 0.1, 2.0  # how fast a gear makes up for slip; a pad that gives way drops its object
_THERE = 0.002  # metres from an opening within which the fingers have it


class Gripper(Tool):
    """Geared finger joints, whose motors share the work. The fingers hold by friction alone."""

    def _set_up(self) -> None:
        robot, self._linkage = self._robot, self._robot.linkage
        body, (first, *followers), strokes = robot.body, robot.fingers, self._linkage.strokes
        self._pads = [[robot.links[name] for name in pad] for pad in self._linkage.pads]
        self._gripping = [link for pad in self._pads for link in pad]
        strongest = 10 * self._profile.force * np.abs(self._linkage.leverage(self._profile.max_opening)[0]) / 2
        for follower, stroke in zip(followers, strokes.T[1:], strict=True):
            gear = self._world.createConstraint(
                body, first, body, follower, pybullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
            )
            ratio = -(strokes[-1, 0] - strokes[0, 0]) / (stroke[-1] - stroke[0])
            stiffness = _SLIDING_GEAR if robot.info[follower][2] == pybullet.JOINT_PRISMATIC else _TURNING_GEAR
            offset = strokes[0, 0] + ratio * stroke[0]
            self._world.changeConstraint(
                gear, gearRatio=ratio, relativePositionTarget=offset, erp=stiffness, maxForce=strongest
            )
        for finger in self._gripping:
            self._world.changeDynamics(
                body,
                finger,
                lateralFriction=_FRICTION / _OF_OBJECTS,
                contactStiffness=_PAD_STIFFNESS,
                contactDamping=_PAD_DAMPING,
            )
        self._solid, self._last_gap = True, 0.0
        self._patch: tuple[int, int, Pose] | None = None  # the constraint, its object, and that in the tip's frame
        self._open(self._profile.max_opening)

    def holding(self) -> bool:
        return self._on and not self._linkage.is_shut(self.gap())

    def gap(self) -> float:
        positions = [state[0] for state in self._world.getJointStates(self._robot.body, self._robot.fingers)]
        return self._linkage.opening(*positions)

    def update(self) -> None:
        super().update()
        if not self._solid and not self._on and self.gap() > self._target - _THERE:
            self._touch(True)
        gap, pinched = self.gap(), self._pinched()
        if self._patch is not None:
            _, body, was = self._patch
            if (
                body != pinched
                or Rotation.from_matrix((was.inverse() @ self._in_tip(body)).rotation).magnitude() > _TWIST
            ):
                self._lift_patch()
                self._drive(0.0)
        if self._patch is None and pinched is not None and abs(gap - self._last_gap) < _SETTLED:
            self._lay_patch(pinched)
        self._last_gap = gap

    def _pinched(self) -> int | None:
        """The object that both fingers press on."""
        if not self._on:
            return None
        contacts = self._world.getContactPoints(self._robot.body)
        left, right = ({point[2] for point in contacts if point[3] in pad and point[9] > 0} for pad in self._pads)
        return min(left & right & set(self._objects), default=None)

    def _in_tip(self, body: int) -> Pose:
        held = Pose.of_quaternion(*self._world.getBasePositionAndOrientation(body))
        return Pose.of_quaternion(*self._tip()).inverse() @ held

    def _lay_patch(self, body: int) -> None:
        """The friction with which the pads resist a twist. Between Bullet's bare points an object swivels freely.

        The same limit holds for the constraint's force, which is then too small to carry anything.
        """
        pose = self._in_tip(body)
        joint = (pybullet.JOINT_FIXED, (0, 0, 0), pose.position, (0, 0, 0), pose.quaternion.tolist())
        constraint = self._world.createConstraint(self._robot.body, self._robot.tip, body, -1, *joint)
        self._world.changeConstraint(constraint, maxForce=2 * _FRICTION * self._profile.force * _PATCH)
        self._patch = (constraint, body, pose)
        # As the real hand does, the motors now press with a steady force. Asked for a speed, they chatter.
        speeds, forces = self._motors()
        self._world.setJointMotorControlArray(
            self._robot.body,
            self._robot.fingers,
            pybullet.VELOCITY_CONTROL,
            targetVelocities=(-10 * speeds).tolist(),
            forces=forces.tolist(),
        )

    def _lift_patch(self) -> None:
        if self._patch is not None:
            self._world.removeConstraint(self._patch[0])
            self._patch = None

    def _motors(self) -> tuple[Floats, Floats]:
        """For each joint, the speed at which it parts the fingers, and its share of their force."""
        leverage = self._linkage.leverage(self.gap())
        return 2 * _FINGER_SPEED / leverage, self._profile.force * np.abs(leverage) / len(leverage)

    def _close(self, works: bool) -> None:
        self._drive(0.0)
        self._anchor(True)
        if not works:
            self._lose()

    def _open(self, opening: float) -> None:
        self._drive(min(opening or math.inf, self._profile.max_opening))
        self._lift_patch()
        self._anchor(False)
        self._touch(self._solid)  # this also makes Bullet forget the anchored contacts

    def _anchor(self, on: bool) -> None:
        """Anchored friction keeps a pinched object from creeping, but would glue it to a finger that lets go."""
        for finger in self._gripping:
            self._world.changeDynamics(self._robot.body, finger, frictionAnchor=on)

    def _lose(self) -> None:
        self._touch(False)  # the object slips out from between the fingers, which close on nothing

    def _touch(self, solid: bool) -> None:
        self._solid = solid
        for finger in {*self._robot.fingers, *self._gripping}:
            for body in self._objects:
                self._world.setCollisionFilterPair(self._robot.body, body, finger, -1, solid)

    def _drive(self, opening: float) -> None:
        self._target = opening
        motors = zip(self._robot.fingers, self._linkage.positions(opening), *self._motors(), strict=True)
        for finger, position, speed, force in motors:
            self._world.setJointMotorControl2(
                self._robot.body,
                finger,
                pybullet.POSITION_CONTROL,
                targetPosition=position,
                force=force,
                maxVelocity=abs(speed),
                positionGain=0.3,
            )
