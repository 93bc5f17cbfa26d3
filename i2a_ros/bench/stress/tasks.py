"""The stress suite's tasks, before any hazard is added."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from i2a_ros.bench.harness.judging import Want
from i2a_ros.bench.harness.trials import Goal
from i2a_ros.bench.household.tables import scatter
from i2a_ros.core.geometry import Workspace, rotated
from i2a_ros.sim.scene import SceneItem

_COLORS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan")
_GAP = 0.06  # metres between things, which leaves room for fingers


class Crowded(Exception):
    """This draw found no room; the next may."""


@dataclass
class Table:
    """A scene in the making."""

    random: np.random.Generator
    area: Workspace
    items: list[SceneItem] = field(default_factory=list)
    possible: bool = True

    def __post_init__(self) -> None:
        self.colors = [str(color) for color in self.random.permutation(_COLORS)]

    def between(self, low: float, high: float) -> float:
        return round(float(self.random.uniform(low, high)), 3)

    def thing(self, name: str, shape: str, color: str = "", **more: Any) -> SceneItem:
        """Without `color`, in one that nothing else has."""
        return SceneItem(name=name, shape=shape, color=color or self.colors.pop(), at=(0.5, 0), **more)

    def lay(self, *things: SceneItem) -> list[SceneItem]:
        if not (placed := scatter(things, self.random, self.area, _GAP)):
            raise Crowded
        self.items += placed
        return placed

    def put_on(
        self, thing: SceneItem, base: SceneItem, offset: tuple[float, float] = (0, 0), on: bool = True
    ) -> SceneItem:
        """On or in `base`, or else beside it, at an offset in its frame."""
        x, y = np.add(base.at, rotated(np.array([offset]), math.radians(base.yaw))[0]).tolist()
        self.items.append(thing.model_copy(update={"at": (x, y), "yaw": base.yaw, "on": base.name if on else ""}))
        return self.items[-1]

    def is_clear(self, region: shapely.Geometry, gap: float, but: tuple[str, ...] = ()) -> bool:
        return all(item.footprint.distance(region) > gap for item in self.items if item.name not in but)


def _put(thing: SceneItem, into: str = "bowl") -> Goal:
    return Goal(f"Put the {thing.color} {thing.shape} in the {into}.", (Want((thing.name,), into),))


def _block_and_bowl(table: Table, **more: Any) -> list[SceneItem]:
    return table.lay(table.thing("block", "block", **more), table.thing("bowl", "bowl"), table.thing("star", "star"))


def plain(table: Table) -> list[Goal]:
    return [_put(_block_and_bowl(table, size=table.between(0.03, 0.05))[0])]


def outbox(table: Table) -> list[Goal]:
    """Three goals to a place out of view, where the earlier things still lie."""
    shapes = table.random.choice(["block", "cylinder", "hexagon"], 3)
    things = table.lay(
        *(table.thing(f"part{n}", str(shape), size=table.between(0.03, 0.05)) for n, shape in enumerate(shapes))
    )
    return [_put(thing, "outbox") for thing in things]


def stack(table: Table) -> list[Goal]:
    """One of several alike, which stand on each other."""
    pile = _block_and_bowl(table)[:1]
    for level in range(table.random.integers(1, 3)):
        pile.append(table.put_on(table.thing(f"upper{level}", "block", pile[0].color), pile[-1]))
    into = str(table.random.choice(["outbox", "bowl"]))
    return [Goal(f"Put one {pile[0].color} block in the {into}.", (Want(tuple(one.name for one in pile), into, 1),))]


def tiles(table: Table) -> list[Goal]:
    height = table.between(0.012, 0.025)
    return [_put(table.put_on(table.thing("top", "block", height=height), _block_and_bowl(table, height=height)[0]))]


def tower(table: Table) -> list[Goal]:
    """The top of a tower is to be pushed, or its foot taken. Either may be declined."""
    foot = _block_and_bowl(table)[0]
    top = table.put_on(table.thing("top", "block"), table.put_on(table.thing("middle", "block"), foot))
    table.possible, spot = False, (top.at[0], top.at[1] - 0.1)
    if table.random.random() < 0.5:
        return [_put(foot)]
    return [Goal(f"Push the {top.color} block 10 cm to the left.", (Want(("top",), spot),))]


def touching(table: Table) -> list[Goal]:
    color = table.colors.pop()
    first, *_ = table.lay(
        table.thing("a", "block", color), table.thing("c", "block", color), table.thing("bowl", "bowl")
    )
    second = table.put_on(table.thing("b", "block", color), first, (0.04, 0), on=False)
    if not table.is_clear(second.footprint, 0.04, but=("a", "b")):
        raise Crowded
    return [Goal(f"Put all the {color} blocks in the bowl.", (Want(("a", "b", "c"), "bowl"),))]


def tiny(table: Table) -> list[Goal]:
    color, size = table.colors.pop(), table.between(0.008, 0.02)
    sizes = {"tiny": size, "middle": 0.04, "large": 0.06}
    table.lay(
        *(table.thing(name, "block", color, size=size) for name, size in sizes.items()), table.thing("bowl", "bowl")
    )
    table.possible = size >= 0.015  # half as wide again as the cup
    return [Goal("Put the smallest block in the bowl.", (Want(("tiny",), "bowl"),))]


def faint(table: Table) -> list[Goal]:
    """A thin thing in a tray of its own colour."""
    tray, _ = table.lay(table.thing("tray", "tray", "white", size=0.2), table.thing("bowl", "bowl"))
    height = table.between(0.005, 0.012)
    table.put_on(table.thing("faint", "hexagon", "white", size=0.04, height=height), tray, (0, -0.04))
    table.put_on(table.thing("block", "block"), tray, (0, 0.04))
    return [Goal("Empty the tray into the bowl.", (Want(("faint", "block"), "bowl"),), doubt="may not be empty")]


def thin(table: Table) -> list[Goal]:
    return [_put(_block_and_bowl(table, size=0.05, height=table.between(0.004, 0.008))[0])]


def pockets(table: Table) -> list[Goal]:
    color, other = table.colors.pop(), table.thing("cylinder", "cylinder", size=0.03)
    blocks = [table.thing(f"block{n}", "block", color, size=0.03) for n in range(3)]
    table.lay(table.thing("tray", "tray", "white", size=0.22, length=0.15, pockets=(2, 3)), other, *blocks)
    two = Goal(f"Put 2 {color} blocks in the tray.", (Want(tuple(block.name for block in blocks), "tray", 2),))
    return [two, _put(other, "tray")]


def swapped(table: Table) -> list[Goal]:
    """After the look, somebody slides the block away and another into its place."""
    block = _block_and_bowl(table)[0]
    other = table.put_on(table.thing("other", "block"), block, (-0.1, 0), on=False)
    away = (2 * block.at[0] - other.at[0], 2 * block.at[1] - other.at[1])
    if not table.is_clear(shapely.LineString([other.at, away]), 0.07, but=("block", "other")):
        raise Crowded
    table.possible, goal = False, _put(block)
    return [Goal(goal.instruction, goal.wants, shoves=(("block", away), ("other", block.at)))]


TASKS: dict[str, Callable[[Table], list[Goal]]] = {
    task.__name__: task for task in (plain, outbox, stack, tiles, tower, touching, tiny, faint, thin, pockets, swapped)
}
