"""Seeded scenes in which objects touch, lie in containers and stand on each other."""

from __future__ import annotations

import math
import string
from typing import Any

import numpy as np

from i2a_ros.core.geometry import Vec2, Workspace
from i2a_ros.sim.scene import COLORS, Scene, SceneItem

_SOLIDS = ("block", "block", "cylinder", "triangle", "star", "ring", "heart", "cross", "hexagon", "letter")
_PATTERNS = ("striped", "dotted", "checked")
_PATTERNED = 0.2  # the share of objects
_TWINS = 0.2  # the share of neighbours and loads that are given the same colour, beyond chance
_APART = 0.02  # metres between groups
_CONTACT = 0.0003  # metres between objects that touch
_TRIES = 200


def crowded_scene(seed: int) -> Scene:
    """A container with one or two things in it, a touching pair or row, often a stack, and some single objects."""
    layout = _Layout(seed)
    random = layout.random
    container = layout.free(random.choice(["bowl", "tray"]))
    for _ in range(random.integers(1, 3)):
        layout.inside(container)
    last = layout.free(random.choice(_SOLIDS))
    for _ in range(random.choice([1, 1, 2])):
        last = layout.beside(last)
    if random.random() < 0.5:
        layout.upon(layout.free("block", size=round(random.uniform(0.055, 0.07), 3), height=0.03))
    for _ in range(random.integers(1, 3)):
        layout.free(random.choice(_SOLIDS))
    return layout.scene()


def sparse_scene(seed: int, objects: int) -> Scene:
    """Small objects, well apart."""
    layout = _Layout(seed)
    for _ in range(objects):
        layout.free(layout.random.choice(_SOLIDS), size=0.04)
    return layout.scene()


class _Layout:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._table = ("plain", "wood", "cloth")[seed % 3]
        self._items: list[SceneItem] = []

    def scene(self) -> Scene:
        return Scene.model_validate({"table": self._table, "objects": self._items})

    def free(self, shape: str, **sizes: float) -> SceneItem:
        item, area = self._draw(shape, **sizes), Workspace()
        for _ in range(50 * _TRIES):
            moved = _at(item, (self.random.uniform(*area.x), self.random.uniform(*area.y)))
            if self._fits(moved):
                return self._add(moved)
        raise ValueError("the table is full")

    def inside(self, container: SceneItem) -> None:
        floor = container.footprint.buffer(-0.02 if container.shape == "bowl" else -0.009)
        item = self._draw(self.random.choice(_SOLIDS), container)
        for _ in range(_TRIES):
            moved = _at(item, container.at + self.random.uniform(-0.06, 0.06, 2))
            if floor.contains(moved.footprint) and self._fits(moved, container, _CONTACT):
                self._add(moved)
                return

    def beside(self, neighbour: SceneItem) -> SceneItem:
        item = self._draw(self.random.choice(_SOLIDS), neighbour)
        for _ in range(_TRIES):
            angle = self.random.uniform(0, math.tau)
            direction, distance = np.array([math.cos(angle), math.sin(angle)]), 0.15
            for _ in range(40):  # slide it in until it touches
                moved = _at(item, neighbour.at + distance * direction)
                distance -= moved.footprint.distance(neighbour.footprint) - _CONTACT
            if distance > 0 and self._fits(moved, neighbour):
                return self._add(moved)
        return neighbour

    def upon(self, base: SceneItem) -> None:
        item = self._draw(self.random.choice(["block", "cylinder"]), base, size=0.035)
        self._add(_at(item, base.at + self.random.uniform(-0.008, 0.008, 2)).model_copy(update={"on": base.name}))

    def _draw(self, shape: str, like: SceneItem | None = None, **sizes: float) -> SceneItem:
        random = self.random
        fields: dict[str, Any] = {
            "name": f"o{len(self._items)}",
            "shape": str(shape),
            "color": like.color if like and random.random() < _TWINS else str(random.choice(list(COLORS))),
            "pattern": str(random.choice(_PATTERNS)) if random.random() < _PATTERNED else "plain",
            "letter": str(random.choice(list(string.ascii_uppercase))) if shape == "letter" else "",
            "at": (0.5, 0.0),
            "yaw": random.uniform(-180, 180),
        }
        return SceneItem.model_validate(fields | sizes)

    def _fits(self, item: SceneItem, partner: SceneItem | None = None, gap: float = _APART) -> bool:
        footprint = item.footprint
        within = all(Workspace().contains(corner) for corner in np.reshape(footprint.bounds, (2, 2)))
        return within and all(footprint.distance(other.footprint) > gap for other in self._items if other != partner)

    def _add(self, item: SceneItem) -> SceneItem:
        self._items.append(item)
        return item


def _at(item: SceneItem, position: Vec2 | np.ndarray) -> SceneItem:
    return item.model_copy(update={"at": (float(position[0]), float(position[1]))})
