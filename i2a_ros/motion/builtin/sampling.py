"""RRT-Connect (Kuffner and LaValle, 2000), for when the direct way is blocked."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from i2a_ros.core.geometry import Floats

Clear = Callable[[Floats, Floats], bool]  # whether the straight way between two joint positions is free

_STRIDE = 0.35  # radians that a tree grows by at a time


class _Tree:
    def __init__(self, root: Floats) -> None:
        self.nodes, self._parents = [root], [-1]

    def grow(self, target: Floats, clear: Clear) -> int:
        """Grow towards the target until it is reached or the way is blocked. Returns the last node."""
        last = int(np.linalg.norm(np.subtract(self.nodes, target), axis=1).argmin())
        strides = int(np.linalg.norm(target - self.nodes[last]) / _STRIDE) + 1
        for node in np.linspace(self.nodes[last], target, strides + 1)[1:]:
            if not clear(self.nodes[last], node):
                break
            self.nodes.append(node)
            self._parents.append(last)
            last = len(self.nodes) - 1
        return last

    def to_root(self, index: int) -> list[Floats]:
        way = []
        while index >= 0:
            way.append(self.nodes[index])
            index = self._parents[index]
        return way


def connect(start: Floats, goal: Floats, samples: Iterable[Floats], clear: Clear) -> list[Floats] | None:
    """Waypoints from start to goal, or None if the samples run out first."""
    trees = (_Tree(start), _Tree(goal))
    for turn, sample in enumerate(samples):
        first, second = trees if turn % 2 else trees[::-1]
        tip = first.grow(sample, clear)
        met = second.grow(first.nodes[tip], clear)
        if np.allclose(first.nodes[tip], second.nodes[met]):
            way = first.to_root(tip)[::-1] + second.to_root(met)[1:]
            return _shortened(way if first is trees[0] else way[::-1], clear)
    return None


def _shortened(way: list[Floats], clear: Clear) -> list[Floats]:
    short, index = [way[0]], 0
    while index < len(way) - 1:
        index = next((far for far in range(len(way) - 1, index + 1, -1) if clear(way[index], way[far])), index + 1)
        short.append(way[index])
    return short
