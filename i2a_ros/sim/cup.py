"""The simulated vacuum cup."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.core.bullet import pybullet
from i2a_ros.sim.tools import GRAVITY, Tool

_BELLOWS_STIFFNESS, _BELLOWS_DAMPING = 400.0, 4.0  # newtons a metre, and newton seconds a metre
_BELLOWS_TRAVEL = 0.014  # metres
_SEAL_GAP = 0.0005  # metres between the rim and a surface that the vacuum still closes
_LIP_REACH = 0.002  # metres that the soft lip then bends down round a curve
_STEEPEST = math.radians(40)  # between the cup and a surface that the bellows can bend to
_SEAL_POINTS, _SEALED = 8, 5  # the soft rim seals if this many of its points lie on the surface
_CUP_GROUP = 64  # a collision group of its own, so that the rays that feel for a surface pass through the cup
_VACUUM = 80_000.0  # pascals, of a common ejector: a cup of 5 mm radius holds, or presses with, 6.3 N
_TEAR_OFF = 0.012  # metres that a held object may be forced out of place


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
        self._force = _VACUUM * math.pi * self._profile.cup_radius**2
        self._sucking = False
        self._held: int | None = None
        # Pressed in, the cup is sunk into an object, and would wedge between its convex parts on the way out.
        self._leaving: set[int] = set()

    def holding(self) -> bool:
        return self._held is not None

    def update(self) -> None:
        super().update()
        for body in [body for body in self._leaving if not self._sunk_in(body)]:
            self._leaving.remove(body)
            self._world.setCollisionFilterPair(self._robot.body, body, self._cup, -1, True)
        if self._held is not None:
            if math.dist(self._seen_from_tip(self._held)[0], self._offset) > _TEAR_OFF or self._peeled(self._held):
                self._lose()
        elif self._sucking and (sealed := self._sealed_on()) is not None:
            self._hold(sealed)

    def _close(self, works: bool) -> None:
        self._sucking = works

    def _open(self, opening: float) -> None:
        self._lose()

    def _lose(self) -> None:
        self._sucking = False
        if self._held is not None:
            self._world.removeConstraint(self._constraint)
            self._leaving.add(self._held)
            self._held = None
        for body in filter(self._sunk_in, self._objects):
            self._leaving.add(body)
            self._world.setCollisionFilterPair(self._robot.body, body, self._cup, -1, False)

    def _sunk_in(self, body: int) -> bool:
        return bool(self._world.getClosestPoints(self._robot.body, body, 0.0, self._cup))

    def _sealed_on(self) -> int | None:
        position, orientation = self._tip()
        axes = np.reshape(pybullet.getMatrixFromQuaternion(orientation), (3, 3)).T
        angles = np.linspace(0, math.tau, _SEAL_POINTS, endpoint=False)[:, None]
        rim = position + 0.8 * self._profile.cup_radius * (np.cos(angles) * axes[0] + np.sin(angles) * axes[1])
        hits = self._world.rayTestBatch(
            (rim - _BELLOWS_TRAVEL * axes[2]).tolist(),
            (rim + (_SEAL_GAP + _LIP_REACH) * axes[2]).tolist(),
            collisionFilterMask=~_CUP_GROUP,
        )
        touched = {hit[0] for hit in hits if np.subtract(hit[3], position) @ axes[2] <= _SEAL_GAP}
        for body in touched.intersection(self._objects):
            normals = [hit[4] for hit in hits if hit[0] == body]
            if len(normals) >= _SEALED and -np.median(normals @ axes[2]) > math.cos(_STEEPEST):
                return body
        return None

    def _peeled(self, body: int) -> bool:
        """Whether it hangs free, so far off its centre of mass that its weight levers the lip off."""
        lever = math.dist(self._world.getBasePositionAndOrientation(body)[0][:2], self._tip()[0][:2])
        moment = self._world.getDynamicsInfo(body, -1)[0] * GRAVITY * lever
        return moment > self._force * 2 * self._profile.cup_radius and not self._world.getContactPoints(body)

    def _seen_from_tip(self, body: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        tip = self._world.getLinkState(self._robot.body, self._robot.tip, computeForwardKinematics=True)[:2]
        pose = self._world.getBasePositionAndOrientation(body)
        return pybullet.multiplyTransforms(*pybullet.invertTransform(*tip), *pose)

    def _hold(self, body: int) -> None:
        self._offset, turn = self._seen_from_tip(body)
        self._constraint = self._world.createConstraint(
            self._robot.body, self._robot.tip, body, -1, pybullet.JOINT_FIXED, (0, 0, 0), self._offset, (0, 0, 0), turn
        )
        self._world.changeConstraint(self._constraint, maxForce=self._force)
        self._world.setCollisionFilterPair(self._robot.body, body, self._cup, -1, False)
        self._held = body
        self._leaving.discard(body)
