"""Random tables for the tasks."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely

from i2a_ros.core.geometry import Vec2, Workspace
from i2a_ros.sim.scene import CONTAINERS, SIZES, Scene, SceneItem

COLORS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "black")
SOLIDS = ("block", "cylinder", "triangle", "star", "ring", "heart", "cross", "letter")
SYMMETRY = {"block": 4, "cylinder": 0, "triangle": 3, "star": 5, "ring": 0, "heart": 1, "cross": 4, "letter": 1}
TABLES = ("plain", "wood", "cloth")
_LETTERS = "EFLT"  # each has one way up, so that its yaw can be scored
_GAP = 0.025  # metres between objects
_TRIES = 500
_ROOMY = 0.3  # metres: the narrowest workspace that has room for things of full size


class NoRoom(Exception):
    """The draw left no room for an object. The task draws again from where its generator stands."""


class Layout:
    def __init__(self, rng: random.Random, table: str, area: Workspace, outbox: Vec2, shrunk: float = 1.0) -> None:
        self.rng, self.table, self.area, self.outbox = rng, table, area, outbox
        self.scale = round(shrunk * min(1.0, (area.x[1] - area.x[0]) / _ROOMY, (area.y[1] - area.y[0]) / _ROOMY), 2)
        self.items: list[SceneItem] = []
        self.reserved: list[SceneItem] = []  # spots that are kept bare

    def scene(self, items: Iterable[SceneItem] | None = None) -> Scene:
        return Scene.model_validate({"table": self.table, "objects": list(self.items if items is None else items)})

    def add(self, shapes: str | Iterable[str], color: str = "", **details: Any) -> SceneItem:
        """A new object at a free spot, or at `at`. Its sizes are scaled. Without a colour, it looks like no other."""
        rng = self.rng
        shape = shapes if isinstance(shapes, str) else rng.choice(list(shapes))
        taken = {item.color for item in self.items if item.shape == shape}
        data = {
            "name": f"{shape}{len(self.items)}",
            "shape": shape,
            "color": color or rng.choice([name for name in COLORS if name not in taken]),
            "letter": rng.choice(_LETTERS) if shape == "letter" else "",
            "at": (0.5, 0.0),
            "yaw": round(rng.uniform(-180, 180), 1),
        }
        if shape not in CONTAINERS:
            data["size"] = round(rng.uniform(*((0.035, 0.05) if shape in ("block", "cylinder") else (0.055, 0.07))), 3)
        item = SceneItem.model_validate(data | details)
        if self.scale < 1:
            sizes = {"size": item.size or SIZES[shape], "height": item.form.height, "length": item.length}
            item = item.model_copy(update={key: value and value * self.scale for key, value in sizes.items()})
        self.items.append(item if "at" in details else self.elsewhere(item, turned=False))
        return self.items[-1]

    def fill(self, shapes: Iterable[str] = (*SOLIDS, "bowl")) -> None:
        """Add bystanders, to make 4 to 7 objects."""
        for _ in range(self.rng.randint(4, 7) - len(self.items)):
            self.add(shapes)

    def elsewhere(self, item: SceneItem, turned: bool = True) -> SceneItem:
        """The item at a spot that is free, also when it turns there."""
        area = self.area
        yaw = round(self.rng.uniform(-180, 180), 1) if turned else item.yaw
        for _ in range(_TRIES):
            at = (round(self.rng.uniform(*area.x), 3), round(self.rng.uniform(*area.y), 3))
            moved = item.model_copy(update={"at": at, "yaw": yaw})
            if area.contains(at, _radius(moved) + 0.01) and all(
                math.dist(at, other.at) > _radius(moved) + _radius(other) + _GAP
                for other in (*self.items, *self.reserved)
            ):
                return moved
        raise NoRoom

    def mapped(self, x: float, y: float) -> Vec2:
        """The point that lies in this workspace as (x, y) does in the default one."""
        usual = Workspace()
        return round(float(np.interp(x, usual.x, self.area.x)), 3), round(float(np.interp(y, usual.y, self.area.y)), 3)

    def reserve(self, item: SceneItem) -> SceneItem:
        self.reserved.append(self.elsewhere(item))
        return self.reserved[-1]


def words(item: SceneItem) -> str:
    return f"{item.color} {item.shape} {item.letter}".strip()


def _radius(item: SceneItem) -> float:
    return float(np.linalg.norm(shapely.get_coordinates(item.form.footprint), axis=1).max())
