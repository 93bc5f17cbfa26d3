"""What a task expects of the table at the end, judged by the simulator's truth."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from i2a_ros.core.geometry import Vec2, planar_distance, wrapped
from i2a_ros.core.pose import Pose
from i2a_ros.sim.scene import Scene, SceneItem
from i2a_ros.skills.relations import DIRECTIONS, SIDES, Side

DISTANCE = 0.01  # metres
ANGLE = math.radians(5)
_HEIGHT = 0.008  # metres
_TOPPLED = math.radians(15)
_BESIDE = 0.1  # metres between edges

Truth = Mapping[str, Pose]


@dataclass(frozen=True)
class Check:
    problem: str = ""
    distance: float | None = None  # metres, where the task names a spot
    angle: float | None = None  # radians, where it names an angle


@dataclass(frozen=True)
class At:
    """Resting at a spot, with its underside at `bottom`, and at a yaw if one is given."""

    item: SceneItem
    position: Vec2
    yaw: float | None = None  # degrees
    symmetry: int = 1
    bottom: float = 0.0
    within: float = DISTANCE

    def check(self, truth: Truth) -> Check:
        pose = truth[self.item.name]
        distance = planar_distance(pose.position, self.position)
        judged = self.yaw is not None and self.symmetry
        angle = abs(wrapped(pose.yaw - math.radians(self.yaw or 0), self.symmetry)) if judged else None
        problem = ""
        if distance > self.within:
            problem = f"{self.item.name} is {distance * 1000:.0f} mm off"
        elif angle is not None and angle > ANGLE:
            problem = f"{self.item.name} is {math.degrees(angle):.0f} degrees off"
        elif abs(pose.position[2] - self.item.form.height / 2 - self.bottom) > _HEIGHT:
            problem = f"{self.item.name} is at the wrong height"
        return Check(problem, distance, angle)


@dataclass(frozen=True)
class On:
    item: SceneItem
    base: SceneItem

    def check(self, truth: Truth) -> Check:
        x, y, z = truth[self.base.name].position
        return At(self.item, (x, y), bottom=z + self.base.form.height / 2).check(truth)


@dataclass(frozen=True)
class In:
    """Inside the container's wall, with its underside below the rim."""

    item: SceneItem
    container: SceneItem

    def check(self, truth: Truth) -> Check:
        pose, outer = truth[self.item.name], truth[self.container.name]
        low = pose.position[2] - self.item.form.height / 2 < self.container.form.height - _HEIGHT / 2
        inside = low and _footprint(self.container, outer).buffer(-DISTANCE).contains(shapely.Point(pose.position[:2]))
        return Check("" if inside else f"{self.item.name} is not in {self.container.name}")


@dataclass(frozen=True)
class Beside:
    """On the table close to another object, and more to the given side of it than to any other."""

    item: SceneItem
    anchor: SceneItem
    side: Side | None = None

    def check(self, truth: Truth) -> Check:
        pose, other = truth[self.item.name], truth[self.anchor.name]
        away = np.subtract(pose.position[:2], other.position[:2])
        side = max(DIRECTIONS if self.side in DIRECTIONS else SIDES, key=lambda name: float(away @ SIDES[name]))
        close = 0 < _footprint(self.item, pose).distance(_footprint(self.anchor, other)) <= _BESIDE
        return Check(
            "" if close and self.side in (None, side) else f"{self.item.name} is not beside {self.anchor.name}"
        )


@dataclass(frozen=True)
class AnyOf:
    """One of several identical parts meets the expectation; the others are free to be anywhere."""

    choices: tuple[At, ...]

    def check(self, truth: Truth) -> Check:
        return min((choice.check(truth) for choice in self.choices), key=lambda check: check.distance or 0)


Expectation = At | On | In | Beside | AnyOf


def disturbed(scene: Scene, expected: Sequence[Expectation], truth: Truth) -> list[str]:
    """The objects that were to stay, and were shoved, toppled or dropped from what they lay on."""
    groups = [one.choices if isinstance(one, AnyOf) else (one,) for one in expected]
    named, undersides = {one.item.name for group in groups for one in group}, scene.undersides()
    return [
        item.name
        for item in scene.objects
        if item.name not in named
        and (
            math.dist(truth[item.name].position, (*item.at, undersides[item.name] + item.form.height / 2)) > DISTANCE
            or truth[item.name].tilt > _TOPPLED
        )
    ]


def checks(scene: Scene, expected: Sequence[Expectation], truth: Truth) -> list[Check]:
    """One for each expectation, and one for each other object that did not stay as it was."""
    strays = [Check(f"{name} was moved") for name in disturbed(scene, expected, truth)]
    return [one.check(truth) for one in expected] + strays


def _footprint(item: SceneItem, pose: Pose) -> shapely.Geometry:
    return item.model_copy(update={"at": pose.position[:2], "yaw": math.degrees(pose.yaw)}).footprint
