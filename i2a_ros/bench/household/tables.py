"""Seeded tables of scans, each with a tray, a bowl or a plate to put things in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from i2a_ros.bench.household.scans import Scan, read_scans
from i2a_ros.core.errors import BadInput
from i2a_ros.core.geometry import Workspace
from i2a_ros.sim.scene import Scene, SceneItem

DESTINATIONS = ("tray", "bowl", "plate")
COUNTS = (5, 8)  # scans on a table, beside the destination
_GAP = 0.03  # metres between objects
_TRIES = 300
_TRAY_COLORS = ("gray", "blue", "green", "white", "brown", "red")


def words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{2,}", name.lower())} - {"of", "the", "and"}


def fits(name: str, scan: Scan) -> bool:
    """Whether a person could call the scan so: "drill" fits a toy drill, and "orange" an orange cup."""
    return words(name) <= words(" ".join([scan.name, *scan.groups]))


def destination(scans: dict[str, Scan], kind: str, random: np.random.Generator) -> SceneItem:
    """Named by its kind. A bowl or a plate is the folder's own if it has one, and else the simulator's."""
    own = [scan for scan in scans.values() if scan.name.lower().split()[-1] == kind]
    if own and kind != "tray":
        return own[random.integers(len(own))].item().model_copy(update={"name": kind})
    shape, size, length, height = {
        "tray": ("tray", 0.22, 0.28, 0.03),
        "bowl": ("bowl", 0.18, None, 0.05),
        "plate": ("bowl", 0.24, None, 0.015),
    }[kind]
    color = "white" if kind == "plate" else str(random.choice(_TRAY_COLORS))
    return SceneItem(name=kind, shape=shape, color=color, at=(0.5, 0), size=size, length=length, height=height)


def movable(scans: dict[str, Scan]) -> list[Scan]:
    """All but those that could be taken for a destination."""
    return [scan for scan in scans.values() if not words(scan.name) & set(DESTINATIONS)]


def scatter(
    items: Sequence[SceneItem], random: np.random.Generator, area: Workspace, gap: float = _GAP
) -> list[SceneItem] | None:
    """The items at random places and yaws, wholly in the workspace. None if they found no room."""
    placed = {}
    inside, taken = shapely.box(area.x[0], area.y[0], area.x[1], area.y[1]), shapely.Polygon()
    for item in sorted(items, key=lambda item: -item.form.footprint.convex_hull.area):
        hull = item.form.footprint.convex_hull
        for x, y, yaw in random.uniform((area.x[0], area.y[0], -180), (area.x[1], area.y[1], 180), (_TRIES, 3)):
            moved = item.model_copy(
                update={"at": (round(float(x), 3), round(float(y), 3)), "yaw": round(float(yaw), 1)}
            )
            if inside.contains(region := moved.placed(hull)) and not shapely.dwithin(taken, region, gap):
                placed[item.name], taken = moved, taken | region
                break
        else:
            return None
    return [placed[item.name] for item in items]


def lay(
    into: SceneItem, needed: Sequence[Scan], others: Sequence[Scan], random: np.random.Generator, area: Workspace
) -> Scene | None:
    """The destination, the `needed` scans, and some of the `others`, no two of one name. None if they do not fit."""
    chosen, count = list(needed), random.integers(COUNTS[0], COUNTS[1] + 1)
    for index in random.permutation(len(others)):
        if len(chosen) < count and not any(
            fits(others[index].name, scan) or fits(scan.name, others[index]) for scan in chosen
        ):
            chosen.append(others[index])
    items = scatter([into, *(scan.item() for scan in chosen)], random, area)
    table = random.choice(["wood", "plain", "cloth"])
    return Scene.model_validate({"table": str(table), "objects": items}) if items else None


def household_table(folder: Path | str, seed: int) -> Scene:
    """Its first object is the destination. The others are named by their keys in `read_scans(folder)`."""
    scans, random = read_scans(Path(folder)), np.random.default_rng([seed, 10])
    for _ in range(50):
        if scene := lay(destination(scans, DESTINATIONS[seed % 3], random), [], movable(scans), random, Workspace()):
            return scene
    raise BadInput(f"The scans of {folder} are too large to share a table. Are they in metres?")
