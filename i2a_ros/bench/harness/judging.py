"""What a goal did to the simulated table, by the truth alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import shapely

from i2a_ros.core.geometry import Floats, Vec2, planar_distance
from i2a_ros.core.pose import Pose
from i2a_ros.sim.tabletop import Tabletop

MOVED = 0.01  # metres by which some part of a bystander must move to be disturbed
_AT_PLACE = 0.15  # metres from a named place
_WITHIN = 0.9  # the share of an object's outline that must lie over its container
_BELOW_RIM = 0.003  # metres
_LEANING = math.radians(10)  # a part that leans more lies on a divider
_FLAT = 0.15  # a container no higher than this share of its width is a plate, which things may lie across


@dataclass(frozen=True)
class Want:
    """`count` of these objects (None: all) are to end in a container, at a place of the profile, or at a spot."""

    names: tuple[str, ...]
    into: str | Vec2
    count: int | None = None


@dataclass(frozen=True)
class Verdict:
    unmet: tuple[str, ...]  # what was wanted and is not so
    disturbed: tuple[str, ...]  # the names of bystanders that moved
    taken: tuple[str, ...]  # those of them that the arm lifted
    contacts: tuple[str, ...]  # what the arm pressed on, other than its objects
    lifted: bool  # the arm lifted some wanted object


class Judge:
    """Made just before a goal."""

    def __init__(self, tabletop: Tabletop) -> None:
        self._tabletop, self._items = tabletop, {item.name: item for item in tabletop.scene.objects}
        self._before = tabletop.physics.form_poses()
        tabletop.physics.touched.clear()
        tabletop.physics.lifted.clear()

    def excuse(self) -> None:
        """Somebody else has just moved things."""
        self._before = self._tabletop.physics.form_poses()

    def outline(self, name: str, poses: Mapping[str, Pose] | None = None) -> shapely.Geometry:
        """Convex, from above; before the goal unless `poses` are given."""
        return shapely.multipoints(self._points(name, poses or self._before)[:, :2]).convex_hull

    def verdict(self, wants: tuple[Want, ...], spared: Iterable[str] = ()) -> Verdict:
        """`spared` are no bystanders."""
        physics = self._tabletop.physics
        physics.settle()
        now, unmet, own, settling = physics.form_poses(), [], set(spared), set()
        shifts = {
            name: float(np.linalg.norm(self._points(name, now) - self._points(name, self._before), axis=1).max())
            for name in self._items
        }
        for want in wants:
            count = len(want.names) if want.count is None else want.count
            inside = {name for name in self._items if name != want.into and self._inside(name, want.into, now)}
            earlier = {name for name in inside if self._inside(name, want.into, self._before)}
            left = [name for name in want.names if name not in inside]
            if len(want.names) - len(left) != count:
                short = (
                    f"{', '.join(left)} is not"
                    if want.count is None
                    else f"{len(want.names) - len(left)}, not {count}, are"
                )
                unmet.append(f"{short} in the {want.into}")
            own |= set(sorted(want.names, key=lambda name: (name not in inside, -shifts[name]))[:count])
            settling |= earlier if want.into in self._items else set()
        disturbed = [name for name in self._items if shifts[name] > MOVED and name not in own | settling]
        return Verdict(
            tuple(unmet),
            tuple(disturbed),
            tuple(name for name in disturbed if name in physics.lifted),
            tuple(sorted(physics.touched - own)),
            bool(own & physics.lifted),
        )

    def _points(self, name: str, poses: Mapping[str, Pose]) -> Floats:
        return poses[name].apply(np.vstack(self._items[name].form.pieces))

    def _inside(self, name: str, into: str | Vec2, poses: Mapping[str, Pose]) -> bool:
        if not isinstance(into, str):
            return planar_distance(poses[name].position, into) < 2 * MOVED
        if into not in self._items:
            return planar_distance(poses[name].position, self._tabletop.profile.places[into]) < _AT_PLACE
        outline, room, container = self.outline(name, poses), self.outline(into, poses), self._items[into]
        if container.pockets != (1, 1) and _LEANING < poses[name].tilt % (math.pi / 2) < math.pi / 2 - _LEANING:
            return False
        flat = container.shape != "tray" and container.form.height < _FLAT * math.sqrt(room.area)
        rim = self._points(into, poses)[:, 2].max() + (_BELOW_RIM if flat else -_BELOW_RIM)
        return bool(self._points(name, poses)[:, 2].min() < rim and (outline & room).area > _WITHIN * outline.area)
