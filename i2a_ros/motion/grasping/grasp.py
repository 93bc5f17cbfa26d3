"""One way to hold an object."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from i2a_ros.core.pose import Pose

STEEPEST = math.radians(35)  # the most that a grasp tilts the tool
# The metres, and the radians of turn and of lean, from which two grasps fail for different reasons.
_APART, _TURNED, _LEANT = 0.01, math.radians(25), math.radians(6)


@dataclass(frozen=True, eq=False)
class Grasp:
    pose: Pose  # of the tool's tip
    width: float = 0.0  # metres between the fingers on the way in; 0 for a cup
    score: float = 1.0  # from 0 to 1; a higher one is surer to hold

    def worse(self, cost: float) -> Grasp:
        """Costs add up, and one of 1 is a serious flaw."""
        return replace(self, score=self.score * math.exp(-cost))

    def holds_like(self, other: Grasp) -> bool:
        """Whether it takes the object by the same spots, however the tool leans."""
        aligned = abs(self.pose.rotation[:, 1] @ other.pose.rotation[:, 1]) > math.cos(_TURNED)
        return math.dist(self.pose.position, other.pose.position) < _APART and bool(aligned or not self.width)

    def stands_like(self, other: Grasp) -> bool:
        """Whether the arm stands much the same for both."""
        return self.holds_like(other) and bool(self.pose.rotation[:, 2] @ other.pose.rotation[:, 2] > math.cos(_LEANT))
