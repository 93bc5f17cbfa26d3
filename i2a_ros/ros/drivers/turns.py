"""Joints that turn further than a full circle."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.core.description import description_of
from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.core.profile import Profile
from i2a_ros.motion.kinematics import Kinematics


def continuous_joints(profile: Profile) -> Floats:
    """For each of the arm's joints, 1 if it has no limits and else 0."""
    joints = description_of(profile).joints
    return np.array([float(joints[name].kind == "continuous") for name in profile.joints])


def whole_turns(angles: Floats) -> Floats:
    """The nearest multiples of a full turn."""
    return math.tau * np.round(angles / math.tau)


class Turns:
    """Between a driver's angles and the planner's, which never jump.

    A driver may report a continuous joint within half a turn of zero, as Kinova's does, or count its turns. The
    planner sees it begin at the angle nearest to the rest pose.
    """

    def __init__(self, profile: Profile) -> None:
        self._kinematics, self._names = Kinematics(profile), profile.joints
        self._continuous = continuous_joints(profile)
        self._last, self._offsets = self._kinematics.rest, np.zeros(len(profile.joints))

    def from_driver(self, reported: Floats) -> Floats:
        kinematics = self._kinematics
        onward = reported - whole_turns(reported - self._last)
        near = np.where((kinematics.lower <= onward) & (onward <= kinematics.upper), self._last, kinematics.rest)
        self._offsets = self._continuous * whole_turns(reported - near)
        self._last = reported - self._offsets
        return self._last

    def to_driver(self, positions: Floats) -> Floats:
        """On the turn that the driver last reported."""
        return positions + self._offsets

    def require_unwound(self, positions: Floats) -> None:
        """Raise `Fault` if a joint with limits would have to go the long way round to its rest angle."""
        kinematics = self._kinematics
        nearer = positions - (1 - self._continuous) * whole_turns(positions - kinematics.rest)
        for name, at, same, low, high in zip(
            self._names, positions, nearer, kinematics.lower, kinematics.upper, strict=True
        ):
            if same != at and low <= same <= high:
                raise Fault(
                    f"{name} is over half a turn from its rest angle, and is not unwound unasked. Jog it from "
                    f"{math.degrees(at):.0f} to about {math.degrees(same):.0f} degrees, watching the cables. Or, to "
                    f"work on this turn, add {at - same:.4f} to its angle in the profile's `rest`."
                )
