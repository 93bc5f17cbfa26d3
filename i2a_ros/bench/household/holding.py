"""Which tool an object is given to, and which container it is sent to: by its true size and mass alone."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely

from i2a_ros.bench.harness.trials import profile_of
from i2a_ros.sim.scene import SceneItem

_CUP_MASS, _CUP_GIRTH = 0.3, 0.03  # kilograms, half of what the cup holds; metres, three times its width
_GRIPPER_MASS, _GRIPPER_PLAY, _GRIPPER_HEIGHT = 1.0, 0.01, 0.01  # kilograms; metres within the open fingers; metres
_PINHOLE = 0.004  # metres: the radius of a hole that does not count, such as a toy cup's drain
_ROOM = 0.85  # the share of a container's length and width that an object may take
_LOAD = 0.4  # and of its area that several may


def girth(item: SceneItem) -> float:
    """The diameter of the largest circle that fits in it, seen from above: a handle's width, a cup's diameter."""
    solid = item.form.footprint.buffer(_PINHOLE).buffer(-_PINHOLE)
    return 2 * shapely.maximum_inscribed_circle(solid, 0.0005).length


def can_hold(arm: str, item: SceneItem) -> bool:
    tool = profile_of(arm).tool
    if tool.kind == "suction":
        return item.weight <= _CUP_MASS and girth(item) >= _CUP_GIRTH
    fits = girth(item) + _GRIPPER_PLAY <= tool.max_opening
    return item.weight <= _GRIPPER_MASS and fits and item.form.height >= _GRIPPER_HEIGHT


def has_room(container: SceneItem, items: Sequence[SceneItem]) -> bool:
    room, hulls = container.form.footprint.convex_hull, [item.form.footprint.convex_hull for item in items]
    if len(hulls) > 1 and sum(hull.area for hull in hulls) > _LOAD * room.area:
        return False
    if container.shape == "tray":
        return all((_sides(hull) <= _ROOM * _sides(room)).all() for hull in hulls)
    return all(2 * shapely.minimum_bounding_radius(hull) <= _ROOM * _sides(room)[0] for hull in hulls)


def _sides(hull: shapely.Geometry) -> np.ndarray:
    a, b, c = shapely.oriented_envelope(hull).exterior.coords[:3]
    return np.sort([math.dist(a, b), math.dist(b, c)])
