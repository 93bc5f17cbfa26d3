"""Seeded scenes for `i2a bench recognise`: every shape, colour and pattern, loose, stacked and in containers."""

from __future__ import annotations

import string

import numpy as np

from i2a_ros.sim.scene import COLORS, CONTAINERS, Scene, SceneItem

_SOLIDS = ("block", "bar", "cylinder", "triangle", "star", "ring", "heart", "cross", "pentagon", "hexagon", "letter")
_PATTERNS = ("plain",) * 7 + ("striped", "dotted", "checked")
_LOOK_ALIKES = ("tray bin", "O ring frame", "X cross", "I bar", "N Z", "C U", "M W")
_GAP = 0.03  # metres between objects; splitting those that touch is the segmentation's job


def scene_for(seed: int) -> Scene:
    """A container or a frame, with something in it two times in three, and six more objects."""
    random = np.random.default_rng(seed)
    colors = [str(color) for color in random.permutation(list(COLORS))]
    holder = _item(random, "holder", (*CONTAINERS, "frame")[seed % 4], colors.pop(), "plain")
    items = [holder]
    if seed % 3:
        inside = _item(random, "inside", str(random.choice(("block", "cylinder"))), colors.pop(), "plain", 0.035)
        items.append(inside.model_copy(update={"at": tuple(np.add(holder.at, random.uniform(-0.004, 0.004, 2)))}))
    for number in range(6):
        shape = str(random.choice((*_SOLIDS, "letter")))
        items.append(
            clear_of(_item(random, f"o{number}", shape, colors.pop(), str(random.choice(_PATTERNS))), items, random)
        )
    return Scene(table=("plain", "wood", "cloth")[seed // 4 % 3], objects=tuple(items))


def shuffled(scene: Scene, seed: int) -> Scene:
    """The same objects, all apart, at other places and angles."""
    random = np.random.default_rng([seed, 1])
    items: list[SceneItem] = []
    for item in scene.objects:
        items.append(clear_of(item, items, random))
    return Scene(table=scene.table, objects=tuple(items))


def clear_of(item: SceneItem, others: list[SceneItem], random: np.random.Generator) -> SceneItem:
    while True:
        moved = item.model_copy(update={"at": _spot(random), "yaw": random.uniform(-180, 180)})
        if all(moved.footprint.distance(other.footprint) > _GAP for other in others):
            return moved


def shape_word(item: SceneItem) -> str:
    return f"letter {item.letter}" if item.letter else "bar" if item.shape == "block" and item.length else item.shape


def look_alike(one: SceneItem, other: SceneItem) -> bool:
    """Whether a person who saw the two from above, at any angle, might call them by one name."""
    words = {shape_word(item).removeprefix("letter ") for item in (one, other)}
    return len(words) == 1 or any(words <= set(group.split()) for group in _LOOK_ALIKES)


def _spot(random: np.random.Generator) -> tuple[float, float]:
    return random.uniform(0.33, 0.67), random.uniform(-0.32, 0.32)


def _item(random: np.random.Generator, name: str, shape: str, color: str, pattern: str, size: float = 0) -> SceneItem:
    letter = str(random.choice(list(string.ascii_uppercase))) if shape == "letter" else ""
    fields: dict[str, object] = {"name": name, "shape": shape, "color": color, "pattern": pattern, "letter": letter}
    if shape == "bar":
        fields |= {"shape": "block", "size": 0.03, "length": random.uniform(0.05, 0.1)}
    elif shape in _SOLIDS:
        fields["size"] = size or random.uniform(*((0.035, 0.055) if shape in ("block", "cylinder") else (0.055, 0.075)))
    return SceneItem.model_validate(fields | {"at": _spot(random), "yaw": random.uniform(-180, 180)})
