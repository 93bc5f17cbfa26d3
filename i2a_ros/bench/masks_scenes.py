"""Seeded scenes in which objects touch, lie in containers and stand on each other."""

from __future__ import annotations

import math
import string
from typing import Any

import numpy as np

from i2a_ros.core.frames import Labels, View
from i2a_ros.core.geometry import Vec2, Workspace
from i2a_ros.core.settings import Settings
from i2a_ros.sim.scene import COLORS, Scene, SceneItem
from i2a_ros.sim.tabletop import Tabletop

_SOLIDS = ("block", "block", "cylinder", "triangle", "star", "ring", "heart", "cross", "hexagon", "letter")
_FLATS = ("block", "cylinder", "hexagon", "heart", "cross", "triangle")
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


def piled_scene(seed: int) -> Scene:
    """Two heaps. In each, a block lies across a flat object and its neighbour, and cuts their outlines to pieces."""
    layout = _Layout(seed)
    for _ in range(2):
        base = layout.free(layout.random.choice(_FLATS), size=0.08, height=0.02)
        layout.across(base, layout.beside(base, _FLATS, size=0.08, height=0.02))
    return layout.scene()


def moved_scene(scene: Scene, seed: int) -> Scene:
    """A crowded scene after its last object went into the container (even seeds, room allowing) or to a free place."""
    layout = _Layout(seed)
    *others, last = scene.objects
    layout.items = others
    if seed % 2 or not layout.put_inside(last, others[0]):
        layout.put_free(last)
    return Scene(table=scene.table, objects=tuple(layout.items))


def rendered(scene: Scene, settings: Settings, seed: int) -> tuple[View, Labels]:
    """What the camera shows once the scene has settled, and the true label of each pixel."""
    with Tabletop(scene, settings, seed) as tabletop:
        return tabletop.camera.capture().main, tabletop.true_labels()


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
        self.items: list[SceneItem] = []

    def scene(self) -> Scene:
        return Scene.model_validate({"table": self._table, "objects": self.items})

    def free(self, shape: str, **sizes: float) -> SceneItem:
        return self.put_free(self._draw(shape, None, **sizes))

    def put_free(self, item: SceneItem) -> SceneItem:
        area = Workspace()
        for _ in range(50 * _TRIES):
            moved = _at(item, (self.random.uniform(*area.x), self.random.uniform(*area.y)))
            if self._fits(moved):
                return self._add(moved)
        raise ValueError("the table is full")

    def inside(self, container: SceneItem) -> None:
        self.put_inside(self._draw(self.random.choice(_SOLIDS), container), container)

    def put_inside(self, item: SceneItem, container: SceneItem) -> SceneItem | None:
        floor = container.footprint.buffer(-0.02 if container.shape == "bowl" else -0.009)
        for _ in range(_TRIES):
            moved = _at(item, container.at + self.random.uniform(-0.06, 0.06, 2))
            if floor.contains(moved.footprint) and self._fits(moved, container, _CONTACT):
                return self._add(moved)
        return None

    def beside(self, neighbour: SceneItem, shapes: tuple[str, ...] = _SOLIDS, **sizes: float) -> SceneItem:
        item = self._draw(self.random.choice(shapes), neighbour, **sizes)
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

    def across(self, base: SceneItem, other: SceneItem) -> None:
        length = round(self.random.uniform(0.04, 0.11), 3)
        item = self._draw("block", base, size=0.03, length=length, height=0.025)
        spot = base.at + self.random.uniform(0, 0.3) * np.subtract(other.at, base.at)
        self._add(_at(item, spot).model_copy(update={"on": base.name}))

    def _draw(self, shape: str, like: SceneItem | None = None, **sizes: float) -> SceneItem:
        random = self.random
        fields: dict[str, Any] = {
            "name": f"o{len(self.items)}",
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
        return within and all(footprint.distance(other.footprint) > gap for other in self.items if other != partner)

    def _add(self, item: SceneItem) -> SceneItem:
        self.items.append(item)
        return item


def _at(item: SceneItem, position: Vec2 | np.ndarray) -> SceneItem:
    return item.model_copy(update={"at": (float(position[0]), float(position[1]))})
